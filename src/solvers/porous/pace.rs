//! The length of the steps. They are planned a few at a time and of equal length, so that a GPU can take them in one
//! batch, and so that the gas released by one step flows at the right rate in the next. No plan depends on the clock.

use super::kernels::{MAX_STEPS, Rejection};
use super::model::{CAREFUL_PASSES, Model, Step, Stepping};
use super::survey::Survey;

/// An adaptive step aims at these changes in a cell, of conversion and in kelvin, and is rejected beyond twice them.
const AIMS: [f64; 2] = [0.05, 5.0];
/// And at this growth of the rate of burning, which the time of a runaway is half as wrong by.
const GROWTH: f64 = 0.01;
/// The fewest adaptive steps: from the start to an output, from a break of a drive to an output, and from a jump of a
/// drive to the next break.
const FEWEST: [f64; 3] = [500.0, 50.0, 20.0];
/// Of the stable step.
const SAFETY: f64 = 0.8;
/// Steps in a plan, while their length is changing.
const SHORT_PLAN: f64 = 8.0;
/// Halvings that have not got past the end of the step that first failed.
const MOST_FAILURES: f64 = 24.0;

/// All are f64, to be saved as a list.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Pace {
    pub time: f64,
    /// Of the plan's steps; how many are left; and when they end.
    pub length: f64,
    left: f64,
    until: f64,
    /// The longest step that the next plan may take for accuracy, and for stability.
    accurate: f64,
    stable: f64,
    /// The plan's largest change so far, over its aim.
    strain: f64,
    /// Of burning: at the end of the last plan, and below which its growth does not matter.
    rate: f64,
    slight_rate: f64,
    steps_since_rate: f64,
    last_break: f64,
    failures: f64,
    troubled_until: f64,
}

impl Pace {
    /// `fuel` is all that the bed holds.
    pub fn new(model: &Model, fuel: f64) -> Self {
        let (start, end) = (model.timeline.start, model.timeline.end());
        let accurate = match model.stepping {
            Stepping::Fixed(length) => length,
            Stepping::Adaptive(scale) => {
                1e-2 * scale * (model.timeline.next_stop([].iter(), start) - start) / FEWEST[0]
            }
        };
        let slight_rate = (1e-5 * fuel / (end - start)).max(f64::MIN_POSITIVE);
        Self {
            time: start,
            accurate,
            stable: f64::INFINITY,
            rate: f64::INFINITY,
            slight_rate,
            last_break: start,
            ..Self::default()
        }
    }

    /// The longest adaptive step, before its scale, on the way to `stop`.
    fn longest(&self, model: &Model, stop: f64) -> f64 {
        let (timeline, last) = (&model.timeline, self.last_break);
        let output = timeline.next_stop([].iter(), self.time);
        let has_jumped = model.reactor.drives().any(|drive| drive.jumps(last, timeline.instant()));
        let after_jump = if has_jumped { (stop - last) / FEWEST[2] } else { f64::INFINITY };
        ((output - timeline.start) / FEWEST[0]).min((output - last) / FEWEST[1]).min(after_jump)
    }

    fn plan(&mut self, model: &Model) {
        let timeline = &model.timeline;
        let stop = timeline.next_stop(model.reactor.drives(), self.time);
        let (longest, fewest) = match model.stepping {
            Stepping::Fixed(length) => (length, 1.0),
            Stepping::Adaptive(scale) => (scale * self.longest(model, stop), 2.0),
        };
        // Steps shrink by halves to fit an output soon after the stop, or it would see the gas of a long step let out
        // in a short one.
        let gap = Some(timeline.next_stop([].iter(), stop) - stop).filter(|&gap| gap > 0.0);
        let closing = gap.map_or(f64::INFINITY, |gap| gap / fewest * (1.0 + 1e-9));
        let longest = longest.min(closing.max((stop - self.time) / (2.0 * SHORT_PLAN)));
        let is_steady =
            self.accurate > self.stable || matches!(model.stepping, Stepping::Fixed(length) if self.accurate >= length);
        let count =
            ((stop - self.time) / longest.min(self.accurate).min(self.stable) * (1.0 - 1e-9)).ceil().max(fewest);
        (self.length, self.strain) = ((stop - self.time) / count, 0.0);
        let most = if is_steady && self.length <= closing { MAX_STEPS as f64 } else { SHORT_PLAN };
        // No plan is left with a single step.
        (self.left, self.until) =
            if count <= most + 1.0 { (count, stop) } else { (most, self.time + most * self.length) };
    }

    /// Up to `most` steps, of which only the last may end at `pause` or later.
    pub fn next_steps(&mut self, model: &Model, most: usize, pause: f64) -> Vec<Step> {
        if self.left == 0.0 {
            self.plan(model);
        }
        let limits = match model.stepping {
            Stepping::Fixed(_) => [f64::INFINITY; 2],
            Stepping::Adaptive(scale) => AIMS.map(|aim| 2.0 * scale * aim),
        };
        let starts = (1..=self.left as usize).rev().map(|left| self.until - left as f64 * self.length);
        let starts = starts.take(most).enumerate().take_while(|&(number, start)| number == 0 || start < pause);
        let mut steps = Vec::from_iter(starts.map(|(_, start)| model.reactor.step(start, self.length, limits)));
        if self.time == model.timeline.start {
            // The pressure jumps to that of the boundaries.
            steps[0].pressure_passes = CAREFUL_PASSES;
        }
        steps
    }

    fn strain_of(model: &Model, survey: &Survey) -> f64 {
        let Stepping::Adaptive(scale) = model.stepping else { return 0.0 };
        (survey.changes[0] / AIMS[0]).max(survey.changes[1] / AIMS[1]) / scale
    }

    /// The mean growth of the rate of burning in a step. It is taken over a whole plan, since a new length upsets the
    /// release of gas in the first step, and steps that answered to that would shrink without end.
    fn end_growth(&mut self, survey: &Survey) -> f64 {
        let rate = survey.burnt / self.length;
        let gain = rate - std::mem::replace(&mut self.rate, rate);
        gain / rate.max(self.slight_rate) / std::mem::take(&mut self.steps_since_rate)
    }

    pub fn accept(&mut self, model: &Model, survey: &Survey) {
        self.strain = self.strain.max(Self::strain_of(model, survey));
        (self.steps_since_rate, self.left) = (self.steps_since_rate + 1.0, self.left - 1.0);
        let before = std::mem::replace(&mut self.time, self.until - self.left * self.length);
        if self.time > self.troubled_until {
            self.failures = 0.0;
        }
        if self.left > 0.0 {
            return;
        }
        self.stable = SAFETY / survey.stiffness;
        self.accurate = match model.stepping {
            Stepping::Fixed(length) => length.min(2.0 * self.accurate),
            Stepping::Adaptive(scale) => {
                let growth = self.end_growth(survey);
                self.length / self.strain.max(growth / (scale * GROWTH)).clamp(0.5, 4.0)
            }
        };
        let instant = model.timeline.instant();
        if model
            .reactor
            .drives()
            .any(|drive| drive.next_break(before + instant).is_some_and(|own| own <= self.time + instant))
        {
            self.last_break = self.time;
        }
    }

    /// Plans anew with shorter steps, unless those cannot help.
    pub fn can_retry(&mut self, model: &Model, rejection: &Rejection) -> bool {
        self.left = 0.0;
        match rejection {
            Rejection::TooLong(survey) => {
                let strain = Self::strain_of(model, survey);
                self.stable = (SAFETY / survey.stiffness).max(1e-3 * self.length);
                if strain > 1.0 {
                    self.accurate = self.length / strain.min(1e3);
                }
            }
            Rejection::Failed(_) => {
                if self.failures == 0.0 {
                    self.troubled_until = self.time + self.length;
                }
                (self.accurate, self.failures) = (self.length / 2.0, self.failures + 1.0);
            }
        }
        self.failures <= MOST_FAILURES && self.accurate.min(self.stable) > 10.0 * model.timeline.instant()
    }
}
