//! A solve under way, as the run loop sees it.

use std::time::{Duration, Instant};

use super::model::Model;
use super::refinement::Refinement;
use super::results;
use crate::error::Result;
use crate::gpu::Device;
use crate::numerics::communicator::Ranks;
use crate::solvers::{Progress, Results, Simulation, state};

pub(super) struct LinearSimulation<'a> {
    model: &'a Model,
    refinement: Refinement<'a>,
    elapsed: Duration,
}

impl<'a> LinearSimulation<'a> {
    pub fn new(model: &'a Model, device: &Device, ranks: Ranks) -> Result<Self> {
        let refinement = Refinement::new(&model.matrix, &model.rhs, &model.options, device, ranks)?;
        Ok(Self { model, refinement, elapsed: Duration::ZERO })
    }
}

impl Simulation for LinearSimulation<'_> {
    fn advance(&mut self) -> Result<Progress> {
        let start = Instant::now();
        self.refinement.advance()?;
        self.elapsed += start.elapsed();
        let fraction = self.refinement.estimate().ln() / self.model.options.tolerance.ln();
        Ok(Progress {
            done: self.refinement.iterations() as u64,
            unit: "iterations",
            fraction: (fraction > 0.0).then_some(fraction.min(1.0)),
            elapsed: self.elapsed,
            finished: self.refinement.ending.is_some(),
        })
    }

    fn save(&mut self) -> Result<Vec<u8>> {
        let [head, x, estimates, rounds, round] = self.refinement.save()?;
        Ok(state::pack(&[&[self.elapsed.as_secs_f64()], &head, &x, &estimates, &rounds, &round]))
    }

    fn restore(&mut self, saved: &[u8]) -> Result<()> {
        let [elapsed, own @ ..] = state::unpack(saved, [Some(1), None, None, None, None, None])?;
        self.elapsed = Duration::try_from_secs_f64(elapsed[0]).unwrap_or_default();
        self.refinement.restore(own)
    }

    fn results(&mut self) -> Result<Results> {
        results::of(self.model, &self.refinement.findings()?, &self.refinement)
    }
}
