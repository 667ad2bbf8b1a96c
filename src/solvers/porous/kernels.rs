//! What a run asks of a device.

use super::cpu::CpuKernels;
use super::gpu::GpuKernels;
use super::model::{Reactor, Step};
use super::state::State;
use super::survey::{Record, Survey};
use crate::error::Result;
use crate::gpu::{Device, StageTimes};

/// The most steps in a batch.
pub(super) const MAX_STEPS: usize = 64;
/// What the four solves of a step are for.
pub(super) const SOLVES: [&str; 4] = ["pressure", "oxygen", "solid_temperature", "gas_temperature"];

/// Each names one of the [`SOLVES`].
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    Unsolved(usize),
    /// Its field has left its range in a cell. The last solve stands for both temperatures.
    Beyond {
        solve: usize,
        cell: usize,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Rejection {
    /// It changed too much, or was unstable.
    TooLong(Survey),
    Failed(Fault),
}

pub(super) trait Kernels {
    /// Takes steps until one is rejected, which leaves no trace.
    fn march(&mut self, steps: &[Step]) -> Result<(Vec<Record>, Option<Rejection>)>;

    fn state(&mut self) -> Result<State>;

    /// Of each field in turn, what its fixed point holds beyond the f64 of `state`; or nothing.
    fn remainders(&mut self) -> Result<Vec<f64>> {
        Ok(Vec::new())
    }

    fn set_state(&mut self, state: &State, remainders: &[f64]);

    fn times(&self) -> StageTimes {
        StageTimes::default()
    }
}

pub(super) fn start<'a>(reactor: &'a Reactor, state: &State, device: &Device) -> Result<Box<dyn Kernels + 'a>> {
    Ok(match device.gpu() {
        Some(gpu) => Box::new(GpuKernels::new(reactor, state, gpu)?),
        None => Box::new(CpuKernels { reactor, state: state.clone() }),
    })
}
