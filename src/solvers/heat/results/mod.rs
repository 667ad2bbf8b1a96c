//! What a run reports.

mod figures;
mod log;

use rayon::prelude::*;

use super::model::{Body, Material, Model, Precision};
use crate::formats::number::significant;
use crate::numerics::vector;
use crate::output::{Axis, Check, Export, Quantity, Shading, Warning};
use crate::scene::units::{NONE, TEMPERATURE, TIME};
use crate::solvers::Results;
pub(super) use figures::set_up;
pub(super) use log::Log;
use log::Output;

/// Of all the heat or power that has moved. Faces sum a batch's heat in f32.
const BALANCE: [f64; 2] = [1e-4, 1e-6];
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

/// One number in a steady state, and one for each output time otherwise.
fn by_output(model: &Model, log: &Log) -> Vec<Quantity> {
    let (body, blank, mut out) = (&model.body, Output::blank(model), Vec::new());
    let axes = Vec::from_iter(
        model.transient.as_ref().map(|own| Axis::points("time", TIME.unit, own.timeline.outputs.clone())),
    );
    let mut add = |name: String, description: String, unit: &str, value: &dyn Fn(&Output) -> f64| {
        let values = (0..axes.first().map_or(1, Axis::len))
            .map(|index| value(log.outputs.get(index).unwrap_or(&blank)))
            .collect();
        out.push(Quantity { axes: axes.clone(), values, ..Quantity::exact(name, description, unit, 0.0) });
    };
    for (field, (prefix, what)) in FIELDS.iter().enumerate().take(body.fields()) {
        for (index, probe) in (field * model.probes.len()..).zip(&model.probes) {
            add(
                format!("{prefix}temperature.{}", probe.name),
                format!("The {what} at {}", probe.name),
                TEMPERATURE.unit,
                &|own| own.probes[index],
            );
        }
        add(format!("max_{prefix}temperature"), format!("The highest {what} anywhere"), TEMPERATURE.unit, &|own| {
            own.hottest[field]
        });
    }
    for (index, material) in (body.fields()..).zip(&body.materials).filter(|_| body.materials.len() > 1) {
        add(
            format!("max_temperature.{}", material.name),
            format!("The highest temperature in {}", material.name),
            TEMPERATURE.unit,
            &|own| own.hottest[index],
        );
    }
    add("min_temperature".into(), "The lowest temperature anywhere".into(), TEMPERATURE.unit, &Output::lowest);
    let ((per, basis), is_transient) = (body.grid.basis(), model.transient.is_some());
    let ways = body
        .patches
        .iter()
        .map(|patch| (&patch.name, "through"))
        .chain(body.sources.iter().map(|source| (&source.name, "from")));
    for (index, (name, how)) in ways.enumerate() {
        add(
            format!("power.{name}"),
            format!("Power into the body {how} {name}, {basis}"),
            &format!("W{per}"),
            &|own| own.powers[index],
        );
        if is_transient {
            add(
                format!("heat.{name}"),
                format!("Heat so far into the body {how} {name}, {basis}"),
                &format!("J{per}"),
                &|own| own.heats[index],
            );
        }
    }
    if is_transient {
        add("stored_energy".into(), format!("Gain in enthalpy since the start, {basis}"), &format!("J{per}"), &|own| {
            own.stored[0]
        });
        add("energy_imbalance".into(), format!("That, less all heat in, {basis}"), &format!("J{per}"), &|own| {
            own.stored[0] - own.heats.iter().sum::<f64>()
        });
    }
    out
}

fn quantities(model: &Model, log: &Log, shown: &Shown) -> Vec<Quantity> {
    let (body, mut out, probes) = (&model.body, by_output(model, log), model.probes.len());
    let when = if model.transient.is_some() { format!(" at {} s", significant(shown.time, 6)) } else { String::new() };
    let history = Axis::points("history", TIME.unit, log.history.iter().map(|row| row[0]).collect());
    for (field, (prefix, what)) in FIELDS.iter().enumerate().take(body.fields()) {
        out.push(map(
            body,
            format!("field.{prefix}temperature"),
            format!("The {what}{when}"),
            temperatures(body, &shown.levels, field),
        ));
        if model.transient.is_none() {
            continue;
        }
        let peaks = temperatures(body, &shown.peaks, field);
        let at_outputs = log.outputs.iter().map(|output| output.hottest[field]);
        let highest = peaks.iter().copied().chain(at_outputs).fold(log.peaks[body.fields() * probes + field], f64::max);
        out.push(Quantity::exact(
            format!("peak_{prefix}temperature"),
            format!("The highest {what} at any step"),
            TEMPERATURE.unit,
            highest,
        ));
        out.push(map(
            body,
            format!("field.peak_{prefix}temperature"),
            format!("The highest {what} of each cell"),
            peaks,
        ));
        for (index, probe) in (field * probes..).zip(&model.probes) {
            let (name, values) = (&probe.name, log.history.iter().map(|row| row[1 + index]).collect());
            let peak = log.outputs.iter().map(|output| output.probes[index]).fold(log.peaks[index], f64::max);
            out.push(Quantity::exact(
                format!("peak_{prefix}temperature.{name}"),
                format!("The highest {what} read at {name}"),
                TEMPERATURE.unit,
                peak,
            ));
            let series = Quantity::exact(
                format!("history.{prefix}temperature.{name}"),
                format!("The {what} at {name}"),
                TEMPERATURE.unit,
                0.0,
            );
            out.push(Quantity { axes: vec![history.clone()], values, ..series });
        }
    }
    out
}

fn balance(model: &Model, log: &Log) -> Option<Check> {
    let (body, is_steady) = (&model.body, model.transient.is_none());
    let terms = |output: &Output| {
        let (flows, [stored, size]) =
            if is_steady { (&output.powers, [0.0; 2]) } else { (&output.heats, output.stored) };
        [stored - flows.iter().sum::<f64>(), size + flows.iter().map(|flow| flow.abs()).sum::<f64>()]
    };
    // Where nothing moves, rounding is all there is: that of a part in 1e11 of the temperature.
    let level = 1e-11 * log.outputs.last()?.hottest[0].abs().max(1e-6);
    let floor: f64 = if is_steady {
        let link = |(cell, side): (usize, crate::numerics::grid::Side)| {
            let depth = body.grid.lines[side.axis].depth(body.grid.position(cell, side.axis));
            body.law(cell).rows[0].conductivity * body.grid.area(cell, side) / depth
        };
        level * body.grid.faces().map(link).sum::<f64>()
    } else {
        level * (0..body.grid.cells).map(|cell| body.law(cell).capacity * body.grid.volume(cell)).sum::<f64>()
    };
    let share = |[off, moved]: [f64; 2]| off.abs() / (BALANCE[usize::from(is_steady)] * moved + floor);
    let worst = log.outputs.iter().map(terms).max_by(|a, b| share(*a).total_cmp(&share(*b)))?;
    let ([off, moved], (per, _)) = (worst.map(|value| significant(value, 3)), body.grid.basis());
    let (name, unit) = if is_steady { ("power", "W") } else { ("energy", "J") };
    Some(Check {
        name: name.into(),
        passed: share(worst) <= 1.0,
        detail: format!("{off} {unit}{per} are unaccounted for, of {moved} that moved"),
    })
}

pub(super) fn of(model: &Model, log: &Log, shown: &Shown) -> Results {
    let (quantities, figures) = (quantities(model, log, shown), figures::histories(model, log));
    let (checks, warnings) = (Vec::from_iter(balance(model, log)), surfaces_beyond(&model.body, log));
    Results { quantities, figures, checks, warnings, ..Results::default() }
}

/// A surface can lie beyond a range that its cell is within.
fn surfaces_beyond(body: &Body, log: &Log) -> Vec<Warning> {
    let warning = |(index, material): (usize, &Material)| {
        let mut reached = log.outputs.iter().flat_map(|own| [own.coldest[index], own.hottest[body.fields() + index]]);
        let beyond = reached.find(|&temperature| temperature.is_finite() && !material.laws[0].holds_at(temperature))?;
        let message = format!("a surface reached {} K, but {}", significant(beyond, 6), material.range_of(0));
        Some(Warning::new("surface_beyond_range", message))
    };
    body.materials.iter().enumerate().filter_map(warning).collect()
}

pub(super) fn effort(model: &Model, values: [f64; 3]) -> Vec<Quantity> {
    let kinds: &[_] = match model.transient {
        Some(_) => &[
            ("steps", "Steps taken", NONE),
            ("passes", "Passes of the stencil", NONE),
            ("stable_step", "The limit of Euler's method at the end", TIME.unit),
        ],
        None => {
            &[("corrections", "Outer iterations", NONE), ("iterations", "Conjugate-gradient iterations in all", NONE)]
        }
    };
    kinds
        .iter()
        .zip(values)
        .map(|(&(name, description, unit), value)| Quantity::exact(name, description, unit, value))
        .collect()
}

pub(super) fn planned(model: &Model) -> Vec<Quantity> {
    let nothing = Shown {
        time: model.transient.as_ref().map_or(0.0, |own| own.timeline.end()),
        levels: Vec::new(),
        peaks: Vec::new(),
    };
    [quantities(model, &Log::new(model), &nothing), effort(model, [f64::NAN; 3])].concat()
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

/// What is amiss with an unknown that is beyond its range.
pub(super) fn departure(body: &Body, unknown: usize, level: f64) -> String {
    let (law, name, place) = (body.law(unknown), &body.material(unknown).name, body.grid.describe(unknown));
    let (what, [reached, low, high]) = (
        FIELDS[body.split(unknown).1].1,
        [law.at(level).temperature, law.range[0], law.range[1]].map(|t| significant(t, 6)),
    );
    if law.is_constant() {
        format!("the {what} in {name} at {place} reached {reached} K, which is more than the state can hold")
    } else {
        format!(
            "the {what} in {name} at {place} left the range of its properties, {low} to {high} K, and went on to {reached} K"
        )
    }
}

pub(super) fn below_zero(coldest: f64, hottest: f64) -> Option<Warning> {
    let message =
        format!("the temperature fell to {} K: more heat is drawn off than the body can give", significant(coldest, 4));
    (coldest < -1e-3 * hottest.abs()).then(|| Warning::new("below_absolute_zero", message))
}
