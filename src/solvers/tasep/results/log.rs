//! What is kept of an ensemble as it goes.

use std::ops::Range;

use crate::solvers::tasep::automaton::Automaton;
use crate::solvers::tasep::histogram::MAX_BINS;
use crate::solvers::tasep::kernels::Reading;
use crate::solvers::tasep::model::Ensemble;
use crate::solvers::tasep::tally::{BATCHES, Tally};

/// The replicas that have reached one time.
#[derive(Clone, Default)]
pub(crate) struct Moment {
    pub jumps: Tally,
    pub crossings: Tally,
    /// The particles in the bulk of an open chain.
    pub bulk: Tally,
    /// For each site, the replicas that have a particle there; empty without profiles.
    pub occupations: Vec<u64>,
}

pub(crate) struct Log {
    pub moments: Vec<Moment>,
    /// Readings in which particles had appeared or vanished.
    pub astray: u64,
}

/// At the most, with the results that are made of it.
pub(crate) fn memory(ensemble: &Ensemble, has_profiles: bool) -> usize {
    ensemble.times.len()
        * (3 * BATCHES * (8 * MAX_BINS + 208) + if has_profiles { 40 * ensemble.process.sites } else { 0 })
}

impl Log {
    pub fn new(ensemble: &Ensemble, has_profiles: bool) -> Self {
        let occupations = vec![0; if has_profiles { ensemble.process.sites } else { 0 }];
        Self { moments: vec![Moment { occupations, ..Moment::default() }; ensemble.times.len()], astray: 0 }
    }

    /// `set` has the occupations of the bits, if those are wanted.
    pub fn add(&mut self, time: usize, automaton: &Automaton, replicas: Range<u64>, readings: &[Reading], set: &[u64]) {
        let Moment { jumps, crossings, bulk, occupations } = &mut self.moments[time];
        jumps.add(replicas.clone(), |own| readings[own].jumps);
        crossings.add(replicas.clone(), |own| readings[own].crossings.into());
        if automaton.ends.is_some() {
            let sites = (automaton.sites - 2 * automaton.margin) as u64;
            bulk.add(replicas, |own| automaton.particles(readings[own].bulk(), sites));
        }
        for (site, sum) in occupations.iter_mut().enumerate() {
            *sum += automaton.particles(set[automaton.bit(site)], readings.len() as u64);
        }
        self.astray += readings.iter().filter(|reading| reading.is_astray()).count() as u64;
    }

    /// Takes in other replicas.
    pub fn merge(&mut self, other: &Self) {
        self.astray += other.astray;
        for (own, other) in self.moments.iter_mut().zip(&other.moments) {
            own.jumps.merge(&other.jumps);
            own.crossings.merge(&other.crossings);
            own.bulk.merge(&other.bulk);
            own.occupations.iter_mut().zip(&other.occupations).for_each(|(sum, other)| *sum += other);
        }
    }

    pub fn save(&self, put: &mut dyn FnMut(u64)) {
        put(self.astray);
        for Moment { jumps, crossings, bulk, occupations } in &self.moments {
            [jumps, crossings, bulk].into_iter().for_each(|tally| tally.save(put));
            occupations.iter().for_each(|&sum| put(sum));
        }
    }

    pub fn restore(&mut self, saved: &mut dyn Iterator<Item = u64>) -> Option<()> {
        self.astray = saved.next()?;
        for Moment { jumps, crossings, bulk, occupations } in &mut self.moments {
            [jumps, crossings, bulk].into_iter().try_for_each(|tally| tally.restore(saved))?;
            occupations.iter_mut().try_for_each(|sum| saved.next().map(|own| *sum = own))?;
        }
        Some(())
    }
}
