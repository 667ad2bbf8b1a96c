//! The one loop that runs every solver: advance, report progress, stop, and judge the results.

pub(crate) mod bench;
mod checkpoint;
mod expect;
mod load;

use std::ops::ControlFlow;

pub use load::Scene;

use crate::error::Result;
use crate::gpu::{Device, StageTimes};
use crate::output::{Export, Status, Summary};
use crate::solvers::Progress;

impl Scene {
    /// Runs the scene, and calls `observer` about ten times a second. If that breaks, the run
    /// stops with a partial summary, which has a checkpoint.
    pub fn run(&self, device: &Device, observer: impl FnMut(&Progress) -> ControlFlow<()>) -> Result<Summary> {
        self.run_from(None, device, observer, |_| Ok(()))
    }

    /// Goes on from the [`Summary::checkpoint`] of a partial run of this scene.
    pub fn resume(
        &self,
        checkpoint: &[u8],
        device: &Device,
        observer: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Summary> {
        self.run_from(Some(checkpoint::open(checkpoint, &self.understood)?), device, observer, |_| Ok(()))
    }

    /// `export` takes files as they arise.
    pub(crate) fn run_from(
        &self,
        state: Option<&[u8]>,
        device: &Device,
        mut observer: impl FnMut(&Progress) -> ControlFlow<()>,
        mut export: impl FnMut(Export) -> Result<()>,
    ) -> Result<Summary> {
        let mut times = StageTimes::default();
        times.add("load", self.load_seconds);
        let mut simulation = times.measure("start", || self.problem.start(device))?;
        if let Some(state) = state {
            simulation.restore(state)?;
        }
        let finished = loop {
            let progress = times.measure("compute", || simulation.advance())?;
            times.measure("export", || simulation.exports().into_iter().try_for_each(&mut export))?;
            if observer(&progress).is_break() || progress.finished {
                break progress.finished;
            }
        };
        let checkpoint = if finished { None } else { Some(checkpoint::seal(&simulation.save()?, &self.understood)) };
        let results = times.measure("results", || simulation.results())?;
        times.measure("export", || simulation.exports().into_iter().try_for_each(&mut export))?;

        let status = match finished {
            _ if results.checks.iter().any(|check| !check.passed) => Status::Failed,
            true if results.collapsed => Status::Collapsed,
            true => Status::Complete,
            false => Status::Partial,
        };
        let mut checks = results.checks;
        for expectation in &self.expectations {
            checks.push(expectation.judge(&results.quantities, finished, &self.units));
        }
        let parts = results.times.0.into_iter().map(|(part, seconds)| (format!("compute.{part}"), seconds));
        Ok(Summary {
            status,
            scene: self.understood.clone(),
            units: self.units.clone(),
            seed: results.seed,
            times: times.0.into_iter().chain(parts).collect(),
            notes: [&self.plan.notes[..], &results.notes].concat(),
            figures: results.figures,
            warnings: [&self.plan.warnings[..], &results.warnings].concat(),
            checks,
            results: results.quantities,
            checkpoint,
            ..Summary::new(&self.name, self.solver, device.info())
        })
    }
}
