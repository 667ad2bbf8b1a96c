//! The run, written once above both sets of kernels: batches, pacing and when to stop.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::model::Model;
use super::results::{self, Recipe};
use super::tally::layout::MAX_PENDING;
use crate::error::{Error, Result};
use crate::gpu::{Pacer, StageTimes};
use crate::numerics::batches::Batches;
use crate::output::Warning;
use crate::solvers::{Progress, Results, Simulation};

/// Small enough for the slowest device and the hardest scene.
const FIRST_PIECE: u64 = 1024;

/// The kernels of one kind of device.
pub(super) trait Transport {
    /// Follows `histories` to their ends, and adds their scores to the device's sums.
    fn run(&mut self, histories: Range<u64>) -> Result<()>;

    /// Takes the sums, and leaves zeros.
    fn collect(&mut self) -> Result<Vec<u64>>;

    fn kernel_times(&self) -> StageTimes {
        StageTimes::default()
    }
}

pub(super) struct PhotonSimulation<'a> {
    model: &'a Model,
    transport: Box<dyn Transport + 'a>,
    recipes: Vec<Recipe<'a>>,
    /// The recipe and the values that the target uncertainty is for.
    target: Option<(usize, Range<usize>)>,
    batches: Batches,
    /// Histories whose scores are still on the device.
    pending: u64,
    /// The largest relative error of the target, at the end of the last batch.
    relative_error: f64,
    pacer: Pacer,
    elapsed: Duration,
    times: StageTimes,
}

impl<'a> PhotonSimulation<'a> {
    pub fn new(model: &'a Model, transport: Box<dyn Transport + 'a>) -> Result<Self> {
        let (stop, bins) = (&model.setup.stop, model.layout.len);
        let mut first_size = Batches::size_for(stop.max_histories());
        if !stop.is_count_only() {
            // The run may end early; but a batch should outweigh the reading of its sums.
            first_size = first_size.min((bins as u64 / 16).max(256));
        }
        let recipes = results::recipes(model);
        Ok(Self {
            target: results::target(model, &recipes)?,
            model,
            transport,
            recipes,
            batches: Batches::new(bins, first_size, model.layout.strata.clone()),
            pending: 0,
            relative_error: f64::INFINITY,
            pacer: Pacer::new(FIRST_PIECE, MAX_PENDING),
            elapsed: Duration::ZERO,
            times: StageTimes::default(),
        })
    }

    fn done(&self) -> u64 {
        self.batches.samples() + self.pending
    }

    fn collect(&mut self) -> Result<()> {
        if self.pending == 0 {
            return Ok(());
        }
        let mut sums = self.times.measure("read_back", || self.transport.collect())?;
        self.model.layout.add_up(&mut sums);
        self.times.measure("statistics", || self.batches.add(std::mem::take(&mut self.pending), &sums));
        if self.batches.is_settled() {
            self.relative_error = self.target_error();
        }
        Ok(())
    }

    fn target_error(&self) -> f64 {
        let Some((recipe, indices)) = &self.target else { return f64::INFINITY };
        let estimates = indices.clone().map(|index| self.recipes[*recipe].estimate(&self.batches, index));
        // A bin with no score has no error either, and says nothing.
        estimates
            .map(|bin| if bin.mean > 0.0 && bin.sigma >= 0.0 { bin.sigma / bin.mean } else { f64::INFINITY })
            .fold(0.0, f64::max)
    }

    fn progress(&self) -> Progress {
        let stop = &self.model.setup.stop;
        let by_time = stop.seconds.map(|seconds| self.elapsed.as_secs_f64() / seconds);
        let by_error = stop.uncertainty.as_ref().map(|target| (target.relative / self.relative_error).powi(2));
        let by_count = stop.histories.map(|histories| self.done() as f64 / histories as f64);
        let fraction = [by_count, by_time, by_error].into_iter().flatten().fold(0.0, f64::max).min(1.0);
        Progress {
            done: self.done(),
            unit: "histories",
            fraction: (fraction > 0.0).then_some(fraction),
            elapsed: self.elapsed,
            finished: self.done() > 0 && fraction == 1.0 || self.done() >= stop.max_histories(),
        }
    }
}

impl Simulation for PhotonSimulation<'_> {
    fn advance(&mut self) -> Result<Progress> {
        if self.progress().finished {
            return Ok(self.progress());
        }
        let (start, first) = (Instant::now(), self.done());
        let until_collect = self.batches.room().min(MAX_PENDING) - self.pending;
        let room = until_collect.min(self.model.setup.stop.max_histories() - first);
        let count = self.pacer.next(room);
        self.times.measure("transport", || self.transport.run(first..first + count))?;
        self.pacer.record(count, start.elapsed());
        self.pending += count;
        if count == room {
            self.collect()?;
        }
        self.elapsed += start.elapsed();
        Ok(self.progress())
    }

    fn save(&mut self) -> Result<Vec<u8>> {
        self.collect()?;
        Ok([&(self.elapsed.as_nanos() as u64).to_le_bytes()[..], &self.batches.save()].concat())
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        let restored =
            state.split_first_chunk().and_then(|(nanos, batches)| self.batches.restore(batches).map(|()| nanos));
        let nanos = restored.ok_or_else(|| Error::input("the checkpoint does not fit the scene's tallies"))?;
        self.elapsed = Duration::from_nanos(u64::from_le_bytes(*nanos));
        if self.batches.is_settled() {
            self.relative_error = self.target_error();
        }
        Ok(())
    }

    fn results(&mut self) -> Result<Results> {
        self.collect()?;
        let mut warnings = results::run_warnings(&self.batches);
        if let Some(target) =
            self.model.setup.stop.uncertainty.as_ref().filter(|target| self.target_error() > target.relative)
        {
            let reached = match self.target_error() {
                f64::INFINITY => "a bin of it has no score, or no error yet".into(),
                error => format!("its relative error is {:.2} %", 100.0 * error),
            };
            let message =
                format!("the run ended before {} reached its target uncertainty: {reached}", target.selection);
            warnings.push(Warning::new("uncertainty_not_reached", message));
        }
        let histories = results::histories(self.batches.samples());
        let mut times = self.times.clone();
        times.merge(&self.transport.kernel_times());
        Ok(Results {
            quantities: self.recipes.iter().map(|recipe| recipe.evaluate(&self.batches)).chain([histories]).collect(),
            checks: vec![results::energy_balance(self.model, &self.batches)],
            warnings,
            seed: Some(self.model.setup.seed),
            times,
            ..Results::default()
        })
    }
}
