//! Whether the self-field can be trusted.

use std::f64::consts::TAU;

use glam::{DMat3, DVec3};

use super::Tracked;
use crate::formats::number::significant;
use crate::output::{Check, Warning};
use crate::scene::units::constants::VACUUM_PERMITTIVITY;
use crate::solvers::Results;
use crate::solvers::beam::model::Run;
use crate::solvers::beam::moments::Moments;
use crate::solvers::beam::space_charge::grid::SMALLEST_CELL;
use crate::solvers::beam::space_charge::{Extent, SpaceCharge};

/// Of the ions: with more than this beyond the grid, the self-field is in doubt.
const OUTSIDE_SHARE: f64 = 0.01;
/// With fewer ions than this to a node, the noise of sampling rules the self-field.
const IONS_PER_NODE: f64 = 0.02;
/// In radians: how far the bunch may turn, or its plasma oscillate, from one solve to the next.
const LARGEST_ADVANCE: f64 = 0.5;

pub(super) fn scene_warnings(run: &Run) -> Vec<Warning> {
    let (Some(settings), mut warnings) = (run.space_charge, Vec::new()) else { return Vec::new() };
    if settings.grounded && matches!(settings.extent, Extent::Fitted { .. }) {
        let message = "a grounded box that is fitted to the bunch stands for no real walls, and is not open space";
        warnings
            .push(Warning::new("fitted_walls", format!("{message}; give its \"size\" or \"box\", or use \"open\"")));
    }
    if (run.bunch.count() as f64) < IONS_PER_NODE * settings.node_count() as f64 {
        let (ions, nodes) = (run.bunch.count(), settings.node_count());
        warnings.push(Warning::new(
            "few_particles",
            format!("{ions} ions are few for {nodes} nodes, so the self-field is noisy"),
        ));
    }
    warnings
}

/// Whether the core of the bunch is narrower than a cell along some axis.
fn is_unresolved(settings: &SpaceCharge, step: u32, moments: &Moments) -> bool {
    let size = match settings.extent {
        // The least that such a grid comes to.
        Extent::Fitted { reach } => reach.min(4.0) * moments.spreads(moments.axes())[0],
        Extent::Following { size } => size,
        Extent::Fixed { size, .. } => DMat3::abs(&moments.axes().transpose()) * size,
    };
    let cell = size / DVec3::from(settings.nodes.map(|nodes| nodes as f64));
    (0..if settings.is_periodic(step) { 2 } else { 3 })
        .any(|axis| moments.core[axis] + SMALLEST_CELL < cell[axis] / 2.0)
}

/// In radians a second, at about the density in the middle of the bunch.
fn plasma_frequency(tracked: &Tracked, moments: &Moments) -> f64 {
    let (species, mut sizes) = (&tracked.model.species, moments.spreads(moments.axes())[0].to_array());
    sizes.sort_by(f64::total_cmp);
    // The thinnest side is left out: the field of a sheet does not grow as it gets thinner.
    let density =
        tracked.run.bunch.charge * moments.count / tracked.injected() / (TAU.powf(1.5) * sizes[1].powi(2) * sizes[2]);
    (density * species.charge.abs() / (VACUUM_PERMITTIVITY * species.mass * moments.about.gamma().powi(3))).sqrt()
}

pub(super) fn add(tracked: &Tracked, results: &mut Results) {
    let (run, ledger) = (tracked.run, tracked.state.ledger);
    let Some(settings) = &run.space_charge else { return };
    let detail = format!("{} units of charge were neither on the grid nor beyond it", ledger.unaccounted as i32);
    results.checks.push(Check { name: "charge_balance".into(), passed: ledger.unaccounted == 0, detail });

    let mut warn = |code: &str, message: String| results.warnings.push(Warning::new(code, message));
    let outside = f64::from(ledger.outside.max(ledger.most_outside)) / tracked.injected();
    if outside > OUTSIDE_SHARE {
        let share = significant(100.0 * outside, 3);
        warn(
            "outside_grid",
            format!("up to {share} % of the ions were beyond the space-charge grid, and their charge was left out"),
        );
    }
    let mut coarse =
        run.marks.iter().zip(tracked.history).filter(|(step, moments)| is_unresolved(settings, **step, moments));
    if let Some((&first, _)) = coarse.next() {
        let (time, count) = (significant(run.clock.time(first.into()), 4), coarse.count() + 1);
        let when = format!("at {count} of {} measurements, first at {time} s", tracked.history.len());
        let advice = "take out ions that are far from the rest, or use more nodes";
        warn(
            "coarse_grid",
            format!("{when}, the core of the bunch was narrower than a cell, so its field is too weak; {advice}"),
        );
    }
    let plasma = tracked
        .history
        .iter()
        .filter(|moments| moments.core.is_finite())
        .map(|moments| plasma_frequency(tracked, moments));
    let per_step = plasma.filter(|frequency| frequency.is_finite()).fold(0.0, f64::max) * run.clock.step;
    let advance = per_step.max(run.reference.largest_bend) * f64::from(settings.every.min(run.clock.steps));
    if advance > LARGEST_ADVANCE {
        let advance = significant(advance, 3);
        let cause = format!("the bunch turns or oscillates by up to {advance} rad between two solves of its field");
        warn("rare_solves", format!("{cause}; bring that below {LARGEST_ADVANCE} with \"every\" or shorter steps"));
    }
}
