//! The bunch's own field: electrostatic in the frame of its mean velocity, on a grid that follows it.

pub(super) mod green;
pub(super) mod grid;

use glam::DVec3;

use super::species::Species;
use crate::scene::units::constants::{SPEED_OF_LIGHT, VACUUM_PERMITTIVITY};

/// In standard deviations: by default a grid leaves out the ions beyond.
pub(super) const REACH: f64 = 6.0;

#[derive(Clone, Copy)]
pub(super) struct SpaceCharge {
    /// Powers of two.
    pub nodes: [usize; 3],
    pub grounded: bool,
    /// Steps from one solve to the next.
    pub every: u32,
    pub extent: Extent,
    pub periodic: Option<Periodic>,
    /// The whole units of charge that each ion deposits.
    pub units: u32,
    /// q Q / (m c ε0), for one of those units.
    pub strength: f64,
}

#[derive(Clone, Copy)]
pub(super) enum Extent {
    /// Around the ions, but for those beyond so many standard deviations.
    Fitted {
        reach: f64,
    },
    /// About the centroid, along the beam axes.
    Following {
        size: DVec3,
    },
    Fixed {
        center: DVec3,
        size: DVec3,
    },
}

/// Of a continuous beam, whose field repeats along its motion.
#[derive(Clone, Copy)]
pub(super) struct Periodic {
    /// c / f
    pub wavelength: f64,
    /// The step from which the bunch is on its own.
    pub until: u32,
}

/// What the solves have to answer for.
#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Ledger {
    /// The live ions' units of charge, less those found on the grid or seen beyond it; modulo 2³².
    pub unaccounted: u32,
    /// Ions beyond the grid: in the last solve, and the most in an earlier one.
    pub outside: u32,
    pub most_outside: u32,
    /// How often the Green function was made.
    pub spectra: u32,
}

impl Default for SpaceCharge {
    fn default() -> Self {
        Self {
            nodes: [32; 3],
            grounded: false,
            every: 1,
            extent: Extent::Fitted { reach: REACH },
            periodic: None,
            units: 1,
            strength: 0.0,
        }
    }
}

impl SpaceCharge {
    /// For `count` ions with `charge` between them.
    pub fn new(nodes: [usize; 3], species: &Species, count: usize, charge: f64) -> Self {
        // Their sum must fit 32 bits, and each must be exact in f32.
        let units: u32 = 1 << (count as u32).leading_zeros().min(20);
        let unit = charge / count as f64 / f64::from(units);
        let strength = species.charge.abs() * unit / (species.mass * SPEED_OF_LIGHT * VACUUM_PERMITTIVITY);
        Self { nodes, units, strength, ..Self::default() }
    }

    pub fn node_count(&self) -> usize {
        self.nodes.iter().product()
    }

    /// Forces are known at one more node along each axis.
    pub fn force_nodes(&self) -> [usize; 3] {
        self.nodes.map(|nodes| nodes + 1)
    }

    pub fn is_periodic(&self, step: u32) -> bool {
        self.periodic.is_some_and(|periodic| step < periodic.until)
    }
}
