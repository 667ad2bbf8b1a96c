//! Marching in time, a round at a time: a batch of Euler steps, or one super-step with its check.

use std::sync::Arc;

use crate::error::Result;
use crate::formats::number::significant;
use crate::scene::drive::Moment;
use crate::solvers::heat::kernels::{FUSED_BATCH, Kernels, MAX_STEPS, Subject};
use crate::solvers::heat::model::{Body, Loads, Method, Model, Precision, Tolerance, Transient};
use crate::solvers::heat::passes::{Pass, SAFETY, longest_step, reach, super_step};
use crate::solvers::heat::results::Round;
use crate::solvers::heat::survey::{Extremes, Report};

/// Unchecked steps after a check that leaves room, in a linear problem under steady loads, whose error can only fall.
const COASTING: u32 = 6;
/// By how much the stable limit may change in a batch of Euler steps.
const LIMIT_DRIFT: f64 = 0.05;
/// A batch is a multiple of this, so that its steps can be fused.
const BLOCK: usize = 16;

/// All that decides the next round.
#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    pub time: f64,
    /// Of the next super-step and its check; or the Euler steps of the next batch. 0 after a jump.
    pub stride: f64,
    pub coasting: u32,
    /// Of all temperatures so far.
    pub coldest: f64,
    pub hottest: f64,
}

pub(super) enum Outcome {
    Taken(Round),
    Rejected,
    /// A level is invalid by this time. It is in the accepted state.
    Departed(f64),
    Stuck(String),
}

pub(super) struct Stepper<'a> {
    model: &'a Model,
    transient: &'a Transient,
    pub kernels: Box<dyn Kernels + 'a>,
    /// The most single Euler steps in a batch.
    batch: usize,
    pub pace: Pace,
    /// Of the accepted state, under `loads`.
    pub extremes: Extremes,
    loads: Option<Arc<Loads>>,
    pub passes: u64,
}

/// The loads over a stretch between two breaks, by the time.
fn loads_within(body: &Body, within: f64) -> impl Fn(f64) -> Arc<Loads> {
    let at = move |time: f64| Arc::new(body.loads(Moment { time, within }));
    let level = body.drives().all(|drive| drive.is_level(within)).then(|| at(within));
    move |time| level.clone().unwrap_or_else(|| at(time))
}

impl<'a> Stepper<'a> {
    /// A batch has about so many cell `updates`.
    pub fn new(model: &'a Model, transient: &'a Transient, kernels: Box<dyn Kernels + 'a>, updates: f64) -> Self {
        let batch = ((updates / model.body.unknowns() as f64) as usize).next_multiple_of(BLOCK).clamp(BLOCK, MAX_STEPS);
        let pace = Pace { time: transient.timeline.start, coldest: f64::MAX, hottest: f64::MIN, ..Pace::default() };
        Self { model, transient, kernels, batch, pace, extremes: Extremes::default(), loads: None, passes: 0 }
    }

    fn take_in(&mut self, extremes: Extremes, loads: Arc<Loads>) {
        (self.pace.coldest, self.pace.hottest) =
            (self.pace.coldest.min(extremes.coldest), self.pace.hottest.max(extremes.hottest));
        (self.extremes, self.loads) = (extremes, Some(loads));
    }

    /// The next break or output, and the loads until then.
    fn ahead(&self) -> (f64, impl Fn(f64) -> Arc<Loads> + use<'a>) {
        let stop = self.transient.timeline.next_stop(self.model.body.drives(), self.pace.time);
        (stop, loads_within(&self.model.body, self.pace.time.midpoint(stop)))
    }

    /// Of the accepted state; but none at the start, or where the loads jump.
    pub fn lasting_extremes(&self) -> Option<Extremes> {
        (self.loads.as_ref() == Some(&self.ahead().1(self.pace.time))).then_some(self.extremes)
    }

    pub fn restore(&mut self, pace: Pace, lasting_extremes: Option<Extremes>) {
        self.pace = pace;
        if let Some(extremes) = lasting_extremes {
            self.take_in(extremes, self.ahead().1(pace.time));
        }
    }

    pub fn round(&mut self) -> Result<Outcome> {
        let (transient, time, (stop, loads)) = (self.transient, self.pace.time, self.ahead());
        if self.lasting_extremes().is_none() {
            (self.pace.stride, self.pace.coasting) = (0.0, 0);
            let extremes = self.kernels.survey(Subject::Accepted, &loads(time))?.extremes;
            self.take_in(extremes, loads(time));
        }
        let (limit, longest) = (self.extremes.limit(), longest_step(transient.method, self.extremes.limit()));
        if transient.step.is_some_and(|step| step > longest * (1.0 + 1e-5)) || limit.is_nan() {
            return Ok(Outcome::Stuck(format!(
                "the stable step has fallen to {} s, below the scene's",
                significant(longest, 4)
            )));
        }
        let watched = (transient.timeline.end() - transient.timeline.start) / transient.history as f64;
        match transient.method {
            Method::Euler => self.euler(stop, watched, &loads),
            Method::Rkl2 => self.super_steps(stop, watched, &loads),
        }
    }

    /// The fewest equal steps of at most `longest` that end on `stop`, and their length.
    fn divide(&self, stop: f64, longest: f64) -> (f64, f64) {
        let count = ((stop - self.pace.time) / longest - 1e-9).ceil().max(1.0);
        (count, (stop - self.pace.time) / count)
    }

    fn finish<'p>(
        &mut self,
        end: f64,
        report: Report,
        loads: Arc<Loads>,
        passes: impl Iterator<Item = &'p Pass>,
        steps: usize,
    ) -> Outcome {
        let mut heat = vec![0.0; self.model.body.sources.len()];
        for pass in passes {
            let powers = self.model.body.source_powers(&pass.loads);
            heat.iter_mut().zip(powers).for_each(|(heat, power)| *heat += pass.seconds * power);
        }
        let step = (end - self.pace.time) / steps as f64;
        if let Some(steps) = report.departure.map(|number| number + 1).or(report.extremes.is_invalid.then_some(steps)) {
            return Outcome::Departed(self.pace.time + steps as f64 * step);
        }
        self.pace.time = end;
        self.take_in(report.extremes, loads.clone());
        Outcome::Taken(Round { report, loads, heat, steps, step })
    }

    /// The probes are read every `watched` seconds.
    fn euler(&mut self, stop: f64, watched: f64, loads: &impl Fn(f64) -> Arc<Loads>) -> Result<Outcome> {
        let (body, start, limit) = (&self.model.body, self.pace.time, self.extremes.limit());
        let chosen = (SAFETY * limit.min(self.transient.worst_limit)).min(watched);
        let (left, step) = self.divide(stop, self.transient.step.unwrap_or(chosen));
        let is_settled =
            body.is_linear() && body.patches.iter().all(|patch| patch.coefficient.is_level(start.midpoint(stop)));
        let wanted = (watched / step).min(if is_settled { f64::MAX } else { self.pace.stride }).max(1.0) as usize;
        let is_fused = self.kernels.fuses() && body.drives().all(|drive| drive.is_level(start.midpoint(stop)));
        let batch = self.batch * if is_fused { FUSED_BATCH } else { 1 };
        let count = (left as usize).min(batch).min(if wanted > BLOCK { wanted / BLOCK * BLOCK } else { wanted });
        let pass = |number: usize| Pass {
            weights: [step, 0.0, 0.0, 0.0],
            seconds: step,
            loads: loads(start + number as f64 * step),
        };
        let (passes, end) = (
            Vec::from_iter((0..count).map(pass)),
            if count as f64 == left { stop } else { start + count as f64 * step },
        );
        self.kernels.euler(&passes);
        self.passes += count as u64;
        let report = self.kernels.survey(Subject::Accepted, &loads(end))?;
        let drift = (report.extremes.limit() / limit).ln().abs();
        self.pace.stride =
            (count as f64 * LIMIT_DRIFT / drift).min(2.0 * self.pace.stride.max(1.0)).min(MAX_STEPS as f64);
        Ok(self.finish(end, report, loads(end), passes.iter(), count))
    }

    /// In kelvin. Where temperatures are rounded to f32, no step can do better than that.
    fn tolerance(&self, trial: &Extremes) -> f64 {
        let (coldest, hottest) = (self.pace.coldest.min(trial.coldest), self.pace.hottest.max(trial.hottest));
        let is_rounded = !self.model.body.is_linear() || self.model.precision == Precision::Single;
        let wanted = match self.transient.tolerance {
            Tolerance::Kelvin(kelvin) => kelvin,
            Tolerance::Share(share) => share * (hottest - coldest),
        };
        wanted.max(if is_rounded { 3e-7 } else { 1e-10 } * coldest.abs().max(hottest.abs())).max(f64::MIN_POSITIVE)
    }

    /// Step doubling: two steps, checked by one of twice their length.
    fn super_steps(&mut self, stop: f64, watched: f64, loads: &impl Fn(f64) -> Arc<Loads>) -> Result<Outcome> {
        let (body, start, limit) = (&self.model.body, self.pace.time, self.extremes.limit());
        let wanted =
            self.transient.step.unwrap_or(if self.pace.stride > 0.0 { self.pace.stride } else { limit }.min(watched));
        let (left, length) = self.divide(stop, wanted.min(longest_step(Method::Rkl2, limit) * (1.0 + 1e-5)));
        let (end, is_checked) =
            (if left == 1.0 { stop } else { start + length }, self.transient.step.is_none() && self.pace.coasting == 0);
        let step = |from: f64, length: f64| super_step(length, limit, |offset| loads(from + offset));
        let (whole, half) = (step(start, length), length / 2.0);
        let steps = if is_checked { vec![step(start, half), step(start + half, half)] } else { vec![whole.clone()] };
        self.kernels.try_steps(&steps);
        self.passes += steps.iter().flatten().count() as u64;
        if is_checked {
            self.kernels.check(&whole);
            self.passes += whole.len() as u64;
        }
        let report = self.kernels.survey(if is_checked { Subject::Checked } else { Subject::Trial }, &loads(end))?;
        self.pace.coasting = self.pace.coasting.saturating_sub(1);
        if is_checked {
            // The error of the two is a third of their difference from the one, and grows with the cube of the length.
            let strain = Some(report.extremes.error / 3.0 / self.tolerance(&report.extremes))
                .filter(|strain| strain.is_finite());
            let growth = strain.map_or(0.0, |strain| 0.85 / strain.cbrt()).clamp(0.1, 3.0);
            let is_stable = half <= report.extremes.limit() * reach(steps[1].len());
            if strain.is_none_or(|strain| strain > 1.0) || !is_stable {
                self.pace.stride = length * growth.min(0.7);
                let stuck = || {
                    Outcome::Stuck(
                        "no step is short enough to meet the tolerance; is a load or a property singular?".into(),
                    )
                };
                return Ok(if self.pace.stride < self.transient.timeline.instant().min(1e-6 * limit) {
                    stuck()
                } else {
                    Outcome::Rejected
                });
            }
            // A step that was cut to end on a stop is no reason to shrink.
            self.pace.stride = (length * growth).max(if growth >= 1.0 { wanted } else { 0.0 });
            let is_capped =
                self.pace.stride >= 2.0 * longest_step(Method::Rkl2, limit).min(watched) && left > f64::from(COASTING);
            if is_capped
                && growth >= 2.0
                && body.is_linear()
                && loads(start) == loads(stop)
                && body.drives().all(|drive| drive.is_level(start.midpoint(stop)))
            {
                self.pace.coasting = COASTING;
            }
        }
        self.kernels.accept();
        Ok(self.finish(end, report, loads(end), steps.iter().flatten(), steps.len()))
    }
}
