//! What a run has shown to be doubtful.

use super::log::{DARCY_REYNOLDS, Log, SETTLED};
use crate::formats::number::significant;
use crate::numerics::vector::largest;
use crate::output::Warning;
use crate::solvers::porous::model::{Passage, Reactor, Stepping};
use crate::solvers::porous::state::{CONVERSION, PRESSURE, SOLID, State};

/// A cell's conversion in one step, beyond which the burnt fraction errs by over 1 %.
const COARSE_STEP: f64 = 0.25;
/// Of the run. A gust at the start is no cause for a warning.
const BRIEF: f64 = 0.01;
/// A cell's conversion, below which there is no fire to follow.
const SINGED: f64 = 0.1;

/// A fire that burns on, while the reported front is missing or has all but stood still.
fn missed_front(log: &Log, state: &State, speed: f64) -> Option<Warning> {
    let (reactor, side, totals) = (&log.model.reactor, log.model.reactor.front, &log.totals);
    let cells = (0..reactor.grid.cells).map(|index| reactor.cell(state, index));
    let fiercest = cells.max_by(|a, b| a.burnt().total_cmp(&b.burnt()))?;
    let (most, way) =
        (log.last.survey.most_conversion, speed * (1.0 - SETTLED) * (totals.time - log.model.timeline.start));
    if most < SINGED || totals.extinction.is_finite() || way > 0.1 * fiercest.depth(side) {
        return None;
    }
    let [behind, ahead] = [side.opposite(), side].map(|side| fiercest.neighbour_or_self(side).value(CONVERSION));
    let turn = (ahead > behind + 1e-2 * most).then(|| {
        let (place, towards) = (reactor.grid.describe(fiercest.index), reactor.grid.side_name(side.opposite()));
        format!("the fire at {place} moves towards {towards}, which \"front\" can name")
    });
    let lower = totals.ignition.is_nan().then(|| {
        format!("no cell's conversion has passed {}, which is below \"front_conversion\"", significant(most, 2))
    });
    let causes = Vec::from_iter(turn.into_iter().chain(lower)).join("; ");
    (!causes.is_empty()).then(|| Warning::new("missed_front", format!("no moving front is reported: {causes}")))
}

/// A forced flow that needs far more than the pressures outside.
fn blocked_flow(reactor: &Reactor, state: &State) -> Option<Warning> {
    let of_kind = |passage: Passage| reactor.patches.iter().filter(move |patch| patch.passage == passage);
    let outside = of_kind(Passage::Open).map(|patch| patch.forcing().largest()).fold(0.0, f64::max);
    let inside = largest(&state.fields[PRESSURE]);
    let message = format!("the overpressure is {} Pa; is the way of the forced flow blocked?", significant(inside, 2));
    (of_kind(Passage::Forced).count() > 0 && inside > 2.0 * (reactor.air.pressure + outside))
        .then(|| Warning::new("blocked_flow", message))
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
pub(super) fn of(log: &Log, state: &State, speed: f64) -> Vec<Warning> {
    let missed = missed_front(log, state, speed).filter(|_| log.outputs() == log.model.timeline.outputs.len());
    let found = [coarse_front(log, state, speed), missed, blocked_flow(&log.model.reactor, state)];
    let (totals, mut warnings) = (&log.totals, Vec::from_iter(found.into_iter().flatten()));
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
