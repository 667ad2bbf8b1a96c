//! Time per stage.

use std::time::Instant;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use wgpu::BufferUsages;

use super::Gpu;
use crate::error::Result;

/// Passes timed in one submission. Further ones are taken to be like these.
const MAX_PASSES: u32 = 256;
pub(super) const BYTES: u64 = 16 * MAX_PASSES as u64;

/// Seconds per stage, in order of first appearance.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct StageTimes(pub IndexMap<String, f64>);

impl StageTimes {
    pub fn add(&mut self, stage: &str, seconds: f64) {
        *self.0.entry(stage.into()).or_default() += seconds;
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(stage, seconds)| self.add(stage, *seconds));
    }

    /// Adds the wall time of `work`.
    pub fn measure<T>(&mut self, stage: &str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let outcome = work();
        self.add(stage, start.elapsed().as_secs_f64());
        outcome
    }
}

/// Timestamps at the ends of passes, the only place where Apple GPUs allow them.
pub(super) struct Timer {
    queries: Option<(wgpu::QuerySet, wgpu::Buffer)>,
    /// The kernel of each pass since the last read-back.
    passes: Vec<&'static str>,
    seconds_per_tick: f64,
    pub times: StageTimes,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let mut queries = None;
        if gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            let descriptor =
                wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 * MAX_PASSES };
            let resolved = gpu.allocate("timestamps", BYTES, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC)?;
            queries = Some((gpu.device.create_query_set(&descriptor), resolved));
        }
        let seconds_per_tick = f64::from(gpu.queue.get_timestamp_period()) * 1e-9;
        Ok(Self { queries, passes: Vec::new(), seconds_per_tick, times: StageTimes::default() })
    }

    pub fn next_pass(&mut self, kernel: &'static str) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let (query_set, _) = self.queries.as_ref()?;
        let pass = self.passes.len() as u32;
        self.passes.push(kernel);
        (pass < MAX_PASSES).then_some(wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(2 * pass),
            end_of_pass_write_index: Some(2 * pass + 1),
        })
    }

    fn timed(&self) -> u32 {
        (self.passes.len() as u32).min(MAX_PASSES)
    }

    /// Copies the timestamps to `offset` in `staging`.
    pub fn resolve(&self, encoder: &mut wgpu::CommandEncoder, staging: &wgpu::Buffer, offset: u64) {
        if let Some((query_set, resolved)) = self.queries.as_ref().filter(|_| self.timed() > 0) {
            encoder.resolve_query_set(query_set, 0..2 * self.timed(), resolved, 0);
            encoder.copy_buffer_to_buffer(resolved, 0, staging, offset, 16 * u64::from(self.timed()));
        }
    }

    /// Adds up the timestamps that [`Self::resolve`] copied.
    pub fn collect(&mut self, bytes: &[u8]) {
        let scale = self.seconds_per_tick * self.passes.len() as f64 / f64::from(self.timed().max(1));
        for (kernel, pair) in self.passes.drain(..).zip(bytes.chunks_exact(16)) {
            let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(pair);
            // Some versions of macOS give zeros.
            if end > start {
                self.times.add(&format!("kernel.{kernel}"), (end - start) as f64 * scale);
            }
        }
    }
}
