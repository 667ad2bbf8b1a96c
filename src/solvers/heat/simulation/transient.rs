//! A transient, from output to output.

use std::time::{Duration, Instant};

use super::stepping::{Outcome, Pace, Stepper};
use crate::error::Result;
use crate::formats::number::significant;
use crate::gpu::Device;
use crate::output::{Check, Export};
use crate::solvers::heat::kernels;
use crate::solvers::heat::model::{Loads, Model, Precision, Transient};
use crate::solvers::heat::results::{self, Log, Round, Shown};
use crate::solvers::heat::survey::Extremes;
use crate::solvers::{PATIENCE, Progress, Results, Simulation, state};

/// The cell updates in a batch of Euler steps: on a GPU, and elsewhere. They do not follow the clock, so that a run repeats.
const BATCH: [f64; 2] = [8e9, 8e6];

pub(super) struct TransientSimulation<'a> {
    model: &'a Model,
    transient: &'a Transient,
    stepper: Stepper<'a>,
    watched: Vec<usize>,
    log: Log,
    /// The last state that was read back.
    shown: Shown,
    is_single: bool,
    /// When updates first came near the last digit; NaN if they have not.
    stagnates_at: f64,
    failure: Option<Check>,
    exports: Vec<Export>,
    elapsed: Duration,
}

impl<'a> TransientSimulation<'a> {
    pub fn new(model: &'a Model, transient: &'a Transient, device: &Device) -> Result<Self> {
        let batch = BATCH[usize::from(!device.is_hardware())];
        let mut own = Self {
            model,
            transient,
            stepper: Stepper::new(model, transient, kernels::start(model, transient, device)?, batch),
            watched: model.watched(),
            log: Log::new(model),
            shown: Shown {
                time: transient.timeline.start,
                levels: transient.initial.clone(),
                peaks: transient.initial.clone(),
            },
            is_single: model.precision == Precision::Single && device.gpu().is_some(),
            stagnates_at: f64::NAN,
            failure: None,
            exports: Vec::new(),
            elapsed: Duration::ZERO,
        };
        // As the device holds it, which also waits for the upload.
        own.show()?;
        let loads = model.body.loads(transient.just_after(&model.body, transient.timeline.start));
        own.log.begin(model, &own.shown, &loads);
        own.output(&loads)?;
        Ok(own)
    }

    fn show(&mut self) -> Result<()> {
        let [levels, peaks] = self.stepper.kernels.state()?;
        self.shown = Shown::new(self.stepper.pace.time, levels, peaks);
        Ok(())
    }

    /// If this is an output time.
    fn output(&mut self, loads: &Loads) -> Result<()> {
        let number = self.log.outputs.len();
        if self.transient.timeline.outputs.get(number).is_some_and(|&time| time <= self.stepper.pace.time) {
            self.show()?;
            self.log.add_output(self.model, &self.shown.levels, loads);
            self.exports.extend(self.transient.snapshots.then(|| results::snapshot(self.model, &self.shown, number)));
        }
        Ok(())
    }

    fn take(&mut self, round: &Round) {
        let (extremes, time) = (&round.report.extremes, self.stepper.pace.time);
        let level =
            |unknown: usize| self.watched.binary_search(&unknown).map_or(f64::NAN, |index| round.report.watched[index]);
        self.log.add_round(self.model, time, round, level);
        let digit = f64::from(f32::EPSILON) * extremes.hottest.abs();
        if self.is_single && extremes.rate > 0.0 && extremes.rate * round.step < results::FEWEST_DIGITS * digit {
            self.stagnates_at = self.stagnates_at.min(time);
        }
    }

    fn departure(&mut self, time: f64) -> Result<Check> {
        self.show()?;
        let (body, Shown { levels, peaks, .. }) = (&self.model.body, &self.shown);
        let place = [levels, peaks].into_iter().find_map(|levels| {
            body.furthest_beyond(levels, self.transient.largest).map(|unknown| (unknown, levels[unknown]))
        });
        Ok(results::departure(body, place, Some(time)))
    }

    fn is_done(&self) -> bool {
        self.failure.is_some() || self.log.outputs.len() == self.transient.timeline.outputs.len()
    }
}

impl Simulation for TransientSimulation<'_> {
    fn advance(&mut self) -> Result<Progress> {
        let begun = Instant::now();
        while !self.is_done() && begun.elapsed() < PATIENCE && self.exports.is_empty() {
            let start = Instant::now();
            let outcome = self.stepper.round()?;
            if let Outcome::Taken(round) = &outcome {
                self.take(round);
            }
            self.elapsed += start.elapsed();
            match outcome {
                Outcome::Taken(round) => self.output(&round.loads)?,
                Outcome::Rejected => {}
                Outcome::Departed(time) => self.failure = Some(self.departure(time)?),
                Outcome::Stuck(cause) => {
                    self.show()?;
                    let detail = format!("at t = {} s, {cause}", significant(self.shown.time, 6));
                    self.failure = Some(Check { name: "step".into(), passed: false, detail });
                }
            }
        }
        Ok(Progress {
            done: self.stepper.passes * self.model.body.unknowns() as u64,
            unit: "cell updates",
            fraction: self.transient.timeline.fraction(self.stepper.pace.time),
            elapsed: self.elapsed,
            finished: self.is_done(),
        })
    }

    fn save(&mut self) -> Result<Vec<u8>> {
        let Pace { time, stride, coasting, coldest, hottest } = self.stepper.pace;
        let counts = [
            time,
            stride,
            coasting.into(),
            coldest,
            hottest,
            self.stepper.passes as f64,
            self.stagnates_at,
            self.elapsed.as_secs_f64(),
        ];
        let [totals, outputs, history] = self.log.save();
        let extremes = self.stepper.lasting_extremes().map_or(Vec::new(), |own| own.to_row().into());
        // The peaks are kept as the device has them: it may round the present levels otherwise than the host.
        let ([levels, peaks], remainders) = (self.stepper.kernels.state()?, self.stepper.kernels.remainders()?);
        let saved = state::pack(&[&counts, &levels, &peaks, &remainders, &extremes, &totals, &outputs, &history]);
        self.shown = Shown::new(time, levels, peaks);
        Ok(saved)
    }

    fn restore(&mut self, saved: &[u8]) -> Result<()> {
        let unknowns = Some(self.model.body.unknowns());
        let [counts, levels, peaks, remainders, extremes, totals, outputs, history] =
            state::unpack(saved, [Some(8), unknowns, unknowns, None, None, None, None, None])?;
        let [time, stride, coasting, coldest, hottest, passes, stagnates_at, seconds] =
            std::array::from_fn(|i| counts[i]);
        self.log.restore(self.model, [totals, outputs, history]).ok_or_else(state::misfit)?;
        self.stepper.kernels.set_state(&levels, &peaks, &remainders);
        let extremes = extremes.as_array().map(|&row| Extremes::largest_of([row].into_iter()));
        self.stepper.restore(Pace { time, stride, coasting: coasting as u32, coldest, hottest }, extremes);
        self.stepper.passes = passes as u64;
        (self.stagnates_at, self.elapsed) = (stagnates_at, Duration::try_from_secs_f64(seconds).unwrap_or_default());
        (self.shown, self.exports) = (Shown::new(time, levels, peaks), Vec::new());
        Ok(())
    }

    fn results(&mut self) -> Result<Results> {
        let mut results = results::of(self.model, &self.log, &self.shown);
        results.quantities.extend(results::effort(
            self.model,
            [self.log.steps, self.stepper.passes as f64, self.stepper.extremes.limit()],
        ));
        results.checks.extend(self.failure.clone());
        results.warnings.extend(results::stagnation(self.stagnates_at));
        results.warnings.extend(results::below_zero(self.stepper.pace.coldest, self.stepper.pace.hottest));
        results.times = self.stepper.kernels.times();
        Ok(results)
    }

    fn exports(&mut self) -> Vec<Export> {
        std::mem::take(&mut self.exports)
    }
}
