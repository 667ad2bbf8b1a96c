//! From a file to a scene that is ready to run.

use std::fmt;
use std::path::Path;
use std::time::Instant;

use serde_json::{Value, json};

use super::expect::Expectation;
use super::schema;
use super::source::{Input, Source};
use crate::error::Result;
use crate::output::Warning;
use crate::scene::Field;
use crate::scene::units::Units;
use crate::solvers::{Plan, Problem, SOLVERS};

pub(super) const VERSION: u64 = 1;

/// A problem that has been read and checked.
pub struct Scene {
    pub(crate) source: Source,
    pub(super) inputs: Vec<Input>,
    /// Of the scene as written, with its settings.
    digest: String,
    pub(crate) solver: &'static str,
    pub(crate) problem: Box<dyn Problem>,
    pub(crate) plan: Plan,
    pub(crate) units: Units,
    /// In SI, with its defaults.
    pub(crate) understood: Value,
    pub(super) expectations: Vec<Expectation>,
    pub(super) load_seconds: f64,
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Scene").field("path", &self.source.path).field("solver", &self.solver).finish_non_exhaustive()
    }
}

impl Scene {
    /// Reads a scene file. Each of `settings` is a `PATH=VALUE`, as `--set` takes it.
    pub fn load(path: impl AsRef<Path>, settings: &[&str]) -> Result<Self> {
        Self::of(Source::read(path.as_ref(), settings)?)
    }

    /// Reads a scene from `text`, as if that were the file at `path`.
    pub fn parse(text: &str, path: impl AsRef<Path>, settings: &[&str]) -> Result<Self> {
        Self::of(Source::new(text, path.as_ref(), settings))
    }

    pub(crate) fn of(source: Source) -> Result<Self> {
        let (start, document) = (Instant::now(), source.document()?);
        let root = document.root();
        let version = root.require("version")?;
        if version.count(0..=u32::MAX.into())? != VERSION {
            return Err(version.error(format!("this release reads scenes of version {VERSION}")));
        }
        let solver =
            &SOLVERS[root.require("solver")?.position("solver", &SOLVERS.each_ref().map(|solver| solver.name))?];
        root.keys(&schema::common().with((solver.schema)()).names())?;
        let problem = (solver.read)(&root)?;
        let plan = problem.plan();
        let expected = root.optional("expect", Field::items)?.unwrap_or_default();
        let expectations =
            expected.iter().map(|field| Expectation::read(field, &plan.results)).collect::<Result<_>>()?;
        let (units, understood, files) = document.finish();
        Ok(Self {
            inputs: files.into_iter().map(|file| source.input(file)).collect::<Result<_>>()?,
            digest: source.digest()?,
            source,
            solver: solver.name,
            problem,
            plan,
            units,
            understood,
            expectations,
            load_seconds: start.elapsed().as_secs_f64(),
        })
    }

    /// The same for two runs if they have the same inputs.
    pub(super) fn fingerprint(&self) -> Value {
        json!({ "scene": self.digest, "files": self.inputs })
    }

    /// Where the scene leaves the range of its model. A run's summary repeats these.
    pub fn warnings(&self) -> &[Warning] {
        &self.plan.warnings
    }
}
