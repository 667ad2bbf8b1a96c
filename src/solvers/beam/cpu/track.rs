//! Following one ion. Twin: `shaders/beam/track.wgsl`.

use std::ops::Range;
use std::sync::atomic::AtomicU64;

use glam::DVec3;

use super::monitors::plane_passage;
use super::piece::Piece;
use crate::solvers::beam::fields::gap::Gap;
use crate::solvers::beam::model::Model;
use crate::solvers::beam::monitors::Monitors;
use crate::solvers::beam::particle::{
    ALIVE, Clock, FIRST_PART, LEFT_FIELD, Motion, OUT_OF_BOUNDS, Particle, RECORDED, STOPPED_IN_GAP, WAITING,
};
use crate::solvers::beam::surfaces::Surfaces;

/// The number of a plane, and an ion as it went through.
type Crossings = Vec<(usize, Particle)>;

pub(crate) struct Tracker<'a> {
    model: &'a Model,
    surfaces: &'a Surfaces,
    pub(super) monitors: &'a Monitors,
    clock: Clock,
    pub(super) sums: Vec<AtomicU64>,
}

impl<'a> Tracker<'a> {
    pub fn new(model: &'a Model, surfaces: &'a Surfaces, monitors: &'a Monitors, clock: Clock) -> Self {
        Self { model, surfaces, monitors, clock, sums: Vec::new() }
    }

    /// Takes `ion` through `steps`, after a `kick` to its momentum.
    pub fn track(&self, ion: &mut Particle, mut steps: Range<u32>, kick: DVec3) -> Crossings {
        let (mut crossings, mut share, per_step) = (Vec::new(), 0.0, self.clock.ticks_per_step());
        if ion.fate == WAITING && ion.ticks / per_step < steps.end {
            (ion.fate, steps.start, share) =
                (ALIVE, ion.ticks / per_step, f64::from(ion.ticks % per_step) / f64::from(per_step));
        } else if ion.fate != ALIVE {
            return crossings;
        }
        ion.motion.momentum += kick;
        for step in steps {
            self.take_step(ion, step, std::mem::take(&mut share), &mut crossings);
            if ion.fate != ALIVE {
                self.add(self.monitors.fate_sum(ion.fate), 1);
                break;
            }
        }
        crossings
    }

    /// From `share` to the end of the step, which each thin gap on the way splits.
    fn take_step(&self, ion: &mut Particle, step: u32, mut share: f64, crossings: &mut Crossings) {
        let (gaps, start, mut crossed) = (&self.model.fields.gaps, ion.motion.position, 0u32);
        let has_passed = |gap: &Gap, position: DVec3| gap.plane().is_past(position) != gap.plane().is_past(start);
        loop {
            let mut rest = Piece::new(self.model, ion.motion, self.clock, step, share, 1.0 - share);
            // Rounding can leave an ion short of a gap that has kicked it, which would then kick it again.
            for (number, gap) in gaps.iter().enumerate() {
                let (end, plane) = (rest.end.position, gap.plane());
                if crossed >> number & 1 == 1 && !has_passed(gap, end) {
                    let margin = 1e-15 * (end.length() + plane.point.length()) + 1e-20;
                    let wanted = if plane.is_past(start) { -margin } else { margin };
                    rest.end.position += (wanted - plane.depth(end)) * plane.normal;
                }
            }
            let passed = gaps
                .iter()
                .enumerate()
                .filter(|(number, gap)| crossed >> number & 1 == 0 && has_passed(gap, rest.end.position));
            let met = passed.map(|(number, gap)| (rest.meeting(gap.plane()), number, gap));
            let met = met.filter(|(t, _, gap)| gap.spans(rest.motion_within(*t).position));
            let Some((t, number, gap)) = met.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                return self.fly(ion, &rest, crossings);
            };
            let piece = Piece::new(self.model, ion.motion, self.clock, step, share, t * rest.length);
            self.fly(ion, &piece, crossings);
            if ion.fate == ALIVE && !piece.replaced {
                match gap.kick(&self.model.species, piece.end.position, piece.end.momentum, piece.time(1.0)) {
                    Some(kick) => ion.motion.momentum += kick,
                    None => (ion.fate, ion.ticks) = (STOPPED_IN_GAP, piece.ticks(1.0)),
                }
            }
            if ion.fate != ALIVE {
                return;
            }
            (share, crossed) = (share + piece.length, crossed | 1 << number);
        }
    }

    /// The share of the piece at which the ion's flight ends, and its fate.
    fn end_of_flight(&self, piece: &Piece, half_turns: u32) -> Option<(f64, u32)> {
        if !piece.end.position.is_finite() {
            return Some((0.0, OUT_OF_BOUNDS));
        }
        let stopping = self.monitors.planes.iter().filter(|plane| plane.fate != ALIVE);
        let stops = stopping.filter_map(|plane| Some((plane_passage(piece, plane, half_turns)?, plane.fate)));
        let hits = self.surfaces.first_hit(piece.start.position, piece.end.position).into_iter().chain(stops);
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).or(piece.adrift.then_some((0.0, LEFT_FIELD))).or((!self
            .model
            .bounds
            .contains(piece.end.position))
        .then_some((1.0, OUT_OF_BOUNDS)))
    }

    fn fly(&self, ion: &mut Particle, piece: &Piece, crossings: &mut Crossings) {
        let (until, fate) = self.end_of_flight(piece, ion.half_turns).unwrap_or((1.0, ALIVE));
        if until > 0.0 || fate >= FIRST_PART {
            for (number, plane) in self.monitors.planes.iter().enumerate() {
                if let Some(t) = plane_passage(piece, plane, ion.half_turns).filter(|&t| t <= until) {
                    crossings.push((
                        number,
                        Particle { motion: piece.motion_within(t), fate: RECORDED, ticks: piece.ticks(t), ..*ion },
                    ));
                }
            }
            self.score_probes(piece, until);
            ion.half_turns = self.count_turn(piece, until, ion.half_turns).unwrap_or(ion.half_turns);
        }
        ion.motion = piece.end;
        if fate != ALIVE {
            // On the chord, as the triangles are hit.
            let there =
                || Motion { position: piece.start.position + until * piece.chord(), ..piece.motion_within(until) };
            *ion = Particle {
                motion: if until > 0.0 { there() } else { piece.start },
                fate,
                ticks: piece.ticks(until),
                ..*ion
            };
        }
    }
}
