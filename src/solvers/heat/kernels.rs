//! What a transient asks of a device. It holds an accepted state, and a trial one.

use super::cpu::CpuKernels;
use super::gpu::GpuKernels;
use super::model::{Loads, Model, Precision, Transient};
use super::passes::Pass;
use super::survey::Report;
use crate::error::Result;
use crate::gpu::{Device, StageTimes};

/// The most single Euler steps between two surveys, since their heat is summed in f32.
pub(super) const MAX_STEPS: usize = 1024;
/// A batch of fused steps is so many times as long.
pub(super) const FUSED_BATCH: usize = 4;

/// Which state is surveyed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Accepted,
    Trial,
    /// The trial, against the last step that was not kept.
    Checked,
}

pub(super) trait Kernels {
    /// Steps of the accepted state.
    fn euler(&mut self, steps: &[Pass]);

    /// Whether several Euler steps under the same loads share a dispatch.
    fn fuses(&self) -> bool {
        false
    }

    /// Makes the trial state: the accepted one after these super-steps.
    fn try_steps(&mut self, steps: &[Vec<Pass>]);

    /// A super-step from the accepted state, which is kept only for comparison.
    fn check(&mut self, step: &[Pass]);

    fn survey(&mut self, subject: Subject, loads: &Loads) -> Result<Report>;

    fn accept(&mut self);

    /// The accepted levels, and the highest that each has had before.
    fn state(&mut self) -> Result<[Vec<f64>; 2]>;

    /// By how many units each cell of a 64-bit state differs from its level in f64. Other states have none.
    fn remainders(&mut self) -> Result<Vec<f64>> {
        Ok(Vec::new())
    }

    fn set_state(&mut self, levels: &[f64], peaks: &[f64], remainders: &[f64]);

    fn times(&self) -> StageTimes {
        StageTimes::default()
    }
}

impl Model {
    pub fn check_precision(&self, device: &Device) -> Result<()> {
        let lacking = device.gpu().filter(|gpu| self.precision == Precision::Double && !gpu.has_f64());
        lacking.map_or(Ok(()), |gpu| {
            Err(gpu.error("it has no f64, or --portable rules that out; use \"precision\": \"wide\", or --device cpu"))
        })
    }

    /// The unknowns that the probes depend on, in order.
    pub fn watched(&self) -> Vec<usize> {
        let (body, cells) = (&self.body, self.probes.iter().flat_map(|probe| probe.cells(&self.body.grid)));
        let mut watched = Vec::from_iter(cells.flat_map(|cell| (cell..body.unknowns()).step_by(body.grid.cells)));
        watched.sort_unstable();
        watched.dedup();
        watched
    }
}

pub(super) fn start<'a>(model: &'a Model, transient: &'a Transient, device: &Device) -> Result<Box<dyn Kernels + 'a>> {
    model.check_precision(device)?;
    let mut kernels: Box<dyn Kernels> = match (device.gpu(), model.precision) {
        (None, _) => Box::new(CpuKernels::new(model, transient)),
        (Some(gpu), Precision::Double) => Box::new(GpuKernels::<f64>::new(model, transient, gpu)?),
        (Some(gpu), _) => Box::new(GpuKernels::<f32>::new(model, transient, gpu)?),
    };
    kernels.set_state(&transient.initial, &transient.initial, &[]);
    Ok(kernels)
}
