//! Reading scenes: JSON with comments, units, `--set`, and errors that name their place.

mod bins;
pub(crate) mod drive;
mod field;
mod formula;
pub(crate) mod grid;
mod means;
#[cfg(test)]
pub(crate) mod offers;
mod overrides;
mod placement;
pub(crate) mod schema;
pub(crate) mod sources;
mod suggest;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod timeline;
mod tree;
pub(crate) mod units;
pub(crate) mod varying;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use serde_json::Value;

pub(crate) use field::{Field, Place};
pub(crate) use formula::Formula;
pub(crate) use overrides::list_of_values;
pub(crate) use placement::frame_along;
pub(crate) use suggest::{nearest, unknown};
pub(crate) use table::Table;

use crate::error::Result;
use tree::{Content, Node};
use units::Units;

/// A parsed scene that no solver has looked at yet.
pub(crate) struct Document {
    root: Node,
    /// How messages name the file.
    label: String,
    /// What the scene's paths are relative to.
    folder: PathBuf,
    units: Units,
    /// The scene, rewritten in SI and with its defaults as its fields are read.
    understood: RefCell<Value>,
    /// Those that its fields have named so far.
    files: RefCell<IndexSet<String>>,
}

impl Document {
    /// Parses `text`, found at `path`, and applies `PATH=VALUE` settings to it.
    pub fn parse(text: &str, path: &Path, settings: &[&str]) -> Result<Self> {
        let label = path.display().to_string();
        let mut root = Node::parse(text, &label)?;
        // It tells an editor where the schema is, and is no part of the problem.
        if let Content::Object(entries) = &mut root.content {
            entries.shift_remove("$schema");
        }
        for setting in settings {
            overrides::apply(&mut root, setting)?;
        }
        let mut document = Self {
            understood: RefCell::new(root.to_json()),
            files: RefCell::default(),
            root,
            label,
            folder: path.parent().map(Path::to_owned).unwrap_or_default(),
            units: Units::default(),
        };
        document.root().entries()?;
        if let Some(units) = document.root().get("units") {
            document.units = Units::read(&units)?;
        }
        Ok(document)
    }

    pub fn root(&self) -> Field<'_> {
        Field::root(self)
    }

    /// With its settings, but no comments.
    pub fn written(&self) -> Value {
        self.root.to_json()
    }

    /// The scene's choice of units, the scene as understood, and the files that it names.
    pub fn finish(self) -> (Units, Value, IndexSet<String>) {
        (self.units, self.understood.into_inner(), self.files.into_inner())
    }
}
