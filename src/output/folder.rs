//! A run's folder. Files appear whole or not at all, and none but our own is ever replaced.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use same_file::is_same_file;
use serde_json::{Value, json};

use super::lock::Lock;
use super::stems::{SIGMA, caseless};
use crate::error::{Error, Result};

pub(crate) const CHECKPOINT: &str = "checkpoint";
pub(crate) const SUMMARY: &str = "summary.json";
/// The status of a folder with only the drawings of a scene, which anything may replace.
pub(super) const CHECKED: &str = "checked";
/// The same for a comparison of bench files.
pub(super) const COMPARED: &str = "compared";
/// Holds the files that are written, but not yet in place.
const SCRATCH: &str = ".wgphys-writing";
/// Of the files that runs write.
const ENDINGS: [&str; 9] = ["", "csv", "npy", "vtr", "vtu", "pvd", "png", "svg", "html"];

/// Whose files a folder holds.
#[derive(PartialEq)]
pub(super) enum Occupant {
    Nobody,
    /// With the digest of its scene.
    Study(String),
    AnotherRun,
    /// Up to a checkpoint; but the summary may be an earlier one.
    Resumed,
    ThisRun,
}

/// A folder that this process alone may write. Nothing in it changes before [`Self::publish`].
pub(crate) struct Folder {
    path: PathBuf,
    pub(super) occupant: Occupant,
    /// What runs have put here.
    owned: IndexSet<String>,
    pub(super) staged: IndexSet<String>,
    lock: Lock,
}

/// Whether `name` is a file's name, with no way out of its folder.
pub(super) fn is_plain_name(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|plain| plain == name)
}

/// Leaves whole results that are not in place in a folder of their own.
fn rescue(path: &Path) -> Option<PathBuf> {
    let scratch = Some(path.join(SCRATCH)).filter(|scratch| scratch.join(SUMMARY).exists())?;
    let free = (1..).map(|number| path.join(format!("rescued-{number}"))).find(|path| !path.exists())?;
    fs::rename(scratch, &free).ok().map(|()| free)
}

impl Folder {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let lock = Lock::take(path).map_err(|cause| match cause.kind() {
            io::ErrorKind::WouldBlock => Error::within(path, ": another wgphys is writing here; let it end first"),
            kind => Error::within(path, format!(": cannot write here: {kind}")),
        })?;
        // What a killed run had not yet put in place is kept only if it is all that there is.
        if ![SUMMARY, CHECKPOINT].iter().any(|name| path.join(name).exists()) {
            rescue(path);
        }
        fs::remove_dir_all(path.join(SCRATCH)).ok();
        let summary = fs::read(path.join(SUMMARY)).ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
        let summary = summary.filter(|summary| summary["program"]["name"] == "wgphys").unwrap_or_default();
        let listed = summary["files"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let names = listed.chain(lock.journal.iter().map(String::as_str)).filter(|name| is_plain_name(name));
        let owned: IndexSet<String> = names.map(str::to_owned).collect();
        let occupant = match summary["status"].as_str() {
            _ if owned.contains(CHECKPOINT) && path.join(CHECKPOINT).exists() => Occupant::AnotherRun,
            None | Some(CHECKED | COMPARED) => Occupant::Nobody,
            _ if summary.get("study").is_some() => {
                Occupant::Study(summary["study"]["digest"].as_str().unwrap_or_default().into())
            }
            _ => Occupant::AnotherRun,
        };
        Ok(Self { path: path.into(), occupant, owned, staged: IndexSet::new(), lock })
    }

    /// Checks, before any work is done, that a run with files of these `stems` can go to `path`.
    pub fn claim(path: &Path, overwrite: bool, stems: &[String]) -> Result<Self> {
        let folder = Self::open(path)?;
        folder.check_vacant(overwrite)?;
        folder.check_room(stems).map(|()| folder)
    }

    /// For going on from the checkpoint in `path`.
    pub fn reopen(path: &Path) -> Result<Self> {
        let mut folder = Self::open(path)?;
        folder.owned.insert(CHECKPOINT.into());
        folder.occupant = Occupant::Resumed;
        Ok(folder)
    }

    pub(super) fn check_vacant(&self, overwrite: bool) -> Result<()> {
        let what = match self.occupant {
            _ if overwrite => return Ok(()),
            Occupant::Nobody => return Ok(()),
            Occupant::Study(_) => "a study here already, of another scene or other parameters;",
            _ if self.path.join(CHECKPOINT).exists() => "a run here already; go on with `wgphys resume`,",
            _ => "a run here already;",
        };
        Err(Error::within(
            &self.path,
            format!(": there is {what} replace it with --overwrite, or choose another --out"),
        ))
    }

    pub(super) fn check_room(&self, stems: &[String]) -> Result<()> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        let clashes = |name: &String| {
            let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
            let is_like_ours =
                ENDINGS.contains(&ending) && stems.iter().any(|own| matches!(stem.strip_prefix(own), Some("" | SIGMA)));
            (name == SUMMARY || is_like_ours) && !self.owns(name)
        };
        entries.filter_map(|entry| entry.file_name().into_string().ok()).find(clashes).map_or(Ok(()), |name| {
            let or_else = if self.occupant == Occupant::Resumed { "" } else { ", or choose another --out" };
            let cause = format!(": {name} is in the way, and no summary lists it as a run's; move it{or_else}");
            Err(Error::within(&self.path, cause))
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the file `name` is one that a run has put here. A disk that ignores case has several names for each.
    fn owns(&self, name: &str) -> bool {
        let (path, plain) = (self.path.join(name), caseless(name));
        let is_it = |own: &String| caseless(own) == plain && is_same_file(self.path.join(own), &path).unwrap_or(false);
        self.owned.contains(name) || self.owned.iter().any(is_it)
    }

    /// Takes a file that a checkpoint names for this run's own, if it is still there.
    pub(super) fn adopt(&mut self, name: &str) -> bool {
        let is_there = is_plain_name(name) && self.path.join(name).exists();
        self.owned.extend(is_there.then(|| name.into()));
        is_there
    }

    /// Writes a file, but does not yet put it in place.
    pub(super) fn write(&mut self, name: &str, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let scratch = self.path.join(SCRATCH);
        self.staged.shift_remove(name);
        let written = fs::create_dir_all(&scratch).and_then(|()| File::create(scratch.join(name))).and_then(|file| {
            let mut out = BufWriter::new(file);
            contents(&mut out)?;
            out.into_inner()?.sync_all()
        });
        if let Err(cause) = written {
            fs::remove_file(scratch.join(name)).ok();
            return Err(Error::writing(&self.path.join(name), cause));
        }
        self.staged.insert(name.into());
        Ok(())
    }

    /// Gives back the space of the files that are not in place, but for the first few.
    pub(super) fn discard(&mut self, kept: usize) {
        for name in self.staged.drain(kept.min(self.staged.len())..) {
            fs::remove_file(self.path.join(SCRATCH).join(name)).ok();
        }
    }

    /// Moves the files into place, in the order of writing.
    pub(super) fn publish(&mut self) -> Result<()> {
        let (path, scratch) = (&self.path, self.path.join(SCRATCH));
        if let Some(name) = self.staged.iter().find(|name| path.join(name).exists() && !self.owns(name)) {
            return Err(Error::writing(&path.join(name), "a file that is not from a run is in the way"));
        }
        self.owned.extend(self.staged.iter().cloned());
        self.lock.record(self.owned.iter().cloned().collect()).map_err(|cause| Error::writing(path, cause))?;
        // At no moment may one run's summary or checkpoint stand beside another's files.
        if self.occupant != Occupant::ThisRun && self.staged.contains(SUMMARY) {
            let remove = |name: &str| drop(fs::remove_file(path.join(name)));
            remove(SUMMARY);
            if self.occupant == Occupant::AnotherRun {
                // The old checkpoint gives way to the new one in one step, with no frames beside either.
                let new = self.staged.get_index_of(CHECKPOINT);
                self.owned.iter().filter(|name| *name != CHECKPOINT || new.is_none()).for_each(|name| remove(name));
                new.into_iter().for_each(|index| self.staged.move_index(index, 0));
            }
            self.occupant = Occupant::ThisRun;
        }
        for name in std::mem::take(&mut self.staged) {
            fs::rename(scratch.join(&name), path.join(&name))
                .map_err(|cause| Error::writing(&path.join(name), cause))?;
        }
        fs::remove_dir(scratch).ok();
        // So that the new names outlast a power cut. Not every system lets a folder be opened.
        File::open(path).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }

    /// Publishes with a summary, which lists the files so that a later run knows which it may replace. Of those that
    /// were in place before, only the `kept` ones stay.
    pub(super) fn finish(&mut self, mut summary: Value, kept: impl IntoIterator<Item = String>) -> Result<Value> {
        let files: IndexSet<String> = kept.into_iter().chain(self.staged.clone()).chain([SUMMARY.into()]).collect();
        summary["files"] = json!(files);
        self.write(SUMMARY, |out| writeln!(out, "{summary:#}"))?;
        self.publish()?;
        for stale in std::mem::replace(&mut self.owned, files).difference(&self.owned) {
            if self.path.join(stale).exists() && !self.owns(stale) {
                fs::remove_file(self.path.join(stale)).ok();
            }
        }
        self.lock.forget();
        Ok(summary)
    }

    pub(super) fn rescue(&mut self) -> Option<PathBuf> {
        rescue(&self.path).inspect(|_| self.staged.clear())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        fs::remove_dir_all(self.path.join(SCRATCH)).ok();
    }
}
