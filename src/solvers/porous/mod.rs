//! Gas flow and smouldering in a fixed porous bed.

mod benchmarks;
mod catalogue;
mod cpu;
mod gpu;
mod kernels;
mod model;
mod pace;
mod properties;
mod results;
mod scene;
mod schema;
mod simulation;
mod state;
mod survey;

use super::{Plan, Problem, Share, Simulation, Solver};
use crate::error::Result;
use crate::gpu::Device;
use crate::output::Figure;
use model::Model;

pub(super) const SOLVER: Solver = Solver {
    name: "porous",
    schema: schema::keys,
    read: |root| Ok(Box::new(scene::read(root)?)),
    examples: catalogue::EXAMPLES,
    references: catalogue::REFERENCES,
    benchmarks: catalogue::BENCHMARKS,
};

impl Problem for Model {
    fn plan(&self) -> Plan {
        Plan {
            notes: results::notes(self),
            warnings: self.warnings.clone(),
            results: results::planned(self),
            gpu_bytes: gpu::memory(&self.reactor) as u64,
            host_bytes: 450 * self.reactor.grid.cells as u64,
        }
    }

    fn draw(&self) -> Vec<Figure> {
        results::set_up(self)
    }

    fn start(&self, device: &Device, _: Share) -> Result<Box<dyn Simulation + '_>> {
        Ok(Box::new(simulation::PorousSimulation::new(self, device)?))
    }
}
