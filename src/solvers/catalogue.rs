//! What each solver has built in: examples, reference cases and benchmarks.

use crate::error::Result;
use crate::gpu::Device;
use crate::output::{Check, Summary};
use crate::scene::Field;

/// A built-in scene, whose first line is a comment that says what it is.
pub(crate) struct Example {
    pub name: &'static str,
    pub scene: &'static str,
    /// The names and contents of the files that it needs.
    pub files: &'static [(&'static str, &'static str)],
}

/// Embeds a scene from a folder of `scenes/`, and the files beside it that it needs.
macro_rules! example {
    ($folder:expr, $name:literal $(, $file:literal)*) => {
        $crate::solvers::Example {
            name: $name,
            scene: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/", $folder, "/", $name, ".json")),
            files: &[$(($file, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/", $folder, "/", $file)))),*],
        }
    };
}
pub(super) use example;

/// A scene that expects known values.
pub(crate) struct Reference {
    pub example: Example,
    /// The settings of a quick run; `None` if that leaves it out.
    pub quick: Option<&'static [&'static str]>,
    /// It is run as it stands, and again with each of these settings.
    pub variants: &'static [&'static str],
    /// Whether a warning fails it, as it must where the solver can get round a faulty kernel.
    pub is_strict: bool,
}

/// Embeds a scene of `scenes/verification/<solver>/`.
macro_rules! reference {
    ($solver:literal, $($file:literal),+) => {
        $crate::solvers::Reference {
            example: $crate::solvers::example!(concat!("verification/", $solver), $($file),+),
            quick: Some(&[]),
            variants: &[],
            is_strict: false,
        }
    };
}
pub(super) use reference;

impl Reference {
    pub const fn quick_with(self, settings: &'static [&'static str]) -> Self {
        Self { quick: Some(settings), ..self }
    }

    pub const fn slow(self) -> Self {
        Self { quick: None, ..self }
    }

    pub const fn without_warnings(self) -> Self {
        Self { is_strict: true, ..self }
    }

    pub const fn also_with(self, variants: &'static [&'static str]) -> Self {
        Self { variants, ..self }
    }
}

/// A frozen case that checks its own answer.
pub(crate) struct Benchmark {
    pub name: &'static str,
    pub scene: &'static str,
    /// Of its speed: items a second, or the time of an item.
    pub unit: &'static str,
    /// What its size counts.
    pub counted: &'static str,
    /// The settings for about this share of its full size, or for its smallest. Its check holds at any.
    pub scaled: fn(f64) -> Vec<String>,
    pub measure: Measure,
}

/// Embeds a scene of `benches/scenes/`.
macro_rules! benchmark_scene {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/scenes/", $name, ".json"))
    };
}
pub(super) use benchmark_scene;

/// The setting of a count that is `full` at the full size.
pub(super) fn scaled_count(key: &str, full: f64, least: f64, share: f64) -> String {
    format!("{key}={}", (full * share).round().max(least))
}

#[derive(Clone, Copy)]
pub(crate) enum Measure {
    /// A run without its set-up. Its items are what its progress counts, of which the function is told the number.
    Advances(fn(&Summary, f64) -> Work),
    /// A run from the scene's text to its results, which is one item.
    WholeRun(fn(&Summary) -> Work),
    /// An operation that is set up from a scene of its own kind.
    Operation(fn(&Field, &Device) -> Result<Trial>),
}

/// The size of a benchmark, and what one of its items takes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    pub size: f64,
    /// To and from the GPU's memory, by a count of the method.
    pub bytes: f64,
    /// Arithmetic instructions, likewise. An FMA is one.
    pub operations: f64,
    /// Those of a run are counted as it goes.
    pub dispatches: f64,
}

pub(crate) type Trial = Box<dyn FnMut() -> Result<Timed>>;

pub(crate) struct Timed {
    /// Of one item.
    pub seconds: f64,
    pub work: Work,
    pub checks: Vec<Check>,
    /// Seconds per stage.
    pub times: Vec<(String, f64)>,
}

impl Work {
    pub const fn new(size: f64, bytes: f64, operations: f64) -> Self {
        Self { size, bytes, operations, dispatches: 0.0 }
    }
}

impl Timed {
    pub fn new(seconds: f64, work: Work, check: &str, passed: bool, detail: String) -> Self {
        Self { seconds, work, checks: vec![Check { name: check.into(), passed, detail }], times: Vec::new() }
    }
}
