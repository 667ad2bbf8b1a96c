//! Where source photons start, and where they head. Lengths are in cm.

use std::f64::consts::PI;

use glam::{DMat3, DVec2, DVec3};

use super::geometry::Ray;
use crate::numerics::random::Random;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Spread {
    Pencil,
    /// From a point, evenly in solid angle up to 1 - cos θ = `t_max`; 2 is isotropic.
    Cone {
        t_max: f64,
    },
    /// From a point, evenly in solid angle within a rectangle; these are the tangents of its half angles.
    Pyramid {
        tangents: DVec2,
    },
    Disc {
        radius: f64,
    },
    Rectangle {
        size: DVec2,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Beam {
    pub spread: Spread,
    pub position: DVec3,
    /// Its columns are the beam's width, height and direction.
    pub frame: DMat3,
}

/// The direction at 1 - cos θ = `t` from z, at a random azimuth.
pub(crate) fn tilted(t: f64, random: &mut Random) -> DVec3 {
    (random.on_circle() * (t * (2.0 - t)).sqrt()).extend(1.0 - t)
}

impl Beam {
    pub fn direction(&self) -> DVec3 {
        self.frame.z_axis
    }

    /// The share of 4π that a point source covers.
    pub fn solid_angle_fraction(&self) -> Option<f64> {
        match self.spread {
            Spread::Cone { t_max } => Some(t_max / 2.0),
            Spread::Pyramid { tangents } => Some((tangents.x.atan().sin() * tangents.y.atan().sin()).asin() / PI),
            _ => None,
        }
    }

    /// The cross-section of a broad parallel beam.
    pub fn area(&self) -> Option<f64> {
        match self.spread {
            Spread::Disc { radius } => Some(PI * radius * radius),
            Spread::Rectangle { size } => Some(size.element_product()),
            _ => None,
        }
    }

    pub fn sample(&self, random: &mut Random) -> Ray {
        let signed = |random: &mut Random| DVec2::new(random.uniform(), random.uniform()) * 2.0 - 1.0;
        let (offset, direction) = match self.spread {
            Spread::Pencil => (DVec2::ZERO, DVec3::Z),
            Spread::Cone { t_max } => (DVec2::ZERO, tilted(t_max * random.uniform(), random)),
            Spread::Pyramid { tangents } => (DVec2::ZERO, in_pyramid(tangents, signed(random))),
            Spread::Disc { radius } => (random.on_circle() * radius * random.uniform().sqrt(), DVec3::Z),
            Spread::Rectangle { size } => (signed(random) * size / 2.0, DVec3::Z),
        };
        Ray { origin: self.position + self.frame * offset.extend(0.0), direction: self.frame * direction }
    }

    /// Whether some photon's straight path passes through `point`.
    pub fn reaches(&self, point: DVec3) -> bool {
        let p = self.frame.transpose() * (point - self.position);
        match self.spread {
            Spread::Pencil => false,
            Spread::Cone { t_max } => 1.0 - p.z / p.length() <= t_max,
            Spread::Pyramid { tangents } => p.truncate().abs().cmple(tangents * p.z).all(),
            Spread::Disc { radius } => p.z >= 0.0 && p.truncate().length() <= radius,
            Spread::Rectangle { size } => p.z >= 0.0 && p.truncate().abs().cmple(size / 2.0).all(),
        }
    }
}

/// Maps `u`, uniform in [-1, 1]², evenly onto the solid angle of a pyramid. With the direction
/// (sin α cos β, sin β, cos α cos β), the solid angle up to α goes as asin(sin α sin h), where
/// h is the half angle in y.
fn in_pyramid(tangents: DVec2, u: DVec2) -> DVec3 {
    let sines = tangents.map(|tangent| tangent.atan().sin());
    let sin_alpha = (u.x * sines.element_product().asin()).sin() / sines.y;
    let cos_alpha = (1.0 - sin_alpha * sin_alpha).sqrt();
    let sin_beta = u.y * (tangents.y * cos_alpha).atan().sin();
    let cos_beta = (1.0 - sin_beta * sin_beta).sqrt();
    DVec3::new(sin_alpha * cos_beta, sin_beta, cos_alpha * cos_beta)
}
