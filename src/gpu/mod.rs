//! The GPU layer: adapters, typed buffers, shader composition, dispatch, pacing and timing.

mod allocation;
mod buffer;
mod context;
mod copy;
mod device;
mod kernel;
mod pacer;
mod real;
mod record;
mod shader;
mod slots;
mod stream;
mod subgroups;
#[cfg(test)]
pub(crate) mod tampering;
#[cfg(test)]
mod tests;
mod timer;
#[cfg(test)]
pub(crate) mod validation;

pub(crate) use buffer::{Binding, Buffer};
pub(crate) use context::Gpu;
pub use device::Device;
pub(crate) use device::{DeviceInfo, adapters};
pub(crate) use kernel::{Dispatch, Dispatches, Kernel};
pub(crate) use pacer::Pacer;
pub(crate) use real::Real;
pub(crate) use record::record;
pub(crate) use shader::{Shader, SourceFile, wgsl};
pub(crate) use slots::Slots;
pub(crate) use stream::Stream;
pub(crate) use timer::StageTimes;
