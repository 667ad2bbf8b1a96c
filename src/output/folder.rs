//! A run's folder. Files appear whole or not at all, and none but our own is ever replaced.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use crate::error::{Error, Result};

pub(super) const SUMMARY: &str = "summary.json";
/// The status of a folder with only the drawings of a scene, which anything may replace.
pub(super) const CHECKED: &str = "checked";

/// A folder that is free for a run. Nothing in it changes before [`Draft::publish`].
pub(crate) struct Folder {
    path: PathBuf,
    /// What the run that is there now wrote.
    previous: Vec<String>,
}

/// Whether `name` is a file's name, with no way out of its folder.
pub(super) fn is_plain_name(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|plain| plain == name)
}

impl Folder {
    /// Checks, before any work is done, that a run with files of these `stems` can go to `path`.
    pub fn claim(path: &Path, overwrite: bool, stems: &[String]) -> Result<Self> {
        let refuse = |cause: String| Err(Error::input(format!("{}: {cause}", path.display())));
        let summary = fs::read(path.join(SUMMARY)).ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
        let summary = summary.filter(|summary| summary["program"]["name"] == "wgphys");
        if summary.as_ref().is_some_and(|summary| summary["status"] != CHECKED) && !overwrite {
            return refuse("there is a run here already; replace it with --overwrite, or choose another --out".into());
        }
        let listed =
            summary.iter().filter_map(|summary| summary["files"].as_array()).flatten().filter_map(Value::as_str);
        let previous: Vec<String> = listed.filter(|name| is_plain_name(name)).map(str::to_owned).collect();

        let present =
            fs::read_dir(path).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok());
        let clashes = |name: &String| {
            let stem = name.rsplit_once('.').map_or(name.as_str(), |parts| parts.0).trim_end_matches(".sigma");
            name == SUMMARY || stems.iter().any(|own| own == stem)
        };
        if let Some(name) = present.filter(|name| !previous.contains(name)).find(clashes) {
            return refuse(format!("{name} is in the way, and is not from a run; move it, or choose another --out"));
        }
        // The nearest folder that exists must take files.
        let existing = path.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(Path::new("."));
        match tempfile::tempfile_in(existing) {
            Ok(_) => Ok(Self { path: path.into(), previous }),
            Err(cause) => refuse(format!("cannot write here: {}", cause.kind())),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn draft(&self) -> Result<Draft<'_>> {
        let scratch = fs::create_dir_all(&self.path).and_then(|()| TempDir::with_prefix_in(".writing", &self.path));
        Ok(Draft {
            folder: self,
            scratch: scratch.map_err(|cause| Error::writing(&self.path, cause))?,
            names: Vec::new(),
        })
    }
}

/// Files that are written, but not yet in place.
pub(super) struct Draft<'a> {
    folder: &'a Folder,
    scratch: TempDir,
    pub names: Vec<String>,
}

impl Draft<'_> {
    pub fn write(&mut self, name: &str, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let written = File::create(self.scratch.path().join(name)).and_then(|file| {
            let mut out = BufWriter::new(file);
            contents(&mut out)?;
            out.into_inner()?.sync_all()
        });
        self.names.push(name.into());
        written.map_err(|cause| Error::writing(&self.folder.path.join(name), cause))
    }

    /// Moves the files into place in the order of writing, and removes what is left of the run before.
    pub fn publish(self) -> Result<()> {
        let Folder { path, previous } = self.folder;
        if let Some(name) = self.names.iter().find(|name| path.join(name).exists() && !previous.contains(name)) {
            let kept = self.scratch.keep();
            let cause = format!("a file that is not from a run is in the way; the results are in {}", kept.display());
            return Err(Error::writing(&path.join(name), cause));
        }
        for name in &self.names {
            let target = path.join(name);
            fs::rename(self.scratch.path().join(name), &target).map_err(|cause| Error::writing(&target, cause))?;
        }
        for stale in previous.iter().filter(|name| !self.names.contains(name)) {
            // It may be gone already.
            fs::remove_file(path.join(stale)).ok();
        }
        Ok(())
    }
}
