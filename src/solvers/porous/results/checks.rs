//! The balances as checks, and why a run could not go on.

use super::balance::{LAWS, tolerance};
use super::log::Log;
use crate::formats::number::significant;
use crate::output::{Check, Quantity};
use crate::solvers::porous::kernels::{Fault, Rejection, SOLVES};
use crate::solvers::porous::model::Model;
use crate::solvers::porous::pace::Pace;
use crate::solvers::porous::state::{
    GAS, LEAST_PRESSURE, MOST_OVERPRESSURE, OXYGEN, PRESSURE, SOLID, State, TEMPERATURES,
};

/// The worst defects, among those of the outputs' `results` and those of `now`.
pub(super) fn balances(log: &Log, results: &[Quantity], now: [f64; 3], is_f64: bool) -> Vec<Check> {
    let allowed = tolerance(&log.model.reactor, is_f64);
    let check = |(law, now): (&&str, f64)| {
        let earlier =
            results.iter().filter(|own| own.name.strip_prefix("imbalance.") == Some(law)).flat_map(|own| &own.values);
        let worst = earlier.fold(now.abs(), |worst, own| worst.max(own.abs()));
        let detail = format!("{} of it is unaccounted for, and {allowed:e} may be", significant(worst, 2));
        Check { name: format!("{law}_balance"), passed: worst <= allowed && now.is_finite(), detail }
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
            let (what, values) = match solve {
                0 => (
                    format!(
                        "the pressure leaves its range, of {LEAST_PRESSURE} times still air's to {MOST_OVERPRESSURE:e} Pa above it,"
                    ),
                    format!("the overpressure is {} Pa", shown(own.value(PRESSURE))),
                ),
                1 => ("the fraction of oxygen leaves its range".into(), format!("it is {}", shown(own.value(OXYGEN)))),
                _ => (
                    format!("a temperature leaves the range of {} to {} K", TEMPERATURES.start(), TEMPERATURES.end()),
                    format!(
                        "the solid has {} K and the gas {} K",
                        shown(own.temperature(SOLID)),
                        shown(own.temperature(GAS))
                    ),
                ),
            };
            format!("{what} at {}, where {values}", grid.describe(cell))
        }
    };
    let (time, length) = (significant(pace.time, 6), significant(pace.length, 2));
    let detail = format!("at t = {time} s, {cause}; steps as short as {length} s do not help");
    Check { name: "step".into(), passed: false, detail }
}
