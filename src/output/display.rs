//! Results as text for people, in the scene's units.

use super::{Axis, Coordinates, Quantity, Summary};
use crate::formats::number::{rounded, significant, with_error};
use crate::scene::units::{NONE, Units};

/// A longer history is left to its CSV file.
const MAX_COLUMNS: usize = 12;
/// Steps are a solver's own business, and a `history` is too fine to read.
const INNER_AXES: [&str; 2] = ["step", "history"];

/// `radius [mm]`
pub(super) fn with_unit(name: &str, unit: &str) -> String {
    if unit == NONE { name.into() } else { format!("{name} [{unit}]") }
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

impl Quantity {
    /// The value at `index`, with its error and its unit.
    pub(crate) fn show(&self, index: usize, units: &Units) -> String {
        units.show(self.values[index], self.sigma(index), &self.unit)
    }
}

impl Axis {
    /// A bin, such as `0 to 1.27 cm`; or a point, or a label.
    pub fn describe(&self, bin: usize, units: &Units) -> String {
        match &self.coordinates {
            Coordinates::Labels { labels } => labels[bin].clone(),
            Coordinates::Points { unit, values } => units.show(values[bin], None, unit),
            Coordinates::Indices { .. } => bin.to_string(),
            Coordinates::Bins { unit, edges, .. } => {
                let unit = units.shown(unit);
                let [low, high] = [bin, bin + 1].map(|edge| significant(edges[edge] / unit.factor, 7));
                format!("{low} to {high} {}", unit.label)
            }
        }
    }
}

impl Summary {
    /// One group of [`Self::series`] as rows of text, with a column for each point, if those are few.
    pub(crate) fn series_table(&self, series: &[&Quantity]) -> Option<Vec<Vec<String>>> {
        let axis =
            Some(&series[0].axes[0]).filter(|axis| axis.len() <= MAX_COLUMNS && !INNER_AXES.contains(&&*axis.name))?;
        let head =
            [axis.name.clone()].into_iter().chain((0..axis.len()).map(|point| axis.describe(point, &self.units)));
        let row = |result: &&Quantity| {
            let unit = self.units.shown(&result.unit);
            let cell = |(index, value): (usize, &f64)| match result.sigma(index) {
                Some(sigma) => with_error(unit.shown_value(*value), Some(sigma / unit.factor)),
                None => significant(unit.shown_value(*value), 5),
            };
            [with_unit(&result.name, &unit.label)]
                .into_iter()
                .chain(result.values.iter().enumerate().map(cell))
                .collect()
        };
        Some([head.collect()].into_iter().chain(series.iter().map(row)).collect())
    }
}
