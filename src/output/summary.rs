//! All that a run found.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Check, Export, Figure, Quantity, Warning};
use crate::numerics::shard::Shard;
use crate::scene::units::Units;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It reached its end, and its conservation laws hold.
    Complete,
    /// It was stopped early. Its results are those so far.
    Partial,
    /// Its subject gave way before the end. Its results are those up to then.
    Collapsed,
    /// A conservation law or a tolerance does not hold. Its results must not be used.
    Failed,
}

/// The results of a run, with all that is needed to judge and repeat it.
#[derive(Clone, Debug)]
pub struct Summary {
    pub(crate) name: String,
    pub(crate) solver: &'static str,
    pub(crate) status: Status,
    /// Whether the run has reached its end, which a failed one may not have.
    pub(crate) is_final: bool,
    /// As understood.
    pub(crate) scene: Value,
    /// The way to the scene from the run's folder, and its settings.
    pub(crate) source: Value,
    /// Digests of the scene as written, and of its files.
    pub(crate) inputs: Value,
    /// For people; the results themselves are in SI.
    pub(crate) units: Units,
    pub(crate) device: Value,
    pub(crate) ranks: usize,
    pub(crate) shard: Option<Shard>,
    pub(crate) seed: Option<u64>,
    /// Seconds per stage.
    pub(crate) times: Vec<(String, f64)>,
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) checks: Vec<Check>,
    pub(crate) results: Vec<Quantity>,
    /// Beside those that follow from the results.
    pub(crate) figures: Vec<Figure>,
    pub(crate) exports: Vec<Export>,
    pub(crate) checkpoint: Option<Vec<u8>>,
}

impl Summary {
    /// How the run ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Whether the run is complete and has passed all its checks, the scene's `expect` included.
    pub fn passed(&self) -> bool {
        self.status == Status::Complete && self.checks.iter().all(Check::passed)
    }

    /// The result called `name`.
    pub fn result(&self, name: &str) -> Option<&Quantity> {
        self.results.iter().find(|result| result.name == name)
    }

    /// Every result.
    pub fn results(&self) -> &[Quantity] {
        &self.results
    }

    /// The conservation laws, then the scene's expectations.
    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// What the model leaves out, and what the numbers are per.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What may make the results mislead.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The state from which [`crate::Scene::resume`] goes on, on any device. A partial run has one, and so has a
    /// finished Monte Carlo run, which can be extended.
    pub fn checkpoint(&self) -> Option<&[u8]> {
        self.checkpoint.as_deref()
    }

    /// The first value of a result; NaN if there is none.
    pub(crate) fn number(&self, name: &str) -> f64 {
        self.result(name).map_or(f64::NAN, |result| result.values[0])
    }

    /// A complete summary with nothing in it yet.
    pub(crate) fn new(name: &str, solver: &'static str, device: impl Serialize) -> Self {
        Self {
            name: name.into(),
            solver,
            status: Status::Complete,
            is_final: true,
            scene: Value::Null,
            source: Value::Null,
            inputs: Value::Null,
            units: Units::default(),
            device: json!(device),
            ranks: 1,
            shard: None,
            seed: None,
            times: Vec::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
            checks: Vec::new(),
            results: Vec::new(),
            figures: Vec::new(),
            exports: Vec::new(),
            checkpoint: None,
        }
    }

    /// The single numbers that people want to see.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = &Quantity> {
        self.results.iter().filter(|result| result.shown && result.axes.is_empty())
    }

    /// The histories that people want to see, grouped by their axis.
    pub(crate) fn series(&self) -> Vec<Vec<&Quantity>> {
        let mut groups: IndexMap<&str, Vec<&Quantity>> = IndexMap::new();
        for result in self.results.iter().filter(|result| result.shown && result.is_series()) {
            groups.entry(&result.axes[0].name).or_default().push(result);
        }
        groups.into_values().collect()
    }

    /// The other arrays that people want to see.
    pub(crate) fn arrays(&self) -> impl Iterator<Item = &Quantity> {
        self.results
            .iter()
            .filter(|result| result.shown && !result.axes.is_empty() && !result.is_series() && !result.is_indexed())
    }
}
