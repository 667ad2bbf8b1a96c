//! All that a run found, and its form as `summary.json`.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Check, Export, Figure, Quantity, Warning};
use crate::formats::number::{rounded, significant, with_error};
use crate::numerics::shard::Shard;
use crate::scene::units::{NONE, Units};

/// The version of the files that we write.
pub(super) const FORMAT: u64 = 1;
/// A longer history is left to its CSV file.
const MAX_COLUMNS: usize = 12;
const INNER_AXES: [&str; 3] = ["step", "iteration", "history"];

/// The entries of `object`, after the format and the program that wrote them.
pub(super) fn stamped(object: Value) -> Value {
    let stamp =
        [("format", json!(FORMAT)), ("program", json!({ "name": "wgphys", "version": env!("CARGO_PKG_VERSION") }))];
    let entries = if let Value::Object(entries) = object { entries } else { Default::default() };
    stamp.into_iter().map(|(key, value)| (key.to_owned(), value)).chain(entries).collect()
}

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

    /// One group of [`Self::series`] as rows of text, with a column for each point, if those are few.
    pub(crate) fn series_table(&self, series: &[&Quantity]) -> Option<Vec<Vec<String>>> {
        // Steps and iterations are a solver's own business.
        let axis =
            Some(&series[0].axes[0]).filter(|axis| axis.len() <= MAX_COLUMNS && !INNER_AXES.contains(&&*axis.name))?;
        let head =
            [axis.name.clone()].into_iter().chain((0..axis.len()).map(|point| axis.describe(point, &self.units)));
        let row = |result: &&Quantity| {
            let unit = self.units.shown(&result.unit);
            let name =
                if result.unit == NONE { result.name.clone() } else { format!("{} [{}]", result.name, unit.label) };
            let cell = |(index, value): (usize, &f64)| match result.sigma(index) {
                Some(sigma) => with_error(unit.shown_value(*value), Some(sigma / unit.factor)),
                None => significant(unit.shown_value(*value), 5),
            };
            [name].into_iter().chain(result.values.iter().enumerate().map(cell)).collect()
        };
        Some([head.collect()].into_iter().chain(series.iter().map(row)).collect())
    }

    /// The other arrays that people want to see.
    pub(crate) fn arrays(&self) -> impl Iterator<Item = &Quantity> {
        self.results
            .iter()
            .filter(|result| result.shown && !result.axes.is_empty() && !result.is_series() && !result.is_indexed())
    }

    /// `file_of` gives the stem of the `.npy` files that hold a result, if any do.
    pub(crate) fn to_json(&self, file_of: impl Fn(&Quantity) -> Option<String>) -> Value {
        let result = |result: &Quantity| {
            let numbers = |values: &[f64]| if result.axes.is_empty() { json!(values[0]) } else { json!(values) };
            let mut entry = match file_of(result) {
                Some(stem) => json!({
                    "file": format!("{stem}.npy"),
                    "sigma_file": result.sigmas().map(|_| format!("{stem}.sigma.npy")),
                }),
                None => json!({ "value": numbers(&result.values), "sigma": result.sigmas().map(numbers) }),
            };
            entry["unit"] = json!(result.unit);
            entry["axes"] = json!(result.axes);
            entry["description"] = json!(result.description);
            (result.name.clone(), entry)
        };
        stamped(json!({
            "name": self.name,
            "solver": self.solver,
            "status": self.status,
            "device": self.device,
            "ranks": self.ranks,
            "shard": self.shard,
            "seed": self.seed,
            "time": Value::from_iter(self.times.iter().cloned()),
            "notes": self.notes,
            "warnings": self.warnings,
            "checks": self.checks,
            "results": Value::from_iter(self.results.iter().map(result)),
            "scene": self.scene,
            "source": self.source,
            "inputs": self.inputs,
        }))
    }
}

impl Units {
    /// A value that is stored in `unit`, in the scene's own unit: `300.40 ± 0.17 keV`.
    pub(crate) fn show(&self, value: f64, sigma: Option<f64>, unit: &str) -> String {
        let shown = self.shown(unit);
        let number = with_error(shown.shown_value(value), sigma.map(|sigma| sigma / shown.factor));
        if unit == NONE || value.is_nan() { number } else { format!("{number} {}", shown.label) }
    }

    /// The same for a margin, to two digits.
    pub(crate) fn show_roughly(&self, value: f64, unit: &str) -> String {
        let shown = self.shown(unit);
        self.show(shown.stored_value(rounded(value / shown.factor, 2)), None, unit)
    }
}
