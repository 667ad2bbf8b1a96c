//! The run, written once above both sets of kernels: batches, pacing and when to stop. Ranks divide each piece of
//! histories, and all of them get the sums.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::kernels::{self, Kernels};
use super::model::Model;
use super::results::{self, Recipe};
use super::tally::layout::MAX_PENDING;
use crate::error::Result;
use crate::gpu::{Device, Pacer, StageTimes};
use crate::numerics::batches::Batches;
use crate::numerics::communicator::Ranks;
use crate::output::Warning;
use crate::solvers::{Progress, Results, Share, Simulation, state};

/// Small enough for the slowest device and the hardest scene.
const FIRST_PIECE: u64 = 1024;

pub(super) struct PhotonSimulation<'a> {
    model: &'a Model,
    kernels: Box<dyn Kernels + 'a>,
    recipes: Vec<Recipe<'a>>,
    /// The recipe and the values that the target uncertainty is for.
    target: Option<(usize, Range<usize>)>,
    ranks: Ranks,
    /// Of this shard.
    histories: Range<u64>,
    batches: Batches,
    /// Histories whose scores are still on the devices; and the most that one of those may hold.
    pending: u64,
    pending_on_one: u64,
    /// The largest relative error of the target, at the end of the last batch.
    relative_error: f64,
    pacer: Pacer,
    elapsed: Duration,
    times: StageTimes,
}

impl<'a> PhotonSimulation<'a> {
    pub fn new(model: &'a Model, device: &Device, Share { shard, ranks }: Share) -> Result<Self> {
        let (stop, bins) = (&model.setup.stop, model.layout.len);
        let mut first_size = Batches::size_for(stop.max_histories());
        if !stop.is_count_only() {
            // The run may end early; but a batch should outweigh the reading of its sums.
            first_size = first_size.min((bins as u64 / 16).max(256));
        }
        let (recipes, histories) = (results::recipes(model), shard.of(0..stop.max_histories()));
        Ok(Self {
            target: results::target(model, &recipes)?,
            model,
            kernels: kernels::start(model, device)?,
            recipes,
            batches: Batches::new(bins, first_size, model.layout.strata.clone(), histories.start),
            ranks,
            histories,
            pending: 0,
            pending_on_one: 0,
            relative_error: f64::INFINITY,
            pacer: Pacer::new(FIRST_PIECE, MAX_PENDING * ranks.size() as u64),
            elapsed: Duration::ZERO,
            times: StageTimes::default(),
        })
    }

    fn next(&self) -> u64 {
        self.batches.next() + self.pending
    }

    fn collect(&mut self) -> Result<()> {
        if self.pending == 0 {
            return Ok(());
        }
        let mut sums = self.times.measure("read_back", || self.kernels.collect())?;
        self.model.layout.add_up(&mut sums);
        // Over all ranks a sum may pass 64 bits, so its halves are added apart.
        let mut highs = Vec::new();
        if !self.ranks.is_alone() {
            highs.extend(sums.iter().map(|sum| sum >> 32));
            sums.iter_mut().for_each(|sum| *sum &= u64::from(u32::MAX));
            self.times.measure("exchange", || [&mut sums, &mut highs].map(|half| self.ranks.sum_counts(half)));
        }
        let sum = |bin: usize| u128::from(sums[bin]) + highs.get(bin).map_or(0, |&high| u128::from(high) << 32);
        self.times.measure("statistics", || self.batches.add(self.pending, sum));
        (self.pending, self.pending_on_one) = (0, 0);
        if self.batches.is_settled() {
            self.relative_error = self.target_error();
        }
        Ok(())
    }

    /// The time that it took, and its batches.
    fn read(&self, saved: &[u8]) -> Result<(Duration, Batches)> {
        let mut counts = state::counts(saved);
        counts.next().map(Duration::from_nanos).zip(self.batches.restored(&mut counts)).ok_or_else(state::misfit)
    }

    fn target_error(&self) -> f64 {
        let Some((recipe, indices)) = &self.target else { return f64::INFINITY };
        let estimates = indices.clone().map(|index| self.recipes[*recipe].estimate(&self.batches, index));
        // A bin with no score has no error either, and says nothing.
        estimates
            .map(|bin| if bin.mean > 0.0 && bin.sigma >= 0.0 { bin.sigma / bin.mean } else { f64::INFINITY })
            .fold(0.0, f64::max)
    }

    /// Which of its two limits has ended the run, for those who would extend it.
    fn ending(&self) -> Option<String> {
        let stop = &self.model.setup.stop;
        let [reached, other] =
            if self.next() < self.histories.end { ["stop", "histories"] } else { ["histories", "stop"] };
        (self.progress().finished && stop.histories.is_some() && !stop.is_count_only())
            .then(|| format!("The run has ended by its {reached:?}, before its {other:?}."))
    }

    fn progress(&self) -> Progress {
        let stop = &self.model.setup.stop;
        let by_time = stop.seconds.map(|seconds| self.elapsed.as_secs_f64() / seconds);
        let by_error = stop.uncertainty.as_ref().map(|target| (target.relative / self.relative_error).powi(2));
        let done = self.next() - self.histories.start;
        let by_count = stop.histories.map(|_| done as f64 / (self.histories.end - self.histories.start) as f64);
        let fraction = [by_count, by_time, by_error].into_iter().flatten().fold(0.0, f64::max).min(1.0);
        Progress {
            done,
            unit: "histories",
            fraction: (fraction > 0.0).then_some(fraction),
            elapsed: self.elapsed,
            finished: done > 0 && fraction == 1.0 || self.next() >= self.histories.end,
        }
    }
}

impl Simulation for PhotonSimulation<'_> {
    fn advance(&mut self) -> Result<Progress> {
        if self.progress().finished {
            return Ok(self.progress());
        }
        let (start, first, ranks) = (Instant::now(), self.next(), self.ranks.size() as u64);
        let until_collect = (self.batches.room() - self.pending).min((MAX_PENDING - self.pending_on_one) * ranks);
        let room = until_collect.min(self.histories.end - first);
        let count = self.pacer.next(room);
        let own = self.ranks.share(first..first + count);
        if !own.is_empty() {
            self.times.measure("transport", || self.kernels.run(own))?;
        }
        self.pacer.record(count, self.ranks.slowest(start.elapsed()));
        (self.pending, self.pending_on_one) = (self.pending + count, self.pending_on_one + count.div_ceil(ranks));
        if count == room || self.pending_on_one == MAX_PENDING {
            self.collect()?;
        }
        self.elapsed += self.ranks.slowest(start.elapsed());
        Ok(self.progress())
    }

    fn save(&mut self) -> Result<Vec<u8>> {
        self.collect()?;
        Ok(state::pack_counts(|put| {
            put(self.elapsed.as_nanos() as u64);
            self.batches.save(put);
        }))
    }

    fn restore(&mut self, saved: &[u8]) -> Result<()> {
        (self.elapsed, self.batches) = self.read(saved)?;
        if self.next() > self.histories.end {
            return Err(state::surplus(self.next(), "histories", self.histories.end));
        } else if self.next() < self.histories.start {
            return Err(state::misfit());
        } else if self.batches.is_settled() {
            self.relative_error = self.target_error();
        }
        Ok(())
    }

    fn merge(&mut self, saved: &[u8]) -> Result<()> {
        let (elapsed, batches) = self.read(saved)?;
        self.elapsed += elapsed;
        self.batches.join(&batches);
        Ok(())
    }

    fn results(&mut self) -> Result<Results> {
        self.collect()?;
        let batches = self.batches.with_head();
        let histories = results::histories(batches.samples());
        let quantities = Vec::from_iter(self.recipes.iter().map(|recipe| recipe.evaluate(&batches)).chain([histories]));
        let mut warnings = results::run_warnings(self.model, &batches, &quantities);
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
        let mut times = self.times.clone();
        times.merge(&self.kernels.times());
        Ok(Results {
            quantities,
            checks: vec![results::energy_balance(self.model, &batches)],
            notes: self.ending().into_iter().collect(),
            warnings,
            seed: Some(self.model.setup.seed),
            times,
            ..Results::default()
        })
    }
}
