//! The solvers, and what the run loop asks of each. A solver neither prints nor writes files.

pub(crate) mod photon;

use std::time::Duration;

use crate::error::Result;
use crate::gpu::{Device, StageTimes};
use crate::output::{Check, Figure, Quantity, Warning};
use crate::scene::Field;

pub(crate) static SOLVERS: [Solver; 1] = [photon::SOLVER];

pub(crate) struct Solver {
    pub name: &'static str,
    /// Its keys at the top of a scene.
    pub keys: &'static [&'static str],
    pub read: fn(&Field) -> Result<Box<dyn Problem>>,
    pub examples: &'static [Example],
    pub benchmarks: &'static [Benchmark],
}

/// A built-in scene, whose first line is a comment that says what it is.
pub(crate) struct Example {
    pub name: &'static str,
    pub scene: &'static str,
    /// The names and contents of the files that it needs.
    pub files: &'static [(&'static str, &'static str)],
}

/// A frozen scene whose `expect` checks its answer.
pub(crate) struct Benchmark {
    pub name: &'static str,
    pub scene: &'static str,
    /// The key that sets the amount of work, and the word for its unit.
    pub work: &'static str,
}

/// A checked scene.
pub(crate) trait Problem: Send + Sync {
    /// What is known without a device.
    fn plan(&self) -> Plan;

    /// Pictures of the set-up.
    fn draw(&self) -> Vec<Figure>;

    fn start(&self, device: &Device) -> Result<Box<dyn Simulation + '_>>;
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

/// A problem under way on a device.
pub(crate) trait Simulation {
    /// Does about 100 ms of work.
    fn advance(&mut self) -> Result<Progress>;

    /// All that is needed to go on, in the same form for every device.
    fn save(&mut self) -> Result<Vec<u8>>;

    /// Goes on from what [`Self::save`] gave for the same scene.
    fn restore(&mut self, state: &[u8]) -> Result<()>;

    /// The results so far.
    fn results(&mut self) -> Result<Results>;
}

pub(crate) struct Results {
    pub quantities: Vec<Quantity>,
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
