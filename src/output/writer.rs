//! Writing a run as it goes: frames, checkpoints and the results so far.

use std::io::{self, Write};
use std::path::Path;

use serde_json::Value;

use super::export::{Export, Frames};
use super::folder::{CHECKPOINT, Folder, Occupant};
use super::{Figure, Quantity, Summary, files};
use crate::error::{Error, Result};

pub(crate) struct Writer {
    folder: Folder,
    /// They are put in place with the next checkpoint, or with the results.
    pub frames: Frames,
}

impl Writer {
    /// Claims `path` for a new run that will have these `results`.
    pub fn new(path: &Path, overwrite: bool, results: &[Quantity]) -> Result<Self> {
        Ok(Self { folder: Folder::claim(path, overwrite, &files::all_stems(results))?, frames: Frames::default() })
    }

    /// For a run that has written these `frames` before.
    pub fn resume(mut folder: Folder, mut frames: Frames, results: &[Quantity]) -> Result<Self> {
        frames.retain(|name| folder.adopt(name));
        folder.check_room(&files::all_stems(results))?;
        Ok(Self { folder, frames })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Whether this run has one in place.
    pub fn has_checkpoint(&self) -> bool {
        self.folder.occupant != Occupant::AnotherRun && self.path().join(CHECKPOINT).exists()
    }

    pub fn export(&mut self, export: &Export) -> Result<()> {
        self.frames.add(&mut self.folder, export)
    }

    /// It is put in place at once, since a scheduler may not wait for the plots. But another run stays until this one
    /// has results.
    pub fn checkpoint(&mut self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.folder.write(CHECKPOINT, contents)?;
        if matches!(self.folder.occupant, Occupant::AnotherRun | Occupant::Study(_)) {
            Ok(())
        } else {
            self.folder.publish()
        }
    }

    /// With pictures of the set-up. Returns the contents of `summary.json`.
    pub fn results(&mut self, summary: &Summary, setup: &[Figure], keeps_checkpoint: bool) -> Result<Value> {
        if !keeps_checkpoint {
            self.folder.staged.shift_remove(CHECKPOINT);
        }
        let (before, mut frames) = (self.folder.staged.len(), self.frames.clone());
        let mut write = || {
            summary.exports.iter().try_for_each(|export| frames.add(&mut self.folder, export))?;
            frames.write_series(&mut self.folder)?;
            let kept = Vec::from_iter(frames.files.iter().cloned().chain(keeps_checkpoint.then(|| CHECKPOINT.into())));
            let json = files::write_results(&mut self.folder, summary, setup, &kept)?;
            self.folder.finish(json, kept)
        };
        write().map_err(|cause| {
            let rescued = summary.is_final.then(|| self.folder.rescue()).flatten();
            self.folder.discard(before);
            rescued
                .map_or(cause.clone(), |place| Error::run(format!("{cause}; the results are in {}", place.display())))
        })
    }
}
