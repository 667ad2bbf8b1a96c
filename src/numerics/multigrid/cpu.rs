//! A cycle in f64 on the host. Twins: `shaders/numerics/multigrid_*.wgsl`.

use super::smoother::WEIGHTS;
use super::{Hierarchy, Step};
use crate::numerics::vector::{short_dot, update};

pub(in crate::numerics) struct CpuCycle {
    hierarchy: Hierarchy,
    steps: Vec<(usize, Step)>,
    /// For each level: b, x, t, and room for a sweep's residual.
    vectors: Vec<[Vec<f64>; 4]>,
}

impl CpuCycle {
    pub fn new(hierarchy: Hierarchy) -> Self {
        let vectors = hierarchy.sizes().map(|len| std::array::from_fn(|_| vec![0.0; len])).collect();
        Self { steps: hierarchy.cycle(), vectors, hierarchy }
    }

    /// Replaces a residual by its correction.
    pub fn apply(&mut self, vector: &mut [f64]) {
        self.vectors[0][0].copy_from_slice(vector);
        for &(depth, step) in &self.steps {
            let (own, coarser) = self.vectors.split_at_mut(depth + 1);
            let [b, x, t, spare] = &mut own[depth];
            let Some(level) = self.hierarchy.levels.get(depth) else {
                let rows = || self.hierarchy.coarsest_factor.chunks(b.len().max(1)).enumerate();
                t.fill(0.0);
                rows().for_each(|(i, row)| {
                    t[i..].iter_mut().zip(&row[i..]).for_each(|(sum, entry)| *sum += entry * b[i])
                });
                rows().for_each(|(i, row)| x[i] = short_dot(&row[i..], &t[i..]));
                continue;
            };
            let mut sweep = |weight: f64, from: &[f64], to: &mut [f64]| {
                level.matrix.residual(b, from, spare);
                level.smoother.inverses.multiply(spare, to);
                update(to, from, |step, from| from + weight * step);
            };
            match step {
                Step::SweepFromZero => {
                    level.smoother.inverses.multiply(b, x);
                    update(t, x, |_, step| WEIGHTS[0] * step);
                }
                Step::FirstSweep => sweep(WEIGHTS[0], x, t),
                Step::SecondSweep => sweep(WEIGHTS[1], t, x),
                Step::Residual => level.matrix.residual(b, x, t),
                Step::Restrict => level.transfer.restriction.multiply(t, &mut coarser[0][0]),
                Step::Correct | Step::Solve => {
                    level.transfer.prolongation.multiply(&coarser[0][1], t);
                    update(x, t, |x, correction| x + correction);
                }
            }
        }
        vector.copy_from_slice(&self.vectors[0][1]);
    }
}
