//! Timing the built-in benchmarks. Each runs the code that users run, and checks its own answer.

use std::ops::ControlFlow;

use super::Scene;
use crate::error::{Error, Result};
use crate::gpu::Device;
use crate::output::{Check, Quantity, Status, Summary};
use crate::scene::units::NONE;
use crate::scene::unknown;
use crate::solvers::{Benchmark, SOLVERS};

const REPEATS: usize = 5;
/// The length of one timed run.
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

/// Adds the speed of `case` to `report`. It is undefined if an answer is wrong, or `observer` breaks.
pub(crate) fn measure(
    case: &Benchmark,
    device: &Device,
    settings: &[&str],
    report: &mut Summary,
    mut observer: impl FnMut() -> ControlFlow<()>,
) -> Result<()> {
    // Wall time to the end of the last read-back, without building tables and shaders.
    let mut run = |size: f64| -> Result<(Summary, u64, f64)> {
        let sized = format!("{}={}", case.work, size.round());
        let scene = Scene::parse(case.scene, format!("{}.json", case.name), &[&[sized.as_str()], settings].concat())?;
        let mut last = (0, 0.0);
        let summary = scene.run(device, |progress| {
            last = (progress.done, progress.elapsed.as_secs_f64());
            observer()
        })?;
        Ok((summary, last.0, last.1))
    };

    // Finding the size also warms the device up. A setting may have fixed it.
    let mut size = FIRST_SIZE;
    loop {
        let (_, done, seconds) = run(size)?;
        let is_settled = seconds > SECONDS / 2.0 || done != size.round() as u64;
        size *= (SECONDS / seconds).min(30.0);
        if is_settled {
            break;
        }
    }
    let mut runs = (0..REPEATS).map(|_| run(size)).collect::<Result<Vec<_>>>()?;
    let passed = runs.iter().all(|run| run.0.passed());
    if runs.iter().any(|run| run.0.status == Status::Partial) {
        report.status = Status::Partial;
    }
    runs.sort_by(|a, b| a.2.total_cmp(&b.2));
    let (median, done, seconds) = runs.swap_remove(REPEATS / 2);

    let speed = if passed { done as f64 / seconds } else { f64::NAN };
    report.results.push(Quantity::exact(
        case.name,
        format!("Median of {REPEATS} runs"),
        &format!("{}/s", case.work),
        speed,
    ));
    report.results.push(Quantity::exact(
        format!("{}.size", case.name),
        format!("The {} of one run", case.work),
        NONE,
        done as f64,
    ));
    report.times.extend(median.times.into_iter().map(|(stage, seconds)| (format!("{}.{stage}", case.name), seconds)));
    report.checks.extend(
        median.checks.into_iter().map(|check| Check { name: format!("{}: {}", case.name, check.name), ..check }),
    );
    if !passed && report.status == Status::Complete {
        report.status = Status::Failed;
    }
    Ok(())
}
