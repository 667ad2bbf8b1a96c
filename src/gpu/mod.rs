//! The GPU layer: adapters, typed buffers, shader composition, dispatch, pacing and timing.

mod buffer;
mod context;
mod device;
mod pacer;
mod record;
mod shader;
mod stream;
#[cfg(test)]
mod tests;
mod timer;
#[cfg(test)]
pub(crate) mod validation;

pub(crate) use buffer::Buffer;
pub(crate) use context::Gpu;
pub use device::Device;
pub(crate) use device::{DeviceInfo, adapters};
pub(crate) use pacer::Pacer;
pub(crate) use record::record;
pub(crate) use shader::{Kernel, Shader, SourceFile, wgsl};
pub(crate) use stream::Stream;
pub(crate) use timer::StageTimes;
