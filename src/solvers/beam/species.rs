//! The ion, and its kinematics. Momenta are u = βγ, and energies are kinetic, in keV.

use crate::scene::units::constants::{KEV, SPEED_OF_LIGHT};

#[derive(Clone, Copy, Debug)]
pub(super) struct Species {
    pub charge: f64,
    pub mass: f64,
}

impl Species {
    pub fn rest_energy(&self) -> f64 {
        self.mass * SPEED_OF_LIGHT.powi(2) / KEV
    }

    /// mc² / q, in volts.
    pub fn rest_voltage(&self) -> f64 {
        self.mass * SPEED_OF_LIGHT.powi(2) / self.charge
    }

    pub fn momentum(&self, energy: f64) -> f64 {
        let excess = energy / self.rest_energy();
        (excess * (2.0 + excess)).sqrt()
    }

    pub fn energy(&self, momentum: f64) -> f64 {
        self.rest_energy() * momentum.powi(2) / (1.0 + momentum.hypot(1.0))
    }
}
