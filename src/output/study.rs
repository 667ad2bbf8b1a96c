//! What a parameter study gathers from its variants: a table, plots, a report and a summary.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::figure::Stroke;
use super::folder::Occupant;
use super::summary::stamped;
use super::{Content, Curve, Figure, Folder, Label, Quantity, Status, files, report, tables};
use crate::error::Result;
use crate::scene::units::{NONE, Units};

/// The stem of the table, and the start of the plots'.
const SWEEP: &str = "sweep";
const MAX_PLOTS: usize = 40;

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
    pub fn result(&self, name: &str) -> Option<&Quantity> {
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
        folder.check_room(&[SWEEP, "report"].map(String::from)).map(|()| folder)
    }
}

impl Study {
    pub fn status(&self) -> Status {
        let has = |status: Status| self.variants.iter().any(|variant| variant.status == status);
        [Status::Partial, Status::Failed].into_iter().find(|&status| has(status)).unwrap_or(Status::Complete)
    }

    /// One of each name that any variant has.
    pub fn results(&self) -> Vec<&Quantity> {
        let all = self.variants.iter().flat_map(|variant| &variant.results);
        IndexMap::<_, _>::from_iter(all.map(|result| (&result.name, result))).into_values().collect()
    }

    /// Those that differ between variants.
    fn varying_results(&self) -> impl Iterator<Item = &Quantity> {
        self.results().into_iter().filter(|result| {
            let values =
                self.variants.iter().filter_map(|variant| variant.result(&result.name)).map(|own| own.values[0]);
            let mut values = values.filter(|value| value.is_finite());
            !self.parameters.contains(&result.name)
                && values.next().is_some_and(|first| values.any(|value| value != first))
        })
    }

    /// For people: headings, and each variant's values, verdict and first few varying results.
    pub fn rows(&self, results: usize) -> Vec<Vec<String>> {
        let mut shown = Vec::from_iter(self.varying_results().take(results));
        if shown.is_empty() {
            shown.extend(self.results().into_iter().take(results));
        }
        let head =
            self.parameters.iter().cloned().chain(["status".into()]).chain(shown.iter().map(|own| own.name.clone()));
        let row = |variant: &Variant| {
            let number = |own: &Quantity| self.units.show(own.values[0], own.sigma(0), &own.unit);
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

    /// The end of a parameter's `path`, from its last name on; all of it, if another ends alike.
    fn key<'a>(&self, path: &'a str) -> &'a str {
        let mut starts = path.rmatch_indices('.').map(|(dot, _)| &path[dot + 1..]);
        let end = starts.find(|rest| !rest.starts_with(|c: char| c.is_ascii_digit())).unwrap_or(path);
        if self.parameters.iter().filter(|own| own.ends_with(end)).count() > 1 { path } else { end }
    }

    /// The first parameter, its value in each variant, and the words that those stand for if it is no number.
    fn abscissa(&self) -> (Label, Vec<f64>, Vec<String>) {
        let (values, mut name) = (self.variants.iter().map(|variant| &variant.values[0]), self.parameters[0].clone());
        if self.is_zipped && self.parameters.len() > 1 {
            name += &format!(
                " (zipped with {})",
                Vec::from_iter(self.parameters[1..].iter().map(|path| self.key(path))).join(", ")
            );
        }
        let Some(unit) = self.unit(0) else {
            let mut words = IndexSet::new();
            let places = values.map(|value| words.insert_full(value.text.clone()).0 as f64).collect();
            return (Label::new(&name, NONE), places, words.into_iter().collect());
        };
        let numbers = values.map(|value| value.number.as_ref().map_or(f64::NAN, |number| number.0));
        (Label::new(&name, unit), numbers.collect(), Vec::new())
    }

    /// Against the first parameter, with a curve for each choice of the others.
    fn figure(&self, result: &Quantity, stem: &str) -> Figure {
        let ((x, places, words), mut groups, mut bars) =
            (self.abscissa(), IndexMap::<String, Vec<_>>::new(), Vec::new());
        for (variant, place) in self.variants.iter().zip(places).filter(|(own, _)| own.status != Status::Partial) {
            let Some(own) = variant.result(&result.name) else { continue };
            let others = self.parameters.iter().zip(&variant.values).skip(1).filter(|_| !self.is_zipped);
            let label =
                Vec::from_iter(others.map(|(path, value)| format!("{} = {}", self.key(path), value.text))).join(", ");
            groups.entry(label).or_default().push([place, own.values[0]]);
            bars.extend(own.sigma(0).map(|sigma| [-sigma, sigma].map(|offset| [place, own.values[0] + offset])));
        }
        let curve = |(label, mut points): (String, Vec<[f64; 2]>)| {
            points.sort_by(|a, b| a[0].total_cmp(&b[0]));
            Curve { label, points, stroke: if self.unit(0).is_some() { Stroke::LineAndDots } else { Stroke::Dots } }
        };
        let curves = groups.into_iter().map(curve).chain([Curve::guides("", bars)]).collect();
        Figure {
            name: format!("{SWEEP}.{stem}"),
            title: result.description.clone(),
            x,
            y: Label::new(&result.name, &result.unit),
            content: Content::Comparison { curves, words },
        }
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
        let plotted = Vec::from_iter(self.varying_results().take(MAX_PLOTS));
        let stems = files::stems(plotted.iter().map(|result| (result.name.as_str(), true)));
        let figures = Vec::from_iter(plotted.iter().zip(stems).map(|(result, stem)| self.figure(result, &stem)));
        let page = report::study_page(self, &files::write_plots(folder, &figures, &self.units)?);
        folder.write("report.html", |out| out.write_all(page.as_bytes()))?;
        folder.finish(self.to_json(), [])
    }
}
