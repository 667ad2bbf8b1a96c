//! Checks and warnings.

use super::balance::{LAWS, tolerance};
use super::log::{DARCY_REYNOLDS, Log};
use crate::formats::number::significant;
use crate::output::{Check, Quantity, Warning};
use crate::solvers::porous::kernels::{Fault, Rejection, SOLVES};
use crate::solvers::porous::model::{Model, Stepping};
use crate::solvers::porous::pace::Pace;
use crate::solvers::porous::state::{
    CONVERSION, GAS, LEAST_PRESSURE, MOST_OVERPRESSURE, OXYGEN, PRESSURE, SOLID, State, TEMPERATURES,
};

/// A cell's conversion in one step, beyond which the burnt fraction errs by over 1 %.
const COARSE_STEP: f64 = 0.25;
/// Of the run. A gust at the start is no cause for a warning.
const BRIEF: f64 = 0.01;

/// The worst defects, among those of the outputs' `results` and those of `now`.
pub(super) fn balances(log: &Log, results: &[Quantity], now: [f64; 3], is_f64: bool) -> Vec<Check> {
    let allowed = tolerance(&log.model.reactor, is_f64);
    let check = |(law, now): (&&str, f64)| {
        let earlier =
            results.iter().filter(|own| own.name.strip_prefix("imbalance.") == Some(law)).flat_map(|own| &own.values);
        let worst = earlier.fold(now.abs(), |worst, own| worst.max(own.abs()));
        let detail = format!("{} of it is unaccounted for, and {allowed:e} may be", significant(worst, 2));
        Check { name: (*law).into(), passed: worst <= allowed && now.is_finite(), detail }
    };
    LAWS.iter().zip(now).map(check).collect()
}

/// Of a run that cannot go on from `state`.
pub(in crate::solvers::porous) fn failure(model: &Model, state: &State, pace: &Pace, rejection: &Rejection) -> Check {
    let (reactor, grid) = (&model.reactor, &model.reactor.grid);
    let hottest = reactor.cell(state, reactor.hottest_cell(state));
    let near_hottest = format!(
        "the solid is hottest at {}, with {} K",
        grid.describe(hottest.index),
        significant(hottest.temperature(SOLID), 5)
    );
    let cause = match *rejection {
        Rejection::TooLong(_) => format!("the bed changes too fast to follow; {near_hottest}"),
        Rejection::Failed(Fault::Unsolved(solve)) => {
            format!("the solve for the {} does not converge; {near_hottest}", SOLVES[solve].replace('_', " "))
        }
        Rejection::Failed(Fault::Beyond { solve, cell }) => {
            let (own, shown) = (reactor.cell(state, cell), |value: f64| significant(value, 5));
            let what = match solve {
                0 => format!(
                    "the pressure, {} Pa, leaves its range of {LEAST_PRESSURE} times still air's to {MOST_OVERPRESSURE:e} Pa",
                    shown(own.still_pressure() + own.value(PRESSURE))
                ),
                1 => format!("the fraction of oxygen, {}, leaves its range", shown(own.value(OXYGEN))),
                _ => format!(
                    "a temperature, {} K in the solid and {} K in the gas, leaves its range of {} to {} K",
                    shown(own.temperature(SOLID)),
                    shown(own.temperature(GAS)),
                    TEMPERATURES.start(),
                    TEMPERATURES.end()
                ),
            };
            format!("at {} {what}", grid.describe(cell))
        }
    };
    let detail =
        format!("at t = {} s, even in a step of {} s, {cause}", significant(pace.time, 6), significant(pace.length, 2));
    Check { name: "step".into(), passed: false, detail }
}

/// The front's cell, if it is wider than the layer that conduction warms ahead of it.
fn coarse_front(log: &Log, state: &State, speed: f64) -> Option<Warning> {
    let (reactor, side) = (&log.model.reactor, log.model.reactor.front);
    let line = &reactor.grid.lines[side.axis];
    let position = line.locate(Some(reactor.front_at(log.last.survey.front)).filter(|own| own.is_finite())?).0;
    let cells = (0..reactor.grid.cells)
        .map(|index| reactor.cell(state, index))
        .filter(|cell| cell.place[side.axis] == position);
    let cell = cells.max_by(|a, b| a.value(CONVERSION).total_cmp(&b.value(CONVERSION)))?;
    let (width, layer) = (2.0 * cell.depth(side), cell.conductivity(SOLID) / (cell.capacity(0.0) * speed.abs()));
    let [shown_width, shown_layer] = [width, layer].map(|own| significant(own, 2));
    let message = format!(
        "the front's cells are {shown_width} m long, but it warms only {shown_layer} m ahead of it; refine the grid"
    );
    (width > layer).then(|| Warning::new("coarse_front", message))
}

/// `speed` is the front's at the last output.
pub(super) fn warnings(log: &Log, state: &State, speed: f64) -> Vec<Warning> {
    let (totals, mut warnings) = (&log.totals, Vec::from_iter(coarse_front(log, state, speed)));
    let share = totals.beyond_darcy / (totals.time - log.model.timeline.start);
    if share > BRIEF {
        let [share, mean] = [100.0 * share, totals.reynolds / totals.beyond_darcy].map(|own| significant(own, 2));
        let cause = format!("for {share} % of the time the grains' Reynolds number reached about {mean}");
        warnings.push(Warning::new(
            "beyond_darcy",
            format!("{cause}; above {DARCY_REYNOLDS}, Darcy's law gives too little drag"),
        ));
    }
    if totals.stride > COARSE_STEP {
        let cause = format!("one step burnt {} of a cell's fuel", significant(totals.stride, 2));
        warnings
            .push(Warning::new("coarse_step", format!("{cause}; aim at 0.1, or leave \"step\" out to have it adapt")));
    }
    if totals.failed > 0.0 && matches!(log.model.stepping, Stepping::Fixed(_)) {
        warnings.push(Warning::new(
            "shortened_steps",
            format!("{} steps failed, and were taken again shorter than \"step\"", totals.failed),
        ));
    }
    warnings
}
