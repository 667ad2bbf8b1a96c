//! Analytic RF electrodes, whose gaps have Gaussian fields. Twin: `shaders/beam/electrodes.wgsl`.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::magnets::TINY_RADIUS;
use super::wrapped;

/// A Gaussian of unit area, and its slope.
fn gaussian(x: f64, sigma: f64) -> DVec2 {
    DVec2::new(1.0, -x / (sigma * sigma)) * (-0.5 * (x / sigma).powi(2)).exp() / (sigma * TAU.sqrt())
}

/// `count` dees in phase, the first centred on the x axis. Eθ = V G(θ) / r and Ez = -z V G'(θ) / r²,
/// where G is a Gaussian at each dee's clockwise edge less one at its other edge.
pub(crate) struct Dee {
    pub voltage: f64,
    pub count: u32,
    pub angle: f64,
    pub sigma: f64,
    pub inner_radius: f64,
}

impl Dee {
    pub(super) fn at(&self, p: DVec3) -> DVec3 {
        let r = p.truncate().length();
        if r < self.inner_radius.max(TINY_RADIUS) {
            return DVec3::ZERO;
        }
        let edge = |at: f64| gaussian(wrapped(p.y.atan2(p.x) - at, TAU / f64::from(self.count)), self.sigma);
        let g = edge(-self.angle / 2.0) - edge(self.angle / 2.0);
        (g.x * p.truncate().perp()).extend(-p.z * g.y) * self.voltage / (r * r)
    }
}

/// Gaps across the z axis: Ez = V g(z), and Er = -V g'(z) r / 2 unless grids take that up.
pub(crate) struct Buncher {
    pub voltage: f64,
    pub sigma: f64,
    /// Between the two opposite gaps of a drift tube; 0 for one gap.
    pub spacing: f64,
    pub gridded: bool,
}

impl Buncher {
    pub(super) fn at(&self, p: DVec3) -> DVec3 {
        let mut g = gaussian(p.z + self.spacing / 2.0, self.sigma);
        if self.spacing > 0.0 {
            g -= gaussian(p.z - self.spacing / 2.0, self.sigma);
        }
        self.voltage * (if self.gridded { 0.0 } else { -0.5 * g.y } * p.truncate()).extend(g.x)
    }
}
