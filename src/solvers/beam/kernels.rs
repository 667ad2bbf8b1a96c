//! What the simulation asks of a device.

use super::cpu::CpuKernels;
use super::gpu::GpuKernels;
use super::model::{Model, Run};
use super::moments::Moments;
use super::particle::Particle;
use super::schedule::Leg;
use super::space_charge::Ledger;
use crate::error::Result;
use crate::gpu::{Device, StageTimes};

/// All that changes as a bunch is tracked.
#[derive(Clone, Default, PartialEq)]
pub(super) struct State {
    pub particles: Vec<Particle>,
    /// For each ion, its crossing of each plane.
    pub records: Vec<Particle>,
    /// As [`super::monitors::Monitors`] lays them out.
    pub sums: Vec<u64>,
    pub ledger: Ledger,
}

pub(super) trait Kernels {
    /// Returns when they are done.
    fn run(&mut self, legs: &[Leg]) -> Result<()>;

    /// Of the live ions.
    fn moments(&mut self) -> Result<Moments>;

    fn state(&mut self) -> Result<State>;

    fn set_state(&mut self, state: State);

    fn times(&self) -> StageTimes;
}

/// With the bunch at its start.
pub(super) fn start<'a>(model: &'a Model, run: &'a Run, device: &Device) -> Result<Box<dyn Kernels + 'a>> {
    let mut kernels: Box<dyn Kernels> = match device.gpu() {
        Some(gpu) => Box::new(GpuKernels::new(model, run, gpu)?),
        None => Box::new(CpuKernels::new(model, run)),
    };
    kernels.set_state(State {
        particles: run.bunch.particles(&model.species, &run.clock),
        records: vec![Particle::default(); run.bunch.count() * run.monitors.planes.len()],
        sums: vec![0; model.sums(run)],
        ledger: Ledger::default(),
    });
    Ok(kernels)
}
