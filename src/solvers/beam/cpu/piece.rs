//! A step, or its part up to a thin gap, and what lies within it. Twin: `shaders/beam/piece.wgsl`.

use glam::DVec3;

use crate::scene::units::constants::SPEED_OF_LIGHT;
use crate::solvers::beam::model::Model;
use crate::solvers::beam::particle::{Clock, MEETING_STEPS, Motion, RUNGE_KUTTA};
use crate::solvers::beam::shapes::Boundary;

#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub start: Motion,
    pub end: Motion,
    clock: Clock,
    step: u32,
    /// Shares of the step.
    begins: f64,
    pub length: f64,
    pub adrift: bool,
    /// Whether a map replaces the other electric sources at its end.
    pub replaced: bool,
}

impl Piece {
    /// By classical RK4.
    pub fn new(model: &Model, start: Motion, clock: Clock, step: u32, begins: f64, length: f64) -> Self {
        let mut piece = Self { start, end: start, clock, step, begins, length, adrift: false, replaced: false };
        let (seconds, per_volt) = (length * clock.step, SPEED_OF_LIGHT / model.species.rest_voltage());
        let moved = |from: Motion, slope: Motion, share: f64| Motion {
            position: from.position + share * seconds * slope.position,
            momentum: from.momentum + share * seconds * slope.momentum,
        };
        let mut slope = Motion::default();
        for (share, weight) in RUNGE_KUTTA {
            let trial = moved(start, slope, share);
            let (sum, velocity) = (model.fields.at(trial.position, piece.time(share)), trial.velocity());
            slope = Motion {
                position: velocity,
                momentum: per_volt * (sum.field.electric + velocity.cross(sum.field.magnetic)),
            };
            piece.end = moved(piece.end, slope, weight);
            (piece.adrift, piece.replaced) = (piece.adrift || sum.adrift, sum.electric_precedence > 0);
        }
        piece
    }

    pub fn time(&self, t: f64) -> f64 {
        self.clock.time(f64::from(self.step) + self.begins + t * self.length)
    }

    pub fn ticks(&self, t: f64) -> u32 {
        self.clock.ticks(self.step, self.begins + t * self.length)
    }

    pub fn chord(&self) -> DVec3 {
        self.end.position - self.start.position
    }

    /// From the chord to Hermite's cubic.
    fn bulge(&self, t: f64) -> DVec3 {
        let [leaving, arriving] =
            [self.start, self.end].map(|end| self.length * self.clock.step * end.velocity() - self.chord());
        t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving)
    }

    pub fn motion_within(&self, t: f64) -> Motion {
        let size = (1.0 - t) * self.start.momentum.length() + t * self.end.momentum.length();
        let heading = self.start.momentum.lerp(self.end.momentum, t).normalize_or_zero();
        Motion { position: self.start.position + t * self.chord() + self.bulge(t), momentum: size * heading }
    }

    /// The share of the piece at which it meets a plane that it is known to cross.
    pub fn meeting(&self, plane: Boundary) -> f64 {
        let (depth, advance) = (-plane.depth(self.start.position), self.chord().dot(plane.normal));
        let better = |t: f64, _| ((depth - self.bulge(t).dot(plane.normal)) / advance).clamp(0.0, 1.0);
        if advance == 0.0 { 0.0 } else { (0..MEETING_STEPS).fold(0.0, better) }
    }

    /// That share, if it crosses the plane forwards, or `either_way`.
    pub fn passage(&self, plane: Boundary, either_way: bool) -> Option<f64> {
        let ends_past = plane.is_past(self.end.position);
        (plane.is_past(self.start.position) != ends_past && (either_way || ends_past)).then(|| self.meeting(plane))
    }
}
