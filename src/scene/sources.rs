//! What the `sources` of heat on a grid have in common.

use super::drive::Drive;
use super::units::{Dimension, NONE};
use super::varying::{LARGEST, Span, constant, drive};
use super::{Field, grid};
use crate::error::Result;
use crate::numerics::grid::Grid;

pub(crate) const MAX_SOURCES: usize = 64;

/// Patches and sources share the names of results, so both count as `taken`.
pub(crate) fn name<'a>(item: &Field, taken: impl Iterator<Item = &'a String>) -> Result<String> {
    grid::name(item, "source", &Vec::from_iter(taken))
}

/// In all, and per metre of each axis that the grid lacks.
pub(crate) fn power(field: &Field, grid: &Grid) -> Result<f64> {
    constant(field, Dimension::of(&format!("W{}", grid.basis().0)), f64::MIN)
}

/// Its `time`: the factor on the `density` that the field `strength` has given.
pub(crate) fn factor(item: &Field, strength: &Field, density: f64, span: Span) -> Result<Drive> {
    let factor = item.optional("time", |field| drive(field, Dimension::of(NONE), f64::MIN, span))?;
    let factor = factor.unwrap_or(Drive::Constant(1.0));
    if density.abs() * factor.largest() > LARGEST {
        return Err(strength.error("is out of range"));
    }
    Ok(factor)
}
