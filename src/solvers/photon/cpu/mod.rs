//! Transport on the host, in f64: the oracle for the shaders, and what runs with no driver.
//!
//! Unlike the shaders, it draws angles by rejection, and finds mesh cells by sorting.

mod interact;
mod tally;
mod trace;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::DVec3;
use rayon::prelude::*;

use super::geometry::{Ray, Walker};
use super::kernels::Kernels;
use super::model::Model;
use crate::error::Result;
use crate::numerics::random::Random;
use tally::Scorer;

#[derive(Clone, Copy)]
struct Photon {
    ray: Ray,
    energy: f64,
    weight: f64,
    /// Its own and its ancestors'.
    collisions: u32,
    /// Of the last collision.
    region: Option<usize>,
}

/// Follows histories on one thread.
struct Worker<'a> {
    model: &'a Model,
    random: Random,
    walker: Walker,
    stack: Vec<Photon>,
    /// The weight at the first collision of the history.
    first_weight: f64,
    scorer: Scorer<'a>,
}

impl<'a> Worker<'a> {
    /// Its scores have all reached `sums` once it is dropped.
    fn new(model: &'a Model, sums: &'a [AtomicU64]) -> Self {
        Self {
            model,
            random: Random::new(0, 0),
            walker: Walker::default(),
            stack: Vec::new(),
            first_weight: 1.0,
            scorer: Scorer::new(model, sums),
        }
    }

    /// Follows history number `index`, and shows each flight's start and, unless it escapes, end.
    fn history(&mut self, index: u64, mut show: impl FnMut(Ray, Option<DVec3>)) {
        self.random = Random::new(self.model.setup.seed, index);
        let energy = self.model.setup.source.spectrum.sample(&mut self.random);
        let ray = self.model.beam.sample(&mut self.random);
        self.scorer.begin_history(energy, &self.random);
        let mut next = Some(Photon { ray, energy, weight: 1.0, collisions: 0, region: None });
        while let Some(photon) = next.or_else(|| self.stack.pop()) {
            let arrived = self.trace(photon);
            show(photon.ray, arrived.map(|arrived| arrived.ray.origin));
            next = arrived.and_then(|arrived| self.interact(arrived));
        }
        self.scorer.end_history(&mut self.random);
    }
}

pub(super) struct CpuKernels<'a> {
    model: &'a Model,
    sums: Vec<AtomicU64>,
}

impl<'a> CpuKernels<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, sums: (0..model.layout.len).map(|_| AtomicU64::new(0)).collect() }
    }
}

impl Kernels for CpuKernels<'_> {
    fn run(&mut self, histories: Range<u64>) -> Result<()> {
        let worker = || Worker::new(self.model, &self.sums);
        histories.into_par_iter().for_each_init(worker, |worker, index| worker.history(index, |_, _| {}));
        Ok(())
    }

    fn collect(&mut self) -> Result<Vec<u64>> {
        Ok(self.sums.iter().map(|sum| sum.swap(0, Ordering::Relaxed)).collect())
    }
}

/// The flights of the first `histories`, for drawing: each one's ray and, unless it escapes, end.
pub(super) fn flights(model: &Model, histories: u64) -> Vec<(Ray, Option<DVec3>)> {
    let mut flights = Vec::new();
    let mut worker = Worker::new(model, &[]);
    for index in 0..histories {
        worker.history(index, |ray, end| flights.push((ray, end)));
    }
    flights
}
