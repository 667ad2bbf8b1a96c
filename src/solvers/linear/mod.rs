//! Sparse, symmetric, positive definite systems, by conjugate gradients.

mod benchmarks;
mod catalogue;
mod kernels;
mod library;
mod matrix;
mod model;
mod refinement;
mod results;
mod scene;
mod schema;
mod simulation;

pub use library::Solution;
pub use matrix::SparseMatrix;

use super::{Plan, Problem, Share, Simulation, Solver};
use crate::error::Result;
use crate::gpu::Device;
use crate::output::Figure;
use model::{Method, Model};

pub(super) const SOLVER: Solver = Solver {
    name: "linear",
    schema: schema::keys,
    read: |root| Ok(Box::new(scene::read(root)?)),
    examples: catalogue::EXAMPLES,
    references: catalogue::REFERENCES,
    benchmarks: catalogue::BENCHMARKS,
};

impl Problem for Model {
    fn plan(&self) -> Plan {
        let matrix = &self.matrix.scaled;
        let (rows, entries) = (matrix.rows() as u64, matrix.values.len() as u64);
        let words = self.options.storage.offsets(matrix).map_or(2 * entries, |offsets| offsets.len() as u64 * rows);
        Plan {
            notes: Vec::new(),
            warnings: self.matrix.warnings.clone(),
            results: results::planned(self),
            // Under Jacobi, in f32.
            gpu_bytes: 4 * (words + 8 * rows),
            host_bytes: 28 * entries + 80 * rows,
        }
    }

    fn draw(&self) -> Vec<Figure> {
        vec![results::set_up(self)]
    }

    fn objection(&self, Share { ranks, .. }: Share) -> Option<String> {
        if self.options.method == Method::Multigrid {
            return Some("multigrid runs on one process; ranks need the \"preconditioner\" jacobi or auto".into());
        }
        (self.matrix.rows() < ranks.size()).then(|| "there are more ranks than rows".into())
    }

    fn start(&self, device: &Device, share: Share) -> Result<Box<dyn Simulation + '_>> {
        Ok(Box::new(simulation::LinearSimulation::new(self, device, share.ranks)?))
    }
}
