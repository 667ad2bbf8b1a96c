//! `--sweep` on the terminal.

use std::path::Path;
use std::process::ExitCode;

use super::arguments::Running;
use super::defaults::open;
use super::ending::{FAILED, INTERRUPTED};
use super::terminal::{self, note, say};
use super::{jobs, signals};
use crate::error::Result;
use crate::gpu::Device;
use crate::output::{Folder, Status, Variant};
use crate::run::study::{self, Runner};
use crate::run::sweep::{Choice, Sweep};
use crate::run::{Job, Outcome, Source};

/// The table in the study's folder has them all.
const PRINTED_RESULTS: usize = 3;

struct Terminal<'a> {
    device: Device,
    options: &'a Running,
    variants: usize,
}

impl Runner for Terminal<'_> {
    fn run(&mut self, job: Job) -> Result<Option<Outcome>> {
        jobs::watch(job, &self.device, &self.options.computing)
    }

    fn is_stopped(&self) -> bool {
        signals::is_stopped()
    }

    fn begins(&mut self, number: usize, choice: &Choice) {
        note(format!("[{}/{}] {}", number + 1, self.variants, choice.folder));
    }

    fn ends(&mut self, variant: &Variant, was_done: bool) {
        was_done.then(|| note("skipped: it was done before, with the same inputs"));
        variant.fault.iter().for_each(|fault| note(format!("{}: {fault}", variant.verdict())));
    }
}

pub(super) fn run(source: &Source, path: &Path, options: &Running) -> Result<ExitCode> {
    let sweep = Sweep::new(&options.sweep, options.zip)?;
    let mut folder = Folder::for_study(path, sweep.digest(source)?, options.overwrite)?;
    let mut runner = Terminal { device: open(&options.computing.choice, 0)?, options, variants: sweep.variants.len() };
    note(format!("{}: a study on {}", source.name, runner.device.name()));
    signals::catch();
    let study = study::run(source, &sweep, path, options.overwrite, &mut runner)?;
    let written = study.write(&mut folder)?;
    if options.computing.json {
        say(format!("{written:#}"));
    } else {
        terminal::columns(study.rows(PRINTED_RESULTS).into_iter());
    }
    note(format!("report: {}", path.join("report.html").display()));
    let failures = study.variants.iter().filter(|variant| !variant.passed).count();
    let (code, verdict) = match study.status() {
        Status::Partial => (INTERRUPTED, "interrupted: the same command goes on from here".into()),
        _ if failures > 0 => (FAILED, format!("failed: {failures} of {} variants did not pass", runner.variants)),
        _ => return Ok(ExitCode::SUCCESS),
    };
    note(verdict);
    Ok(code.into())
}
