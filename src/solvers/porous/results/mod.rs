//! What a run reports.

mod balance;
mod checks;
mod contour;
mod figures;
mod log;
mod pictures;
mod readings;
mod warnings;

use super::kernels::SOLVES;
use super::model::{Model, Reactor};
use super::state::{CONVERSION, GAS, SOLID, State};
use crate::formats::number::significant;
use crate::output::{Axis, Export, Quantity, Shading};
use crate::scene::units::NONE;
use crate::solvers::Results;
pub(super) use checks::failure;
pub(super) use figures::set_up;
pub(super) use log::Log;
use readings::FIELDS;

/// Their names begin with `prefix`, and their descriptions end with `when`.
fn fields(reactor: &Reactor, state: &State, prefix: &str, when: &str) -> Vec<Quantity> {
    let field = |name: &str, what: &str, unit: &str, values: Vec<f64>| {
        let shading = if unit == "K" { Shading::Temperatures } else { Shading::Levels };
        Quantity::exact(format!("{prefix}{name}"), format!("The {what}{when}"), unit, 0.0).over(
            &reactor.grid,
            shading,
            values,
        )
    };
    let plain = FIELDS.iter().enumerate().map(|(own, (name, what, unit))| {
        field(name, what, unit, reactor.each(state, |cell| reactor.shown(own, cell.value(own))))
    });
    let fluxes = reactor.grid.names().into_iter().enumerate().map(|(axis, name)| {
        field(
            &format!("mass_flux_{name}"),
            &format!("flux of gas along {name}"),
            "kg/m2/s",
            reactor.each(state, |cell| cell.mean_flux(axis)),
        )
    });
    plain.chain(fluxes).collect()
}

pub(super) fn snapshot(model: &Model, state: &State, time: f64, number: usize) -> Export {
    Export::Grid { time, number, fields: fields(&model.reactor, state, "", "") }
}

/// Each of `readings` along `axes`, from its column of the `rows` that there are.
fn columns(readings: Vec<Quantity>, axes: &[Axis], rows: &[&[f64]]) -> Vec<Quantity> {
    let column = |(column, reading): (usize, Quantity)| {
        let values =
            (0..axes.first().map_or(1, Axis::len)).map(|row| rows.get(row).map_or(f64::NAN, |row| row[column]));
        Quantity { axes: axes.into(), values: values.collect(), ..reading }
    };
    readings.into_iter().enumerate().map(column).collect()
}

fn over_the_run(log: &Log) -> Vec<Quantity> {
    let (reactor, totals) = (&log.model.reactor, &log.totals);
    let ([solid, gas], (per, basis)) =
        ([SOLID, GAS].map(|field| reactor.shown(field, totals.hottest[field])), reactor.grid.basis());
    let mut out = vec![
        Quantity::exact("peak_solid_temperature", "The solid's highest temperature at any step", "K", solid),
        Quantity::exact("ignition_time", "When a cell first had the front's conversion", "s", totals.ignition),
        Quantity::exact(
            "peak_heat_release",
            format!("The reaction's highest power since then, {basis}"),
            &format!("W{per}"),
            totals.peak_release,
        ),
        Quantity::exact("peak_gas_temperature", "The gas's highest temperature at any step", "K", gas),
        Quantity::exact(
            "extinction_time",
            "When the reaction's power fell for good below 1 % of its peak",
            "s",
            totals.extinction,
        ),
    ];
    out.extend(reactor.probes.iter().zip(&log.probe_peaks).map(|(probe, &peak)| {
        let description = format!("The solid's highest temperature at {}", probe.name);
        Quantity::exact(format!("peak_solid_temperature.{}", probe.name), description, "K", reactor.shown(SOLID, peak))
    }));
    out.push(Quantity::exact("steps", "Steps taken", NONE, totals.steps));
    out.push(Quantity::exact("rejected_steps", "Steps that were taken again, shorter", NONE, totals.rejected));
    let solves = if reactor.is_line() {
        0
    } else if reactor.is_explicit {
        1
    } else {
        SOLVES.len()
    };
    out.extend(SOLVES.iter().zip(totals.cycles).take(solves).map(|(name, cycles)| {
        Quantity::exact(format!("cycles.{name}"), "Multigrid cycles in a mean step", NONE, cycles / totals.steps)
    }));
    out
}

fn front_contour(reactor: &Reactor, state: &State) -> Option<Quantity> {
    let [first, second] = reactor.grid.names()[..] else { return None };
    let segments = contour::of(&reactor.grid, &state.fields[CONVERSION], reactor.front_conversion, |cell| {
        reactor.cell(state, cell).bed().fuel > 0.0
    });
    let headings = [(first, 1), (second, 1), (first, 2), (second, 2)].map(|(axis, end)| format!("{axis}{end} [m]"));
    let values = segments.as_flattened().as_flattened().into();
    Some(Quantity::list(
        "front_contour",
        "Where the conversion is that of the front",
        "segment",
        &headings.each_ref().map(String::as_str),
        values,
    ))
}

/// `state` is that at `time`.
pub(super) fn of(log: &Log, state: &State, time: f64, is_f64: bool) -> Results {
    let (model, reactor) = (log.model, &log.model.reactor);
    let outputs = Vec::from_iter(model.has_outputs.then(|| Axis::points("time", "s", model.timeline.outputs.clone())));
    let mut quantities =
        columns(readings::at_output(log, state, 0.0), &outputs, &Vec::from_iter(log.outputs.iter().map(Vec::as_slice)));
    let checks =
        checks::balances(log, &quantities, balance::defects(log, &balance::Inventory::of(reactor, state)), is_f64);
    let speeds = quantities
        .iter()
        .filter(|own| own.name == "front_speed")
        .flat_map(|own| own.values.iter().take(log.outputs.len()));
    let warnings = warnings::of(log, state, *speeds.last().unwrap_or(&f64::NAN));

    let history = log.rows();
    let (times, rows): (Vec<f64>, Vec<&[f64]>) = history.iter().map(|row| (row[0], &row[1..])).unzip();
    let histories = columns(readings::after_step(log), &[Axis::points("history", "s", times)], &rows);
    let figures = [pictures::figures(model, &log.pictures), figures::histories(&histories)].concat();
    quantities.extend(over_the_run(log));
    quantities.extend(fields(reactor, state, "field.", &format!(" at {} s", significant(time, 6))));
    quantities.extend(front_contour(reactor, state));
    quantities.extend(histories.into_iter().map(|own| Quantity { name: format!("history.{}", own.name), ..own }));
    Results { quantities, figures, checks, warnings, ..Results::default() }
}

pub(super) fn planned(model: &Model) -> Vec<Quantity> {
    let planned = of(&Log::new(model), &model.initial, model.timeline.end(), true).quantities;
    planned.into_iter().map(|own| Quantity { values: Vec::new(), ..own }).collect()
}

pub(super) fn notes(model: &Model) -> Vec<String> {
    let (grid, gravity) = (&model.reactor.grid, model.reactor.air.gravity);
    let upright = if gravity > 0.0 {
        format!("{} points up", grid.lines[grid.lines.len() - 1].name)
    } else {
        "there is no buoyancy".into()
    };
    vec![
        format!("Flows and heats are {}, and {upright}. Other faces are insulated walls.", grid.basis().1),
        "The fuel is dry and burns in one step, with no pyrolysis or radiation: this does not predict real peat fires."
            .into(),
    ]
}
