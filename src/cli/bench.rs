//! `wgphys bench` and `wgphys compare` on the terminal.

use std::process::ExitCode;

use serde_json::json;

use super::arguments::{Bench, Compare};
use super::defaults::{folder_or, open};
use super::ending::verdict;
use super::signals::{self, go_on};
use super::terminal::{self, note, say};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::number::significant;
use crate::output::{Check, Ranking, Status, Summary};
use crate::run::bench::{self, Ceilings, Session};
use crate::solvers::Benchmark;

fn show(report: &Summary, cases: &[&Benchmark]) {
    let ceilings = report.results.iter().filter(|result| result.name.starts_with("ceiling."));
    let ceilings =
        ceilings.map(|own| vec![own.name.clone(), format!("{} {}", significant(own.values[0], 3), own.unit)]);
    let row = |case: &&Benchmark| {
        let [speed, size] =
            ["", ".size"].map(|ending| significant(report.number(&format!("{}{ending}", case.name)), 3));
        let share = report.result(&format!("{}.share", case.name)).filter(|share| share.values[0].is_finite());
        let share =
            share.map(|own| format!("{} % {}", significant(100.0 * own.values[0], 2), own.description.to_lowercase()));
        vec![
            case.name.into(),
            format!("{speed} {}", case.unit),
            format!("{size} {}", case.counted),
            share.unwrap_or_default(),
        ]
    };
    terminal::columns(ceilings.chain(cases.iter().filter(|case| report.result(case.name).is_some()).map(row)));
    let failures = report.checks.iter().filter(|check| !check.passed);
    failures.for_each(|check| say(format!("FAILED  {}: {}", check.name, check.detail)));
}

pub(super) fn run(options: &Bench) -> Result<ExitCode> {
    let cases = bench::select(&options.names)?;
    let (device, settings) = (open(&options.choice, 0)?, options.settings.list());
    let scene = json!({ "size": options.size, "set": settings });
    let mut report = Summary { scene, ..Summary::new("bench", "bench", device.info()) };
    signals::catch();
    let ceilings = device.gpu().map(|gpu| Ceilings::measure(gpu, &mut report)).transpose()?;
    let session = Session { device: &device, share: options.size, settings: &settings, ceilings, observer: go_on };
    for (done, case) in cases.iter().enumerate().take_while(|_| go_on().is_continue()) {
        note(format!("timing {} on {}", case.name, device.name()));
        match session.measure(case, &mut report) {
            Err(error) if done == 0 && error.kind() == ErrorKind::Input => {
                return Err(Error::input(format!("{}: {error}", case.name)));
            }
            // The other cases' figures are worth keeping.
            Err(error) => {
                report.checks.push(Check { name: case.name.into(), passed: false, detail: error.to_string() })
            }
            Ok(()) => {}
        }
    }
    report.status = match go_on().is_break() {
        true => Status::Partial,
        false if report.checks.iter().all(Check::passed) => Status::Complete,
        false => Status::Failed,
    };
    if options.json {
        say(format!("{:#}", report.to_json(|_| None)))
    } else {
        show(&report, &cases)
    }
    Ok(verdict(&report))
}

pub(super) fn compare(options: &Compare) -> Result<ExitCode> {
    let (ranking, folder) = (bench::compare::compare(&options.files)?, folder_or(options.out.as_ref(), "compare"));
    let written = ranking.write(&folder)?;
    if options.json {
        say(format!("{written:#}"));
    } else {
        terminal::columns(ranking.rows().into_iter());
        say(format!("\n{}", Ranking::KEY));
    }
    terminal::warnings(&ranking.warnings);
    note(format!("report: {}", folder.join("report.html").display()));
    Ok(ExitCode::SUCCESS)
}
