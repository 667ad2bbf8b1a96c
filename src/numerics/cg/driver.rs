//! Running a solve in pieces that suit the clock and the convergence so far.

use std::time::Instant;

use super::{Cg, Goal, HISTORY, State, Verdict};
use crate::error::Result;
use crate::gpu::Pacer;
use crate::numerics::communicator::Ranks;
use crate::numerics::vector;

pub(crate) struct Driver {
    ranks: Ranks,
    pacer: Pacer,
    goal: Goal,
    /// That the right-hand side was divided by, to suit f32's range.
    scale: f64,
    norms: Vec<f64>,
}

impl Driver {
    pub fn new(ranks: Ranks) -> Self {
        Self { ranks, pacer: Pacer::new(2, HISTORY as u64), goal: Goal::NONE, scale: 1.0, norms: Vec::new() }
    }

    pub fn start(&mut self, cg: &mut dyn Cg, rhs: &[f64], goal: Goal) {
        self.scale = vector::largest(rhs).max(f64::MIN_POSITIVE);
        self.goal = goal;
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
                (2.0 * self.goal.reduction.ln() / per_pass).ceil() - self.iterations() as f64
            }
            _ => f64::INFINITY,
        };
        let wanted = (expected as usize).clamp(1, 4 * self.norms.len().max(1));
        let passes = self.pacer.next(wanted.min((limit + 1).saturating_sub(self.norms.len())) as u64);
        let start = Instant::now();
        let verdict = cg.iterate(passes as usize, &mut self.norms)?;
        self.pacer.record(passes, self.ranks.slowest(start.elapsed()));
        // Kernels may assume that there is no NaN.
        Ok(if self.norms.last().is_some_and(|norm| !norm.is_finite()) { Verdict::Diverged } else { verdict })
    }

    pub fn solution(&self, cg: &mut dyn Cg) -> Result<Vec<f64>> {
        Ok(vector::scaled(&cg.solution()?, self.scale))
    }

    /// A solve that is still running.
    pub fn save(&self, cg: &mut dyn Cg) -> Result<Vec<f64>> {
        let (State { vectors: [x, r, p, q], first_rz, rz, curvatures }, goal) = (cg.state()?, self.goal);
        let [norms, sums] = [&self.norms, &curvatures].map(|list| list.len() as f64);
        let head = [self.scale, goal.reduction, goal.energy_norm.into(), first_rz, rz, norms, sums];
        Ok([&head[..], &self.norms, &curvatures, &x, &r, &p, &q].concat())
    }

    /// `None` if `saved` is not of so many `unknowns`. The operator and the preconditioner must be as they were.
    pub fn restore(&mut self, cg: &mut dyn Cg, saved: &[f64], unknowns: usize) -> Option<()> {
        let (&[scale, reduction, energy_norm, first_rz, rz, norms, sums], mut rest) = saved.split_first_chunk()?;
        let (norms, curvatures) = (rest.split_off(..norms as usize)?, rest.split_off(..sums as usize)?.into());
        let vectors =
            (rest.len() == 4 * unknowns).then(|| [0, 1, 2, 3].map(|i| rest[i * unknowns..][..unknowns].into()))?;
        (self.scale, self.goal, self.norms) = (scale, Goal { reduction, energy_norm: energy_norm > 0.0 }, norms.into());
        cg.set_state(State { vectors, first_rz, rz, curvatures }, self.goal, norms);
        Some(())
    }
}
