//! Patches of the boundary. Twin: `shaders/heat/surface.wgsl`.

use super::law::{Law, Point};
use crate::scene::drive::{Drive, Moment};

const STEFAN_BOLTZMANN: f64 = 5.670_374_419e-8;
/// For a radiating surface. It starts within a factor of two, from where this reaches f64's last digit.
pub(super) const NEWTON_STEPS: u32 = 8;

pub(super) struct Patch {
    pub name: String,
    /// Whether `ambient` is the temperature of the wall itself.
    pub is_fixed: bool,
    pub ambient: Drive,
    pub flux: Drive,
    pub coefficient: Drive,
    pub emissivity: f64,
    pub surroundings: Drive,
}

/// A patch at one moment. The default is insulated.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Condition {
    pub is_fixed: bool,
    pub ambient: f64,
    pub flux: f64,
    pub coefficient: f64,
    /// εσ
    pub emissivity: f64,
    pub surroundings: f64,
}

pub(super) struct Surface {
    /// Into the body, without that of sources.
    pub flux: f64,
    pub temperature: f64,
    /// By how much the flux falls as the cell warms.
    pub conductance: f64,
    /// The same as its level rises, at the most.
    pub stiffness: f64,
}

impl Patch {
    pub fn drives(&self) -> [&Drive; 4] {
        [&self.ambient, &self.flux, &self.coefficient, &self.surroundings]
    }

    pub fn at(&self, moment: Moment) -> Condition {
        let [ambient, flux, coefficient, surroundings] = self.drives().map(|drive| drive.at(moment));
        Condition {
            is_fixed: self.is_fixed,
            ambient,
            flux,
            coefficient,
            emissivity: self.emissivity * STEFAN_BOLTZMANN,
            surroundings,
        }
    }

    /// Whether heat can leave through it as the body warms.
    pub fn is_sink(&self) -> bool {
        self.is_fixed || self.coefficient.largest() > 0.0 || self.emissivity > 0.0
    }
}

/// The conductivity that carries the potential's flux between two points of one material.
pub(super) fn mean_conductivity(a: &Point, b: &Point) -> f64 {
    let rise = b.temperature - a.temperature;
    if rise.abs() > 1e-6 * a.temperature.abs() { (b.potential - a.potential) / rise } else { a.conductivity }
}

impl Condition {
    /// The surface lies `depth` from the centre `own`, and sources give it `heating`.
    pub fn surface(&self, own: &Point, law: &Law, depth: f64, heating: f64) -> Surface {
        let Self { ambient, coefficient, emissivity, surroundings, .. } = *self;
        if self.is_fixed {
            let wall = law.at(law.level_of(ambient));
            let (conductance, stiffness) = (mean_conductivity(own, &wall) / depth, wall.slope.max(own.slope) / depth);
            return Surface {
                flux: (wall.potential - own.potential) / depth - heating,
                temperature: ambient,
                conductance,
                stiffness,
            };
        }
        let (inner, flux, excess) = (own.conductivity / depth, self.flux + heating, ambient - own.temperature);
        // The surface is warmer than the centre by `rise`.
        let (mut outer, mut rise) = (coefficient, (flux + coefficient * excess) / (inner + coefficient));
        if emissivity > 0.0 {
            let most = (flux.max(0.0) + coefficient * ambient + inner * own.temperature.max(0.0)) / emissivity;
            let highest = (most + surroundings.powi(4)).powf(0.25) - own.temperature;
            rise = 0.0;
            for _ in 0..NEWTON_STEPS {
                let t = (own.temperature + rise).max(0.0);
                let surplus = flux + coefficient * (excess - rise)
                    - emissivity * (t.powi(4) - surroundings.powi(4))
                    - inner * rise;
                outer = coefficient + 4.0 * emissivity * t.powi(3);
                rise = highest.min(rise + surplus / (inner + outer));
            }
        }
        let conductance = inner * outer / (inner + outer);
        Surface {
            flux: inner * rise - heating,
            temperature: own.temperature + rise,
            conductance,
            stiffness: conductance * own.warming,
        }
    }
}
