//! The beam at the turn counter.

use std::f64::consts::TAU;

use glam::DVec2;
use rayon::prelude::*;

use super::{Tracked, along};
use crate::output::{Axis, Quantity, Warning};
use crate::scene::units::constants::SPEED_OF_LIGHT;
use crate::scene::units::{ANGLE, EMITTANCE, ENERGY, LENGTH, NONE, TIME};
use crate::solvers::Results;
use crate::solvers::beam::moments::root;
use crate::solvers::beam::monitors::Coordinate::{self, *};
use crate::solvers::beam::monitors::TurnMoments;
use crate::solvers::beam::orbits::{self, Finder};

/// Each needs a closed orbit, so a longer run has its centring on only some turns.
const MAX_CENTRED: usize = 1000;

/// The turns worth reporting: not one that the bunch is in the middle of completing.
pub(super) fn completed(tracked: &Tracked) -> usize {
    let monitors = &tracked.run.monitors;
    let front =
        (1..=monitors.turns()).take_while(|&turn| tracked.state.sums[monitors.turn_sums(turn).start] > 0).count();
    let is_passing =
        tracked.state.particles.iter().any(|ion| !ion.is_lost() && ion.half_turns as usize / 2 + 1 == front);
    front - usize::from(is_passing)
}

pub(super) fn warnings(tracked: &Tracked) -> impl Iterator<Item = Warning> {
    let (monitors, cut_off) = (&tracked.run.monitors, tracked.state.sums[tracked.run.monitors.cut_off_sum()]);
    let beyond =
        format!("{cut_off} values at the turn counter were beyond 32 m, βγ = 8 or 16 MV a turn, and were cut off");
    let too_many = tracked.state.particles.iter().any(|ion| ion.half_turns as usize / 2 > monitors.turns());
    let warnings = [
        (cut_off > 0).then_some(beyond),
        too_many.then(|| format!("only the first {} turns are reported", monitors.turns())),
    ];
    warnings.into_iter().flatten().map(|message| Warning::new("turn_counter_range", message))
}

fn spread(turn: &TurnMoments, coordinate: Coordinate) -> f64 {
    root(turn.covariance(coordinate, coordinate))
}

fn emittance(turn: &TurnMoments, [x, u]: [Coordinate; 2]) -> f64 {
    root(turn.covariance(x, x) * turn.covariance(u, u) - turn.covariance(x, u).powi(2))
}

/// The mean of exp(iψ), and its variance.
fn phasor(turn: &TurnMoments) -> (DVec2, f64) {
    (DVec2::new(turn.mean(Cosine), turn.mean(Sine)), turn.covariance(Cosine, Cosine) + turn.covariance(Sine, Sine))
}

/// The circular standard deviation, √(-2 ln R), which is exact for a Gaussian.
fn phase_spread(turn: &TurnMoments) -> f64 {
    root(-(-phasor(turn).1).ln_1p())
}

/// The rms area in time and energy, over mc.
fn longitudinal_emittance(turn: &TurnMoments) -> f64 {
    let (mean, variance) = phasor(turn);
    let mixed = mean.normalize().perp_dot(DVec2::new(turn.covariance(Energy, Cosine), turn.covariance(Energy, Sine)));
    let correlation = if variance > 0.0 { mixed * mixed / variance } else { 0.0 };
    phase_spread(turn) * root(turn.covariance(Energy, Energy) - correlation)
}

/// The amplitude of the centroid's oscillation about the closed orbit of its energy.
fn centring(tracked: &Tracked, finder: &Finder, turn: &TurnMoments) -> Option<f64> {
    let species = &tracked.model.species;
    let momentum = species.momentum(Some(turn.mean(Energy)).filter(|&energy| energy > 0.0)? * species.rest_energy());
    let beam = DVec2::new(turn.mean(Radius), turn.mean(RadialMomentum) / momentum);
    finder.about(momentum, beam).map(|orbit| orbit.amplitude(beam))
}

pub(super) fn add(tracked: &Tracked, count: usize, results: &mut Results) {
    let (model, run) = (tracked.model, tracked.run);
    let Some(counter) = &run.monitors.counter else { return };
    let moments = |turn: usize| TurnMoments {
        sums: &tracked.state.sums[run.monitors.turn_sums(turn)],
        ranges: counter.ranges(turn),
    };
    let (turns, rest_energy) = (Vec::from_iter((1..=count).map(moments)), model.species.rest_energy());
    let axis = Axis::points("turn", NONE, (1..=count).map(|turn| turn as f64).collect());
    let mut add = |name: &str, description: &str, unit: &str, value: &(dyn Fn(usize, &TurnMoments) -> f64 + Sync)| {
        let values: Vec<f64> = turns.par_iter().enumerate().map(|(index, turn)| value(index, turn)).collect();
        let quantity = along(&axis, &format!("turn.{name}"), description, unit, values);
        results.quantities.push(Quantity { shown: count > 0, ..quantity });
    };
    add("transmission", "Share of the ions that complete the turn", NONE, &|_, turn| turn.count() / tracked.injected());
    add("time", "Mean time at the counter", TIME.unit, &|_, turn| run.clock.time_of(turn.mean(Ticks)));
    add("energy", "Mean kinetic energy", ENERGY.unit, &|_, turn| turn.mean(Energy) * rest_energy);
    add("energy_spread", "Rms spread of energy", ENERGY.unit, &|_, turn| spread(turn, Energy) * rest_energy);
    add("radius", "Mean radius", LENGTH.unit, &|_, turn| turn.mean(Radius));
    add("radial_momentum", "Mean radial βγ", NONE, &|_, turn| turn.mean(RadialMomentum));
    add("height", "Mean z", LENGTH.unit, &|_, turn| turn.mean(Height));
    let finder =
        Finder::new(&model.fields, &model.species, orbits::symmetry(&model.fields), counter.outwards.to_angle());
    add("centring", "Amplitude of the centroid about the closed orbit", LENGTH.unit, &|index, turn| {
        (index % count.div_ceil(MAX_CENTRED) == 0)
            .then(|| centring(tracked, &finder, turn))
            .flatten()
            .unwrap_or(f64::NAN)
    });
    add("radial_size", "Rms radial size", LENGTH.unit, &|_, turn| spread(turn, Radius));
    add("vertical_size", "Rms vertical size", LENGTH.unit, &|_, turn| spread(turn, Height));
    add("radial_emittance", "Normalised rms radial emittance", EMITTANCE.unit, &|_, turn| {
        emittance(turn, [Radius, RadialMomentum])
    });
    add("vertical_emittance", "Normalised rms vertical emittance", EMITTANCE.unit, &|_, turn| {
        emittance(turn, [Height, VerticalMomentum])
    });
    if let Some(frequency) = model.rf.frequency {
        add("phase", "Mean RF phase at the counter; later is larger", ANGLE.unit, &|_, turn| phasor(turn).0.to_angle());
        add("phase_spread", "Rms spread of RF phase", ANGLE.unit, &|_, turn| phase_spread(turn));
        let per_radian = SPEED_OF_LIGHT / (TAU * frequency);
        add("longitudinal_emittance", "Normalised rms longitudinal emittance", EMITTANCE.unit, &|_, turn| {
            per_radian * longitudinal_emittance(turn)
        });
    }
}
