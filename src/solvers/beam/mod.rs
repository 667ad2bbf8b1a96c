//! Cyclotron beam dynamics with space charge.

mod benchmarks;
mod bunch;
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
mod shapes;
mod simulation;
mod space_charge;
mod species;
mod surfaces;
#[cfg(test)]
mod tests;

use super::{Measure, Plan, Problem, Share, Simulation, Solver, benchmark, example};
use crate::error::Result;
use crate::gpu::Device;
use crate::output::Figure;
use model::Model;

pub(super) const SOLVER: Solver = Solver {
    name: "beam",
    keys: scene::KEYS,
    read: |root| Ok(Box::new(scene::read(root)?)),
    examples: &[
        example!("beam", "cyclotron"),
        example!("beam", "cyclotron_space_charge"),
        example!("beam", "buncher"),
        example!("beam", "injection_chain"),
    ],
    benchmarks: &[
        benchmark!(
            "beam.track",
            Measure::Operation { prepare: benchmarks::track::prepare, unit: "particle-steps/s", counted: "particles" }
        ),
        benchmark!(
            "beam.deposit",
            Measure::Operation { prepare: benchmarks::deposit::prepare, unit: "particles/s", counted: "particles" }
        ),
        benchmark!(
            "beam.poisson",
            Measure::Operation { prepare: benchmarks::poisson::prepare, unit: "us", counted: "nodes" }
        ),
        benchmark!("beam.step", Measure::Step { unit: "us/step", seconds: 1e-6 }),
        benchmark!("beam.large", Measure::Step { unit: "ms/step", seconds: 1e-3 }),
    ],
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
