//! What a run asks of a device. It holds one wave of replicas, which all stand at the same turn.

use std::ops::Range;
use std::sync::Arc;

use super::automaton::Automaton;
use super::cpu::CpuKernels;
use super::gpu::GpuKernels;
use super::replica::{HEAD, Replica};
use crate::error::Result;
use crate::gpu::{Device, StageTimes};

/// The most replicas in a wave, and its most words: on a GPU, and elsewhere. One buffer of any device holds it.
const WAVE: [[usize; 2]; 2] = [[1 << 20, 1 << 25], [1 << 15, 1 << 20]];

/// Of one replica at one time.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Reading {
    pub jumps: u64,
    pub crossings: u32,
    /// The set bits of the bulk; and in the top bit, whether particles have appeared or vanished.
    pub census: u32,
}

pub(super) trait Kernels {
    /// A new wave, with these random streams.
    fn begin(&mut self, seed: u64, streams: Range<u64>) -> Result<()>;

    /// It waits for the end.
    fn march(&mut self, turns: u64) -> Result<()>;

    /// Counting starts from here.
    fn reset(&mut self);

    fn readings(&mut self) -> Result<Vec<Reading>>;

    /// For each bit, the replicas in which it is set.
    fn occupations(&mut self) -> Result<Vec<u64>>;

    fn replicas(&mut self) -> Result<Vec<Replica>>;

    fn set_replicas(&mut self, replicas: Vec<Replica>);

    fn times(&self) -> StageTimes {
        StageTimes::default()
    }
}

impl Reading {
    pub fn bulk(self) -> u64 {
        (self.census & !(1 << 31)).into()
    }

    pub fn is_astray(self) -> bool {
        self.census >> 31 == 1
    }
}

/// The replicas of a full wave.
pub(super) fn wave_size(sites: usize, samples: u64, is_hardware: bool) -> usize {
    let [replicas, words] = WAVE[usize::from(!is_hardware)];
    (replicas.min(words / (HEAD + sites.div_ceil(32))) as u64).min(samples) as usize
}

/// For waves of up to `capacity` replicas.
pub(super) fn start(automaton: Arc<Automaton>, capacity: usize, device: &Device) -> Result<Box<dyn Kernels>> {
    Ok(match device.gpu() {
        Some(gpu) => Box::new(GpuKernels::new(automaton, capacity, gpu)?),
        None => Box::new(CpuKernels { automaton, replicas: Vec::new() }),
    })
}
