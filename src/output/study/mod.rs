//! What a parameter study gathers from its variants: a table, plots, a report and a summary.

mod figures;

use std::path::Path;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::folder::Occupant;
use super::json::stamped;
use super::report::{self, REPORT};
use super::{Folder, Quantity, Status, files, tables};
use crate::error::Result;
use crate::scene::units::Units;

/// The stem of the table, and the start of the plots'.
const SWEEP: &str = "sweep";
const FEW_RESULTS: usize = 3;

pub(crate) struct Study {
    pub name: String,
    pub solver: &'static str,
    /// Of the scene and the parameters' paths.
    pub digest: String,
    pub units: Units,
    /// Dotted paths.
    pub parameters: Vec<String>,
    pub is_zipped: bool,
    pub variants: Vec<Variant>,
}

pub(crate) struct Variant {
    pub folder: String,
    /// One for each parameter.
    pub values: Vec<Setting>,
    /// Of its run. One that has not begun is partial.
    pub status: Status,
    pub passed: bool,
    /// Why it did not pass.
    pub fault: Option<String>,
    /// Single numbers, unless it failed.
    pub results: Vec<Quantity>,
}

/// A parameter's value.
#[derive(Clone)]
pub(crate) struct Setting {
    /// As the user wrote it.
    pub text: String,
    /// As the scene understood it, with its unit.
    pub number: Option<(f64, String)>,
}

impl Variant {
    pub(super) fn result(&self, name: &str) -> Option<&Quantity> {
        self.results.iter().find(|result| result.name == name)
    }

    pub fn verdict(&self) -> &'static str {
        match self.status {
            Status::Complete if self.passed => "complete",
            Status::Complete => "expectation not met",
            Status::Partial if self.results.is_empty() => "not begun",
            Status::Partial => "partial",
            Status::Collapsed => "collapsed",
            Status::Failed => "failed",
        }
    }
}

impl Folder {
    /// A study replaces what an earlier one of the same `digest` has gathered.
    pub fn for_study(path: &Path, digest: String, overwrite: bool) -> Result<Self> {
        let folder = Self::open(path)?;
        folder.check_vacant(overwrite || folder.occupant == Occupant::Study(digest))?;
        folder.check_room(&[SWEEP, REPORT].map(String::from)).map(|()| folder)
    }
}

impl Study {
    pub fn status(&self) -> Status {
        let has = |status: Status| self.variants.iter().any(|variant| variant.status == status);
        [Status::Partial, Status::Failed].into_iter().find(|&status| has(status)).unwrap_or(Status::Complete)
    }

    /// One of each name that any variant has.
    pub(super) fn results(&self) -> Vec<&Quantity> {
        let all = self.variants.iter().flat_map(|variant| &variant.results);
        IndexMap::<_, _>::from_iter(all.map(|result| (&result.name, result))).into_values().collect()
    }

    /// Those that differ between variants. Bookkeeping comes in only where little else does.
    fn telling_results(&self) -> Vec<&Quantity> {
        let varies = |result: &&Quantity| {
            let values =
                self.variants.iter().filter_map(|variant| variant.result(&result.name)).map(|own| own.values[0]);
            let mut values = values.filter(|value| value.is_finite());
            !self.parameters.contains(&result.name)
                && values.next().is_some_and(|first| values.any(|value| value != first))
        };
        let (bookkeeping, mut telling): (Vec<_>, Vec<_>) =
            self.results().into_iter().filter(varies).partition(|result| result.is_bookkeeping());
        if telling.len() <= FEW_RESULTS {
            telling.extend(bookkeeping);
        }
        telling
    }

    /// For people: headings, and each variant's values, verdict and first few varying results.
    pub fn rows(&self, results: usize) -> Vec<Vec<String>> {
        let mut shown = Vec::from_iter(self.telling_results().into_iter().take(results));
        if shown.is_empty() {
            shown.extend(self.results().into_iter().take(results));
        }
        let head =
            self.parameters.iter().cloned().chain(["status".into()]).chain(shown.iter().map(|own| own.name.clone()));
        let row = |variant: &Variant| {
            let number = |own: &Quantity| own.show(0, &self.units);
            let numbers = shown.iter().map(|result| variant.result(&result.name).map(number).unwrap_or_default());
            variant
                .values
                .iter()
                .map(|value| value.text.clone())
                .chain([variant.verdict().into()])
                .chain(numbers)
                .collect()
        };
        [head.collect()].into_iter().chain(self.variants.iter().map(row)).collect()
    }

    /// That of a parameter, if it is a number in every variant that has results.
    pub(super) fn unit(&self, parameter: usize) -> Option<&str> {
        let numbers =
            self.variants.iter().filter(|own| !own.results.is_empty()).map(|own| &own.values[parameter].number);
        let units = numbers.map(|number| Some(number.as_ref()?.1.as_str()));
        units.reduce(|first, next| first.filter(|_| first == next))?
    }

    fn to_json(&self) -> Value {
        let result = |own: &Quantity| {
            (own.name.clone(), json!({ "value": own.values[0], "sigma": own.sigma(0), "unit": own.unit }))
        };
        let variant = |own: &Variant| {
            json!({
                "folder": own.folder,
                "values": Vec::from_iter(own.values.iter().map(|value| &value.text)),
                "status": own.status,
                "passed": own.passed,
                "fault": own.fault,
                "results": Value::Object(own.results.iter().map(result).collect()),
            })
        };
        let variants = Vec::from_iter(self.variants.iter().map(variant));
        stamped(json!({
            "name": self.name,
            "solver": self.solver,
            "status": self.status(),
            "study": { "digest": self.digest, "parameters": self.parameters, "zip": self.is_zipped, "variants": variants },
        }))
    }

    /// Returns the contents of `summary.json`.
    pub fn write(&self, folder: &mut Folder) -> Result<Value> {
        folder.write(&format!("{SWEEP}.csv"), |out| tables::write_study(out, self))?;
        let plots = files::write_plots(folder, &self.figures(), &self.units)?;
        report::of_study(self, &plots).write(folder)?;
        folder.finish(self.to_json(), [])
    }
}
