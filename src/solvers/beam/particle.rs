//! An ion's state, and the clock. Twin: `shaders/beam/particle.wgsl`.

use glam::{DMat3, DVec3};
use rayon::prelude::*;

use crate::scene::units::constants::SPEED_OF_LIGHT;

pub(super) const ALIVE: u32 = 0;
pub(super) const LEFT_FIELD: u32 = 1;
pub(super) const OUT_OF_BOUNDS: u32 = 2;
pub(super) const STOPPED_IN_GAP: u32 = 3;
/// The names of those three. Parts follow, and then planes that stop the beam.
pub(super) const REASONS: [&str; 3] = ["left_field", "out_of_bounds", "stopped_in_gap"];
pub(super) const FIRST_PART: u32 = 4;
/// Of an ion that starts later than others.
pub(super) const WAITING: u32 = 4095;
/// Tells a plane's record from an empty one.
pub(super) const RECORDED: u32 = 1;
/// Half turns share a word with the fate on a GPU.
pub(super) const MAX_HALF_TURNS: u32 = (1 << 20) - 1;
/// Iterations that find where a step meets a plane. Each gains as much as the step's bend is small.
pub(super) const MEETING_STEPS: u32 = 3;
/// Classical RK4: each stage's share of the step, and its weight.
pub(super) const RUNGE_KUTTA: [(f64, f64); 4] =
    [(0.0, 1.0 / 6.0), (0.5, 1.0 / 3.0), (0.5, 1.0 / 3.0), (1.0, 1.0 / 6.0)];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Motion {
    pub position: DVec3,
    /// u = βγ.
    pub momentum: DVec3,
}

impl Motion {
    pub fn gamma(&self) -> f64 {
        (1.0 + self.momentum.length_squared()).sqrt()
    }

    pub fn velocity(&self) -> DVec3 {
        SPEED_OF_LIGHT * self.momentum / self.gamma()
    }
}

/// A lost ion keeps the motion and the time of its loss. A record of a crossing has the same form.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Particle {
    pub motion: Motion,
    pub fate: u32,
    /// Twice the turns that it has completed, plus one once it has passed the far side of the counter.
    pub half_turns: u32,
    pub ticks: u32,
}

impl Particle {
    pub fn is_lost(&self) -> bool {
        self.fate != ALIVE && self.fate != WAITING
    }
}

pub(super) fn live(particles: &[Particle]) -> Vec<Motion> {
    particles.par_iter().filter(|ion| ion.fate == ALIVE).map(|ion| ion.motion).collect()
}

/// Time is counted in whole steps, and events within them in whole ticks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    pub start: f64,
    pub step: f64,
    pub steps: u32,
}

impl Clock {
    /// As many as 32 bits allow, and f32 can tell apart.
    pub fn tick_bits(&self) -> u32 {
        self.steps.leading_zeros().min(22)
    }

    pub fn ticks_per_step(&self) -> u32 {
        1 << self.tick_bits()
    }

    pub fn time(&self, steps: f64) -> f64 {
        self.start + steps * self.step
    }

    pub fn ticks(&self, step: u32, share: f64) -> u32 {
        step * self.ticks_per_step() + (share * f64::from(self.ticks_per_step())).round() as u32
    }

    pub fn time_of(&self, ticks: f64) -> f64 {
        self.time(ticks / f64::from(self.ticks_per_step()))
    }
}

/// The horizontal, vertical and longitudinal axes of a beam that heads along `direction`. The first is
/// radial on a counter-clockwise orbit. Within 41° of the z axis, they lie nearest to x and y; at rest, they are x, y and z.
pub(super) fn beam_axes(direction: DVec3) -> DMat3 {
    let along = if direction.length() > 1e-7 { direction.normalize() } else { DVec3::Z };
    if along.z.abs() > 0.75 {
        let horizontal = DVec3::X.reject_from(along).normalize();
        return DMat3::from_cols(horizontal, along.z.signum() * along.cross(horizontal), along);
    }
    let horizontal = along.cross(DVec3::Z).normalize();
    DMat3::from_cols(horizontal, horizontal.cross(along), along)
}
