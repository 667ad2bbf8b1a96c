//! What a folder holds, for a run that is to go on.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::source::Input;
use super::{Checkpoint, Job, Scene, Source, Stopped};
use crate::error::{Error, Result};
use crate::numerics::communicator::Ranks;
use crate::output::{CHECKPOINT, SUMMARY, Status, Stored};

pub(crate) enum Found {
    /// A job that is queued again may find its run finished, which is no fault.
    Finished(Box<Stored>),
    Stopped(Box<(Scene, Stopped)>),
}

/// The `source` of a summary.
#[derive(Deserialize)]
struct Origin {
    path: PathBuf,
    settings: Vec<String>,
}

/// `place` is the scene's, if that has moved.
pub(crate) fn find(folder: &Path, place: Option<&Path>, settings: &[&str], ranks: Ranks) -> Result<Found> {
    let agreed = |flag: bool| match ranks.any([flag, !flag]) {
        [true, true] => Err(Error::within(folder, ": the ranks do not all see the same folder")),
        _ => Ok(flag),
    };
    if !agreed(folder.join(CHECKPOINT).exists())? {
        return without_checkpoint(folder, place, settings).map(|stored| Found::Finished(Box::new(stored)));
    }
    let stopped = Job::stopped(folder, ranks)?;
    let Checkpoint { header, .. } = &stopped.checkpoint;
    let scene = stopped.checkpoint.scene(place, settings)?;
    let is_its_end = |stored: &Stored| stored.status != Status::Partial && stored.inputs == scene.fingerprint();
    let stored = header.finished.then(|| Stored::read(folder).ok()).flatten().filter(is_its_end);
    agreed(stored.is_some())?;
    Ok(stored.map_or_else(|| Found::Stopped(Box::new((scene, stopped))), |stored| Found::Finished(Box::new(stored))))
}

fn without_checkpoint(folder: &Path, place: Option<&Path>, settings: &[&str]) -> Result<Stored> {
    let refuse = |cause: &str| Err(Error::within(folder, format!(": {cause}")));
    if !folder.is_dir() {
        return refuse(if folder.exists() { "give the run's folder, not a file" } else { "there is no such folder" });
    }
    let stored = folder.join(SUMMARY).exists().then(|| Stored::read(folder)).transpose()?;
    match stored {
        Some(stored) if stored.warnings.iter().any(|warning| warning.code().ends_with("_shards")) => {
            refuse("this merge lacks shards; finish those, and merge again with --overwrite")
        }
        Some(stored) if stored.status != Status::Partial => match changed_file(folder, place, &stored) {
            _ if !settings.is_empty() => refuse("this run has finished, and only Monte Carlo runs can be extended"),
            Some(file) => {
                refuse(&format!("this run has finished, but {} has changed since; run it anew", file.display()))
            }
            None => Ok(stored),
        },
        _ => refuse("there is no checkpoint here; start again with `wgphys run`"),
    }
}

/// The scene or input file that differs from what a finished run had. One that is gone does not.
fn changed_file(folder: &Path, place: Option<&Path>, stored: &Stored) -> Option<PathBuf> {
    let Origin { path, settings } = Origin::deserialize(&stored.json["source"]).ok()?;
    let path = place.map_or_else(|| Source::located(folder, &path), Path::to_owned);
    if let Ok(now) = Source::read(&path, &[])
        && now.with(&settings).digest().ok().as_deref() != stored.inputs["scene"].as_str()
    {
        return Some(path);
    }
    let (source, inputs) = (Source::new("", &path, &[]), Vec::<Input>::deserialize(&stored.inputs["files"]).ok()?);
    let is_changed =
        |then: &&Input| source.input(then.file.clone()).is_ok_and(|now| now.sha256.is_some() && now != **then);
    inputs.iter().find(is_changed).map(|input| source.place_of(&input.file))
}
