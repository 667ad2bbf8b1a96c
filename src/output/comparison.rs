//! A value beside its reference.

use serde::Serialize;

use super::Check;
use super::display::with_unit;
use crate::formats::number::{significant, with_error};
use crate::scene::units::NONE;

/// In SI, with keV for particle energies.
#[derive(Clone, Serialize)]
pub(crate) struct Comparison {
    pub name: String,
    pub value: f64,
    pub sigma: Option<f64>,
    pub unit: String,
    pub reference: Option<f64>,
    /// With what chance is allowed.
    pub tolerance: Option<f64>,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
    pub source: String,
    pub passed: bool,
}

impl Comparison {
    pub const HEADINGS: [&str; 6] = ["verdict", "result", "value", "reference", "tolerance", "source"];

    /// Of a value that is compared with nothing yet, and so has not passed.
    pub fn new(name: &str, value: f64, source: &str) -> Self {
        Self {
            name: name.into(),
            value,
            sigma: None,
            unit: NONE.into(),
            reference: None,
            tolerance: None,
            at_least: None,
            at_most: None,
            source: source.into(),
            passed: false,
        }
    }

    pub fn at_most(name: &str, value: f64, bound: f64, source: &str) -> Self {
        Self { at_most: Some(bound), passed: value <= bound, ..Self::new(name, value, source) }
    }

    pub fn at_least(name: &str, value: f64, bound: f64, source: &str) -> Self {
        Self { at_least: Some(bound), passed: value >= bound, ..Self::new(name, value, source) }
    }

    /// Under [`Self::HEADINGS`]. Numbers go down to the second digit of the tolerance.
    pub fn cells(&self) -> Vec<String> {
        let digits = |value: f64| self.tolerance.map_or(6.0, |own| (value.abs() / own).log10() + 2.5).clamp(2.0, 12.0);
        let number = |value: f64| significant(value, (digits(value) as usize).max(2));
        let bounds = [("", self.reference), ("≥ ", self.at_least), ("≤ ", self.at_most)];
        let bounds = bounds.into_iter().filter_map(|(sign, bound)| Some(format!("{sign}{}", number(bound?))));
        vec![
            if self.passed { "passed" } else { "FAILED" }.into(),
            with_unit(&self.name, &self.unit),
            self.sigma.filter(|&sigma| sigma > 0.0).map_or(number(self.value), |own| with_error(self.value, Some(own))),
            Vec::from_iter(bounds).join(", "),
            self.tolerance.map(|own| significant(own, 2)).unwrap_or_default(),
            self.source.clone(),
        ]
    }

    pub fn to_check(&self) -> Check {
        let cells = self.cells();
        let within = self.tolerance.map(|_| format!(" within {}", cells[4])).unwrap_or_default();
        let detail = format!("{}; expected {}{within} ({})", cells[2], cells[3], self.source);
        Check { name: self.name.clone(), passed: self.passed, detail }
    }
}
