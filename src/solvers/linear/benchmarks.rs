//! The time of one Jacobi iteration on a banded matrix. `benches/peers/cupy_cg.py` builds the same one.

use std::sync::Arc;
use std::time::Instant;

use super::kernels;
use super::matrix::SparseMatrix;
use super::model::Storage;
use crate::error::Result;
use crate::gpu::Device;
use crate::numerics::cg::{Goal, Preconditioner, Verdict};
use crate::numerics::communicator::Alone;
use crate::numerics::sparse::Sparse;
use crate::numerics::strip::Strip;
use crate::numerics::vector;
use crate::scene::Field;
use crate::solvers::{Timed, Trial, Work};

const ITERATIONS: usize = 200;
/// Of |b|: how far f32 may let the iterations' residual drift from the true one.
const DRIFT: f64 = 1e-5;

/// From 0.5 to 1.5, with no pattern that would help.
fn varying(index: usize) -> f64 {
    0.5 + (index as u32).wrapping_mul(2_654_435_761) as f64 / 2f64.powi(32)
}

/// The 29 diagonals of a square grid with three unknowns a node.
fn banded(rows: usize) -> Sparse {
    let width = (3.0 * (rows as f64 / 3.0).sqrt()).round() as usize;
    Sparse::from_rows(rows, rows, [1, 1], |index, row| {
        for offset in (1..=5).chain(width - 4..=width + 4) {
            for column in [index.wrapping_sub(offset), index + offset] {
                let coupling = varying(index.wrapping_add(column).wrapping_mul(31).wrapping_add(offset));
                row.add(index, &[coupling]);
                if column < rows {
                    row.add(column, &[-coupling]);
                }
            }
        }
    })
}

pub(super) fn prepare(root: &Field, device: &Device) -> Result<Trial> {
    root.keys(&["rows", "storage", "as_strip"])?;
    let storage = root.choice_or_first("storage", &[("auto", Storage::Auto), ("csr", Storage::Rows)])?;
    let rows = root.require("rows")?.count(1000..=100_000_000)? as usize;
    let matrix = SparseMatrix::new(banded(rows), "the benchmark".into(), 0)?;
    let rhs = matrix.scaled.times(&(0..rows).map(varying).collect::<Vec<_>>());
    // What a rank pays for passing its sums through the host, with no network.
    let as_strip = root.optional("as_strip", Field::flag)?.unwrap_or(false);
    let strip = as_strip.then(|| Arc::new(Strip::of_rows(&Alone, &matrix.scaled)));
    let (mut cg, _) = kernels::start::<f32>(&matrix, strip.as_ref(), storage, device.gpu())?;
    cg.precondition(Preconditioner::Jacobi(matrix.diagonal.clone()))?;
    // 15 diagonals, and 13 reads and writes of vectors.
    let work = Work { dispatches: 2.0, ..Work::new(rows as f64, (4 * 28 * rows) as f64, (35 * rows) as f64) };
    Ok(Box::new(move || {
        let mut norms = Vec::new();
        cg.start(&rhs, Goal { reduction: 0.0, energy_norm: false });
        // The first pass only takes in the right-hand side.
        cg.iterate(1, &mut norms)?;
        let start = Instant::now();
        let verdict = cg.iterate(ITERATIONS, &mut norms)?;
        let seconds = start.elapsed().as_secs_f64() / ITERATIONS as f64;

        let mut residual = vec![0.0; rhs.len()];
        matrix.scaled.residual(&rhs, &cg.solution()?, &mut residual);
        let (found, estimated) =
            (vector::norm(&residual) / vector::norm(&rhs), (norms[norms.len() - 1] / norms[0]).sqrt());
        let passed = verdict == Verdict::Running && found < 0.01 && (found - estimated).abs() <= DRIFT;
        let detail = format!("{found:.3e} in f64 after {ITERATIONS} iterations, which estimate {estimated:.3e}");
        Ok(Timed::new(seconds, work, "residual", passed, detail))
    }))
}
