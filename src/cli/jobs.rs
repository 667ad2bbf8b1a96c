//! The commands that run a scene into a folder, go on with such a run, or join several.

use std::path::Path;
use std::process::ExitCode;

use serde_json::json;

use super::arguments::{Computing, Merge, Resume, Run, Running, Solve};
use super::defaults::{folder_or, open};
use super::ending::{FAILED, conclude};
use super::progress::Meter;
use super::terminal::{self, note, say};
use super::{signals, study};
use crate::error::Result;
use crate::gpu::Device;
use crate::numerics::shard::Shard;
use crate::output::{CHECKPOINT, Status};
use crate::run::cluster::Cluster;
use crate::run::resume::{self, Found};
use crate::run::{self, Job, Outcome, Scene, Source};
use crate::solvers::Share;

pub(super) fn run(options: &Run, cluster: &Cluster) -> Result<ExitCode> {
    let source = Source::read(&options.scene, &options.running.settings.list())?;
    start(source, options.shard.unwrap_or(Shard::WHOLE), &options.running, cluster)
}

pub(super) fn solve(options: &Solve, cluster: &Cluster) -> Result<ExitCode> {
    let mut scene = json!({ "version": 1, "solver": "linear", "matrix": options.matrix });
    options.rhs.iter().for_each(|rhs| scene["rhs"] = json!(rhs));
    options.tolerance.iter().for_each(|tolerance| scene["tolerance"] = json!(tolerance));
    let mut source = Source::new(&scene.to_string(), Path::new("solve"), &options.running.settings.list());
    let file = Path::new(&options.matrix).file_name().unwrap_or_default().to_string_lossy();
    let name = file.trim_end_matches(".gz").trim_end_matches(".mtx").trim_matches('.');
    if !name.is_empty() {
        source.name = name.into();
    }
    start(source, Shard::WHOLE, &options.running, cluster)
}

fn start(source: Source, shard: Shard, options: &Running, cluster: &Cluster) -> Result<ExitCode> {
    let ending =
        if shard == Shard::WHOLE { String::new() } else { format!(".shard-{}-of-{}", shard.index, shard.count) };
    let folder = folder_or(options.out.as_ref(), &format!("{}{ending}", source.name));
    if !options.sweep.is_empty() {
        return study::run(&source, &folder, options);
    }
    let scene = Scene::of(source)?;
    let job = Job::new(&scene, Share { shard, ranks: cluster.ranks }, &folder, options.overwrite)?;
    carry_out(job, &options.computing, cluster)
}

pub(super) fn resume(options: &Resume, cluster: &Cluster) -> Result<ExitCode> {
    match resume::find(&options.run, options.scene.as_deref(), &options.settings.list(), cluster.ranks)? {
        Found::Stopped(found) => {
            let (scene, stopped) = *found;
            carry_out(Job::resume(&scene, stopped)?, &options.computing, cluster)
        }
        Found::Finished(stored) => {
            note(format!("{}: this run has finished", options.run.display()));
            options.computing.json.then(|| say(format!("{:#}", stored.json)));
            Ok(if stored.passed() { ExitCode::SUCCESS } else { FAILED.into() })
        }
    }
}

pub(super) fn merge(options: &Merge) -> Result<ExitCode> {
    let outcome = run::merge::merge(&options.shards, options.scene.as_deref(), &options.out, options.overwrite)?;
    terminal::warnings(outcome.summary.warnings());
    let is_partial = outcome.summary.status == Status::Partial;
    finish(outcome, options.json).map(|code| if is_partial { FAILED.into() } else { code })
}

fn carry_out(job: Job, options: &Computing, cluster: &Cluster) -> Result<ExitCode> {
    let (device, scene) = (open(&options.choice, cluster.local_rank)?, job.scene);
    let place = match (cluster.ranks.size(), cluster.devices(&device)) {
        (1, _) => device.name(),
        (ranks, _) if device.gpu().is_none() => format!("{ranks} ranks of cpu"),
        (ranks, devices) => format!("{ranks} ranks, with {devices} × {}", device.name()),
    };
    let part = if job.share.shard == Shard::WHOLE { String::new() } else { format!(", shard {}", job.share.shard) };
    note(format!("{}{part}: {} on {place}", scene.source.name, scene.solver));
    watch(job, &device, options)?.map_or(Ok(ExitCode::SUCCESS), |outcome| finish(outcome, options.json))
}

/// Runs the job, with its progress and its warnings on the terminal.
pub(super) fn watch(job: Job, device: &Device, options: &Computing) -> Result<Option<Outcome>> {
    let (foreseen, mut meter) = (job.scene.warnings(), Meter::new());
    terminal::warnings(foreseen);
    signals::catch();
    let outcome = job.run(device, options.checkpoint_every, &mut meter);
    meter.finish();
    Ok(outcome?.inspect(|outcome| terminal::warnings(&outcome.summary.warnings[foreseen.len()..])))
}

/// If the disk has failed, the numbers are at least on the screen.
fn finish(Outcome { summary, folder, written }: Outcome, as_json: bool) -> Result<ExitCode> {
    let written = written.inspect_err(|_| _ = conclude(&summary, None, as_json))?;
    let code = conclude(&summary, Some((written, &folder)), as_json);
    if !summary.is_final && folder.join(CHECKPOINT).exists() {
        note(format!("to go on: {}", run::resume_command(&folder)));
    }
    Ok(code)
}
