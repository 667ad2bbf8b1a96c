//! Bending of thin plates with holes: elastic, viscoelastic, plastic, or all at once.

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
mod simulation;
mod supports;
#[cfg(test)]
mod tests;

use super::{Measure, Plan, Problem, Simulation, Solver, benchmark, example};
use crate::error::Result;
use crate::gpu::Device;
use crate::output::Figure;
use kernels::Kernels;
use model::Model;

pub(super) const SOLVER: Solver = Solver {
    name: "plate",
    keys: scene::KEYS,
    read: |root| Ok(Box::new(Model::new(scene::Setup::read(root)?)?)),
    examples: &[example!("plate", "perforated_plate"), example!("plate", "permanent_set")],
    benchmarks: &[benchmark!("plate.elastic", Measure::WholeRun), benchmark!("plate.inelastic", Measure::WholeRun)],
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

    fn start(&self, device: &Device) -> Result<Box<dyn Simulation + '_>> {
        let kernels: Box<dyn Kernels> = match device.gpu() {
            Some(gpu) => Box::new(gpu::GpuKernels::new(self, gpu)?),
            None => Box::new(cpu::CpuKernels::new(self)),
        };
        Ok(Box::new(simulation::PlateSimulation::new(
            self,
            kernels,
            device.gpu().is_some_and(|gpu| !gpu.is_software()),
        )))
    }
}
