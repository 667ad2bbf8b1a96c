//! A system under way, and its results.

use std::time::{Duration, Instant};

use super::refinement::Refinement;
use super::scene::System;
use crate::error::Result;
use crate::formats::number::significant;
use crate::gpu::Device;
use crate::numerics::sparse::Sparse;
use crate::output::{Axis, Check, Content, Curve, Export, Figure, Label, Quantity, Shading};
use crate::scene::units::NONE;
use crate::solvers::{Progress, Results, Simulation, state};

/// Of a curve, and along a side of the picture of a matrix.
const PLOTTED: [usize; 2] = [2000, 200];

pub(super) struct LinearSimulation<'a> {
    system: &'a System,
    refinement: Refinement<'a>,
    elapsed: Duration,
    exports: Vec<Export>,
}

impl<'a> LinearSimulation<'a> {
    pub fn new(system: &'a System, device: &Device) -> Result<Self> {
        let refinement = Refinement::new(&system.matrix, &system.rhs, &system.options, device)?;
        Ok(Self { system, refinement, elapsed: Duration::ZERO, exports: Vec::new() })
    }

    fn method(&self) -> String {
        let own = &self.refinement;
        let place = match (own.runs_on_gpu(), own.diagonals) {
            (false, _) => "on the host".into(),
            (true, Some(count)) => format!("with the matrix stored by diagonals ({count} in a triangle)"),
            (true, None) => "with the matrix in compressed rows".into(),
        };
        format!(
            "The last iterations were preconditioned by {}, and ran in {} {place}.",
            if own.stage.multigrid { "multigrid" } else { "Jacobi" },
            if own.stage.is_f64 { "f64" } else { "f32" }
        )
    }

    fn convergence(&self) -> Figure {
        let own = &self.refinement;
        let estimates = (0..)
            .zip([1.0].iter().chain(&own.estimates))
            .map(|(iteration, &estimate)| [f64::from(iteration), estimate]);
        let end = own.estimates.len() as f64;
        let curves = vec![
            Curve::line(
                "as the iterations estimate it",
                estimates.step_by(own.estimates.len() / PLOTTED[0] + 1).collect(),
            ),
            Curve::dots("recomputed in f64", own.rounds.clone()),
            Curve::line("tolerance", [0.0, end].map(|x| [x, self.system.options.tolerance]).into()),
        ];
        Figure {
            name: "convergence".into(),
            title: "Convergence".into(),
            x: Label::new("iteration", NONE),
            y: Label::new("relative residual", NONE),
            content: Content::Curves { curves, logarithmic: true },
        }
    }
}

impl Simulation for LinearSimulation<'_> {
    fn advance(&mut self) -> Result<Progress> {
        let start = Instant::now();
        self.refinement.advance()?;
        self.elapsed += start.elapsed();
        let fraction = self.refinement.estimate().ln() / self.system.options.tolerance.ln();
        Ok(Progress {
            done: self.refinement.iterations() as u64,
            unit: "iterations",
            fraction: (fraction > 0.0).then_some(fraction.min(1.0)),
            elapsed: self.elapsed,
            finished: self.refinement.ending.is_some(),
        })
    }

    fn save(&mut self) -> Result<Vec<u8>> {
        let own = &mut self.refinement;
        own.settle()?;
        Ok(state::pack(&[&[self.elapsed.as_secs_f64()], &own.x, &own.estimates, own.rounds.as_flattened()]))
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        let own = &mut self.refinement;
        let [elapsed, x, estimates, rounds] = state::unpack(state, [Some(1), Some(own.x.len()), None, None])?;
        self.elapsed = Duration::try_from_secs_f64(elapsed[0]).unwrap_or_default();
        (own.x, own.estimates, own.rounds) = (x, estimates, rounds.as_chunks().0.into());
        own.begin_round();
        Ok(())
    }

    fn results(&mut self) -> Result<Results> {
        self.refinement.settle()?;
        let (own, solution) = (&self.refinement, self.refinement.solution()?);
        if self.system.has_unit_solution {
            // A singular matrix lets x differ from the ones that b was made of.
            self.system.matrix.judge_by(&solution.iter().map(|x| x - 1.0).collect::<Vec<_>>())?;
        }
        let met =
            format!("|b − A x| / |b| = {}; allowed {:e}", significant(own.residual, 2), self.system.options.tolerance);
        let check =
            Check { name: "tolerance".into(), passed: own.failure().is_none(), detail: own.failure().unwrap_or(met) };
        let mut times = own.times.clone();
        times.merge(&own.kernel_times());
        self.exports.push(Export::Column { name: "solution", values: solution.clone() });
        Ok(Results {
            quantities: quantities(self.system, Some(own), solution),
            checks: own.ending.map(|_| check).into_iter().collect(),
            warnings: own.warnings.clone(),
            notes: (own.iterations() > 0).then(|| self.method()).into_iter().collect(),
            figures: vec![self.convergence()],
            times,
            ..Results::default()
        })
    }

    fn exports(&mut self) -> Vec<Export> {
        std::mem::take(&mut self.exports)
    }
}

pub(super) fn quantities(system: &System, refinement: Option<&Refinement>, solution: Vec<f64>) -> Vec<Quantity> {
    let number = |name: &str, description: &str, value: Option<f64>| {
        Quantity::exact(name, description, NONE, value.unwrap_or(f64::NAN))
    };
    let error = solution.iter().map(|x| (x - 1.0).abs()).reduce(f64::max);
    let rows = system.matrix.rows();
    let mut quantities = vec![
        number("relative_residual", "|b − A x| / |b|, recomputed in f64", refinement.map(|own| own.residual)),
        number("iterations", "Iterations of conjugate gradients", refinement.map(|own| own.iterations() as f64)),
        number("unknowns", "Rows of the matrix", Some(rows as f64)),
        number("entries", "Its entries, in both triangles", Some(system.matrix.scaled.values.len() as f64)),
        number("rounds", "Rounds of refinement", refinement.map(|own| own.rounds.len() as f64)),
    ];
    quantities.extend(
        system.has_unit_solution.then(|| number("max_error", "Largest |x − 1|, since b is A times ones", error)),
    );
    quantities.push(Quantity {
        axes: vec![Axis::indices("row", rows)],
        values: solution,
        ..number("solution", "x", None)
    });
    quantities
}

/// Where the matrix has its entries.
pub(super) fn pattern(matrix: &Sparse) -> Figure {
    let (rows, cells) = (matrix.rows(), matrix.rows().min(PLOTTED[1]));
    let mut values = vec![0.0; cells * cells];
    for row in 0..rows {
        // Rows run down the page.
        let height = cells - 1 - row * cells / rows;
        matrix
            .row_columns(row)
            .iter()
            .for_each(|&column| values[column as usize * cells / rows * cells + height] += 1.0);
    }
    let edges = |first: f64| (0..=cells).map(|edge| first + (edge * rows) as f64 / cells as f64).collect();
    Figure {
        name: "matrix".into(),
        title: "The matrix's entries".into(),
        x: Label::new("column", NONE),
        y: Label::new("−row", NONE),
        content: Content::Map {
            range: None,
            shading: Shading::Amounts,
            lines: Vec::new(),
            x_edges: edges(0.0),
            y_edges: edges(-(rows as f64)),
            values,
            label: Label::new("entries in a cell", NONE),
        },
    }
}
