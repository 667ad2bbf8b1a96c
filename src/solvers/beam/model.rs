//! A checked scene, in SI and f64.

use super::bunch::Bunch;
use super::fields::Fields;
use super::files::Findings;
use super::monitors::Monitors;
use super::particle::Clock;
use super::reference::Reference;
use super::scan::Request;
use super::space_charge::SpaceCharge;
use super::species::Species;
use super::surfaces::Surfaces;
use crate::numerics::bounds::Bounds;

pub(super) struct Model {
    pub species: Species,
    pub fields: Fields,
    pub surfaces: Surfaces,
    /// Ions are lost beyond.
    pub bounds: Bounds,
    /// The name of each fate from 1 on.
    pub losses: Vec<String>,
    pub rf: Rf,
    pub closed_orbits: Option<Request>,
    pub run: Option<Run>,
    pub findings: Findings,
}

#[derive(Clone, Copy)]
pub(super) struct Rf {
    pub frequency: Option<f64>,
    pub harmonic: Option<f64>,
}

/// The tracking of a bunch.
pub(super) struct Run {
    pub bunch: Bunch,
    pub clock: Clock,
    pub monitors: Monitors,
    pub space_charge: Option<SpaceCharge>,
    /// The steps after which the bunch is measured, rising from 0 to the last.
    pub marks: Vec<u32>,
    /// Those of them at which it is written out.
    pub snapshots: Vec<u32>,
    /// Whether lists of the ions are among the results.
    pub save_particles: bool,
    pub reference: Reference,
    /// Whether it is a surprise if no ion completes a turn.
    pub expects_turns: bool,
}

impl Model {
    /// The length of a run's integer sums.
    pub fn sums(&self, run: &Run) -> usize {
        run.monitors.fate_sum(self.losses.len() as u32) + 1
    }
}
