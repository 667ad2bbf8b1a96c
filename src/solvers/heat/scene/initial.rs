//! `initial`.

use rayon::prelude::*;

use crate::error::Result;
use crate::formats::number::significant;
use crate::scene::Field;
use crate::scene::units::TEMPERATURE;
use crate::scene::varying::cell_values;
use crate::solvers::heat::model::Body;

/// The level of each unknown.
pub(super) fn read(field: &Field, body: &Body) -> Result<Vec<f64>> {
    let keys = &["temperature", "electron_temperature"][..body.fields()];
    field.keys(keys)?;
    let (lattice, mut levels) = (field.require("temperature")?, Vec::new());
    for key in keys {
        let (own, first) = (field.get(key).unwrap_or(lattice.clone()), levels.len());
        let temperatures = cell_values(&own, &body.grid, TEMPERATURE, 0.0)?;
        let law = |cell: usize| body.law(first + cell);
        let beyond = (0..body.grid.cells).into_par_iter().find_first(|&cell| !law(cell).holds_at(temperatures[cell]));
        if let Some(cell) = beyond {
            let (given, place) = (significant(temperatures[cell], 6), body.grid.describe(cell));
            return Err(own.error(format!("it is {given} K at {place}, but {}", body.range_of(first + cell))));
        }
        levels.par_extend(
            temperatures.par_iter().enumerate().map(|(cell, &temperature)| law(cell).level_of(temperature)),
        );
    }
    Ok(levels)
}
