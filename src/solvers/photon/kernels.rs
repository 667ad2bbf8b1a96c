//! What a run asks of a device. It holds the sums of the histories since the last read-back.

use std::ops::Range;

use super::cpu::CpuKernels;
use super::gpu::GpuKernels;
use super::model::Model;
use crate::error::Result;
use crate::gpu::{Device, StageTimes};

pub(super) trait Kernels {
    /// Follows `histories` to their ends, and adds their scores to the sums.
    fn run(&mut self, histories: Range<u64>) -> Result<()>;

    /// Takes the sums, and leaves zeros.
    fn collect(&mut self) -> Result<Vec<u64>>;

    fn times(&self) -> StageTimes {
        StageTimes::default()
    }
}

pub(super) fn start<'a>(model: &'a Model, device: &Device) -> Result<Box<dyn Kernels + 'a>> {
    Ok(match device.gpu() {
        Some(gpu) => Box::new(GpuKernels::new(model, gpu)?),
        None => Box::new(CpuKernels::new(model)),
    })
}
