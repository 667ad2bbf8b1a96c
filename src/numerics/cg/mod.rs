//! Preconditioned conjugate gradients, over any symmetric operator.
//!
//! A pass steps along the search direction, preconditions the residual, judges its norm, and
//! finds the next direction. Once there is a verdict, further passes do nothing.

mod cpu;
mod gpu;
#[cfg(test)]
mod tests;

use std::time::Instant;

pub(crate) use cpu::{CpuCg, Operator};
#[cfg(test)]
pub(crate) use gpu::direct_shader;
pub(crate) use gpu::{GpuCg, GpuOperator};

use super::multigrid::Hierarchy;
use super::vector;
use crate::error::Result;
use crate::gpu::{Pacer, StageTimes};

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

    fn direction(&mut self) -> Result<Vec<f64>>;

    fn kernel_times(&self) -> StageTimes {
        StageTimes::default()
    }
}

/// Runs solves in pieces that suit the clock and the convergence so far.
pub(crate) struct Driver {
    pacer: Pacer,
    reduction: f64,
    /// That the right-hand side was divided by, to suit f32's range.
    scale: f64,
    norms: Vec<f64>,
}

impl Driver {
    pub fn new() -> Self {
        Self { pacer: Pacer::new(2, HISTORY as u64), reduction: 1.0, scale: 1.0, norms: Vec::new() }
    }

    pub fn start(&mut self, cg: &mut dyn Cg, rhs: &[f64], goal: Goal) {
        self.scale = vector::largest(rhs).max(f64::MIN_POSITIVE);
        self.reduction = goal.reduction;
        self.norms.clear();
        cg.start(&vector::scaled(rhs, self.scale.recip()), goal);
    }

    /// Leaves no iterations to count.
    pub fn forget(&mut self) {
        self.norms.clear();
    }

    pub fn iterations(&self) -> usize {
        self.norms.len().saturating_sub(1)
    }

    /// The residual's norm after each iteration, over the first.
    pub fn history(&self) -> impl Iterator<Item = f64> {
        self.norms.iter().skip(1).map(|norm| (norm / self.norms[0]).sqrt())
    }

    /// Goes on for about 100 ms at most, and not beyond `limit` iterations in all.
    pub fn advance(&mut self, cg: &mut dyn Cg, limit: usize) -> Result<Verdict> {
        // Passes after the last would still cost their preconditioning.
        let expected = match self.norms[..] {
            [first, .., last] if last < first => {
                let per_pass = (last / first).ln() / self.iterations() as f64;
                (2.0 * self.reduction.ln() / per_pass).ceil() - self.iterations() as f64
            }
            _ => f64::INFINITY,
        };
        let wanted = (expected as usize).clamp(1, 4 * self.norms.len().max(1));
        let passes = self.pacer.next(wanted.min((limit + 1).saturating_sub(self.norms.len())) as u64);
        let start = Instant::now();
        let verdict = cg.iterate(passes as usize, &mut self.norms)?;
        self.pacer.record(passes, start.elapsed());
        // Kernels may assume that there is no NaN.
        Ok(if self.norms.last().is_some_and(|norm| !norm.is_finite()) { Verdict::Diverged } else { verdict })
    }

    pub fn solution(&self, cg: &mut dyn Cg) -> Result<Vec<f64>> {
        Ok(vector::scaled(&cg.solution()?, self.scale))
    }
}
