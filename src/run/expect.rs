//! A scene's `expect`: results held against reference values and bounds.

use crate::error::Result;
use crate::output::{Check, Comparison, Quantity, Selection};
use crate::scene::Field;
use crate::scene::units::{Dimension, Units};

/// The standard errors that chance is allowed.
const SIGMAS: f64 = 4.0;

#[derive(Clone, Copy)]
enum Margin {
    Absolute(f64),
    Relative(f64),
}

impl Margin {
    fn read(field: &Field, dimension: Dimension) -> Result<Self> {
        let margin = field.percentage().map_or_else(
            || field.quantity(dimension.difference()).map(Self::Absolute),
            |share| Ok(Self::Relative(share)),
        )?;
        (margin.of(1.0) >= 0.0).then_some(margin).ok_or_else(|| field.error("must not be negative"))
    }

    fn of(self, value: f64) -> f64 {
        match self {
            Self::Absolute(margin) => margin,
            Self::Relative(share) => share * value.abs(),
        }
    }
}

/// Each list has one entry for each selected value, or none.
pub(super) struct Expectation {
    selection: Selection,
    values: Vec<f64>,
    sigmas: Vec<f64>,
    at_least: Vec<f64>,
    at_most: Vec<f64>,
    tolerance: Margin,
    max_sigma: Option<Margin>,
    source: Option<String>,
}

/// How one value fared.
struct Verdict {
    passed: bool,
    /// The share of its allowance that it used.
    strain: f64,
    allowed: Option<f64>,
    detail: String,
}

fn worst(verdicts: &[Verdict]) -> Option<(usize, &Verdict)> {
    verdicts.iter().enumerate().max_by(|a, b| b.1.passed.cmp(&a.1.passed).then(a.1.strain.total_cmp(&b.1.strain)))
}

impl Expectation {
    pub fn read(field: &Field, results: &[Quantity]) -> Result<Self> {
        field.keys(&[
            "result",
            "index",
            "value",
            "tolerance",
            "sigma",
            "max_sigma",
            "at_least",
            "at_most",
            "source",
        ])?;
        let selection = Selection::read(field)?;
        let (position, range) = selection.find(results)?;
        let dimension = Dimension::of(results[position].unit());
        let list = |key: &str| {
            let Some(entry) = field.get(key) else { return Ok(Vec::new()) };
            let dimension = if key == "sigma" { dimension.difference() } else { dimension };
            let values =
                entry.one_or_many().iter().map(|item| item.quantity(dimension)).collect::<Result<Vec<f64>>>()?;
            if entry.is_list() && values.len() != range.len() {
                return Err(entry.error(format!(
                    "{selection} has {} values, but this list has {}",
                    range.len(),
                    values.len()
                )));
            }
            Ok(if entry.is_list() { values } else { values.repeat(range.len()) })
        };
        let (values, sigmas, at_least, at_most) = (list("value")?, list("sigma")?, list("at_least")?, list("at_most")?);
        if values.is_empty() && at_least.is_empty() && at_most.is_empty() {
            return Err(field.error("give a \"value\", \"at_least\" or \"at_most\""));
        }
        if let Some(idle) =
            ["tolerance", "sigma"].into_iter().find_map(|key| field.get(key)).filter(|_| values.is_empty())
        {
            return Err(idle.error("this goes with a \"value\"; bounds are exact"));
        }
        Ok(Self {
            tolerance: field
                .optional("tolerance", |margin| Margin::read(margin, dimension))?
                .unwrap_or(Margin::Absolute(0.0)),
            max_sigma: field.optional("max_sigma", |margin| Margin::read(margin, dimension))?,
            source: field.optional("source", Field::text)?.map(str::to_owned),
            selection,
            values,
            sigmas,
            at_least,
            at_most,
        })
    }

    /// The result, the index of its first selected value, and how each of those has fared.
    fn verdicts<'a>(&self, results: &'a [Quantity], units: &Units) -> Option<(&'a Quantity, usize, Vec<Verdict>)> {
        let listed = [&self.values, &self.at_least, &self.at_most].map(Vec::len).into_iter().max();
        // A history can end sooner than planned, as when a beam is lost.
        let (position, range) = self.selection.find(results).ok().filter(|found| Some(found.1.len()) == listed)?;
        let verdict = |(entry, index)| self.verdict(entry, &results[position], index, units);
        Some((&results[position], range.start, range.enumerate().map(verdict).collect()))
    }

    /// Of the value that fared worst.
    pub fn compare(&self, results: &[Quantity], units: &Units) -> Comparison {
        let blank = Comparison::new(&self.selection.to_string(), f64::NAN, self.source.as_deref().unwrap_or_default());
        let Some((result, first, verdicts)) = self.verdicts(results, units) else { return blank };
        let Some((entry, worst)) = worst(&verdicts) else { return blank };
        let among = if verdicts.len() > 1 { format!(", worst of {}", verdicts.len()) } else { String::new() };
        Comparison {
            name: blank.name + &among,
            value: result.values[first + entry],
            sigma: result.sigma(first + entry),
            unit: result.unit.clone(),
            reference: self.values.get(entry).copied(),
            tolerance: worst.allowed,
            at_least: self.at_least.get(entry).copied(),
            at_most: self.at_most.get(entry).copied(),
            source: blank.source,
            passed: worst.passed,
        }
    }

    /// The check tells of the value that fared worst.
    pub fn judge(&self, results: &[Quantity], complete: bool, units: &Units) -> Check {
        let Some((_, _, verdicts)) = self.verdicts(results, units) else {
            let detail = "the result has another length than was planned".into();
            return Check { name: self.selection.to_string(), passed: false, detail };
        };
        let failures = verdicts.iter().filter(|verdict| !verdict.passed).count();
        let mut detail = match worst(&verdicts) {
            _ if !complete => "the run is partial".into(),
            Some((entry, worst)) if verdicts.len() > 1 => {
                format!(
                    "{} of {} hold; the worst is entry {entry}: {}",
                    verdicts.len() - failures,
                    verdicts.len(),
                    worst.detail
                )
            }
            worst => worst.map(|worst| worst.1.detail.clone()).unwrap_or_default(),
        };
        detail.extend(self.source.as_ref().map(|source| format!(" ({source})")));
        Check { name: self.selection.to_string(), passed: complete && failures == 0, detail }
    }

    fn verdict(&self, entry: usize, result: &Quantity, index: usize, units: &Units) -> Verdict {
        let (value, sigma) = (result.values[index], result.sigma(index));
        let show = |value: f64| units.show(value, None, &result.unit);
        let mut verdict = Verdict {
            passed: value.is_finite(),
            strain: 0.0,
            allowed: None,
            detail: units.show(value, sigma, &result.unit),
        };
        let mut require = |holds: bool, what: String| {
            verdict.passed &= holds;
            verdict.detail += &format!("; {what}");
        };
        if let Some(&expected) = self.values.get(entry) {
            // An unknown error buys no allowance.
            let both = sigma.unwrap_or(0.0).max(0.0).hypot(self.sigmas.get(entry).copied().unwrap_or(0.0));
            let (allowed, gap) = (self.tolerance.of(expected) + SIGMAS * both, (value - expected).abs());
            require(
                gap <= allowed,
                format!("expected {} within {}", show(expected), units.show_roughly(allowed, &result.unit)),
            );
            (verdict.strain, verdict.allowed) = (if gap > 0.0 { gap / allowed } else { 0.0 }, Some(allowed));
        }
        if let Some(&bound) = self.at_least.get(entry) {
            require(value >= bound, format!("at least {}", show(bound)));
        }
        if let Some(&bound) = self.at_most.get(entry) {
            require(value <= bound, format!("at most {}", show(bound)));
        }
        if let Some(limit) = self.max_sigma.map(|margin| margin.of(self.values.get(entry).copied().unwrap_or(value))) {
            // A sampled zero had no score, and so has no relative error.
            let is_unscored = value == 0.0 && sigma.is_some() && matches!(self.max_sigma, Some(Margin::Relative(_)));
            require(
                sigma.unwrap_or(0.0) <= limit && !is_unscored,
                format!("error at most {}", units.show_roughly(limit, &result.unit)),
            );
        }
        verdict
    }
}
