//! An open GPU, and the faults that it reports.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use wgpu::Features;

use super::DeviceInfo;
use super::kernel::Pipelines;
use crate::error::{Error, Result};

/// Used where the adapter has them. Every kernel also has a form that does without.
const ACCELERATORS: Features = Features::SHADER_INT64
    .union(Features::SHADER_INT64_ATOMIC_ALL_OPS)
    .union(Features::SHADER_F64)
    .union(Features::SUBGROUP)
    .union(Features::TIMESTAMP_QUERY);

pub(crate) struct Gpu {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) info: DeviceInfo,
    pub(super) pipelines: Pipelines,
    pub(super) dispatches: AtomicU64,
    /// The first fault; later ones follow from it.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    /// No binding is larger than `largest_binding`, in bytes.
    pub(super) fn open(adapter: &wgpu::Adapter, info: DeviceInfo, largest_binding: u64) -> Result<Self> {
        // The default blocks of 256 MiB can stay nearly half empty.
        let memory_hints = wgpu::MemoryHints::MemoryUsage;
        let mut descriptor = wgpu::DeviceDescriptor { memory_hints, ..Default::default() };
        if !info.portable {
            descriptor.required_features = adapter.features() & ACCELERATORS;
            descriptor.required_limits = adapter.limits();
        }
        let binding = &mut descriptor.required_limits.max_storage_buffer_binding_size;
        *binding = largest_binding.min(*binding);
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| Error::run(format!("cannot open {}: {cause}", info.name)))?;

        // Without these, wgpu panics.
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => "the device ran out of memory".into(),
                other => other.to_string(),
            });
        }));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| {
                format!("the device was lost: its driver reset it, or it was removed ({reason:?} {message})")
            });
        });
        Ok(Self { device, queue, info, pipelines: Pipelines::default(), dispatches: AtomicU64::new(0), fault })
    }

    /// Whether the host's cores stand in for a GPU, as with lavapipe and WARP.
    pub fn is_software(&self) -> bool {
        self.info.kind == "software"
    }

    /// Whether shaders may multiply 64-bit integers and add them atomically.
    pub fn has_int64(&self) -> bool {
        self.device.features().contains(Features::SHADER_INT64 | Features::SHADER_INT64_ATOMIC_ALL_OPS)
    }

    /// The threads that a subgroup has at least; 0 where shaders have none.
    pub fn narrowest_subgroup(&self) -> usize {
        if self.device.features().contains(Features::SUBGROUP) { self.info.subgroup[0] as usize } else { 0 }
    }

    pub fn max_workgroup_size(&self) -> usize {
        let limits = self.device.limits();
        limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x) as usize
    }

    pub fn max_workgroup_bytes(&self) -> usize {
        self.device.limits().max_compute_workgroup_storage_size as usize
    }

    pub fn has_f64(&self) -> bool {
        self.device.features().contains(Features::SHADER_F64)
    }

    /// The bytes of the largest storage buffer.
    pub fn max_storage(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
    }

    /// How many have been recorded since it was opened.
    pub fn dispatches(&self) -> u64 {
        self.dispatches.load(Ordering::Relaxed)
    }

    /// An error that names this device, and its first fault if it has reported one.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        let cause = self.fault.get().cloned().unwrap_or_else(|| cause.to_string());
        Error::run(format!("{}: {cause}", self.info.name))
    }

    #[cfg(test)]
    pub fn lose(&self) {
        self.device.destroy();
    }

    pub(super) fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(self.error(fault)))
    }

    /// Runs `create`, and returns the error of kind `filter` that it caused, if any.
    pub(super) fn scoped<T>(&self, filter: wgpu::ErrorFilter, create: impl FnOnce() -> T) -> Result<T, wgpu::Error> {
        let scope = self.device.push_error_scope(filter);
        let created = create();
        pollster::block_on(scope.pop()).map_or(Ok(created), Err)
    }
}
