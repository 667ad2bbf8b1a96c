//! Timing the built-in benchmarks. Each runs the code that users run, and checks its own answer.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use super::Scene;
use crate::error::{Error, Result};
use crate::gpu::Device;
use crate::output::{Check, Quantity, Status, Summary};
use crate::scene::units::NONE;
use crate::scene::{Document, unknown};
use crate::solvers::{Benchmark, Measure, SOLVERS, Timed};

const REPEATS: usize = 5;
/// The length of one run that is timed for its rate.
const SECONDS: f64 = 1.0;
const FIRST_SIZE: f64 = 1e4;

/// The benchmarks that `names` pick, whole or by solver; all, if there are no names.
pub(crate) fn select(names: &[String]) -> Result<Vec<&'static Benchmark>> {
    let all: Vec<&Benchmark> = SOLVERS.iter().flat_map(|solver| solver.benchmarks).collect();
    let picks = |name: &String, case: &Benchmark| name == case.name || case.name.split('.').next() == Some(name);
    if let Some(name) = names.iter().find(|name| !all.iter().any(|case| picks(name, case))) {
        return Err(Error::input(unknown("benchmark", name, &all.iter().map(|case| case.name).collect::<Vec<_>>())));
    }
    Ok(all.into_iter().filter(|case| names.is_empty() || names.iter().any(|name| picks(name, case))).collect())
}

struct Runner<'a> {
    case: &'a Benchmark,
    device: &'a Device,
    settings: &'a [&'a str],
    observer: fn() -> ControlFlow<()>,
}

impl Runner<'_> {
    /// Its speed is a rate, whose time ends with the last read-back. The summary comes too.
    fn run(&self, setting: Option<&str>) -> Result<(Timed, Summary)> {
        let settings: Vec<&str> = setting.iter().chain(self.settings).copied().collect();
        let scene = Scene::parse(self.case.scene, format!("{}.json", self.case.name), &settings)?;
        let (mut size, mut seconds) = (0.0, 0.0);
        let summary = scene.run(self.device, |progress| {
            (size, seconds) = (progress.done as f64, progress.elapsed.as_secs_f64());
            (self.observer)()
        })?;
        let mut checks = summary.checks.clone();
        if summary.status != Status::Complete {
            checks.push(Check { name: "status".into(), passed: false, detail: "the run did not reach its end".into() });
        }
        Ok((Timed { speed: size / seconds, size, checks, times: summary.times.clone() }, summary))
    }

    /// Finding the size also warms the device up.
    fn at_a_second_each(&self, work: &str) -> Result<Vec<Timed>> {
        let run = |size: f64| Ok(self.run(Some(&format!("{work}={}", size.round())))?.0);
        let mut size = FIRST_SIZE;
        loop {
            let trial: Timed = run(size)?;
            let seconds = trial.size / trial.speed;
            // A setting may have fixed the size.
            let is_settled = seconds > SECONDS / 2.0 || trial.size != size.round();
            size *= (SECONDS / seconds).min(30.0);
            if is_settled {
                return (0..REPEATS).map(|_| run(size)).collect();
            }
        }
    }

    fn whole(&self) -> Result<Timed> {
        let start = Instant::now();
        let (timed, summary) = self.run(None)?;
        let size = summary.result("unknowns").map_or(f64::NAN, |unknowns| unknowns.values[0]);
        Ok(Timed { speed: start.elapsed().as_secs_f64(), size, ..timed })
    }
}

fn after_a_warm_up(mut trial: impl FnMut() -> Result<Timed>) -> Result<Vec<Timed>> {
    trial()?;
    (0..REPEATS).map(|_| trial()).collect()
}

/// Adds the speed of `case` to `report`. It is undefined if an answer is wrong, or `observer` breaks.
pub(crate) fn measure(
    case: &Benchmark,
    device: &Device,
    settings: &[&str],
    report: &mut Summary,
    observer: fn() -> ControlFlow<()>,
) -> Result<()> {
    let runner = Runner { case, device, settings, observer };
    let (mut runs, unit, counted) = match case.measure {
        Measure::Rate { work } => (runner.at_a_second_each(work)?, format!("{work}/s"), work),
        Measure::WholeRun => (after_a_warm_up(|| runner.whole())?, "s".into(), "unknowns"),
        Measure::Throughput { counted } => {
            (after_a_warm_up(|| Ok(runner.run(None)?.0))?, format!("{counted}/s"), counted)
        }
        Measure::Step { unit, seconds } => {
            let step = || runner.run(None).map(|(timed, _)| Timed { speed: 1.0 / (timed.speed * seconds), ..timed });
            (after_a_warm_up(step)?, unit.into(), "steps")
        }
        Measure::Operation { prepare, unit, counted } => {
            let document = Document::parse(case.scene, Path::new(case.name), settings)?;
            (after_a_warm_up(prepare(&document.root(), device)?)?, unit.into(), counted)
        }
    };
    let passed = runs.iter().flat_map(|run| &run.checks).all(Check::passed);
    runs.sort_by(|a, b| a.speed.total_cmp(&b.speed));
    let median = runs.swap_remove(REPEATS / 2);
    let speed = if passed { median.speed } else { f64::NAN };
    report.results.extend([
        Quantity::exact(case.name, format!("Median of {REPEATS} runs"), &unit, speed),
        Quantity::exact(format!("{}.size", case.name), format!("The {counted} of one run"), NONE, median.size),
    ]);
    report.times.extend(median.times.into_iter().map(|(stage, seconds)| (format!("{}.{stage}", case.name), seconds)));
    report.checks.extend(
        median.checks.into_iter().map(|check| Check { name: format!("{}: {}", case.name, check.name), ..check }),
    );
    if observer().is_break() {
        report.status = Status::Partial;
    } else if !passed {
        report.status = Status::Failed;
    }
    Ok(())
}
