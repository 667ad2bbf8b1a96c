//! Heat conduction in layered bodies, transient or steady.

mod balance;
mod boundary;
mod catalogue;
mod cpu;
mod gpu;
mod kernels;
mod law;
mod model;
mod network;
mod passes;
mod probes;
mod results;
mod scene;
mod schema;
mod simulation;
mod source;
mod survey;
#[cfg(test)]
mod tests;

use super::{Plan, Problem, Share, Simulation, Solver};
use crate::error::Result;
use crate::gpu::Device;
use crate::output::Figure;
use model::Model;

pub(super) const SOLVER: Solver = Solver {
    name: "heat",
    schema: schema::keys,
    read: |root| Ok(Box::new(scene::read(root)?)),
    examples: catalogue::EXAMPLES,
    references: catalogue::REFERENCES,
    benchmarks: catalogue::BENCHMARKS,
};

impl Problem for Model {
    fn plan(&self) -> Plan {
        let unknowns = self.body.unknowns() as u64;
        // A steady state's matrices and coarse levels.
        let (gpu_bytes, host_bytes) = self
            .transient
            .as_ref()
            .map_or((250 * unknowns, 600 * unknowns), |own| (gpu::memory(self, own) as u64, 80 * unknowns));
        Plan {
            notes: results::notes(self),
            warnings: self.warnings.clone(),
            results: results::planned(self),
            gpu_bytes,
            host_bytes,
        }
    }

    fn draw(&self) -> Vec<Figure> {
        results::set_up(self)
    }

    fn start(&self, device: &Device, _: Share) -> Result<Box<dyn Simulation + '_>> {
        simulation::start(self, device)
    }
}
