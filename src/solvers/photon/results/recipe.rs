//! A result that is named before the run, and can be evaluated at any point of it.

use crate::numerics::batches::{Batches, Estimate};
use crate::output::Quantity;

type Formula<'a> = Box<dyn Fn(&Batches, usize) -> Estimate + 'a>;

/// A result, and how to get each of its values.
pub(crate) struct Recipe<'a> {
    /// With its values, if they are known beforehand.
    pub blank: Quantity,
    formula: Option<Formula<'a>>,
}

impl<'a> Recipe<'a> {
    pub(super) fn known(quantity: Quantity) -> Self {
        Self { blank: quantity, formula: None }
    }

    pub(super) fn scored(
        name: String,
        description: &str,
        unit: &str,
        formula: impl Fn(&Batches, usize) -> Estimate + 'a,
    ) -> Self {
        Self { blank: Quantity::exact(name, description, unit, f64::NAN), formula: Some(Box::new(formula)) }
    }

    pub(super) fn is_scored(&self) -> bool {
        self.formula.is_some()
    }

    pub fn estimate(&self, batches: &Batches, index: usize) -> Estimate {
        match &self.formula {
            Some(formula) => formula(batches, index),
            None => Estimate { mean: self.blank.values[index], sigma: self.blank.sigma(index).unwrap_or(0.0) },
        }
    }

    pub fn evaluate(&self, batches: &Batches) -> Quantity {
        let Some(formula) = &self.formula else { return self.blank.clone() };
        let estimates = (0..self.blank.shape().iter().product()).map(|index| formula(batches, index));
        let (values, sigmas) = estimates.map(|estimate| (estimate.mean, estimate.sigma)).unzip();
        Quantity { values, sigmas: Some(sigmas), ..self.blank.clone() }
    }
}
