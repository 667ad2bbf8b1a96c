//! What a run reports.

mod bunch;
mod charts;
mod crossings;
mod losses;
mod orbits;
mod space_charge;
mod turns;
mod views;

use super::bunch::Ions;
use super::kernels::State;
use super::model::{Model, Run};
use super::moments::Moments;
use super::particle::{Particle, RECORDED};
use super::scan::Scan;
use crate::formats::number::significant;
use crate::output::{Axis, Coordinates, Quantity, Warning};
use crate::solvers::Results;
pub(super) use bunch::snapshot;
pub(super) use orbits::add_orbits;
pub(super) use views::set_up;

/// A bunch, as far as it has come.
pub(super) struct Tracked<'a> {
    pub model: &'a Model,
    pub run: &'a Run,
    pub step: u32,
    pub state: &'a State,
    /// At each mark so far.
    pub history: &'a [Moments],
}

impl Tracked<'_> {
    fn injected(&self) -> f64 {
        self.run.bunch.count() as f64
    }

    fn energy(&self, ion: &Particle) -> f64 {
        self.model.species.energy(ion.motion.momentum.length())
    }

    /// The ions that went through a plane, with their numbers.
    fn through(&self, plane: usize) -> impl Iterator<Item = (usize, &Particle)> {
        let records = self.state.records.iter().skip(plane).step_by(self.run.monitors.planes.len());
        records.enumerate().filter(|(_, record)| record.fate == RECORDED)
    }

    fn add_quantities(&self, results: &mut Results, turns: usize) {
        losses::add_balance(self, results);
        bunch::add(self, results);
        turns::add(self, turns, results);
        crossings::add(self, results);
        losses::add(self, results);
    }
}

/// A value for each entry along `axis`.
fn along(axis: &Axis, name: &str, description: &str, unit: &str, values: impl IntoIterator<Item = f64>) -> Quantity {
    Quantity {
        axes: vec![axis.clone()],
        values: values.into_iter().collect(),
        ..Quantity::exact(name, description, unit, 0.0)
    }
}

/// The axis of a vector's components.
fn xyz() -> Axis {
    Axis { name: "axis".into(), coordinates: Coordinates::Labels { labels: ["x", "y", "z"].map(String::from).into() } }
}

pub(super) fn add_tracking(tracked: &Tracked, results: &mut Results) {
    tracked.add_quantities(results, turns::completed(tracked));
    results.warnings.extend(crossings::warnings(tracked).chain(turns::warnings(tracked)));
    results.figures.extend(views::of_losses(tracked).into_iter().chain(charts::phase_spaces(tracked)));
    results.figures.extend(charts::of_tracking(&results.quantities));
    if let Ions::Drawn(drawn) = &tracked.run.bunch.ions {
        results.seed = Some(drawn.seed).filter(|_| drawn.count > 1);
    }
    space_charge::add(tracked, results);
}

pub(super) fn planned(model: &Model) -> Vec<Quantity> {
    let mut results = Results::default();
    if let Some(request) = &model.closed_orbits {
        results.quantities = orbits::quantities(model, &Scan::new(model, request));
    }
    if let Some(run) = &model.run {
        let state = State { sums: vec![0; model.sums(run)], ..State::default() };
        let turns = run.reference.turns.unwrap_or(usize::MAX).min(run.monitors.turns());
        Tracked { model, run, step: 0, state: &state, history: &[] }.add_quantities(&mut results, turns);
    }
    results.quantities
}

pub(super) fn notes(model: &Model) -> Vec<String> {
    let mut notes = model.findings.notes.clone();
    let Some(run) = &model.run else { return notes };
    let [step, end] = [run.clock.step, run.clock.time(run.clock.steps.into())].map(|time| significant(time, 6));
    notes.push(format!(
        "{} steps of {step} s, until {end} s. Sizes and emittances are rms; emittances are normalised.",
        run.clock.steps
    ));
    notes.push(match run.space_charge.map(|settings| settings.periodic) {
        None => "There is no space charge, scattering or stripping.".into(),
        Some(Some(periodic)) if periodic.until < run.clock.steps => {
            let until = significant(run.clock.time(periodic.until.into()), 6);
            format!(
                "The self-field is periodic until {until} s, and then that of one bunch. Parts have no image charges."
            )
        }
        Some(Some(_)) => "The self-field is periodic along the motion. Parts have no image charges.".into(),
        Some(None) => {
            "The self-field is that of one bunch, with no neighbouring turns. Parts have no image charges.".into()
        }
    });
    notes
}

pub(super) fn scene_warnings(model: &Model) -> Vec<Warning> {
    let mut warnings = model.findings.warnings.clone();
    let Some(run) = &model.run else { return warnings };
    warnings.extend(run.reference.warnings.iter().cloned().chain(crossings::out_of_reach(model, run)));
    warnings.extend(space_charge::scene_warnings(run));
    warnings
}
