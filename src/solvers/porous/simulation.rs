//! A run, from output to output.

use std::time::{Duration, Instant};

use super::kernels::{self, Kernels, MAX_STEPS};
use super::model::Model;
use super::pace::Pace;
use super::results::{self, Log};
use super::state::State;
use crate::error::Result;
use crate::gpu::{Device, Pacer};
use crate::output::{Check, Export};
use crate::solvers::{PATIENCE, Progress, Results, Simulation, state};

pub(super) struct PorousSimulation<'a> {
    model: &'a Model,
    kernels: Box<dyn Kernels + 'a>,
    is_f64: bool,
    pace: Pace,
    /// In steps of a batch.
    pacer: Pacer,
    log: Log<'a>,
    failure: Option<Check>,
    exports: Vec<Export>,
    elapsed: Duration,
}

impl<'a> PorousSimulation<'a> {
    pub fn new(model: &'a Model, device: &Device) -> Result<Self> {
        let log = Log::new(model);
        let mut own = Self {
            model,
            kernels: kernels::start(&model.reactor, &model.initial, device)?,
            is_f64: device.gpu().is_none(),
            pace: Pace::new(model, log.fuel()),
            pacer: Pacer::new(1, MAX_STEPS as u64),
            log,
            failure: None,
            exports: Vec::new(),
            elapsed: Duration::ZERO,
        };
        own.look()?;
        Ok(own)
    }

    /// Reads the state back, if an output or a picture is due.
    fn look(&mut self) -> Result<()> {
        let (time, number) = (self.pace.time, self.log.outputs());
        let is_output = self.model.timeline.outputs.get(number).is_some_and(|&output| output <= time);
        if is_output || self.log.next_picture() <= time {
            let state = self.kernels.state()?;
            self.log.add_picture(time, &state);
            if is_output {
                self.log.add_output(&state);
                self.exports.extend(self.model.snapshots.then(|| results::snapshot(self.model, &state, time, number)));
            }
        }
        Ok(())
    }

    fn march(&mut self) -> Result<()> {
        let (model, start) = (self.model, Instant::now());
        let steps = self.pace.next_steps(model, self.pacer.next(u32::MAX.into()) as usize, self.log.next_picture());
        let (records, rejection) = self.kernels.march(&steps)?;
        self.pacer.record(steps.len() as u64, start.elapsed());
        for (step, record) in steps.iter().zip(records) {
            self.pace.accept(model, &record.survey);
            self.log.add_step(self.pace.time, step, record);
        }
        self.elapsed += start.elapsed();
        if let Some(rejection) = rejection {
            self.log.add_rejection(&rejection);
            if !self.pace.can_retry(model, &rejection) {
                self.failure = Some(results::failure(model, &self.kernels.state()?, &self.pace, &rejection));
            }
        }
        self.look()
    }

    fn is_done(&self) -> bool {
        self.failure.is_some() || self.log.outputs() == self.model.timeline.outputs.len()
    }
}

impl Simulation for PorousSimulation<'_> {
    fn advance(&mut self) -> Result<Progress> {
        let begun = Instant::now();
        while !self.is_done() && begun.elapsed() < PATIENCE && self.exports.is_empty() {
            self.march()?;
        }
        Ok(Progress {
            done: self.log.steps(),
            unit: "steps",
            fraction: self.model.timeline.fraction(self.pace.time),
            elapsed: self.elapsed,
            finished: self.is_done(),
        })
    }

    fn save(&mut self) -> Result<Vec<u8>> {
        let (own, seconds, log) = (self.kernels.state()?, [self.elapsed.as_secs_f64()], self.log.save());
        let (pace, remainders) = (bytemuck::cast_slice(std::slice::from_ref(&self.pace)), self.kernels.remainders()?);
        Ok(state::pack(
            &[own.lists(), vec![pace, &seconds, &remainders], log.iter().map(Vec::as_slice).collect()].concat(),
        ))
    }

    fn restore(&mut self, saved: &[u8]) -> Result<()> {
        let lengths =
            Vec::from_iter(self.model.initial.lists().iter().map(|list| list.len()).chain([size_of::<Pace>() / 8, 1]));
        let [
            solid,
            gas,
            oxygen,
            conversion,
            pressure,
            density,
            flux,
            burnt,
            given,
            pace,
            seconds,
            remainders,
            log @ ..,
        ] = state::unpack::<17>(saved, std::array::from_fn(|i| lengths.get(i).copied()))?;
        self.log.restore(log).ok_or_else(state::misfit)?;
        let fields = [solid, gas, oxygen, conversion, pressure, density];
        self.kernels.set_state(&State { fields, flux, burnt, given }, &remainders);
        (self.pace, self.exports) = (bytemuck::cast_slice(&pace)[0], Vec::new());
        self.elapsed = Duration::try_from_secs_f64(seconds[0]).unwrap_or_default();
        Ok(())
    }

    fn results(&mut self) -> Result<Results> {
        let mut results = results::of(&self.log, &self.kernels.state()?, self.pace.time, self.is_f64);
        results.checks.extend(self.failure.clone());
        results.times = self.kernels.times();
        Ok(results)
    }

    fn exports(&mut self) -> Vec<Export> {
        std::mem::take(&mut self.exports)
    }
}
