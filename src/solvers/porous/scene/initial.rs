//! `initial`.

use std::ops::RangeInclusive;

use super::parameters::{fault, overpressures};
use crate::error::Result;
use crate::formats::number::tidy;
use crate::scene::Field;
use crate::scene::units::{Dimension, NONE};
use crate::scene::varying::cell_values;
use crate::solvers::porous::model::Reactor;
use crate::solvers::porous::properties::Cell;
use crate::solvers::porous::state::{CONVERSION, DENSITY, State, TEMPERATURES};

/// By which a fraction from an earlier run may lie beyond its range.
const ROUNDING: f64 = 1e-4;

/// The gas is at rest.
pub(super) fn read(root: &Field, reactor: &Reactor) -> Result<State> {
    let (grid, air, object) = (&reactor.grid, &reactor.air, root.get("initial"));
    object
        .iter()
        .try_for_each(|own| own.keys(&["temperature", "gas_temperature", "oxygen", "conversion", "overpressure"]))?;
    let given = |key: &str, unit: &str, range: RangeInclusive<f64>| {
        let Some(field) = object.as_ref().and_then(|own| own.get(key)) else { return Ok(None) };
        let mut values = cell_values(&field, grid, Dimension::of(unit), f64::MIN)?;
        if field.get("file").is_some() && unit == NONE {
            values
                .iter_mut()
                .filter(|own| (-ROUNDING..=1.0 + ROUNDING).contains(*own))
                .for_each(|own| *own = own.clamp(0.0, 1.0));
        }
        let faulty =
            (0..grid.cells).find(|&cell| !range.contains(&values[cell]) && !range.contains(&tidy(values[cell])));
        match faulty.and_then(|cell| Some((cell, fault(values[cell], &range, unit)?))) {
            Some((cell, fault)) if field.is_object() => Err(field.error(format!("{fault} at {}", grid.describe(cell)))),
            Some((_, fault)) => Err(field.error(fault)),
            None => Ok(Some(values)),
        }
    };
    let even = |value: f64| vec![value; grid.cells];
    let solid = given("temperature", "K", TEMPERATURES)?.unwrap_or_else(|| even(air.temperature));
    let gas = given("gas_temperature", "K", TEMPERATURES)?.unwrap_or_else(|| solid.clone());
    let [solid, gas] = [solid, gas].map(|own| own.iter().map(|own| own - air.temperature).collect());
    let fields = [
        solid,
        gas,
        given("oxygen", NONE, 0.0..=1.0)?.unwrap_or_else(|| even(air.oxygen)),
        given("conversion", NONE, 0.0..=1.0)?.unwrap_or_else(|| even(0.0)),
        given("overpressure", "Pa", overpressures(air))?.unwrap_or_else(|| even(0.0)),
        Vec::new(),
    ];
    let mut state = State { fields, flux: vec![0.0; reactor.faces()], burnt: even(0.0), given: even(0.0) };
    state.fields[CONVERSION] =
        reactor.each(&state, |cell| if cell.bed().fuel > 0.0 { cell.value(CONVERSION) } else { 0.0 });
    state.fields[DENSITY] = reactor.each(&state, Cell::density_by_law);
    Ok(state)
}
