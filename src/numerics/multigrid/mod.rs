//! Multigrid as a preconditioner: set up on the host in f64, and applied on either kind of device.
//!
//! Coarse matrices are PᵀAP. The caller may know the first prolongations P, from nested meshes;
//! the rest come from smoothed aggregation (Vaněk, Mandel and Brezina, 1996).

mod aggregation;
mod cpu;
pub(super) mod gpu;
mod smoother;

use std::sync::Arc;

use glam::DVec2;

pub(super) use cpu::CpuCycle;
pub(super) use gpu::gpu_cycle;

use super::dense;
use super::sparse::Sparse;
use smoother::Smoother;

/// A level of up to so many unknowns is inverted.
const COARSEST: usize = 1300;
/// Of its diagonal: a smaller pivot of the coarsest level is rounding.
const COARSEST_PIVOT: f64 = 1e-11;

/// Between a level and the next coarser one.
pub(crate) struct Transfer {
    prolongation: Sparse,
    restriction: Sparse,
}

impl Transfer {
    pub fn new(prolongation: Sparse) -> Arc<Self> {
        Arc::new(Self { restriction: prolongation.transposed(), prolongation })
    }
}

struct Level {
    matrix: Arc<Sparse>,
    smoother: Smoother,
    /// Of the nodes, in bending.
    positions: Option<Vec<DVec2>>,
    transfer: Arc<Transfer>,
}

pub(crate) struct Hierarchy {
    /// Finest first, without the coarsest.
    levels: Vec<Level>,
    coarsest_len: usize,
    /// The upper triangle U, where U Uᵀ is the inverse.
    coarsest_factor: Vec<f64>,
    /// How often a level visits the next: 1 for a V-cycle, and 2 for a W-cycle.
    visits: usize,
}

/// One operation of a cycle on a level, which has a right-hand side b, a solution x and a spare vector t.
#[derive(Clone, Copy)]
enum Step {
    /// t = a sweep from x = 0.
    SweepFromZero,
    /// t = a sweep from x.
    FirstSweep,
    /// x = a sweep from t.
    SecondSweep,
    /// t = b - A x.
    Residual,
    /// The next level's b = Pᵀ t.
    Restrict,
    /// x += P times the next level's x.
    Correct,
    /// x = A⁻¹ b, on the coarsest level.
    Solve,
}

impl Hierarchy {
    /// For a plain matrix that a constant vector hardly strains, as in diffusion.
    pub fn scalar(matrix: Arc<Sparse>) -> Self {
        Self::new(matrix, None, &[], 1)
    }

    /// For a deflection and its two slopes at each of `positions`. The `nested` transfers, finest
    /// first, each keep the first nodes of their level.
    pub fn bending(matrix: Sparse, positions: &[DVec2], nested: &[Arc<Transfer>]) -> Self {
        Self::new(Arc::new(matrix), Some(positions.to_vec()), nested, 2)
    }

    fn new(
        mut matrix: Arc<Sparse>,
        mut positions: Option<Vec<DVec2>>,
        nested: &[Arc<Transfer>],
        visits: usize,
    ) -> Self {
        let mut levels = Vec::new();
        while matrix.unknowns() > COARSEST || levels.len() < nested.len() {
            let smoother = Smoother::new(&matrix);
            let (transfer, next_positions) = match nested.get(levels.len()) {
                Some(transfer) => {
                    (transfer.clone(), positions.as_ref().map(|all| all[..transfer.restriction.rows()].to_vec()))
                }
                None => aggregation::coarsen(&matrix, &smoother, positions.as_deref()),
            };
            let next = Arc::new(matrix.between(&transfer.restriction, &transfer.prolongation));
            levels.push(Level { matrix, smoother, positions, transfer });
            (matrix, positions) = (next, next_positions);
        }
        let (len, size) = (matrix.unknowns(), matrix.block[0]);
        let (mut full, mut coarsest_factor) = (vec![0.0; len * len], vec![0.0; len * len]);
        for row in 0..matrix.rows() {
            for (column, block) in matrix.row(row) {
                for (i, line) in block.chunks(size).enumerate() {
                    full[(row * size + i) * len + column * size..][..size].copy_from_slice(line);
                }
            }
        }
        dense::inverse_factor(&mut full, len, COARSEST_PIVOT, &mut coarsest_factor);
        Self { levels, coarsest_len: len, coarsest_factor, visits }
    }

    /// The unknowns of each level, the coarsest included.
    fn sizes(&self) -> impl Iterator<Item = usize> {
        self.levels.iter().map(|level| level.matrix.unknowns()).chain([self.coarsest_len])
    }

    /// The steps of one cycle, each with its level.
    fn cycle(&self) -> Vec<(usize, Step)> {
        let mut steps = Vec::new();
        self.visit(0, Step::SweepFromZero, &mut steps);
        steps
    }

    fn visit(&self, level: usize, opening: Step, steps: &mut Vec<(usize, Step)>) {
        if level == self.levels.len() {
            return steps.push((level, Step::Solve));
        }
        steps.extend([opening, Step::SecondSweep, Step::Residual, Step::Restrict].map(|step| (level, step)));
        self.visit(level + 1, Step::SweepFromZero, steps);
        for _ in (1..self.visits).filter(|_| level + 1 < self.levels.len()) {
            self.visit(level + 1, Step::FirstSweep, steps);
        }
        steps.extend([Step::Correct, Step::FirstSweep, Step::SecondSweep].map(|step| (level, step)));
    }
}
