//! The unknowns, and the ranges that they must keep.

use std::ops::RangeInclusive;

/// The solid's and the gas's temperature, above the ambient one.
pub(super) const SOLID: usize = 0;
pub(super) const GAS: usize = 1;
pub(super) const OXYGEN: usize = 2;
pub(super) const CONVERSION: usize = 3;
/// Above the still atmosphere's.
pub(super) const PRESSURE: usize = 4;
/// The gas in a volume of bed, above what still air would put into the fresh one.
pub(super) const DENSITY: usize = 5;
/// The fields that users see, which come first.
pub(super) const PROBED: usize = 5;

pub(super) const TEMPERATURES: RangeInclusive<f64> = 1.0..=1e4;
/// As a share of the still atmosphere's.
pub(super) const LEAST_PRESSURE: f64 = 1e-3;
pub(super) const MOST_OVERPRESSURE: f64 = 1e8;
/// By how much an inexact solve may take the oxygen fraction beyond its range.
pub(super) const OXYGEN_LEEWAY: f64 = 1e-2;

#[derive(Clone)]
pub(super) struct State {
    pub fields: [Vec<f64>; 6],
    /// Through each face, along its axis.
    pub flux: Vec<f64>,
    /// The conversion in the last step, whose gas is released in the next.
    pub burnt: Vec<f64>,
    /// The power that the solid gave to the gas in the last step, per volume.
    pub given: Vec<f64>,
}

impl State {
    pub fn lists(&self) -> Vec<&[f64]> {
        self.fields.iter().chain([&self.flux, &self.burnt, &self.given]).map(Vec::as_slice).collect()
    }
}
