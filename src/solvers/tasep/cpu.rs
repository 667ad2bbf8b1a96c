//! The kernels on the host.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::automaton::Automaton;
use super::kernels::{Kernels, Reading};
use super::replica::Replica;
use crate::error::Result;

pub(super) struct CpuKernels {
    pub automaton: Arc<Automaton>,
    pub replicas: Vec<Replica>,
}

impl Kernels for CpuKernels {
    fn begin(&mut self, seed: u64, streams: Range<u64>) -> Result<()> {
        self.replicas = streams.into_par_iter().map(|stream| Replica::new(&self.automaton, seed, stream)).collect();
        Ok(())
    }

    fn march(&mut self, turns: u64) -> Result<()> {
        self.replicas.par_iter_mut().for_each(|replica| replica.march(&self.automaton, turns));
        Ok(())
    }

    fn reset(&mut self) {
        self.replicas.iter_mut().for_each(Replica::reset);
    }

    fn readings(&mut self) -> Result<Vec<Reading>> {
        let Automaton { sites, margin, .. } = *self.automaton;
        Ok(self.replicas.par_iter().map(|replica| replica.read(margin..sites - margin)).collect())
    }

    fn occupations(&mut self) -> Result<Vec<u64>> {
        let mut sums = vec![0; self.automaton.sites];
        sums.par_chunks_mut(32).enumerate().for_each(|(word, sums)| {
            for particles in self.replicas.iter().map(|replica| replica.words[word]) {
                sums.iter_mut().enumerate().for_each(|(bit, sum)| *sum += u64::from(particles >> bit & 1));
            }
        });
        Ok(sums)
    }

    fn replicas(&mut self) -> Result<Vec<Replica>> {
        Ok(self.replicas.clone())
    }

    fn set_replicas(&mut self, replicas: Vec<Replica>) {
        self.replicas = replicas;
    }
}
