//! The form of `summary.json`.

use serde_json::{Value, json};

use super::stems::SIGMA;
use super::{Quantity, Summary};

/// The version of the files that we write.
pub(super) const FORMAT: u64 = 1;

/// The entries of `object`, after the format and the program that wrote them.
pub(super) fn stamped(object: Value) -> Value {
    let stamp =
        [("format", json!(FORMAT)), ("program", json!({ "name": "wgphys", "version": env!("CARGO_PKG_VERSION") }))];
    let entries = if let Value::Object(entries) = object { entries } else { Default::default() };
    stamp.into_iter().map(|(key, value)| (key.to_owned(), value)).chain(entries).collect()
}

impl Summary {
    /// `file_of` gives the stem of the `.npy` files that hold a result, if any do.
    pub(crate) fn to_json(&self, file_of: impl Fn(&Quantity) -> Option<String>) -> Value {
        let result = |result: &Quantity| {
            let numbers = |values: &[f64]| if result.axes.is_empty() { json!(values[0]) } else { json!(values) };
            let mut entry = match file_of(result) {
                Some(stem) => json!({
                    "file": format!("{stem}.npy"),
                    "sigma_file": result.sigmas().map(|_| format!("{stem}{SIGMA}.npy")),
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
