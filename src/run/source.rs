//! What a scene was made of, so that it can be made again, and so that any change shows.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::formats::number::significant;
use crate::formats::text;
use crate::scene::Document;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Source {
    /// The run's.
    pub name: String,
    /// The scene's own paths start beside it. In a checkpoint, it is relative to the run's folder.
    pub path: PathBuf,
    /// If not, there never was a file at `path`.
    pub is_file: bool,
    pub text: String,
    pub settings: Vec<String>,
}

/// A file that a scene names.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Input {
    /// As the scene has it.
    pub file: String,
    /// A pipe has none, since it cannot be read twice.
    pub sha256: Option<String>,
}

pub(super) fn sha256(mut contents: impl Read) -> std::io::Result<String> {
    let (mut hash, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    while let count @ 1.. = contents.read(&mut buffer)? {
        hash.update(&buffer[..count]);
    }
    Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

impl Source {
    pub fn read(path: &Path, settings: &[&str]) -> Result<Self> {
        Ok(Self { is_file: true, ..Self::new(&text::read(path)?, path, settings) })
    }

    pub fn new(text: &str, path: &Path, settings: &[&str]) -> Self {
        let name = path.file_stem().map_or("scene".into(), |stem| stem.to_string_lossy().into());
        Self { name, path: path.into(), is_file: false, text: text.into(), settings: Vec::new() }.with(settings)
    }

    pub fn with(mut self, settings: &[impl AsRef<str>]) -> Self {
        self.settings.extend(settings.iter().map(|setting| setting.as_ref().into()));
        self
    }

    pub(super) fn document(&self) -> Result<Document> {
        Document::parse(&self.text, &self.path, &Vec::from_iter(self.settings.iter().map(String::as_str)))
    }

    /// Of the scene as written, with its settings.
    pub fn digest(&self) -> Result<String> {
        sha256(self.document()?.written().to_string().as_bytes()).map_err(Error::run)
    }

    /// The place of what is at `path` as seen from `folder`, with no detour through that.
    pub(super) fn located(folder: &Path, path: &Path) -> PathBuf {
        let (path, here) = (folder.join(path), Path::new(".").canonicalize().unwrap_or_default());
        let home = path.parent().and_then(|home| home.canonicalize().ok());
        let found = home.zip(path.file_name()).map(|(home, name)| home.strip_prefix(here).unwrap_or(&home).join(name));
        found.unwrap_or(path)
    }

    pub(super) fn place_of(&self, file: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(file)
    }

    pub(super) fn input(&self, file: String) -> Result<Input> {
        let path = self.place_of(&file);
        let sha256 = path.is_file().then(|| File::open(&path).and_then(sha256)).transpose();
        Ok(Input { file, sha256: sha256.map_err(|cause| Error::reading(&path, cause))? })
    }

    /// The same, as it is seen from `folder`.
    pub(super) fn seen_from(&self, folder: Option<&Path>) -> Self {
        let (home, name) = (self.place_of(".").canonicalize().ok(), self.path.file_name().unwrap_or_default());
        let ends = home.zip(folder.and_then(|folder| folder.canonicalize().ok()));
        let way = ends.map(|(home, folder)| pathdiff::diff_paths(&home, folder).unwrap_or(home)).unwrap_or_default();
        Self { path: way.join(name).to_string_lossy().into_owned().into(), ..self.clone() }
    }

    /// The first difference from an `earlier` scene, but for those under the `free` keys. Comments and layout make
    /// none. Scenes are compared as written, so a later release may add defaults.
    pub(super) fn change_since(&self, earlier: &Self, free: &[&str]) -> Result<Option<String>> {
        let mut both = [earlier.document()?.written(), self.document()?.written()];
        for entries in both.iter_mut().filter_map(Value::as_object_mut) {
            entries.retain(|key, _| !free.contains(&key.as_str()));
            entries.sort_keys();
        }
        Ok(change("", &both[0], &both[1]))
    }
}

fn change(path: &str, old: &Value, new: &Value) -> Option<String> {
    let within = |step: &str| if path.is_empty() { step.into() } else { format!("{path}.{step}") };
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let entry = |key: &String| match (old.get(key), new.get(key)) {
                (Some(old), Some(new)) => change(&within(key), old, new),
                (_, new) => Some(format!("{} is {}", within(key), if new.is_some() { "new" } else { "missing" })),
            };
            // Tallies, for one, are stored in their order.
            let order = || old.keys().ne(new.keys()).then(|| format!("the keys of {path} are in another order"));
            old.keys().chain(new.keys()).find_map(entry).or_else(order)
        }
        (Value::Array(old), Value::Array(new)) if old.len() != new.len() => {
            Some(format!("{path} has {} items, not {}", new.len(), old.len()))
        }
        (Value::Array(old), Value::Array(new)) => old.iter().zip(new).enumerate().find_map(|(index, (old, new))| {
            change(&within(&old["name"].as_str().map_or(index.to_string(), Into::into)), old, new)
        }),
        // 1e3 is 1000.
        (Value::Number(old), Value::Number(new)) if old.is_f64() != new.is_f64() && old.as_f64() == new.as_f64() => {
            None
        }
        _ => (old != new).then(|| format!("{path} is {}, not {}", shown(new), shown(old))),
    }
}

fn shown(value: &Value) -> String {
    value.as_f64().filter(|_| value.is_f64()).map_or_else(|| value.to_string(), |number| significant(number, 15))
}
