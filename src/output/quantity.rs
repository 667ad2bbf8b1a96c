//! Results as plain data.

use serde::{Deserialize, Serialize};

use super::Shading;
use crate::numerics::grid::{Grid, Line};
use crate::scene::units::{LENGTH, NONE, TIME};

/// The second axis of a list.
const COLUMN: &str = "column";
/// How the names of counts of work, and of what a balance leaves over, begin.
const BOOKKEEPING: [&str; 16] = [
    "histories",
    "samples",
    "elements",
    "unknowns",
    "entries",
    "steps",
    "rejected_steps",
    "stable_step",
    "passes",
    "rounds",
    "solves",
    "corrections",
    "iterations",
    "peak_iterations",
    "cycles",
    "imbalance",
];

/// One named result: a number or an array, with its unit and standard error.
///
/// Values are in SI, with keV for particle energies. What is undefined is NaN.
#[derive(Clone, Debug)]
pub struct Quantity {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) unit: String,
    pub(crate) axes: Vec<Axis>,
    pub(crate) values: Vec<f64>,
    pub(crate) sigmas: Option<Vec<f64>>,
    /// Whether people want to see it; if not, it is in the summary alone.
    pub(crate) shown: bool,
    pub(crate) shading: Shading,
}

/// One index of an array.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Axis {
    pub name: String,
    #[serde(flatten)]
    pub coordinates: Coordinates,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Coordinates {
    Bins {
        unit: String,
        edges: Vec<f64>,
        /// Whether a value is a sum over its bin, which grows with the bin, rather than a mean.
        summed: bool,
    },
    Labels {
        labels: Vec<String>,
    },
    /// Moments of a history.
    Points {
        unit: String,
        values: Vec<f64>,
    },
    /// Things that only have numbers, such as nodes.
    Indices {
        count: usize,
    },
}

impl Axis {
    pub fn indices(name: &str, count: usize) -> Self {
        Self { name: name.into(), coordinates: Coordinates::Indices { count } }
    }

    pub fn points(name: &str, unit: &str, values: Vec<f64>) -> Self {
        Self { name: name.into(), coordinates: Coordinates::Points { unit: unit.into(), values } }
    }

    /// What people are shown. A run may have two axes of time, whose names tell only them apart.
    pub fn title(&self) -> &str {
        if matches!(&self.coordinates, Coordinates::Points { unit, .. } if unit == TIME.unit) {
            "time"
        } else {
            &self.name
        }
    }

    pub fn len(&self) -> usize {
        match &self.coordinates {
            Coordinates::Bins { edges, .. } => edges.len().saturating_sub(1),
            Coordinates::Labels { labels } => labels.len(),
            Coordinates::Points { values, .. } => values.len(),
            Coordinates::Indices { count } => *count,
        }
    }
}

impl Quantity {
    /// Its name in a summary, such as `absorbed_energy.crystal`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it is, in a phrase.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Its unit, as a scene would spell it; `1` for a pure number.
    pub fn unit(&self) -> &str {
        &self.unit
    }

    /// The name of each axis, such as `time` or `r`; empty for a single number.
    pub fn axis_names(&self) -> Vec<&str> {
        self.axes.iter().map(|axis| axis.name.as_str()).collect()
    }

    /// The length of each axis; empty for a single number.
    pub fn shape(&self) -> Vec<usize> {
        self.axes.iter().map(Axis::len).collect()
    }

    /// The edges of the bins along the axis called `axis`, if it has bins.
    pub fn edges(&self, axis: &str) -> Option<&[f64]> {
        match self.coordinates(axis)? {
            Coordinates::Bins { edges, .. } => Some(edges),
            _ => None,
        }
    }

    /// The coordinates along the axis called `axis`, if it has points, such as times.
    pub fn points(&self, axis: &str) -> Option<&[f64]> {
        match self.coordinates(axis)? {
            Coordinates::Points { values, .. } => Some(values),
            _ => None,
        }
    }

    /// The names along the axis called `axis`, if it has named things, such as bodies.
    pub fn labels(&self, axis: &str) -> Option<&[String]> {
        match self.coordinates(axis)? {
            Coordinates::Labels { labels } => Some(labels),
            _ => None,
        }
    }

    fn coordinates(&self, axis: &str) -> Option<&Coordinates> {
        Some(&self.axes.iter().find(|candidate| candidate.name == axis)?.coordinates)
    }

    /// The values, with the last axis varying fastest.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The standard error of each value, for a statistical result.
    pub fn sigmas(&self) -> Option<&[f64]> {
        self.sigmas.as_deref()
    }

    /// A single number with no statistical error.
    pub(crate) fn exact(name: impl Into<String>, description: impl Into<String>, unit: &str, value: f64) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            unit: unit.into(),
            axes: Vec::new(),
            values: vec![value],
            sigmas: None,
            shown: true,
            shading: Shading::Amounts,
        }
    }

    /// The same, but with a value for each cell of a grid.
    pub(crate) fn over(self, grid: &Grid, shading: Shading, values: Vec<f64>) -> Self {
        let axis = |line: &Line| Axis {
            name: line.name.into(),
            coordinates: Coordinates::Bins { unit: LENGTH.unit.into(), edges: line.edges.clone(), summed: false },
        };
        Self { axes: grid.lines.iter().map(axis).collect(), values, shading, ..self }
    }

    /// Whether it is a history: one value at each of some points.
    pub(super) fn is_series(&self) -> bool {
        matches!(&self.axes[..], [Axis { coordinates: Coordinates::Points { .. }, .. }])
    }

    /// Whether it tells how the answer was reached, rather than what it is.
    pub(super) fn is_bookkeeping(&self) -> bool {
        self.name.split('.').next().is_some_and(|kind| BOOKKEEPING.contains(&kind))
    }

    /// Whether it has a value for each node or row: too many for people, and so only for `.npy`.
    pub(super) fn is_indexed(&self) -> bool {
        self.axes.iter().any(|axis| matches!(axis.coordinates, Coordinates::Indices { .. }))
    }

    /// The headings of its columns, if it is a list with a row for each of many things.
    pub(super) fn columns(&self) -> Option<&[String]> {
        match &self.axes[..] {
            [_, Axis { name, coordinates: Coordinates::Labels { labels } }] if name == COLUMN => Some(labels),
            _ => None,
        }
    }

    /// A list with a row for each `thing`, whose `columns` name their own units.
    pub(crate) fn list(name: &str, description: &str, thing: &str, columns: &[&str], values: Vec<f64>) -> Self {
        let labels = columns.iter().map(|&column| column.into()).collect();
        let axes = vec![
            Axis::indices(thing, values.len() / columns.len()),
            Axis { name: COLUMN.into(), coordinates: Coordinates::Labels { labels } },
        ];
        Self { axes, values, ..Self::exact(name, description, NONE, 0.0) }
    }

    /// The edges along x, y and z, if it is a field in space. Each axis keeps its direction, and r takes that of x.
    pub(super) fn placed_edges(&self) -> Option<[&[f64]; 3]> {
        let mut placed: [&[f64]; 3] = [&[0.0]; 3];
        for axis in &self.axes {
            let direction = [&["x", "r"][..], &["y"], &["z"]].iter().position(|own| own.contains(&&*axis.name))?;
            placed[direction] = self.edges(&axis.name)?;
        }
        (1..=3).contains(&self.axes.len()).then_some(placed)
    }

    pub(crate) fn with_sigma(self, sigma: f64) -> Self {
        Self { sigmas: Some(vec![sigma]), ..self }
    }

    pub(crate) fn sigma(&self, index: usize) -> Option<f64> {
        self.sigmas.as_ref().map(|sigmas| sigmas[index])
    }

    /// How far apart in `values` neighbours along `axis` are.
    pub(crate) fn stride(&self, axis: usize) -> usize {
        self.axes[axis + 1..].iter().map(Axis::len).product()
    }

    /// The bin along `axis` of the value at `index`.
    pub(crate) fn bin(&self, index: usize, axis: usize) -> usize {
        index / self.stride(axis) % self.axes[axis].len()
    }
}
