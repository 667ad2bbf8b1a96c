//! Conjugate gradients over a matrix that is divided among ranks, under Jacobi. Every rank gives and gets whole
//! vectors, and iterates on its own strip of them.

use std::sync::Arc;

use super::{Cg, CpuCg, Goal, Operator, Preconditioner, State, Verdict};
use crate::error::{Error, Result};
use crate::gpu::StageTimes;
use crate::numerics::sparse::Sparse;
use crate::numerics::strip::Strip;

pub(crate) struct Strips<C> {
    pub(super) strip: Arc<Strip>,
    /// Its sums are over all ranks.
    pub(super) cg: C,
}

/// A strip of a stored matrix, on the host.
pub(crate) struct Rows {
    strip: Arc<Strip>,
    /// As [`Strip::split`] gives them.
    parts: [Sparse; 2],
}

impl Operator for Rows {
    fn apply(&mut self, x: &[f64], y: &mut [f64]) {
        let (border, [interior, coupling]) = (&self.strip.border, &self.parts);
        let near = border.iter().map(|&unknown| x[unknown as usize]).collect();
        let rim = self.strip.exchange(near, &mut || interior.multiply(x, y));
        border.iter().zip(coupling.times(&rim)).for_each(|(&unknown, term)| y[unknown as usize] += term);
    }
}

impl Strips<CpuCg<Rows>> {
    pub fn on_host(strip: &Arc<Strip>, matrix: &Sparse) -> Self {
        Self {
            strip: strip.clone(),
            cg: CpuCg::new(Rows { strip: strip.clone(), parts: strip.split(matrix) }, strip.ranks),
        }
    }

    /// Takes another matrix of the same pattern.
    pub fn replace(&mut self, matrix: &Sparse) {
        self.cg.operator.parts = self.strip.split(matrix);
    }
}

impl<C: Cg> Cg for Strips<C> {
    fn precondition(&mut self, preconditioner: Preconditioner) -> Result<()> {
        match preconditioner {
            Preconditioner::Jacobi(diagonal) => self.cg.precondition(Preconditioner::Jacobi(self.strip.cut(&diagonal))),
            Preconditioner::Multigrid(_) => Err(Error::run("multigrid cannot be divided among ranks")),
        }
    }

    fn start(&mut self, rhs: &[f64], goal: Goal) {
        self.cg.start(&self.strip.cut(rhs), goal);
    }

    fn iterate(&mut self, passes: usize, norms: &mut Vec<f64>) -> Result<Verdict> {
        self.cg.iterate(passes, norms)
    }

    fn solution(&mut self) -> Result<Vec<f64>> {
        Ok(self.strip.join(&self.cg.solution()?))
    }

    fn state(&mut self) -> Result<State> {
        let state = self.cg.state()?;
        Ok(State { vectors: state.vectors.map(|own| self.strip.join(&own)), ..state })
    }

    fn set_state(&mut self, state: State, goal: Goal, norms: &[f64]) {
        self.cg.set_state(State { vectors: state.vectors.map(|whole| self.strip.cut(&whole)), ..state }, goal, norms);
    }

    fn kernel_times(&self) -> StageTimes {
        self.cg.kernel_times()
    }
}
