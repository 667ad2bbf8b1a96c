//! The numbers that are read off a run: at each output, and over all of it.

use rayon::prelude::*;

use super::balance::Ledger;
use super::log::{Log, Output};
use super::{FIELDS, Shown};
use crate::output::{Axis, Quantity};
use crate::scene::units::{NONE, TEMPERATURE, TIME};
use crate::solvers::heat::model::Model;

/// One number in a steady state, and one for each output time otherwise.
pub(super) fn by_output(model: &Model, log: &Log, ledger: &Ledger) -> Vec<Quantity> {
    let (body, blank, kelvin, mut out) = (&model.body, Output::blank(model), TEMPERATURE.unit, Vec::new());
    let times = model.transient.as_ref().map(|own| Axis::points("time", TIME.unit, own.timeline.outputs.clone()));
    let (count, is_transient) = (times.as_ref().map_or(1, Axis::len), times.is_some());
    let series = |name: String, description: String, unit: &str, values: Vec<f64>| Quantity {
        axes: Vec::from_iter(times.clone()),
        values,
        ..Quantity::exact(name, description, unit, 0.0)
    };
    let mut add = |name: String, description: String, unit: &str, value: &dyn Fn(&Output) -> f64| {
        let values = (0..count).map(|index| value(log.outputs.get(index).unwrap_or(&blank)));
        out.push(series(name, description, unit, values.collect()));
    };
    for (field, (prefix, what)) in FIELDS.iter().enumerate().take(body.fields()) {
        for (index, probe) in (field * model.probes.len()..).zip(&model.probes) {
            let (name, description) =
                (format!("{prefix}temperature.{}", probe.name), format!("The {what} at {}", probe.name));
            add(name, description, kelvin, &|own| own.probes[index]);
        }
        let description = format!("The highest {what} anywhere");
        add(format!("max_{prefix}temperature"), description, kelvin, &|own| own.hottest[field]);
    }
    for (index, name) in (body.fields()..).zip(body.material_names()).filter(|_| body.materials.len() > 1) {
        let description = format!("The highest temperature in {name}");
        add(format!("max_temperature.{name}"), description, kelvin, &|own| own.hottest[index]);
    }
    add("min_temperature".into(), "The lowest temperature anywhere".into(), kelvin, &Output::lowest);
    let (per, basis) = body.grid.basis();
    let (watts, joules) = (format!("W{per}"), format!("J{per}"));
    let patches = body.patches.iter().map(|patch| (&patch.name, "through"));
    for (index, (name, how)) in patches.chain(body.sources.iter().map(|source| (&source.name, "from"))).enumerate() {
        let way = format!("into the body {how} {name}, {basis}");
        add(format!("power.{name}"), format!("The power {way}"), &watts, &|own| own.powers[index]);
        if is_transient {
            add(format!("heat.{name}"), format!("The heat so far {way}"), &joules, &|own| own.heats[index]);
        }
    }
    if is_transient {
        let description = format!("The gain in enthalpy since the start, {basis}");
        add("stored_energy".into(), description, &joules, &|own| own.stored[0]);
    }
    let (law, imbalances) = (ledger.law, (0..count).map(|output| ledger.imbalance(output)).collect());
    let description = format!("The share of the {law} that is unaccounted for");
    out.push(series(format!("imbalance.{law}"), description, NONE, imbalances));
    out
}

/// Of a field at any step.
fn peak(model: &Model, log: &Log, shown: &Shown, field: usize) -> f64 {
    let body = &model.body;
    let unknowns = shown.peaks.par_iter().enumerate().skip(field * body.grid.cells).take(body.grid.cells);
    let of_cells = unknowns
        .filter(|&(unknown, _)| !body.is_idle(unknown))
        .map(|(unknown, &level)| body.law(unknown).at(level).temperature)
        .reduce(|| f64::NAN, f64::max);
    // Only the lattice has surfaces.
    let with_surfaces = (field == 0).then(|| log.peaks[body.fields() * model.probes.len()]);
    log.outputs.iter().map(|output| output.hottest[field]).chain(with_surfaces).fold(of_cells, f64::max)
}

/// The peaks and the histories of a transient.
pub(super) fn over_the_run(model: &Model, log: &Log, shown: &Shown) -> Vec<Quantity> {
    let (fields, mut out) = (if model.transient.is_some() { model.body.fields() } else { 0 }, Vec::new());
    let history = Axis::points("history", TIME.unit, log.history.iter().map(|row| row[0]).collect());
    for (field, (prefix, what)) in FIELDS.iter().enumerate().take(fields) {
        let reading = |kind: &str, probe: &str, description: String, value: f64| {
            Quantity::exact(format!("{kind}{prefix}temperature{probe}"), description, TEMPERATURE.unit, value)
        };
        out.push(reading("peak_", "", format!("The highest {what} at any step"), peak(model, log, shown, field)));
        for (index, probe) in (field * model.probes.len()..).zip(&model.probes) {
            let (name, ending) = (&probe.name, format!(".{}", probe.name));
            let peak = log.outputs.iter().map(|output| output.probes[index]).fold(log.peaks[index], f64::max);
            out.push(reading("peak_", &ending, format!("The highest {what} read at {name}"), peak));
            out.push(Quantity {
                axes: vec![history.clone()],
                values: log.history.iter().map(|row| row[1 + index]).collect(),
                ..reading("history.", &ending, format!("The {what} at {name}"), 0.0)
            });
        }
    }
    out
}

pub(in crate::solvers::heat) fn effort(model: &Model, values: [f64; 3]) -> Vec<Quantity> {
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
