//! Bending of thin plates with holes: elastic, viscoelastic, plastic, or all at once.

mod catalogue;
mod cpu;
mod element;
mod gpu;
mod kernels;
mod loads;
mod material;
mod mesh;
mod model;
mod newton;
mod preconditioner;
mod results;
mod scene;
mod schema;
mod simulation;
mod strips;
mod supports;
#[cfg(test)]
mod tests;

use super::{Plan, Problem, Share, Simulation, Solver};
use crate::error::Result;
use crate::gpu::Device;
use crate::output::Figure;
use model::Model;

pub(super) const SOLVER: Solver = Solver {
    name: "plate",
    schema: schema::keys,
    read: |root| Ok(Box::new(Model::new(scene::Setup::read(root)?)?)),
    examples: catalogue::EXAMPLES,
    references: catalogue::REFERENCES,
    benchmarks: catalogue::BENCHMARKS,
};

impl Problem for Model {
    fn plan(&self) -> Plan {
        Plan {
            notes: results::notes(self),
            warnings: results::scene_warnings(self),
            results: results::planned(self),
            gpu_bytes: gpu::memory(self),
            // Most of it while the coarse levels are built.
            host_bytes: 1200 * self.unknowns() as u64,
        }
    }

    fn draw(&self) -> Vec<Figure> {
        vec![results::set_up(self)]
    }

    fn objection(&self, Share { ranks, .. }: Share) -> Option<String> {
        if self.setup.multigrid {
            return Some(
                "multigrid runs on one process, where it is usually faster than any number under Jacobi; \
                to divide the plate all the same, add --set preconditioner=jacobi"
                    .into(),
            );
        }
        (self.positions.len() < ranks.size()).then(|| "there are more ranks than nodes".into())
    }

    fn start(&self, device: &Device, share: Share) -> Result<Box<dyn Simulation + '_>> {
        Ok(Box::new(simulation::PlateSimulation::new(self, device, share.ranks)?))
    }
}
