//! Conjugate gradients in f64 on the host. Twins: `shaders/numerics/cg_*.wgsl`.

use std::sync::Arc;

use super::{Cg, DIVERGENCE, Goal, Preconditioner, State, Verdict};
use crate::error::Result;
use crate::numerics::communicator::Ranks;
use crate::numerics::multigrid::CpuCycle;
use crate::numerics::sparse::Sparse;
use crate::numerics::vector::{dot, update};

pub(crate) trait Operator {
    /// y = A x.
    fn apply(&mut self, x: &[f64], y: &mut [f64]);
}

impl Operator for Arc<Sparse> {
    fn apply(&mut self, x: &[f64], y: &mut [f64]) {
        self.multiply(x, y);
    }
}

pub(crate) struct CpuCg<A> {
    pub operator: A,
    ranks: Ranks,
    diagonal: Vec<f64>,
    cycle: Option<CpuCycle>,
    goal: Goal,
    verdict: Verdict,
    /// x, r, z, p and q = A p.
    vectors: [Vec<f64>; 5],
    first_rz: f64,
    rz: f64,
}

impl<A: Operator> CpuCg<A> {
    pub fn new(operator: A, ranks: Ranks) -> Self {
        Self {
            operator,
            ranks,
            diagonal: Vec::new(),
            cycle: None,
            goal: Goal::NONE,
            verdict: Verdict::Running,
            vectors: Default::default(),
            first_rz: 0.0,
            rz: 0.0,
        }
    }

    fn pass(&mut self, norms: &mut Vec<f64>) -> Verdict {
        let [x, r, z, p, q] = &mut self.vectors;
        let mut alpha = 0.0;
        if !norms.is_empty() {
            let mut curvature = [dot(p, q)];
            self.ranks.sum(&mut curvature);
            if curvature[0] <= 0.0 {
                return Verdict::NoCurvature;
            }
            alpha = self.rz / curvature[0];
            update(x, p, |x, p| x + alpha * p);
            update(r, q, |r, q| r - alpha * q);
        }
        z.copy_from_slice(r);
        match &mut self.cycle {
            Some(cycle) => cycle.apply(z),
            None => update(z, &self.diagonal, |r, diagonal| r / diagonal),
        }
        let mut sums = [dot(r, z), dot(r, r), if self.cycle.is_some() { dot(z, q) } else { 0.0 }];
        self.ranks.sum(&mut sums);
        let [rz, rr, zq] = sums;
        let norm = if self.goal.energy_norm { rz } else { rr };
        let beta = if norms.is_empty() { 0.0 } else { (if self.cycle.is_some() { -alpha * zq } else { rz }) / self.rz };
        if norms.is_empty() {
            self.first_rz = rz;
        }
        norms.push(norm);
        self.rz = rz;
        if rr > 0.0 && rz <= 0.0 {
            return Verdict::BadPreconditioner;
        } else if norm <= self.goal.reduction.powi(2) * norms[0] {
            return Verdict::Converged;
        } else if rz.is_nan() || rz >= DIVERGENCE * self.first_rz {
            return Verdict::Diverged;
        }
        update(p, z, |p, z| z + beta * p);
        self.operator.apply(p, q);
        Verdict::Running
    }
}

impl<A: Operator> Cg for CpuCg<A> {
    fn precondition(&mut self, preconditioner: Preconditioner) -> Result<()> {
        (self.diagonal, self.cycle) = match preconditioner {
            Preconditioner::Jacobi(diagonal) => (diagonal, None),
            Preconditioner::Multigrid(hierarchy) => (Vec::new(), Some(CpuCycle::new(hierarchy))),
        };
        Ok(())
    }

    fn start(&mut self, rhs: &[f64], goal: Goal) {
        self.vectors = std::array::from_fn(|i| if i == 1 { rhs.to_vec() } else { vec![0.0; rhs.len()] });
        (self.goal, self.verdict) = (goal, Verdict::Running);
    }

    fn iterate(&mut self, passes: usize, norms: &mut Vec<f64>) -> Result<Verdict> {
        for _ in 0..passes {
            if self.verdict == Verdict::Running {
                self.verdict = self.pass(norms);
            }
        }
        Ok(self.verdict)
    }

    fn solution(&mut self) -> Result<Vec<f64>> {
        Ok(self.vectors[0].clone())
    }

    fn state(&mut self) -> Result<State> {
        let [x, r, _, p, q] = &self.vectors;
        let mut curvatures = vec![dot(p, q)];
        self.ranks.sum(&mut curvatures);
        Ok(State { vectors: [x, r, p, q].map(Vec::clone), first_rz: self.first_rz, rz: self.rz, curvatures })
    }

    fn set_state(&mut self, State { vectors: [x, r, p, q], first_rz, rz, .. }: State, goal: Goal, _: &[f64]) {
        let z = vec![0.0; x.len()];
        (self.vectors, self.first_rz, self.rz) = ([x, r, z, p, q], first_rz, rz);
        (self.goal, self.verdict) = (goal, Verdict::Running);
    }
}
