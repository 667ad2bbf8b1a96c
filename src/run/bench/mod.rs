//! Timing the built-in benchmarks. Each runs the code that users run, and checks its own answer.

mod ceilings;
pub(crate) mod compare;
mod waking;

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

pub(crate) use ceilings::Ceilings;

use super::course::Course;
use super::{Scene, names};
use crate::error::Result;
use crate::gpu::Device;
use crate::output::{Check, Quantity, Status, Summary};
use crate::scene::Document;
use crate::scene::units::NONE;
use crate::solvers::{Benchmark, Measure, Progress, SOLVERS, Share, Timed, Work};

const REPEATS: usize = 5;
/// Each size has a quarter of the next, down to so many steps below the full one.
const STEPS: i32 = 9;
/// A larger size is tried if a run of it should take no longer than this, in seconds.
const PATIENCE: f64 = 6.0;

/// It is told whether its time counts.
type Trial<'a> = Box<dyn FnMut(bool) -> Result<Timed> + 'a>;

pub(crate) struct Session<'a> {
    pub device: &'a Device,
    /// Of the full size. Without it, each case has the largest that suits the device.
    pub share: Option<f64>,
    pub settings: &'a [&'a str],
    /// The host has none.
    pub ceilings: Option<Ceilings>,
    pub observer: fn() -> ControlFlow<()>,
}

/// The benchmarks that `names` pick, whole or by solver; all, if there are no names.
pub(crate) fn select(names: &[String]) -> Result<Vec<&'static Benchmark>> {
    names::pick("benchmark", names, SOLVERS.iter().flat_map(|solver| solver.benchmarks).collect(), |case| case.name)
}

fn median<T>(mut runs: Vec<T>, seconds: impl Fn(&T) -> f64) -> T {
    runs.sort_by(|a, b| seconds(a).total_cmp(&seconds(b)));
    runs.swap_remove(runs.len() / 2)
}

fn borrowed(settings: &[String]) -> Vec<&str> {
    settings.iter().map(String::as_str).collect()
}

fn parse(case: &Benchmark, settings: &[String]) -> Result<Scene> {
    Scene::parse(case.scene, format!("{}.json", case.name), &borrowed(settings))
}

/// The seconds in a `unit` such as `us/step`; `None` for a rate.
fn seconds_in(unit: &str) -> Option<f64> {
    match unit.split('/').next()? {
        "s" => Some(1.0),
        "ms" => Some(1e-3),
        "us" => Some(1e-6),
        _ => None,
    }
}

impl Session<'_> {
    fn wake(&self, counts: bool) -> Result<()> {
        self.ceilings.as_ref().filter(|_| counts).map_or(Ok(()), Ceilings::wake)
    }

    /// `ready` follows the set-up. `itemise` gives the seconds that count, the items done in them, and the work of one.
    fn run(
        &self,
        scene: &Scene,
        ready: impl Fn() -> Result<()>,
        itemise: impl Fn(&Summary, &Progress) -> (f64, f64, Work),
    ) -> Result<Timed> {
        let mut course = Course::start(scene, self.device, Share::WHOLE, None)?;
        ready()?;
        let dispatches = || self.device.gpu().map_or(0, |gpu| gpu.dispatches());
        let (before, mut last) =
            (dispatches(), Progress { done: 0, unit: "", fraction: None, elapsed: Duration::ZERO, finished: false });
        course.follow(|course, progress| {
            course.simulation.exports();
            last = *progress;
            Ok((self.observer)().is_continue())
        })?;
        let mut summary = course.summary(None)?;
        let (seconds, items, work) = itemise(&summary, &last);
        summary.checks.extend(matches!(summary.status, Status::Partial | Status::Collapsed).then(Check::unfinished));
        let work = Work { dispatches: (dispatches() - before) as f64 / items, ..work };
        Ok(Timed { seconds: seconds / items, work, checks: summary.checks, times: summary.times })
    }

    fn prepare<'a>(&'a self, case: &'a Benchmark, share: f64) -> Result<Trial<'a>> {
        let mut settings = (case.scaled)(share);
        settings.extend(self.settings.iter().map(|&own| own.to_owned()));
        Ok(match case.measure {
            Measure::Operation(prepare) => {
                let document = Document::parse(case.scene, Path::new(case.name), &borrowed(&settings))?;
                let mut trial = prepare(&document.root(), self.device)?;
                Box::new(move |counts| self.wake(counts).and_then(|()| trial()))
            }
            Measure::Advances(work) => {
                let scene = parse(case, &settings)?;
                Box::new(move |counts| {
                    self.run(
                        &scene,
                        || self.wake(counts),
                        |summary, Progress { done, elapsed, .. }| {
                            (elapsed.as_secs_f64(), *done as f64, work(summary, *done as f64))
                        },
                    )
                })
            }
            Measure::WholeRun(work) => Box::new(move |_| {
                let start = Instant::now();
                self.run(
                    &parse(case, &settings)?,
                    || Ok(()),
                    |summary, _| (start.elapsed().as_secs_f64(), 1.0, work(summary)),
                )
            }),
        })
    }

    /// Ready to be timed, with the seconds of its warm-up.
    fn warmed_up<'a>(&'a self, case: &'a Benchmark, share: f64) -> Result<(Trial<'a>, f64)> {
        let mut trial = self.prepare(case, share)?;
        // Some drivers compile a kernel when it first runs.
        if let Measure::Operation(_) = case.measure {
            trial(false)?;
        }
        let start = Instant::now();
        let set_up = trial(false)?.times.iter().find(|(stage, _)| stage == "start").map_or(0.0, |stage| stage.1);
        // That is mostly the compiling of shaders.
        Ok((trial, start.elapsed().as_secs_f64() - set_up))
    }

    /// At the largest size that the device holds, and runs in good time.
    fn fitted<'a>(&'a self, case: &'a Benchmark) -> Result<Trial<'a>> {
        let share = |step: i32| 0.25_f64.powi(step);
        // Below its smallest size, a case stays the same.
        let mut step =
            (0..STEPS).find(|&step| (case.scaled)(share(step)) == (case.scaled)(share(STEPS))).unwrap_or(STEPS);
        let ((mut trial, mut seconds), mut largest) = (self.warmed_up(case, share(step))?, 0);
        loop {
            let next = (step - (PATIENCE / seconds).log(4.0).clamp(0.0, STEPS.into()) as i32).max(largest);
            if next == step || (self.observer)().is_break() {
                return Ok(trial);
            }
            match self.warmed_up(case, share(next)) {
                Err(error) if error.is_too_large => largest = next + 1,
                larger => ((trial, seconds), step) = (larger?, next),
            }
        }
    }

    /// Adds the speed of `case` to `report`. It is undefined if an answer is wrong.
    pub fn measure(&self, case: &Benchmark, report: &mut Summary) -> Result<()> {
        let mut trial = self.share.map_or_else(|| self.fitted(case), |share| Ok(self.warmed_up(case, share)?.0))?;
        let runs = (0..REPEATS).take_while(|_| (self.observer)().is_continue()).map(|_| trial(true));
        let mut runs = runs.collect::<Result<Vec<_>>>()?;
        if (self.observer)().is_break() {
            return Ok(());
        }
        let wrong = runs.iter().position(|run| !run.checks.iter().all(Check::passed));
        let run = match wrong {
            Some(index) => Timed { seconds: f64::NAN, ..runs.swap_remove(index) },
            None => median(runs, |run| run.seconds),
        };
        let speed = seconds_in(case.unit).map_or(1.0 / run.seconds, |unit| run.seconds / unit);
        report.results.extend([
            Quantity::exact(case.name, format!("Median of {REPEATS} runs"), case.unit, speed),
            Quantity::exact(
                format!("{}.size", case.name),
                format!("The {} of one run", case.counted),
                NONE,
                run.work.size,
            ),
        ]);
        if let Some((least, ceiling)) = self.ceilings.as_ref().map(|own| own.limit(&run.work)) {
            let description = format!("Of the limit that ceiling.{ceiling} sets");
            report.results.push(Quantity::exact(
                format!("{}.share", case.name),
                description,
                NONE,
                least / run.seconds,
            ));
        }
        report.times.extend(run.times.into_iter().map(|(stage, seconds)| (format!("{}.{stage}", case.name), seconds)));
        report.checks.extend(run.checks.into_iter().map(|check| check.of(case.name)));
        Ok(())
    }
}
