//! The values that all parts of a scene have, within the ranges that f32 can take.

use std::ops::RangeInclusive;

use glam::{DAffine3, DVec3};

use crate::error::Result;
use crate::numerics::bounds::Bounds;
use crate::scene::Field;
use crate::scene::units::{ANGLE, Dimension, LENGTH};
use crate::solvers::beam::particle::REASONS;
use crate::solvers::beam::species::Species;

pub(super) const PLACEMENT_KEYS: [&str; 5] = ["name", "position", "axis", "rotation", "azimuth"];
/// In metres. No coordinate is larger.
pub(super) const FARTHEST: f64 = 1e3;
/// Of any quantity in SI, so that f32 holds its products.
const LARGEST: f64 = 1e12;

pub(super) fn kinetic_energy(field: &Field, species: &Species) -> Result<f64> {
    let energy = super::species::energy(field, species)?;
    (energy <= 1e6 * species.rest_energy()).then_some(energy).ok_or_else(|| field.error("is out of range"))
}

pub(super) fn above_zero(field: &Field, value: f64) -> Result<f64> {
    (value >= 1.0 / (LARGEST * LARGEST)).then_some(value).ok_or_else(|| field.error("must be positive"))
}

pub(super) fn quantity(field: &Field, dimension: Dimension) -> Result<f64> {
    let (value, limit) = (field.quantity(dimension)?, if dimension.unit == LENGTH.unit { FARTHEST } else { LARGEST });
    (value.abs() <= limit)
        .then_some(value)
        .ok_or_else(|| field.error(format!("must not exceed {limit:e} {}", dimension.unit)))
}

pub(super) fn positive(field: &Field, dimension: Dimension) -> Result<f64> {
    above_zero(field, quantity(field, dimension)?)
}

pub(super) fn non_negative(field: &Field, dimension: Dimension) -> Result<f64> {
    Some(quantity(field, dimension)?).filter(|&value| value >= 0.0).ok_or_else(|| field.error("must not be negative"))
}

/// The quantity under `key`, or its `default`.
pub(super) fn quantity_or(field: &Field, key: &str, dimension: Dimension, default: f64) -> Result<f64> {
    field.assume(key, format!("{default:?} {}", dimension.unit));
    Ok(field.optional(key, |field| quantity(field, dimension))?.unwrap_or(default))
}

/// The same, where it must not be negative.
pub(super) fn non_negative_or(field: &Field, key: &str, dimension: Dimension, default: f64) -> Result<f64> {
    field.optional(key, |field| non_negative(field, dimension))?;
    quantity_or(field, key, dimension, default)
}

pub(super) fn number_or(field: &Field, key: &str, range: RangeInclusive<f64>, default: f64) -> Result<f64> {
    field.assume(key, default);
    let number = field.optional(key, Field::number)?.unwrap_or(default);
    let refusal =
        || field.get(key).unwrap_or(field.clone()).error(format!("must be from {} to {}", range.start(), range.end()));
    range.contains(&number).then_some(number).ok_or_else(refusal)
}

/// The length under `key`, of a micrometre or more: f32 resolves no less.
pub(super) fn size(field: &Field, key: &str) -> Result<f64> {
    let field = field.require(key)?;
    Some(positive(&field, LENGTH)?).filter(|&size| size >= 1e-6).ok_or_else(|| field.error("must be at least 1 um"))
}

pub(super) fn point(field: &Field) -> Result<DVec3> {
    Ok(field.array(|field| quantity(field, LENGTH))?.into())
}

/// `{"from", "to"}`, two opposite corners.
pub(super) fn corners(field: &Field) -> Result<Bounds> {
    field.keys(&["from", "to"])?;
    let (low, high) = (point(&field.require("from")?)?, point(&field.require("to")?)?);
    low.cmplt(high)
        .all()
        .then_some(Bounds { low, high })
        .ok_or_else(|| field.error("\"to\" must exceed \"from\" in x, y and z"))
}

/// The usual placement, and then a turn about the z axis by `azimuth`.
pub(super) fn placement(field: &Field) -> Result<DAffine3> {
    let azimuth = field.optional("azimuth", |field| quantity(field, ANGLE))?.unwrap_or(0.0);
    Ok(DAffine3::from_rotation_z(azimuth) * field.placement(point)?)
}

pub(super) fn name(field: &Field) -> Result<Option<String>> {
    field.optional("name", |field| {
        let name = field.name()?;
        if REASONS.contains(&name) { Err(field.error("this name is taken by a kind of loss")) } else { Ok(name.into()) }
    })
}
