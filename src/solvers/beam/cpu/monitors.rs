//! Scoring the turn counter, probes and planes. Twin: `shaders/beam/monitors.wgsl`.

use std::f64::consts::TAU;
use std::sync::atomic::Ordering;

use super::piece::Piece;
use super::track::Tracker;
use crate::solvers::beam::monitors::{COORDINATES, PAIRS, Plane, TurnCounter};
use crate::solvers::beam::particle::MAX_HALF_TURNS;
use crate::solvers::beam::shapes::Boundary;

/// The share at which the piece goes through a plane that sees it.
pub(super) fn plane_passage(piece: &Piece, plane: &Plane, half_turns: u32) -> Option<f64> {
    let is_within = |t: &f64| piece.motion_within(*t).position.distance(plane.boundary.point) <= plane.radius;
    piece.passage(plane.boundary, false).filter(is_within).filter(|_| half_turns / 2 >= plane.after_turns)
}

impl Tracker<'_> {
    /// A tracker without sums keeps no score.
    pub(super) fn add(&self, index: usize, value: u64) {
        if let Some(sum) = self.sums.get(index) {
            sum.fetch_add(value, Ordering::Relaxed);
        }
    }

    /// The half turns after the piece, of which the share `until` is flown.
    pub(super) fn count_turn(&self, piece: &Piece, until: f64, half_turns: u32) -> Option<u32> {
        let counter = self.monitors.counter.as_ref()?;
        let t = piece.passage(Boundary::radial(counter.outwards), true).filter(|&t| t <= until)?;
        let (radius, is_armed) =
            (counter.outwards.dot(piece.motion_within(t).position.truncate()), half_turns % 2 == 1);
        if if is_armed { radius } else { -radius } <= counter.inner_radius {
            return None;
        }
        let turn = half_turns as usize / 2 + 1;
        if is_armed && turn <= counter.turns {
            self.add_to_turn(counter, turn, piece, t);
        }
        Some((half_turns + 1).min(MAX_HALF_TURNS))
    }

    fn add_to_turn(&self, counter: &TurnCounter, turn: usize, piece: &Piece, t: f64) {
        let (motion, (sin, cos)) = (piece.motion_within(t), (TAU * counter.oscillation.turns(piece.time(t))).sin_cos());
        let (x, u, outwards) = (motion.position, motion.momentum, counter.outwards.extend(0.0));
        let measured =
            [outwards.dot(x), outwards.dot(u), x.z, u.z, u.length_squared() / (motion.gamma() + 1.0), cos, sin];
        let mut values = [u64::from(piece.ticks(t)); COORDINATES];
        for ((value, measured), range) in values.iter_mut().zip(measured).zip(counter.ranges(turn)) {
            self.add(self.monitors.cut_off_sum(), (measured.abs() >= range).into());
            *value = u64::from(((measured / range + 1.0) * 2f64.powi(31)).round() as u32);
        }
        let products = PAIRS.map(|[a, b]| values[a] * values[b]).map(|product| [product & 0xffff_ffff, product >> 32]);
        for (index, &value) in
            self.monitors.turn_sums(turn).zip([1].iter().chain(&values).chain(products.as_flattened()))
        {
            self.add(index, value);
        }
    }

    pub(super) fn score_probes(&self, piece: &Piece, until: f64) {
        for (number, probe) in self.monitors.probes.iter().enumerate() {
            let t = piece.passage(Boundary::radial(probe.outwards), true).filter(|&t| t <= until);
            let radius = t.map(|t| probe.outwards.dot(piece.motion_within(t).position.truncate()));
            if let Some(radius) = radius.filter(|&radius| radius > 0.0) {
                self.add(
                    self.monitors.probe_sums(number).start + probe.edges.partition_point(|&edge| edge <= radius),
                    1,
                );
            }
        }
    }
}
