//! Values that vary with time or place.

use rayon::prelude::*;

use super::means;
use crate::error::Result;
use crate::formats::npy;
use crate::formats::number::significant;
use crate::numerics::grid::{Grid, Side};
use crate::scene::drive::Drive;
use crate::scene::units::{Dimension, NONE, TEMPERATURE, TIME};
use crate::scene::{Field, Table};

/// The start and the end of a transient.
pub(crate) type Span = Option<[f64; 2]>;

/// In SI, so that f32 holds products of such.
pub(crate) const LARGEST: f64 = 1e32;
const MAX_PULSES: f64 = 1e8;

/// What is wrong with a value that must be at least `least`.
pub(crate) fn fault(value: f64, least: f64, unit: &str) -> Option<String> {
    let shown = if value.is_nan() {
        "undefined".into()
    } else {
        format!("{} {}", significant(value, 6), if unit == NONE { "" } else { unit })
    };
    let rule = match value {
        _ if value.abs() > LARGEST || value.is_nan() => "is out of range:",
        _ if value >= least => return None,
        _ if least > 0.0 => "must be positive, but is",
        _ => "must not be negative, but is",
    };
    Some(format!("{rule} {}", shown.trim_end()))
}

pub(crate) fn constant(field: &Field, dimension: Dimension, least: f64) -> Result<f64> {
    let value = field.quantity(dimension)?;
    fault(value, least, dimension.unit).map_or(Ok(value), |fault| Err(field.error(fault)))
}

/// A constant, or a `table`, `formula`, `pulses` or `gaussian` in time. It never falls below `least`.
pub(crate) fn drive(field: &Field, dimension: Dimension, least: f64, span: Span) -> Result<Drive> {
    if !field.is_object() {
        return constant(field, dimension, least).map(Drive::Constant);
    }
    let span = span.ok_or_else(|| field.error("in a steady state, this must be a constant"))?;
    let check = |rows: &[[f64; 2]]| {
        let faults = rows.iter().find_map(|&[time, value]| {
            Some(format!("{} at t = {} s", fault(value, least, dimension.unit)?, significant(time, 6)))
        });
        faults.map_or(Ok(()), |fault| Err(field.error(fault)))
    };
    if field.get("formula").is_some() {
        let formula = field.formula(&["t"], &[])?;
        let samples = Drive::samples(&formula, span);
        return check(&samples).map(|()| Drive::formula(formula, &samples));
    }
    let (kind, own) = field.variant(&["table", "pulses", "gaussian", "formula"])?;
    // A pure factor is 1 when it is on.
    let height = |key: &str| {
        if dimension.unit == NONE && own.get(key).is_none() {
            Ok(1.0)
        } else {
            constant(&own.require(key)?, dimension, least)
        }
    };
    let needs_off = dimension == TEMPERATURE || own.get("off").is_some();
    let off = || if needs_off { constant(&own.require("off")?, dimension, least) } else { Ok(0.0) };
    match kind {
        "table" => Table::read(&own, [TIME, dimension]).and_then(|table| check(&table.0).map(|()| Drive::Table(table))),
        "gaussian" => {
            own.keys(&["center", "sigma", "peak", "off"])?;
            Ok(Drive::Gaussian {
                center: own.require("center")?.quantity(TIME)?,
                sigma: own.require("sigma")?.positive(TIME)?,
                peak: height("peak")?,
                off: off()?,
            })
        }
        _ => {
            own.keys(&["start", "duration", "period", "count", "on", "off"])?;
            let (start, duration) = (
                own.optional("start", |field| field.quantity(TIME))?.unwrap_or(0.0),
                own.require("duration")?.positive(TIME)?,
            );
            let count = own.optional("count", |field| field.count(1..=u64::MAX))?.map(|count| count as f64);
            let (period, count) = match own.optional("period", |field| field.positive(TIME))? {
                Some(period) if period < duration => {
                    return Err(own.error("the \"period\" must not be shorter than the \"duration\""));
                }
                Some(period) => (period, count.unwrap_or(f64::INFINITY)),
                None if count.is_some_and(|count| count > 1.0) => {
                    return Err(own.error("more than one pulse needs a \"period\""));
                }
                None => (duration, 1.0),
            };
            if count.min((span[1] - start) / period) > MAX_PULSES || duration < 1e-11 * span[1].abs() {
                return Err(own.error("these pulses are too many or too short for the length of the run"));
            }
            Ok(Drive::Pulses { start, duration, period, count, on: height("on")?, off: off()? })
        }
    }
}

/// A constant, a `formula` or a `file`. A formula is averaged, so that a narrow peak has its energy.
pub(crate) fn cell_values(field: &Field, grid: &Grid, dimension: Dimension, least: f64) -> Result<Vec<f64>> {
    if !field.is_object() {
        return Ok(vec![constant(field, dimension, least)?; grid.cells]);
    } else if field.get("formula").is_some() {
        return over_cells(field, grid, least, |_| true, None);
    }
    field.keys(&["file", "unit", "formula"])?;
    let file = field.require("file")?;
    let unit = if dimension.unit == NONE && field.get("unit").is_none() {
        field.shown_unit(dimension)
    } else {
        field.require("unit")?.unit(dimension)?
    };
    let values = npy::read(&file.file()?, &grid.shape()).map_err(|cause| file.error(cause))?;
    check_cells(&file, grid, least, values.into_iter().map(|value| unit.stored_value(value)).collect())
}

/// The mean of a formula in the grid's axes over each cell that is `wanted`, or over its face `on` a side; 0 for others.
pub(crate) fn over_cells(
    field: &Field,
    grid: &Grid,
    least: f64,
    wanted: impl Fn(usize) -> bool + Sync,
    on: Option<Side>,
) -> Result<Vec<f64>> {
    let formula = field.formula(&grid.names(), &[])?;
    check_cells(field, grid, least, means::of(&formula, grid, wanted, on))
}

fn check_cells(field: &Field, grid: &Grid, least: f64, values: Vec<f64>) -> Result<Vec<f64>> {
    let faulty = values.par_iter().position_first(|value| !(least.max(-LARGEST)..=LARGEST).contains(value));
    match faulty.and_then(|cell| Some((cell, fault(values[cell], least, NONE)?))) {
        Some((cell, fault)) => Err(field.error(format!("{fault} at {}", grid.describe(cell)))),
        None => Ok(values),
    }
}
