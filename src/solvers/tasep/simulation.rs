//! Size after size, and wave after wave of replicas, from time to time. Ranks keep in step, each with a part of
//! every wave and with logs of its own.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::model::Model;
use super::results::{self, Log};
use super::wave::{Engine, Parked, Wave};
use crate::error::Result;
use crate::gpu::{Device, StageTimes};
use crate::solvers::{PATIENCE, Progress, Results, Share, Simulation, state};

pub(super) struct TasepSimulation<'a> {
    model: &'a Model,
    device: Device,
    share: Share,
    logs: Vec<Log>,
    /// The replicas of each ensemble that no wave has taken yet.
    unbegun: Vec<Range<u64>>,
    engine: Engine,
    /// What the engine holds.
    wave: Option<Wave>,
    /// From a checkpoint, whose waves may be larger than the engine's.
    parked: VecDeque<Parked>,
    times: StageTimes,
    elapsed: Duration,
}

/// A saved state, but for its parked waves.
struct Saved {
    elapsed: Duration,
    first_unbegun: Vec<u64>,
    logs: Vec<Log>,
}

fn restore_logs(model: &Model, saved: &mut dyn Iterator<Item = u64>) -> Result<Vec<Log>> {
    let mut logs = results::empty_logs(model);
    logs.iter_mut().try_for_each(|log| log.restore(saved)).ok_or_else(state::misfit)?;
    Ok(logs)
}

impl Saved {
    fn read(model: &Model, saved: &mut dyn Iterator<Item = u64>) -> Result<Self> {
        let elapsed = Duration::from_nanos(saved.next().unwrap_or(0));
        Ok(Self {
            elapsed,
            first_unbegun: saved.take(model.ensembles.len()).collect(),
            logs: restore_logs(model, saved)?,
        })
    }
}

impl<'a> TasepSimulation<'a> {
    pub fn new(model: &'a Model, device: &Device, share: Share) -> Result<Self> {
        let unbegun = Vec::from_iter(model.ensembles.iter().map(|own| share.shard.of(0..own.samples)));
        Ok(Self {
            model,
            device: device.clone(),
            share,
            logs: results::empty_logs(model),
            engine: Engine::new(model, 0, model.ensembles[0].samples.div_ceil(share.shard.count), device, share.ranks)?,
            unbegun,
            wave: None,
            parked: VecDeque::new(),
            times: StageTimes::default(),
            elapsed: Duration::ZERO,
        })
    }

    /// That of the next wave.
    fn next_ensemble(&self) -> Option<usize> {
        let unbegun = self.unbegun.iter().position(|replicas| !replicas.is_empty());
        self.parked.front().map(|parked| parked.wave.ensemble).or(unbegun)
    }

    fn is_done(&self) -> bool {
        self.wave.is_none() && self.next_ensemble().is_none()
    }

    fn begin_wave(&mut self, ensemble: usize) -> Result<Wave> {
        if self.engine.ensemble != ensemble {
            self.times.merge(&self.engine.times());
            let replicas = self.model.ensembles[ensemble].samples.div_ceil(self.share.shard.count);
            self.engine = Engine::new(self.model, ensemble, replicas, &self.device, self.share.ranks)?;
        }
        if let Some(parked) = self.parked.front_mut() {
            let first = parked.split(self.engine.capacity);
            self.parked.retain(|parked| !parked.wave.replicas.is_empty());
            self.engine.take(&first);
            return Ok(first.wave);
        }
        let unbegun = &mut self.unbegun[ensemble];
        let replicas = unbegun.start..unbegun.end.min(unbegun.start + self.engine.capacity);
        unbegun.start = replicas.end;
        let wave = Wave { ensemble, replicas, turns: 0, readings: 0 };
        self.engine.begin(self.model, &wave).map(|()| wave)
    }

    fn work(&mut self) -> Result<()> {
        self.wave = match self.wave.take() {
            Some(mut wave) => {
                let (log, times) = (&mut self.logs[wave.ensemble], self.model.ensembles[wave.ensemble].times.len());
                self.engine.work(self.model, &mut wave, log, &mut self.times)?;
                (wave.readings < times).then_some(wave)
            }
            None => self.next_ensemble().map(|ensemble| self.begin_wave(ensemble)).transpose()?,
        };
        Ok(())
    }

    /// Of the whole shard, and those that are left.
    fn updates(&self) -> [u64; 2] {
        let (ensembles, count) = (&self.model.ensembles, |replicas: &Range<u64>| replicas.end - replicas.start);
        let all = ensembles.iter().map(|own| count(&self.share.shard.of(0..own.samples)) * own.updates());
        let unbegun = ensembles.iter().zip(&self.unbegun).map(|(own, replicas)| count(replicas) * own.updates());
        let under_way = self.wave.iter().chain(self.parked.iter().map(|parked| &parked.wave)).map(|wave| {
            let own = &ensembles[wave.ensemble];
            let done = wave.turns / own.process.turns_per_step() * own.process.updates_per_step();
            count(&wave.replicas) * own.updates().saturating_sub(done)
        });
        [all.sum(), unbegun.chain(under_way).sum()]
    }

    fn add_logs(&mut self, others: &[Log]) {
        self.logs.iter_mut().zip(others).for_each(|(log, other)| log.merge(other));
    }

    /// Moves all that the ranks have logged to rank 0.
    fn gather_logs(&mut self) -> Result<()> {
        let ranks = self.share.ranks;
        let handed =
            if ranks.leads() { Vec::new() } else { std::mem::replace(&mut self.logs, results::empty_logs(self.model)) };
        let parts = ranks.gather(state::pack_counts(|put| handed.iter().for_each(|log| log.save(put))));
        for part in parts.iter().skip(1) {
            self.add_logs(&restore_logs(self.model, &mut state::counts(part))?);
        }
        Ok(())
    }
}

impl Simulation for TasepSimulation<'_> {
    fn advance(&mut self) -> Result<Progress> {
        let start = Instant::now();
        while !self.is_done() && self.share.ranks.slowest(start.elapsed()) < PATIENCE {
            self.work()?;
        }
        self.elapsed += start.elapsed();
        let [all, left] = self.updates();
        Ok(Progress {
            done: all - left,
            unit: if self.model.ensembles[0].process.ends.is_some() { "site updates" } else { "particle updates" },
            fraction: (all > left).then(|| (all - left) as f64 / all as f64),
            elapsed: self.elapsed,
            finished: self.is_done(),
        })
    }

    /// With the wave that is under way, which may have taken hours.
    fn save(&mut self) -> Result<Vec<u8>> {
        self.gather_logs()?;
        let held = self.wave.as_ref().map(|wave| self.engine.park(wave)).transpose()?;
        Ok(state::pack_counts(|put| {
            put(self.elapsed.as_nanos() as u64);
            self.unbegun.iter().for_each(|replicas| put(replicas.start));
            self.logs.iter().for_each(|log| log.save(put));
            held.iter().chain(&self.parked).for_each(|parked| parked.save(put));
        }))
    }

    fn restore(&mut self, saved: &[u8]) -> Result<()> {
        let mut saved = state::counts(saved).peekable();
        let Saved { elapsed, first_unbegun, logs } = Saved::read(self.model, &mut saved)?;
        for (unbegun, first) in self.unbegun.iter_mut().zip(first_unbegun) {
            if first > unbegun.end {
                return Err(state::surplus(first, "samples", unbegun.end));
            }
            unbegun.start = first;
        }
        while saved.peek().is_some() {
            self.parked.push_back(Parked::restore(self.model, &mut saved).ok_or_else(state::misfit)?);
        }
        if self.share.ranks.leads() {
            self.logs = logs;
        }
        self.elapsed = elapsed;
        Ok(())
    }

    fn merge(&mut self, saved: &[u8]) -> Result<()> {
        let Saved { elapsed, logs, .. } = Saved::read(self.model, &mut state::counts(saved))?;
        self.add_logs(&logs);
        self.elapsed += elapsed;
        self.unbegun.iter_mut().for_each(|replicas| replicas.start = replicas.end);
        Ok(())
    }

    fn results(&mut self) -> Result<Results> {
        self.gather_logs()?;
        let mut results = results::of(self.model, &self.logs, self.is_done() && self.share.ranks.leads());
        results.times = self.times.clone();
        results.times.merge(&self.engine.times());
        Ok(results)
    }
}
