//! The solvers, and what the run loop asks of each. A solver neither prints nor writes files.

pub(crate) mod linear;
pub(crate) mod photon;

mod beam;
mod catalogue;
mod heat;
mod plate;
mod porous;
mod state;
mod tasep;

use std::time::Duration;

use crate::error::{Error, Result};
use crate::gpu::{Device, StageTimes};
use crate::numerics::communicator::{Alone, Ranks};
use crate::numerics::shard::Shard;
use crate::output::{Check, Export, Figure, Quantity, Warning};
use crate::scene::Field;
use crate::scene::schema::Schema;
pub(crate) use catalogue::{Benchmark, Example, Measure, Reference, Timed, Trial, Work};
use catalogue::{benchmark_scene, example, reference, scaled_count};

pub(crate) static SOLVERS: [Solver; 7] =
    [photon::SOLVER, plate::SOLVER, linear::SOLVER, beam::SOLVER, tasep::SOLVER, heat::SOLVER, porous::SOLVER];

/// An advance goes on to more work while it is younger than this.
const PATIENCE: Duration = Duration::from_millis(50);

pub(crate) fn examples() -> impl Iterator<Item = &'static Example> {
    SOLVERS.iter().flat_map(|solver| solver.examples)
}

pub(crate) struct Solver {
    pub name: &'static str,
    /// Its keys at the top of a scene.
    pub schema: fn() -> Schema,
    pub read: fn(&Field) -> Result<Box<dyn Problem>>,
    pub examples: &'static [Example],
    pub references: &'static [Reference],
    pub benchmarks: &'static [Benchmark],
}

/// A checked scene.
pub(crate) trait Problem: Send + Sync {
    /// What is known without a device.
    fn plan(&self) -> Plan;

    /// Pictures of the set-up.
    fn draw(&self) -> Vec<Figure>;

    /// The keys that say how many samples a Monte Carlo run draws. Only such a run can be extended, or have shards.
    fn amounts(&self) -> &'static [&'static str] {
        &[]
    }

    /// Why the work cannot be divided like this. It is not asked about the whole.
    fn objection(&self, _: Share) -> Option<String> {
        Some("this solver runs on one process; photon, tasep, linear and plate can be divided".into())
    }

    fn start(&self, device: &Device, share: Share) -> Result<Box<dyn Simulation + '_>>;
}

/// The part of a problem that a run takes on, and the processes that do it together.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    pub shard: Shard,
    pub ranks: Ranks,
}

impl Share {
    pub const WHOLE: Self = Self { shard: Shard::WHOLE, ranks: &Alone };
}

pub(crate) struct Plan {
    /// What the model leaves out, and what its numbers are per.
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
    /// The results to come, with their units and axes; their values may be missing.
    pub results: Vec<Quantity>,
    pub gpu_bytes: u64,
    pub host_bytes: u64,
}

/// A problem under way on a device. Ranks make the same calls, and what rank 0 saves and finds is the whole.
pub(crate) trait Simulation {
    /// Does about 100 ms of work.
    fn advance(&mut self) -> Result<Progress>;

    /// All that is needed to go on, in the same form for every device and any number of ranks. The run's course
    /// does not change by it.
    fn save(&mut self) -> Result<Vec<u8>>;

    /// In place of the first advance: goes on from what [`Self::save`] gave for the same scene.
    fn restore(&mut self, state: &[u8]) -> Result<()>;

    /// In place of advancing: takes in what one shard after another has saved.
    fn merge(&mut self, _: &[u8]) -> Result<()> {
        Err(Error::input("this solver has no shards"))
    }

    /// The results so far. The run's course does not change by them.
    fn results(&mut self) -> Result<Results>;

    /// Hands over what has arisen for other programs' files since the last call.
    fn exports(&mut self) -> Vec<Export> {
        Vec::new()
    }
}

#[derive(Default)]
pub(crate) struct Results {
    /// Whether the run has ended early because its subject gave way.
    pub collapsed: bool,
    pub notes: Vec<String>,
    /// Beside those that follow from the quantities.
    pub figures: Vec<Figure>,
    pub quantities: Vec<Quantity>,
    /// Of the present state, and outdated by later results.
    pub exports: Vec<Export>,
    pub checks: Vec<Check>,
    pub warnings: Vec<Warning>,
    pub seed: Option<u64>,
    /// Parts of the time spent advancing.
    pub times: StageTimes,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The amount of work done.
    pub done: u64,
    /// What `done` counts, such as `histories`.
    pub unit: &'static str,
    /// The estimated share of the whole run, where there is an estimate.
    pub fraction: Option<f64>,
    /// The time spent computing.
    pub elapsed: Duration,
    /// Whether the run has reached its end.
    pub finished: bool,
}
