//! What a run reports.

mod balance;
mod checks;
mod figures;
mod log;
mod readings;
mod warnings;

use rayon::prelude::*;

use super::model::{Body, Model, Precision};
use crate::formats::number::significant;
use crate::numerics::vector;
use crate::output::{Export, Quantity, Shading};
use crate::scene::units::TEMPERATURE;
use crate::solvers::Results;
use balance::Ledger;
pub(super) use checks::departure;
pub(super) use figures::set_up;
pub(super) use log::{Log, Round};
pub(super) use readings::effort;
pub(super) use warnings::{FEWEST_DIGITS, below_zero, stagnation};

/// What begins the names of each field's results, and what descriptions call it.
const FIELDS: [(&str, &str); 2] = [("", "temperature"), ("electron_", "electron temperature")];

/// A state of the whole body.
pub(super) struct Shown {
    pub time: f64,
    pub levels: Vec<f64>,
    pub peaks: Vec<f64>,
}

impl Shown {
    /// From the peaks before this `time`.
    pub fn new(time: f64, levels: Vec<f64>, mut peaks: Vec<f64>) -> Self {
        vector::update(&mut peaks, &levels, f64::max);
        Self { time, levels, peaks }
    }
}

/// In each cell. Where there are no electrons, they are given the lattice's.
fn temperatures(body: &Body, levels: &[f64], field: usize) -> Vec<f64> {
    let cells = if levels.is_empty() { 0 } else { body.grid.cells };
    let unknown = |cell: usize| Some(cell + field * cells).filter(|&own| !body.is_idle(own)).unwrap_or(cell);
    (0..cells).into_par_iter().map(unknown).map(|unknown| body.law(unknown).at(levels[unknown]).temperature).collect()
}

fn map(body: &Body, name: String, description: String, values: Vec<f64>) -> Quantity {
    Quantity::exact(name, description, TEMPERATURE.unit, 0.0).over(&body.grid, Shading::Temperatures, values)
}

pub(super) fn snapshot(model: &Model, shown: &Shown, number: usize) -> Export {
    let field = |field: usize| {
        map(
            &model.body,
            format!("{}temperature", FIELDS[field].0),
            String::new(),
            temperatures(&model.body, &shown.levels, field),
        )
    };
    Export::Grid { time: shown.time, number, fields: (0..model.body.fields()).map(field).collect() }
}

fn fields(model: &Model, shown: &Shown) -> Vec<Quantity> {
    let (body, mut out) = (&model.body, Vec::new());
    let when = if model.transient.is_some() { format!(" at {} s", significant(shown.time, 6)) } else { String::new() };
    for (field, (prefix, what)) in FIELDS.iter().enumerate().take(body.fields()) {
        let of = |levels: &[f64]| temperatures(body, levels, field);
        out.push(map(body, format!("field.{prefix}temperature"), format!("The {what}{when}"), of(&shown.levels)));
        if model.transient.is_some() {
            let description = format!("The highest {what} of each cell");
            out.push(map(body, format!("field.peak_{prefix}temperature"), description, of(&shown.peaks)));
        }
    }
    out
}

pub(super) fn of(model: &Model, log: &Log, shown: &Shown) -> Results {
    let ledger = Ledger::of(model, log);
    let mut quantities = readings::by_output(model, log, &ledger);
    quantities.extend(fields(model, shown));
    quantities.extend(readings::over_the_run(model, log, shown));
    Results {
        figures: figures::histories(&quantities),
        quantities,
        checks: Vec::from_iter(ledger.check()),
        warnings: warnings::surfaces_beyond(&model.body, log),
        ..Results::default()
    }
}

pub(super) fn planned(model: &Model) -> Vec<Quantity> {
    let nothing = Shown {
        time: model.transient.as_ref().map_or(0.0, |own| own.timeline.end()),
        levels: Vec::new(),
        peaks: Vec::new(),
    };
    [of(model, &Log::new(model), &nothing).quantities, effort(model, [f64::NAN; 3])].concat()
}

pub(super) fn notes(model: &Model) -> Vec<String> {
    let mut notes = vec![format!(
        "Powers and energies are {}, and positive into the body. Other faces are insulated.",
        model.body.grid.basis().1
    )];
    if model.precision == Precision::Single && model.transient.is_some() {
        notes.push("Fast mode: on a GPU the temperatures are plain f32, which loses small changes.".into());
    }
    notes
}
