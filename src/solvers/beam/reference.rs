//! The reference ion, tracked on the host before the run: for drawing, and to see whether the step is short enough.
//! It passes through parts, and has no self-field.

use std::f64::consts::TAU;

use glam::DVec3;
use indexmap::IndexMap;

use super::bunch::Bunch;
use super::cpu::track::Tracker;
use super::fields::{Shape, Source};
use super::model::Model;
use super::monitors::Monitors;
use super::particle::{ALIVE, Clock, Motion};
use super::surfaces::Surfaces;
use crate::formats::number::significant;
use crate::numerics::bounds::Bounds;
use crate::output::Warning;
use crate::scene::units::constants::SPEED_OF_LIGHT;

/// About a second's work.
const MAX_STEPS: u32 = 1_000_000;
/// A continuous beam is periodic until it has bent by this much.
const STRAIGHT: f64 = 15.0 * TAU / 360.0;
/// RK4's error in phase grows with the fourth power of the angle of a step: here it is 0.0001° a turn.
const STEPS_PER_TURN: f64 = 100.0;
const STEPS_PER_RF_PERIOD: f64 = 16.0;
const EDGE_ERROR: f64 = 1e-4;
/// The limits on a step are round numbers, and a step that is chosen to meet one should pass.
const NOTABLE_EXCESS: f64 = 1.01;
/// In standard deviations: how near a Gaussian gap must be for its width to matter.
const NEAR: f64 = 4.0;

pub(super) struct Reference {
    /// Its place after each step, as far as it was followed.
    pub path: Vec<DVec3>,
    /// The turns that it makes, if it was followed to the end.
    pub turns: Option<usize>,
    /// Until it has bent; `u32::MAX` if it never does.
    pub straight_steps: u32,
    /// In radians: in one step at most, and in all.
    pub largest_bend: f64,
    pub total_bend: f64,
    pub warnings: Vec<Warning>,
}

/// How many times too long a step is for this source, and what it should be shorter than.
fn excess(Source { mount, shape }: &Source, from: DVec3, to: DVec3, seconds: f64) -> Option<(f64, &'static str)> {
    let (p, q) = (mount.locate(from)?, mount.to_local.transform_point3(to));
    let in_space = match shape {
        Shape::Dee(dee)
            if p.truncate().length() > dee.inner_radius.max(p.distance(q)) && q.truncate() != p.truncate() =>
        {
            Some((p.truncate().angle_to(q.truncate()).abs() / (dee.sigma / 2.0), "half the σ of the gaps of"))
        }
        Shape::Buncher(buncher) if p.z.abs() < NEAR * buncher.sigma + buncher.spacing + p.distance(q) => {
            Some(((q.z - p.z).abs() / (buncher.sigma / 2.0), "half the σ of the gap of"))
        }
        Shape::Inflector(inflector) if inflector.is_near(p) => {
            Some((p.distance(q) / (inflector.fringe / 2.0), "half the fringe of"))
        }
        // The two are not seen apart: the step might jump the whole map.
        Shape::Map(map)
            if map.grid.electric && (0..=8).any(|eighth| map.at(p.lerp(q, f64::from(eighth) / 8.0)).is_some()) =>
        {
            let across = if map.grid.axisymmetric {
                (q - p).with_x(q.truncate().length() - p.truncate().length()).with_y(0.0)
            } else {
                q - p
            };
            Some(((across.abs() / (2.0 * map.grid.spacing)).to_array().into_iter().fold(0.0, f64::max), "two cells of"))
        }
        Shape::Uniform(_) => Some((0.0, "")),
        _ => None,
    }?;
    let in_time = mount.oscillation.map_or(0.0, |own| own.frequency * seconds * STEPS_PER_RF_PERIOD);
    Some(if in_time > in_space.0 { (in_time, "1/16 of the period of") } else { in_space })
}

/// Where a source's field can end abruptly, in its own coordinates.
fn edges(Source { mount, shape }: &Source) -> impl Iterator<Item = Bounds> {
    let of_map = if let Shape::Map(map) = shape { Some(map.grid.bounds()).filter(|_| !map.confines) } else { None };
    mount.region.into_iter().chain(of_map)
}

/// How far off, as a share, the momentum can be after a step across an edge of `source`: RK4 samples a jump blindly.
fn edge_error(model: &Model, source: &Source, [from, to]: [Motion; 2], time: f64, seconds: f64) -> f64 {
    let [p, q] = [from, to].map(|end| source.mount.to_local.transform_point3(end.position));
    let crossings = edges(source).flat_map(|bounds| {
        let [enters, leaves] = bounds.crossings(p, q - p);
        [enters, leaves].into_iter().filter(move |t| enters < leaves && (0.0..=1.0).contains(t))
    });
    let force = |t: f64| {
        let field = model.fields.at(from.position.lerp(to.position, t), time).field;
        field.electric + from.velocity().cross(field.magnetic)
    };
    let jump = crossings.map(|t| force(t + 1e-6).distance(force(t - 1e-6))).fold(0.0, f64::max);
    jump * seconds / 3.0 * SPEED_OF_LIGHT
        / (model.species.rest_voltage().abs() * from.momentum.length().max(to.momentum.length()))
}

impl Reference {
    pub fn new(model: &Model, bunch: &Bunch, monitors: &Monitors, clock: Clock) -> Self {
        let (no_parts, mut ion) = (Surfaces::default(), bunch.starting(bunch.delay, &clock));
        let tracker = Tracker::new(model, &no_parts, monitors, clock);
        let (mut path, mut straight_steps, mut worst) =
            (vec![ion.motion.position], u32::MAX, IndexMap::<_, f64>::new());
        let (mut largest_bend, mut total_bend) = (0f64, 0.0);
        for step in 0..clock.steps.min(MAX_STEPS) {
            let before = ion.motion;
            tracker.track(&mut ion, step..step + 1, DVec3::ZERO);
            path.push(ion.motion.position);
            if ion.motion.momentum.normalize_or(bunch.direction).dot(bunch.direction) < STRAIGHT.cos() {
                straight_steps = straight_steps.min(step);
            }
            let magnetic = model.fields.static_magnetic(before.position).unwrap_or_default().length();
            let turns =
                clock.step * magnetic * model.species.charge.abs() / (TAU * before.gamma() * model.species.mass);
            let sources = model.fields.sources.iter().filter_map(|source| {
                excess(source, before.position, ion.motion.position, clock.step)
                    .map(|(excess, what)| (excess, what, &*source.mount.name))
            });
            let at_edges = model.fields.sources.iter().map(|source| {
                let error = edge_error(model, source, [before, ion.motion], clock.time(step.into()), clock.step);
                (error / EDGE_ERROR, "what keeps the momentum within 1e-4 at the hard edge of", &*source.mount.name)
            });
            let sources = sources.chain(at_edges);
            let bend = before.momentum.normalize_or_zero().cross(ion.motion.momentum.normalize_or_zero()).length();
            (largest_bend, total_bend) = (largest_bend.max(bend), total_bend + bend);
            for (excess, what, name) in
                sources.chain([(turns * STEPS_PER_TURN, "1/100 of a turn in", "the magnetic field")])
            {
                if excess > NOTABLE_EXCESS {
                    worst.entry((what, name)).and_modify(|known| *known = known.max(excess)).or_insert(excess);
                }
            }
            if ion.is_lost() {
                break;
            }
        }
        let warning = |((what, name), excess): ((&str, &str), f64)| {
            let excess = significant(excess, 3);
            Warning::new(
                "step_too_long",
                format!("a step is up to {excess} times as long as {what} {name}; take {excess} times as many"),
            )
        };
        let turns = (ion.fate == ALIVE && clock.steps <= MAX_STEPS).then_some(ion.half_turns as usize / 2);
        Self {
            path,
            turns,
            straight_steps,
            largest_bend,
            total_bend,
            warnings: worst.into_iter().map(warning).collect(),
        }
    }
}
