//! The results of one size.

use crate::numerics::batches::Estimate;
use crate::output::{Axis, Quantity};
use crate::scene::units::NONE;
use crate::solvers::tasep::model::{Ensemble, Model};
use crate::solvers::tasep::theory::derrida_lebowitz::TABLE;

/// The ends of the names of a fluctuation's moments, and what descriptions call them.
pub(super) const MOMENTS: [(&str, &str); 4] =
    [("mean", "mean"), ("variance", "variance"), ("skewness", "skewness"), ("kurtosis", "excess kurtosis")];

pub(super) struct Sheet {
    pub time: Axis,
    pub quantities: Vec<Quantity>,
    /// Those with a value for each site.
    pub by_site: Vec<Quantity>,
}

pub(super) fn exact(name: &str, description: &str, axes: &[Axis], values: impl IntoIterator<Item = f64>) -> Quantity {
    Quantity {
        axes: axes.into(),
        values: values.into_iter().collect(),
        ..Quantity::exact(name, description, NONE, 0.0)
    }
}

pub(super) fn estimated(
    name: &str,
    description: &str,
    axes: &[Axis],
    estimates: impl IntoIterator<Item = Estimate>,
) -> Quantity {
    let (values, sigmas): (Vec<_>, _) = estimates.into_iter().map(|own| (own.mean, own.sigma)).unzip();
    Quantity { sigmas: Some(sigmas), ..exact(name, description, axes, values) }
}

pub(super) fn numbered(name: &str, count: usize) -> Axis {
    Axis::points(name, NONE, (0..count).map(|number| number as f64).collect())
}

/// That of Derrida and Lebowitz's function.
pub(super) fn argument() -> Axis {
    Axis::points("argument", NONE, TABLE.iter().map(|row| row[0]).collect())
}

impl Sheet {
    pub fn new(model: &Model, ensemble: &Ensemble) -> Self {
        let time = match &model.scaled_times {
            Some(scaled) if model.lists_sizes => Axis::points("nominal_time", NONE, scaled.clone()),
            _ => Axis::points("time", NONE, ensemble.times.iter().map(|&time| time as f64).collect()),
        };
        Self { time, quantities: Vec::new(), by_site: Vec::new() }
    }

    pub fn add(&mut self, quantity: Quantity) {
        self.quantities.push(quantity);
    }

    pub fn get(&self, name: &str) -> Option<&Quantity> {
        self.quantities.iter().chain(&self.by_site).find(|own| own.name == name)
    }
}
