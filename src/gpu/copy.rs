//! Copying between buffers by a kernel, which needs no pass of its own.

use super::{Buffer, Dispatch, Gpu, Shader, wgsl};
use crate::error::Result;

const WORKGROUP_SIZE: usize = 256;

impl Gpu {
    /// Each buffer comes with its first element. Those and `len` are multiples of 16 bytes.
    pub fn copy<T>(&self, from: (&Buffer<T>, usize), to: (&Buffer<T>, usize), len: usize) -> Result<Dispatch> {
        let shader = Shader::default().constant("WORKGROUP_SIZE", WORKGROUP_SIZE);
        let span = [from.1, to.1, len, 0].map(|count| (count * size_of::<T>() / 16) as u32);
        let bindings = [self.uniform("a copy", &span)?.binding(), from.0.read_only(), to.0.binding()];
        let kernel =
            self.kernel(&shader.include(wgsl!("common/dispatch.wgsl", "common/copy.wgsl")), "copy", &bindings)?;
        Ok((kernel, span[2].div_ceil(WORKGROUP_SIZE as u32)))
    }
}
