//! Why a run could not go on.

use super::FIELDS;
use crate::formats::number::significant;
use crate::output::Check;
use crate::solvers::heat::model::Body;

fn beyond_range(body: &Body, unknown: usize, level: f64) -> String {
    let (law, name, place) = (body.law(unknown), &body.material(unknown).name, body.grid.describe(unknown));
    let [reached, low, high] = [law.at(level).temperature, law.range[0], law.range[1]].map(|t| significant(t, 6));
    let fate = if law.is_constant() {
        format!("reached {reached} K, which is more than the state can hold")
    } else {
        format!("left the range of its properties, {low} to {high} K, and went on to {reached} K")
    };
    format!("the {} in {name} at {place} {fate}", FIELDS[body.split(unknown).1].1)
}

/// The `worst` unknown and its level, if one can still be found; and in a transient, the `time`.
pub(in crate::solvers::heat) fn departure(body: &Body, worst: Option<(usize, f64)>, time: Option<f64>) -> Check {
    let when = time.map_or(String::new(), |time| format!("by t = {} s, ", significant(time, 6)));
    let what = worst
        .map_or("a cell left the range of its material".into(), |(unknown, level)| beyond_range(body, unknown, level));
    Check { name: "range".into(), passed: false, detail: when + &what }
}
