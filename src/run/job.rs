//! A run that writes a folder, and keeps a checkpoint and its results so far there.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::course::Course;
use super::{Checkpoint, Scene};
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::Device;
use crate::numerics::communicator::Ranks;
use crate::output::{Folder, Summary, Writer};
use crate::solvers::{Progress, Share};

pub(crate) trait Observer {
    /// About ten times a second. A break on any rank stops all.
    fn progress(&mut self, progress: &Progress) -> ControlFlow<()>;

    /// The timer could not save. The run goes on, and tries again.
    fn not_saved(&mut self, cause: &Error);
}

pub(crate) struct Job<'a> {
    pub scene: &'a Scene,
    pub share: Share,
    /// Only rank 0 has one.
    writer: Option<Writer>,
    from: Option<Checkpoint>,
}

pub(crate) struct Outcome {
    pub summary: Summary,
    pub folder: PathBuf,
    /// The contents of `summary.json`, unless the disk failed.
    pub written: Result<Value>,
}

/// A checkpoint, and its folder if this rank writes.
pub(crate) struct Stopped {
    pub checkpoint: Checkpoint,
    folder: Option<Folder>,
    ranks: Ranks,
}

impl<'a> Job<'a> {
    pub fn new(scene: &'a Scene, share: Share, path: &Path, overwrite: bool) -> Result<Self> {
        scene.check_share(share)?;
        let writer = share.ranks.leads().then(|| Writer::new(path, overwrite, &scene.plan.results)).transpose()?;
        Ok(Self { scene, share, writer, from: None })
    }

    /// Takes hold of the run in `path`.
    pub fn stopped(path: &Path, ranks: Ranks) -> Result<Stopped> {
        let folder = ranks.leads().then(|| Folder::reopen(path)).transpose()?;
        Ok(Stopped { checkpoint: Checkpoint::read(path)?, folder, ranks })
    }

    /// The checkpoint has been checked against the scene.
    pub fn resume(scene: &'a Scene, Stopped { mut checkpoint, folder, ranks }: Stopped) -> Result<Self> {
        let (share, frames) =
            (Share { shard: checkpoint.header.shard, ranks }, std::mem::take(&mut checkpoint.header.frames));
        scene.check_share(share)?;
        let writer = folder.map(|folder| Writer::resume(folder, frames, &scene.plan.results)).transpose()?;
        Ok(Self { scene, share, writer, from: Some(checkpoint) })
    }

    /// Ranks keep in step only if they start alike.
    fn check_ranks(&self, device: &Device) -> Result<()> {
        let from = self.from.as_ref().map(|checkpoint| &checkpoint.header.times);
        let precision = if device.gpu().is_some_and(|gpu| !gpu.has_f64()) { " with no f64" } else { "" };
        let facts = [
            ("scene, input files or checkpoint", json!([self.scene.fingerprint(), from]).to_string(), false),
            ("kind of device", format!("{}{precision}", device.info().kind), true),
        ];
        for (what, own, is_legible) in facts {
            let leaders = self.share.ranks.leaders(&own);
            if own != leaders {
                let both = if is_legible { format!(": {own}, not {leaders}") } else { String::new() };
                return Err(Error::input(format!("this rank has another {what} than rank 0{both}")));
            }
        }
        Ok(())
    }

    /// Saves after each `interval`, and at the end. Only rank 0 has an outcome.
    pub fn run(self, device: &Device, interval: Duration, observer: &mut dyn Observer) -> Result<Option<Outcome>> {
        self.check_ranks(device)?;
        let Self { scene, share, mut writer, from } = self;
        let run = || {
            let (mut course, mut last_save) = (Course::start(scene, device, share, from)?, Instant::now());
            course.follow(|course, progress| {
                let exports = course.simulation.exports();
                if let Some(writer) = &mut writer {
                    course.times.measure("export", || exports.iter().try_for_each(|export| writer.export(export)))?;
                }
                let [stops, is_due] = share
                    .ranks
                    .any([observer.progress(progress).is_break(), writer.is_some() && last_save.elapsed() >= interval]);
                if is_due && !stops && !progress.finished {
                    if let Some(Outcome { written: Err(cause), .. }) = save(course, writer.as_mut())? {
                        observer.not_saved(&cause);
                    }
                    last_save = Instant::now();
                }
                Ok(!stops)
            })?;
            save(&mut course, writer.as_mut())
        };
        let outcome = run();
        let advised =
            |cause: Error| match writer.as_ref().filter(|own| own.has_checkpoint() && cause.kind() == ErrorKind::Run) {
                Some(own) => {
                    Error::run(format!("{cause}; `{}` goes on from the last checkpoint", resume_command(own.path())))
                }
                None => cause,
            };
        Ok(outcome.map_err(advised)?.map(|own| Outcome { written: own.written.map_err(advised), ..own }))
    }
}

/// As it can be pasted into a shell.
pub(crate) fn resume_command(folder: &Path) -> String {
    let path = folder.to_string_lossy();
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || "/\\:.,=+-_".contains(c));
    format!("wgphys resume {}", if is_plain { path.into() } else { format!("'{}'", path.replace('\'', r"'\''")) })
}

/// The checkpoint first, and then the results so far.
fn save(course: &mut Course, mut writer: Option<&mut Writer>) -> Result<Option<Outcome>> {
    let frames = writer.as_ref().map(|writer| writer.frames.clone()).unwrap_or_default();
    let checkpoint = course.checkpoint(writer.as_ref().map(|writer| writer.path()), frames)?;
    let saved =
        checkpoint.zip(writer.as_mut()).map(|(checkpoint, writer)| writer.checkpoint(|out| checkpoint.write(out)));
    let summary = course.summary(writer.as_ref().map(|writer| writer.path()))?;
    Ok(writer.map(|writer| publish(course.scene, summary, writer, saved.transpose().map(|saved| saved.is_some()))))
}

/// `saved` says whether a checkpoint goes with these results.
pub(super) fn publish(scene: &Scene, mut summary: Summary, writer: &mut Writer, saved: Result<bool>) -> Outcome {
    summary.warnings.extend(writer.frames.warning());
    let written = saved.and_then(|has_checkpoint| writer.results(&summary, &scene.problem.draw(), has_checkpoint));
    Outcome { summary, folder: writer.path().into(), written }
}
