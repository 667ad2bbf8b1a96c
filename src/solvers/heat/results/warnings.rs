//! What a run has shown to be doubtful.

use super::Log;
use crate::formats::number::significant;
use crate::output::Warning;
use crate::solvers::heat::model::{Body, Material};

/// In plain f32, a step whose largest change is fewer last digits than this loses the smaller ones.
pub(in crate::solvers::heat) const FEWEST_DIGITS: f64 = 32.0;

/// A surface can lie beyond a range that its cell is within.
pub(super) fn surfaces_beyond(body: &Body, log: &Log) -> Vec<Warning> {
    let warning = |(index, material): (usize, &Material)| {
        let mut reached = log.outputs.iter().flat_map(|own| [own.coldest[index], own.hottest[body.fields() + index]]);
        let beyond = reached.find(|&temperature| temperature.is_finite() && !material.laws[0].holds_at(temperature))?;
        let message = format!("a surface reached {} K, but {}", significant(beyond, 6), material.range_of(0));
        Some(Warning::new("surface_beyond_range", message))
    };
    body.materials.iter().enumerate().filter_map(warning).collect()
}

pub(in crate::solvers::heat) fn below_zero(coldest: f64, hottest: f64) -> Option<Warning> {
    let message =
        format!("the temperature fell to {} K: more heat is drawn off than the body can give", significant(coldest, 4));
    (coldest < -1e-3 * hottest.abs()).then(|| Warning::new("below_absolute_zero", message))
}

/// `time` is when the changes first came near the last digit; NaN if they have not.
pub(in crate::solvers::heat) fn stagnation(time: f64) -> Option<Warning> {
    let message = || {
        format!(
            "from t = {} s, no step changed a cell by {FEWEST_DIGITS} times the last digit of f32, so slow changes are \
             lost; use \"precision\": \"wide\"",
            significant(time, 4)
        )
    };
    time.is_finite().then(|| Warning::new("stagnation", message()))
}
