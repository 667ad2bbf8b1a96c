//! Ensembles of the totally asymmetric simple exclusion process, beside its exact theory.

mod automaton;
mod catalogue;
mod chance;
mod coins;
mod cpu;
mod gpu;
mod histogram;
mod kernels;
mod model;
mod replica;
mod results;
mod scene;
mod schema;
mod simulation;
mod start;
mod tally;
#[cfg(test)]
mod tests;
mod theory;
mod wave;

use super::{Plan, Problem, Share, Simulation, Solver};
use crate::error::Result;
use crate::gpu::Device;
use crate::output::Figure;
use model::{Ensemble, Model};

pub(super) const SOLVER: Solver = Solver {
    name: "tasep",
    schema: schema::keys,
    read: |root| Ok(Box::new(scene::read(root)?)),
    examples: catalogue::EXAMPLES,
    references: catalogue::REFERENCES,
    benchmarks: catalogue::BENCHMARKS,
};

impl Problem for Model {
    fn plan(&self) -> Plan {
        let wave =
            |own: &Ensemble| gpu::memory(own.process.sites, kernels::wave_size(own.process.sites, own.samples, true));
        let gpu_bytes = self.ensembles.iter().map(wave).max().unwrap_or(0) as u64;
        let logs: usize = self.ensembles.iter().map(|own| results::memory(own, self.has_profiles)).sum();
        Plan {
            notes: results::notes(self),
            warnings: self.warnings.clone(),
            results: results::planned(self),
            gpu_bytes,
            host_bytes: gpu_bytes / 2 + logs as u64,
        }
    }

    fn draw(&self) -> Vec<Figure> {
        results::set_up(self)
    }

    fn amounts(&self) -> &'static [&'static str] {
        &["samples"]
    }

    fn objection(&self, _: Share) -> Option<String> {
        None
    }

    fn start(&self, device: &Device, share: Share) -> Result<Box<dyn Simulation + '_>> {
        Ok(Box::new(simulation::TasepSimulation::new(self, device, share)?))
    }
}
