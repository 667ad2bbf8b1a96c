//! `tracking`, and what else makes up a run.

use std::f64::consts::TAU;

use super::values::{positive, quantity};
use super::{monitors, space_charge};
use crate::error::Result;
use crate::formats::number::significant;
use crate::output::Warning;
use crate::scene::Field;
use crate::scene::units::TIME;
use crate::solvers::beam::bunch::{Bunch, Ions};
use crate::solvers::beam::model::{Model, Run};
use crate::solvers::beam::orbits::{self, Finder};
use crate::solvers::beam::particle::Clock;
use crate::solvers::beam::reference::Reference;

const MAX_STEPS: u64 = 1 << 28;
/// In radians: a period of a continuous beam that bends by more cannot be laid out straight.
const STRAIGHT_PERIOD: f64 = 0.01;
const MAX_SNAPSHOTS: u64 = 9999;
/// With more ions than this, lists of them are written only on request.
const LISTED_BY_DEFAULT: usize = 1_000_000;

pub(super) fn read(root: &Field, model: &mut Model, mut bunch: Bunch) -> Result<Run> {
    let (field, given) = (root.require("tracking")?, root.require("bunch")?);
    let start = bunch.reference;
    if let Some(frequency) = model.rf.frequency.filter(|_| bunch.continuous) {
        let across = model.fields.static_magnetic(start.position).unwrap_or_default().cross(bunch.direction).length();
        if across * model.species.charge.abs() / (start.gamma() * model.species.mass * frequency) > STRAIGHT_PERIOD {
            bunch.stagger(frequency.recip());
        }
    }
    let clock = clock(&field, model, &bunch)?;
    if bunch.duration() >= f64::from(clock.steps) * clock.step {
        return Err(field.error(format!(
            "it ends before the last ion starts, {} s after the first",
            significant(bunch.duration(), 4)
        )));
    }
    if !model.bounds.contains(bunch.reference.position) {
        return Err(given.error("it starts beyond the scene's \"bounds\""));
    }
    if matches!(bunch.ions, Ions::Drawn(_)) && model.fields.at(start.position, clock.start).adrift {
        return Err(given.error("it starts beyond the magnet, where ions are lost"));
    }
    let mut monitors = monitors::read(root, model, &bunch, &clock)?;
    monitors.planes.iter().for_each(|plane| bunch.move_past(plane.boundary));
    model.findings.warnings.extend(wrong_harmonic(model, &bunch));
    // From within a quarter of a turn of the counter, the first passage is no turn.
    let is_far = monitors
        .counter
        .as_ref()
        .is_some_and(|counter| counter.outwards.dot(bunch.reference.position.truncate()) < 0.0);
    bunch.half_turns = is_far.into();
    let reference = Reference::new(model, &bunch, &monitors, clock);
    // A straight line has no turns, though its ions may circle the axis in a solenoid.
    let is_asked_for = root.get("turn_counter").is_some() || monitors.planes.iter().any(|plane| plane.after_turns > 0);
    if !is_asked_for && reference.straight_steps == u32::MAX {
        monitors.counter = None;
    }
    let mut run = Run {
        expects_turns: monitors.counter.is_some() && (is_asked_for || reference.total_bend > TAU),
        reference,
        save_particles: root.flag_or("save_particles", bunch.count() <= LISTED_BY_DEFAULT)?,
        snapshots: root.optional("snapshots", |field| snapshots(field, &clock))?.unwrap_or_default(),
        space_charge: None,
        marks: Vec::new(),
        bunch,
        clock,
        monitors,
    };
    run.space_charge = root.optional("space_charge", |field| space_charge::read(field, &given, model, &run))?.flatten();
    // Where the self-field is solved anyway, so that measuring changes nothing.
    let stride = clock.steps.div_ceil(field.count_or("history", 1..=100_000, 100)? as u32);
    let stride = stride.next_multiple_of(run.space_charge.map_or(1, |settings| settings.every));
    run.marks =
        (0..clock.steps).step_by(stride as usize).chain([clock.steps]).chain(run.snapshots.iter().copied()).collect();
    run.marks.sort_unstable();
    run.marks.dedup();
    Ok(run)
}

fn clock(field: &Field, model: &Model, bunch: &Bunch) -> Result<Clock> {
    field.keys(&["turns", "steps_per_turn", "time", "steps", "history"])?;
    let (step, steps) = match field.exactly_one(&["turns", "time"])? {
        ("time", time) => {
            field.keys(&["time", "steps", "history"])?;
            let steps = field.require("steps")?.count(1..=MAX_STEPS)? as f64;
            (positive(&time, TIME)? / steps, steps)
        }
        (_, turns) => {
            field.keys(&["turns", "steps_per_turn", "history"])?;
            let per_turn = field.count_or("steps_per_turn", 16..=MAX_STEPS, 500)? as f64;
            let unknown =
                "the time of a turn is unknown, with no magnetic field at the bunch; give a \"time\" and \"steps\"";
            let steps = Some((turns.non_negative()? * per_turn).round())
                .filter(|steps| (1.0..=MAX_STEPS as f64).contains(steps));
            let steps = steps.ok_or_else(|| turns.error(format!("a run has from 1 to {MAX_STEPS} steps")))?;
            (period(model, bunch).ok_or_else(|| turns.error(unknown))? / per_turn, steps)
        }
    };
    Ok(Clock { start: bunch.start_time, step, steps: steps as u32 })
}

fn period_on_orbit(model: &Model, bunch: &Bunch) -> Option<f64> {
    let finder = Finder::new(&model.fields, &model.species, orbits::symmetry(&model.fields), 0.0);
    Some(1.0 / finder.find(model.species.energy(bunch.reference.momentum.length()), &mut None, |_| {}).ok()?.frequency)
}

fn wrong_harmonic(model: &Model, bunch: &Bunch) -> Option<Warning> {
    let (harmonic, found) = (model.rf.harmonic?, model.rf.frequency? * period_on_orbit(model, bunch)?);
    let message =
        format!("the harmonic is {harmonic}, but the bunch's closed orbit takes {} RF periods", significant(found, 4));
    ((found - harmonic).abs() > 0.5).then(|| Warning::new("wrong_harmonic", message))
}

/// Of a turn: by the RF; else on the closed orbit of the bunch's energy; else in the field where the bunch starts.
fn period(model: &Model, bunch: &Bunch) -> Option<f64> {
    let (species, start) = (&model.species, bunch.reference);
    let local = || {
        Some(
            TAU * start.gamma() * species.mass
                / (species.charge * model.fields.static_magnetic(start.position)?).length(),
        )
    };
    let by_rf = model.rf.harmonic.zip(model.rf.frequency).map(|(harmonic, frequency)| harmonic / frequency);
    by_rf.or_else(|| period_on_orbit(model, bunch)).or_else(local).filter(|period| period.is_finite())
}

/// The steps nearest to the times asked for.
fn snapshots(field: &Field, clock: &Clock) -> Result<Vec<u32>> {
    let end = f64::from(clock.steps);
    let step = |time: &Field| {
        let step = Some(((quantity(time, TIME)? - clock.start) / clock.step).round())
            .filter(|step| (0.0..=end).contains(step));
        let [from, to] = [0.0, end].map(|step| significant(clock.time(step), 6));
        step.map(|step| step as u32).ok_or_else(|| time.error(format!("the run lasts from {from} to {to} s")))
    };
    if field.flag().is_ok() {
        return Err(field.error(r#"say when: a list of times, or {"count": N}"#));
    }
    let mut steps: Vec<u32> = if field.is_object() {
        let count = field.variant(&["count"])?.1.count(1..=MAX_SNAPSHOTS)?;
        (0..count).map(|left| (end * (1.0 - left as f64 / (count - 1).max(1) as f64)).round() as u32).collect()
    } else {
        field.one_or_many().iter().map(step).collect::<Result<_>>()?
    };
    steps.sort_unstable();
    steps.dedup();
    Ok(steps)
}
