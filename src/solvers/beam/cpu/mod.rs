//! The kernels in f64 on the host.

mod monitors;
mod piece;
pub(super) mod poisson;
pub(super) mod self_field;
pub(super) mod track;

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::kernels::{Kernels, State};
use super::model::{Model, Run};
use super::moments::{Moments, SAMPLE};
use super::particle::{ALIVE, Particle, RECORDED, live};
use super::schedule::Leg;
use crate::error::Result;
use crate::gpu::StageTimes;
use self_field::SelfField;
use track::Tracker;

pub(super) struct CpuKernels<'a> {
    tracker: Tracker<'a>,
    self_field: Option<SelfField>,
    particles: Vec<Particle>,
    records: Vec<Particle>,
    times: StageTimes,
}

impl<'a> CpuKernels<'a> {
    pub fn new(model: &'a Model, run: &'a Run) -> Self {
        Self {
            tracker: Tracker::new(model, &model.surfaces, &run.monitors, run.clock),
            self_field: run.space_charge.map(SelfField::new),
            particles: Vec::new(),
            records: Vec::new(),
            times: StageTimes::default(),
        }
    }

    fn track(&mut self, leg: &Leg) {
        let (tracker, planes) = (&self.tracker, self.tracker.monitors.planes.len());
        let self_field = self.self_field.as_ref().filter(|_| leg.solves());
        let fly = |(index, ion): (usize, &mut Particle)| {
            let kick =
                self_field.filter(|_| ion.fate == ALIVE).map(|field| leg.kick * field.force(ion.motion.position));
            let crossings = tracker.track(ion, leg.first..leg.first + leg.steps, kick.unwrap_or_default());
            crossings.into_iter().map(move |(plane, record)| (index * planes + plane, record))
        };
        let crossings: Vec<_> = self.particles.par_iter_mut().enumerate().flat_map_iter(fly).collect();
        for (index, record) in crossings {
            if self.records[index].fate != RECORDED {
                self.records[index] = record;
            }
        }
    }
}

impl Kernels for CpuKernels<'_> {
    fn run(&mut self, legs: &[Leg]) -> Result<()> {
        let mut times = std::mem::take(&mut self.times);
        for leg in legs {
            if let Some(self_field) = self.self_field.as_mut().filter(|_| leg.solves()) {
                self_field.solve(&live(&self.particles), leg.first, &mut times);
            }
            times.measure("track", || self.track(leg));
        }
        self.times = times;
        Ok(())
    }

    fn moments(&mut self) -> Result<Moments> {
        let sample =
            self.particles.iter().step_by(self.particles.len().div_ceil(SAMPLE)).filter(|ion| ion.fate == ALIVE);
        Ok(Moments::of(&live(&self.particles)).with_core(sample.map(|ion| ion.motion.position)))
    }

    fn state(&mut self) -> Result<State> {
        Ok(State {
            particles: self.particles.clone(),
            records: self.records.clone(),
            sums: self.tracker.sums.iter().map(|sum| sum.load(Ordering::Relaxed)).collect(),
            ledger: self.self_field.as_ref().map(|self_field| self_field.ledger).unwrap_or_default(),
        })
    }

    fn set_state(&mut self, state: State) {
        (self.particles, self.records) = (state.particles, state.records);
        self.tracker.sums = state.sums.into_iter().map(AtomicU64::new).collect();
        self.self_field.iter_mut().for_each(|self_field| self_field.ledger = state.ledger);
    }

    fn times(&self) -> StageTimes {
        self.times.clone()
    }
}
