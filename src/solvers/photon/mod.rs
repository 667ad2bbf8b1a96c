//! Monte Carlo transport of X-rays and gamma rays, after Zhukovskiy and Uskov (KIAM preprint 20, 2010).

mod beam;
mod catalogue;
mod cpu;
pub(crate) mod fold;
mod geometry;
mod gpu;
mod kernels;
mod model;
pub(crate) mod physics;
mod results;
mod scene;
mod schema;
mod simulation;
pub(crate) mod spectrum;
mod tally;

use super::{Plan, Problem, Share, Simulation, Solver};
use crate::error::Result;
use crate::gpu::Device;
use crate::numerics::batches::Batches;
use crate::output::Figure;
use model::Model;

pub(super) const SOLVER: Solver = Solver {
    name: "photon",
    schema: schema::keys,
    read: |root| {
        let model = Model::new(scene::Setup::read(root)?)?;
        results::target(&model, &results::recipes(&model))?;
        Ok(Box::new(model))
    },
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
            // Beside the batches: one read-back, and a value and an error for each bin.
            host_bytes: (Batches::BYTES_PER_BIN + 24) * self.layout.len as u64,
        }
    }

    fn draw(&self) -> Vec<Figure> {
        results::set_up(self)
    }

    fn amounts(&self) -> &'static [&'static str] {
        &["histories", "stop"]
    }

    fn objection(&self, Share { shard, .. }: Share) -> Option<String> {
        let stop = &self.setup.stop;
        if shard.count > 1 && !stop.is_count_only() {
            return Some("shards need a fixed number of \"histories\", and no \"stop\"".into());
        }
        (shard.count > stop.max_histories()).then(|| "there are more shards than histories".into())
    }

    fn start(&self, device: &Device, share: Share) -> Result<Box<dyn Simulation + '_>> {
        Ok(Box::new(simulation::PhotonSimulation::new(self, device, share)?))
    }
}
