//! Recording, submitting and reading back, with proof that the work ran.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::timer::{self, StageTimes, Timer};
use super::{Buffer, Gpu, Kernel, Shader, wgsl};
use crate::error::Result;

/// WebGPU's limit on workgroups along one dimension.
const MAX_GROUPS: u32 = 65_535;

// A read-back holds the completion counter, then the timestamps, then the data.
const TIMESTAMPS_AT: u64 = 8;
const DATA_AT: u64 = TIMESTAMPS_AT + timer::BYTES;

/// Work for one GPU, in order. Nothing runs until it is submitted, as a [`Stream::read`] does.
pub(crate) struct Stream {
    gpu: Arc<Gpu>,
    encoder: wgpu::CommandEncoder,
    timer: Timer,
    /// Kept, since making one takes twenty times as long as a read-back.
    staging: wgpu::Buffer,
    /// Counts the submissions that reached their end: Metal reports aborted ones as done.
    pub(super) completed: Buffer<u32>,
    complete: Kernel,
    submitted: u32,
}

impl Stream {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let completed = gpu.storage("the completion counter", 1)?;
        let shader = Shader::default().include(wgsl!("common/complete.wgsl"));
        Ok(Self {
            encoder: gpu.device.create_command_encoder(&Default::default()),
            timer: Timer::new(gpu)?,
            staging: staging(gpu, DATA_AT)?,
            complete: gpu.kernel(&shader, "complete", &[completed.binding()])?,
            completed,
            submitted: 0,
            gpu: gpu.clone(),
        })
    }

    /// Runs at least `groups` workgroups. Past 65,535 they are folded into rows, the last of which
    /// may be too long: kernels number them with `group_index` and mask the excess.
    pub fn dispatch(&mut self, kernel: &Kernel, groups: u32) {
        self.dispatch_all(kernel.name, [(kernel, groups)]);
    }

    /// Runs kernels one after another, and times them together as `stage`. That costs less than one by one.
    pub fn dispatch_all<'a>(&mut self, stage: &'static str, work: impl IntoIterator<Item = (&'a Kernel, u32)>) {
        let count = record(&mut self.encoder, work, self.timer.next_pass(stage));
        self.gpu.dispatches.fetch_add(count, Ordering::Relaxed);
    }

    /// Lets the GPU begin while more is recorded.
    pub fn submit(&mut self) {
        self.count_completion();
        self.send();
    }

    fn count_completion(&mut self) {
        record(&mut self.encoder, [(&self.complete, 1)], None);
        self.submitted = self.submitted.wrapping_add(1);
    }

    fn send(&mut self) -> Option<wgpu::SubmissionIndex> {
        let next = self.gpu.device.create_command_encoder(&Default::default());
        self.gpu.queue.submit([std::mem::replace(&mut self.encoder, next).finish()])
    }

    pub fn clear<T>(&mut self, buffer: &Buffer<T>) {
        self.encoder.clear_buffer(&buffer.raw, 0, None);
    }

    /// Submits what has been recorded, waits for it, and returns the contents of `buffer`.
    pub fn read<T: Pod>(&mut self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        let size = (buffer.len * size_of::<T>()) as u64;
        if self.staging.size() < DATA_AT + size {
            self.staging = staging(&self.gpu, DATA_AT + size)?;
        }
        self.count_completion();
        self.encoder.copy_buffer_to_buffer(&self.completed.raw, 0, &self.staging, 0, 4);
        self.timer.resolve(&mut self.encoder, &self.staging, TIMESTAMPS_AT);
        self.encoder.copy_buffer_to_buffer(&buffer.raw, 0, &self.staging, DATA_AT, size);
        let submission = self.send();
        let gpu = &*self.gpu;

        let (sender, mapped) = std::sync::mpsc::channel();
        self.staging.map_async(wgpu::MapMode::Read, ..DATA_AT + size, move |outcome| drop(sender.send(outcome)));
        let wait = wgpu::PollType::Wait { submission_index: submission, timeout: None };
        gpu.device.poll(wait).map_err(|cause| gpu.error(cause))?;
        gpu.check()?;
        mapped.recv().map_err(|cause| gpu.error(cause))?.map_err(|cause| gpu.error(cause))?;

        let view = self.staging.get_mapped_range(..DATA_AT + size).map_err(|cause| gpu.error(cause))?;
        let completed: u32 = bytemuck::pod_read_unaligned(&view[..4]);
        self.timer.collect(&view[TIMESTAMPS_AT as usize..DATA_AT as usize]);
        let contents = bytemuck::pod_collect_to_vec(&view[DATA_AT as usize..]);
        drop(view);
        self.staging.unmap();
        if completed != self.submitted {
            return Err(
                gpu.error("the driver dropped work without a word, as a watchdog does; no result can be trusted")
            );
        }
        Ok(contents)
    }

    /// The GPU's own time in each kernel; empty where it keeps no timestamps.
    pub fn kernel_times(&self) -> &StageTimes {
        &self.timer.times
    }
}

fn staging(gpu: &Gpu, size: u64) -> Result<wgpu::Buffer> {
    gpu.allocate("reading results back", size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)
}

/// Returns the number of dispatches.
fn record<'a>(
    encoder: &mut wgpu::CommandEncoder,
    work: impl IntoIterator<Item = (&'a Kernel, u32)>,
    timestamp_writes: Option<wgpu::ComputePassTimestampWrites>,
) -> u64 {
    let mut count = 0;
    let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
    for (kernel, groups) in work.into_iter().filter(|(_, groups)| *groups > 0) {
        pass.set_pipeline(&kernel.pipeline);
        pass.set_bind_group(0, &kernel.bindings, kernel.offset.as_slice());
        let rows = groups.div_ceil(MAX_GROUPS);
        pass.dispatch_workgroups(groups.div_ceil(rows), rows, 1);
        count += 1;
    }
    count
}
