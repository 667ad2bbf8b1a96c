//! A thin RF gap in the plane y = 0, which accelerates along +y. Twin: `shaders/beam/gaps.wgsl`.

use std::f64::consts::TAU;

use glam::DVec3;

use super::{Mount, Oscillation};
use crate::scene::units::constants::SPEED_OF_LIGHT;
use crate::solvers::beam::shapes::Boundary;
use crate::solvers::beam::species::Species;

pub(crate) fn sinc(x: f64) -> f64 {
    if x == 0.0 { 1.0 } else { x.sin() / x }
}

pub(crate) struct Gap {
    pub mount: Mount,
    pub oscillation: Oscillation,
    pub voltage: f64,
    /// For the transit time.
    pub width: f64,
    /// Rows of x, relative voltage and its slope, between which the voltage is cubic. The gap ends with them.
    pub profile: Vec<[f64; 3]>,
}

impl Gap {
    pub fn plane(&self) -> Boundary {
        Boundary { point: self.mount.to_world.translation, normal: self.mount.to_world.y_axis }
    }

    /// Of x.
    pub fn ends(&self) -> [f64; 2] {
        [self.profile[0][0], self.profile[self.profile.len() - 1][0]]
    }

    /// Whether the gap reaches this point of its plane.
    pub fn spans(&self, position: DVec3) -> bool {
        let [from, to] = self.ends();
        self.mount.locate(position).is_some_and(|p| (from..=to).contains(&p.x))
    }

    /// The relative voltage and its slope, by Hermite's cubic.
    fn profile_at(&self, x: f64) -> [f64; 2] {
        let row = self.profile[1..self.profile.len() - 1].partition_point(|row| row[0] <= x);
        let ([x0, v0, slope0], [x1, v1, slope1]) = (self.profile[row], self.profile[row + 1]);
        let (length, chord) = (x1 - x0, (v1 - v0) / (x1 - x0));
        let (t, a, b) = ((x - x0) / length, 3.0 * chord - 2.0 * slope0 - slope1, slope0 + slope1 - 2.0 * chord);
        [v0 + length * t * (slope0 + t * (a + t * b)), slope0 + t * (2.0 * a + 3.0 * t * b)]
    }

    /// The change of `momentum` in crossing at `position`; `None` if the ion cannot get through.
    ///
    /// It gains q V(x) T cos ψ, with T = sinc(ωL/2v). The RF magnetic field changes its momentum along the
    /// gap by -(q/ω) V'(x) T sin ψ.
    pub fn kick(&self, species: &Species, position: DVec3, momentum: DVec3, time: f64) -> Option<DVec3> {
        let (p, u) = (self.mount.to_local.transform_point3(position), self.mount.to_local.transform_vector3(momentum));
        let (gamma, wave_number) = (u.length().hypot(1.0), TAU * self.oscillation.frequency / SPEED_OF_LIGHT);
        let transit = sinc(wave_number * self.width * gamma / (2.0 * u.length()));
        let peak = u.y.signum() * self.mount.scale * self.voltage * transit / species.rest_voltage();
        let ([voltage, slope], (sin, cos)) = (self.profile_at(p.x), (TAU * self.oscillation.turns(time)).sin_cos());
        let (gain, along) = (peak * voltage * cos, -peak * slope * sin / wave_number);
        // The change of u.y², since γ² = 1 + u².
        let change = gain * (2.0 * gamma + gain) - along * (2.0 * u.x + along);
        let through = u.y.signum() * (u.y * u.y + change).sqrt();
        let kick = DVec3::new(along, change / (through + u.y), 0.0);
        (through.abs() > 0.0 && gamma + gain > 1.0).then(|| self.mount.to_world.transform_vector3(kick))
    }
}
