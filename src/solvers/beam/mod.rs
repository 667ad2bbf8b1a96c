//! Cyclotron beam dynamics with space charge.

mod benchmarks;
mod bunch;
mod catalogue;
mod cpu;
mod fields;
mod files;
mod gpu;
mod kernels;
mod model;
mod moments;
mod monitors;
mod orbits;
mod particle;
mod reference;
mod results;
mod scan;
mod scene;
mod schedule;
mod schema;
mod shapes;
mod simulation;
mod space_charge;
mod species;
mod surfaces;
#[cfg(test)]
mod tests;

use super::{Plan, Problem, Share, Simulation, Solver};
use crate::error::Result;
use crate::gpu::Device;
use crate::output::Figure;
use model::Model;

pub(super) const SOLVER: Solver = Solver {
    name: "beam",
    schema: schema::keys,
    read: |root| Ok(Box::new(scene::read(root)?)),
    examples: catalogue::EXAMPLES,
    references: catalogue::REFERENCES,
    benchmarks: catalogue::BENCHMARKS,
};

impl Problem for Model {
    fn plan(&self) -> Plan {
        let bytes = |of: fn(&Model, &model::Run) -> usize| self.run.as_ref().map_or(0, |run| of(self, run)) as u64;
        Plan {
            notes: results::notes(self),
            warnings: results::scene_warnings(self),
            results: results::planned(self),
            gpu_bytes: bytes(gpu::memory),
            // The ions and their records in f64, and again as results.
            host_bytes: bytes(gpu::memory) + bytes(|_, run| 150 * run.bunch.count() * (1 + run.monitors.planes.len())),
        }
    }

    fn draw(&self) -> Vec<Figure> {
        results::set_up(self)
    }

    fn start(&self, device: &Device, _: Share) -> Result<Box<dyn Simulation + '_>> {
        Ok(Box::new(simulation::BeamSimulation::new(self, device)?))
    }
}
