//! Preconditioned conjugate gradients, over any symmetric operator.
//!
//! A pass steps along the search direction, preconditions the residual, judges its norm, and
//! finds the next direction. Once there is a verdict, further passes do nothing.

mod cpu;
mod driver;
mod gpu;
mod gpu_strips;
mod strips;
#[cfg(test)]
mod tests;

pub(crate) use cpu::{CpuCg, Operator};
pub(crate) use driver::Driver;
#[cfg(test)]
pub(crate) use gpu::direct_shader;
pub(crate) use gpu::{GpuCg, GpuOperator};
pub(crate) use gpu_strips::{GpuStripCg, StripOperator};
pub(crate) use strips::{Rows, Strips};

use super::multigrid::Hierarchy;
use crate::error::Result;
use crate::gpu::StageTimes;

/// Kernels count their iterations in f32.
pub(crate) const MAX_ITERATIONS: usize = 16_000_000;
/// The most passes between two read-backs.
const HISTORY: usize = 1024;
/// An rᵀz that has grown by this factor will not come back.
const DIVERGENCE: f64 = 1e16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Running,
    Converged,
    /// pᵀAp ≤ 0.
    NoCurvature,
    /// rᵀz ≤ 0.
    BadPreconditioner,
    Diverged,
}

/// By what factor the residual is to fall.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub reduction: f64,
    /// Measure √(rᵀz), which no choice of units changes, rather than |r|.
    pub energy_norm: bool,
}

impl Goal {
    const NONE: Self = Self { reduction: 1.0, energy_norm: false };
}

/// A solve between two passes.
pub(crate) struct State {
    /// x, r, p and q = A p.
    pub vectors: [Vec<f64>; 4],
    first_rz: f64,
    rz: f64,
    /// The terms of pᵀq as the device left them, so that it adds them in the same order again.
    curvatures: Vec<f64>,
}

pub(crate) enum Preconditioner {
    /// The matrix's diagonal.
    Jacobi(Vec<f64>),
    Multigrid(Hierarchy),
}

/// The kernels of one kind of device. They need a preconditioner before they start.
pub(crate) trait Cg {
    fn precondition(&mut self, preconditioner: Preconditioner) -> Result<()>;

    /// From x = 0.
    fn start(&mut self, rhs: &[f64], goal: Goal);

    /// Makes up to [`HISTORY`] passes, and appends their squared norms to those so far.
    fn iterate(&mut self, passes: usize, norms: &mut Vec<f64>) -> Result<Verdict>;

    fn solution(&mut self) -> Result<Vec<f64>>;

    fn state(&mut self) -> Result<State>;

    /// In place of [`Self::start`], after the passes that gave these `norms`.
    fn set_state(&mut self, state: State, goal: Goal, norms: &[f64]);

    fn kernel_times(&self) -> StageTimes {
        StageTimes::default()
    }
}
