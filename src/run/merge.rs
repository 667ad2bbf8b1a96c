//! Joining the shards of a Monte Carlo run.

use std::path::{Path, PathBuf};

use super::checkpoint::Header;
use super::course::Course;
use super::job::{self, Outcome};
use super::{Checkpoint, Scene};
use crate::error::{Error, Result};
use crate::gpu::{Device, StageTimes};
use crate::numerics::shard::Shard;
use crate::output::{CHECKPOINT, Frames, SUMMARY, Warning, Writer};
use crate::solvers::Share;

/// As a job array takes them: `0,3-7`.
fn listed(indices: impl Iterator<Item = u64>) -> String {
    let indices = Vec::from_iter(indices);
    let run = |run: &[u64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    Vec::from_iter(indices.chunk_by(|a, b| a + 1 == *b).map(run)).join(",")
}

/// A shard that has not saved yet has a folder with no results.
fn has_saved(folder: &Path) -> bool {
    !folder.is_dir() || [CHECKPOINT, SUMMARY].iter().any(|name| folder.join(name).exists())
}

fn read_shard(folder: &Path) -> Result<Checkpoint> {
    let checkpoint = Checkpoint::read(folder)?;
    match checkpoint.header.shard {
        Shard::WHOLE => Err(Error::within(folder, ": this run is no shard; make shards with --shard I/N")),
        _ => Ok(checkpoint),
    }
}

/// The scene, and each folder with its header, in the order of the shards.
fn survey<'a>(folders: &'a [PathBuf], place: Option<&Path>) -> Result<(Scene, Vec<(&'a Path, Header)>)> {
    let folders = Vec::from_iter(folders.iter().filter(|folder| has_saved(folder)));
    let first = read_shard(folders.first().ok_or_else(|| Error::input("no shard has saved anything yet"))?)?;
    let (scene, count) = (first.load(first.source(place))?, first.header.shard.count);
    let mut shards = Vec::new();
    for &folder in &folders {
        let (header, other) = (read_shard(folder)?.header, folders[0].display());
        let input = header.inputs.iter().find(|input| !scene.inputs.contains(input));
        let change = header
            .source
            .change_since(&scene.source, &["expect"])?
            .or(input.map(|own| format!("{} differs", own.file)));
        if let Some(change) = change {
            return Err(Error::within(folder, format!(": this is a different scene from that of {other}: {change}")));
        } else if header.shard.count != count {
            return Err(Error::within(
                folder,
                format!(": this is shard {}, but {other} is one of {count}", header.shard),
            ));
        }
        shards.push((folder.as_path(), header));
    }
    shards.sort_by_key(|(_, header)| header.shard.index);
    if let Some([(first, own), (second, _)]) = shards.array_windows().find(|[a, b]| a.1.shard == b.1.shard) {
        return Err(Error::input(format!(
            "shard {} is repeated: {} and {}",
            own.shard,
            first.display(),
            second.display()
        )));
    }
    Ok((scene, shards))
}

fn gaps(shards: &[(&Path, Header)]) -> Vec<Warning> {
    let count = shards[0].1.shard.count;
    let missing = (0..count).filter(|index| shards.binary_search_by_key(index, |(_, own)| own.shard.index).is_err());
    let unfinished = shards.iter().filter(|(_, own)| !own.finished).map(|(_, own)| own.shard.index);
    [("missing_shards", "are missing", listed(missing)), ("unfinished_shards", "have not finished", listed(unfinished))]
        .into_iter()
        .filter(|(.., list)| !list.is_empty())
        .map(|(code, state, list)| Warning::new(code, format!("of {count} shards, these {state}: {list}")))
        .collect()
}

/// Joins the shards in `folders`. `place` is the scene's, if that has moved.
pub(crate) fn merge(folders: &[PathBuf], place: Option<&Path>, out: &Path, overwrite: bool) -> Result<Outcome> {
    let (scene, shards) = survey(folders, place)?;
    if folders.iter().any(|folder| same_file::is_same_file(folder, out).unwrap_or(false)) {
        return Err(Error::within(out, ": this holds one of the shards; choose another --out"));
    }
    let mut writer = Writer::new(out, overwrite, &scene.plan.results)?;
    let mut course = Course::start(&scene, &Device::open(Some("cpu"), false)?, Share::WHOLE, None)?;
    (course.device, course.times) = (shards[0].1.device.clone(), StageTimes::default());
    course.devices = shards.iter().flat_map(|(_, header)| header.devices.clone()).collect();
    for (folder, _) in &shards {
        let checkpoint = Checkpoint::read(folder)?;
        course.simulation.merge(&checkpoint.state).map_err(|cause| checkpoint.refusal(cause))?;
        course.times.merge(&checkpoint.header.times);
    }
    let gaps = gaps(&shards);
    course.finished = gaps.is_empty();
    // Samples with gaps between them cannot be extended.
    let checkpoint = if course.finished { course.checkpoint(Some(out), Frames::default())? } else { None };
    let saved = checkpoint.map(|checkpoint| writer.checkpoint(|out| checkpoint.write(out))).transpose();
    let mut summary = course.summary(Some(out))?;
    summary.notes.push(format!("Merged from {} shards.", shards.len()));
    summary.warnings.extend(gaps);
    Ok(job::publish(&scene, summary, &mut writer, saved.map(|saved| saved.is_some())))
}
