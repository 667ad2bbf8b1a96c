//! The ions, in as many buffers as the device's limit on one makes necessary.

use std::ops::Range;

use super::records::{Particle, narrow, widen};
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Stream};
use crate::solvers::beam::particle;

/// So many `each` for every ion.
pub(crate) struct Chunks {
    each: usize,
    pub parts: Vec<Chunk>,
}

pub(crate) struct Chunk {
    pub ions: Range<usize>,
    pub buffer: Buffer<Particle>,
}

impl Chunks {
    /// The ions are divided equally, and so that a chunk could have `most` for each.
    pub fn new(gpu: &Gpu, label: &str, count: usize, [each, most]: [usize; 2]) -> Result<Self> {
        let room = gpu.max_storage() as usize / (size_of::<Particle>() * most.max(1));
        let size = count.div_ceil(count.div_ceil(room));
        let chunk = |first: usize| {
            let ions = first..count.min(first + size);
            Ok(Chunk { buffer: gpu.storage(label, each * ions.len())?, ions })
        };
        Ok(Self { each, parts: (0..count).step_by(size).map(chunk).collect::<Result<_>>()? })
    }

    pub fn count(&self) -> usize {
        self.parts.last().map_or(0, |last| last.ions.end)
    }

    pub fn read(&self, stream: &mut Stream) -> Result<Vec<particle::Particle>> {
        let mut all = Vec::with_capacity(self.each * self.count());
        for part in &self.parts {
            all.extend(widen(&stream.read(&part.buffer)?));
        }
        Ok(all)
    }

    pub fn write(&self, gpu: &Gpu, all: &[particle::Particle]) {
        for Chunk { ions, buffer } in &self.parts {
            gpu.write(buffer, &narrow(&all[self.each * ions.start..self.each * ions.end]));
        }
    }
}
