//! A checked scene.

use std::ops::Range;

use super::chance::Chance;
use crate::output::Warning;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Update {
    Backward,
    Parallel,
    /// With the chance that a particle follows the one ahead.
    Generalised(Chance),
    Forward,
    Random,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    Empty,
    Step,
    Flat,
    Bernoulli,
    Stationary,
}

/// Of an open chain.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub entry: Chance,
    pub exit: Chance,
}

/// The process on a lattice of one size.
#[derive(Clone)]
pub(super) struct Process {
    pub sites: usize,
    /// At the start. That of a Bernoulli start is the mean, and need not be whole.
    pub particles: f64,
    pub ends: Option<Ends>,
    pub update: Update,
    /// One for all sites, or one for each that has another ahead.
    pub hops: Vec<Chance>,
    pub start: Start,
    /// The counted bond leads into this site. An exit leads into the one after the last.
    pub bond: usize,
}

/// A process, and what is asked of it.
pub(super) struct Ensemble {
    pub process: Process,
    /// Steps before time 0.
    pub warm_up: u64,
    /// Rising.
    pub times: Vec<u64>,
    /// Long-time rates are from this one of the times to the last: those of all jumps, and of the bond.
    pub rates_from: [Option<usize>; 2],
    pub samples: u64,
}

pub(super) struct Model {
    pub ensembles: Vec<Ensemble>,
    /// Whether the scene lists sizes, even if only one. Results then have an axis for them.
    pub lists_sizes: bool,
    /// As they were asked for, if the times were given so.
    pub scaled_times: Option<Vec<f64>>,
    pub seed: u64,
    pub has_profiles: bool,
    pub histogram_bins: usize,
    pub picture_steps: u64,
    pub warnings: Vec<Warning>,
}

impl Process {
    pub fn density(&self) -> f64 {
        self.particles / self.sites as f64
    }

    /// If it is the same on all sites.
    pub fn hop(&self) -> Option<f64> {
        (self.hops.len() == 1).then(|| self.hops[0].probability())
    }

    /// Whether it is a ring of like sites, whose stationary state is known.
    pub fn is_even_ring(&self) -> bool {
        self.ends.is_none() && self.hops.len() == 1
    }

    /// Whether every replica is such a ring, with as many particles. The Bethe ansatz solves that.
    pub fn is_solvable(&self) -> bool {
        self.is_even_ring() && self.start != Start::Bernoulli
    }

    /// μ, where the hop probability is `hop`. For the forward update, that of the holes.
    pub fn follow(&self, hop: f64) -> f64 {
        match self.update {
            Update::Parallel => 0.0,
            Update::Generalised(follow) => follow.probability(),
            _ => hop,
        }
    }

    /// The middle tenth of the sites.
    pub fn bulk(&self) -> Range<usize> {
        self.sites * 9 / 20..self.sites - self.sites * 9 / 20
    }

    /// A turn is a whole sweep, or one pick of a bond.
    pub fn turns_per_step(&self) -> u64 {
        if self.update == Update::Random { (self.sites + usize::from(self.ends.is_some())) as u64 } else { 1 }
    }

    /// The work of a step: a ring's particles, or a chain's sites.
    pub fn updates_per_step(&self) -> u64 {
        if self.ends.is_some() { self.sites as u64 } else { (self.particles.round() as u64).max(1) }
    }
}

impl Ensemble {
    pub fn end(&self) -> u64 {
        self.times[self.times.len() - 1]
    }

    /// Of one replica.
    pub fn updates(&self) -> u64 {
        (self.warm_up + self.end()) * self.process.updates_per_step()
    }

    /// It does not depend on what other sizes a scene lists.
    pub fn stream(&self, replica: u64) -> u64 {
        (self.process.sites as u64) << 40 | replica
    }
}
