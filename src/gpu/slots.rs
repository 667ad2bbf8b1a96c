//! Uniforms that differ from one dispatch of a submission to the next.

use std::marker::PhantomData;

use bytemuck::Pod;
use wgpu::{BufferBindingType, BufferUsages};

use super::{Binding, Gpu, Kernel};
use crate::error::Result;

/// Of an offset into a uniform buffer: the most that WebGPU lets a device ask for.
const ALIGNMENT: usize = 256;

pub(crate) struct Slots<T> {
    raw: wgpu::Buffer,
    /// In bytes.
    stride: usize,
    element: PhantomData<T>,
}

impl<T> Slots<T> {
    /// A kernel may have one of these. It sees the first slot, unless another is selected.
    pub fn binding(&self) -> Binding {
        Binding {
            raw: self.raw.clone(),
            kind: BufferBindingType::Uniform,
            slot: wgpu::BufferSize::new(self.stride as u64),
        }
    }

    pub fn select(&self, kernel: &Kernel, slot: usize) -> Kernel {
        Kernel { offset: kernel.offset.map(|_| (slot * self.stride) as u32), ..kernel.clone() }
    }
}

impl Gpu {
    /// `count` uniforms, each of `len` values.
    pub fn slots<T>(&self, label: &str, count: usize, len: usize) -> Result<Slots<T>> {
        let stride = (len * size_of::<T>()).next_multiple_of(ALIGNMENT);
        let raw = self.allocate(label, (count * stride) as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST)?;
        Ok(Slots { raw, stride, element: PhantomData })
    }

    /// Fills the first slots, before the whole of the next submission.
    pub fn write_slots<T: Pod>(&self, slots: &Slots<T>, contents: &[Vec<T>]) {
        let mut bytes = vec![0; contents.len() * slots.stride];
        for (slot, values) in bytes.chunks_mut(slots.stride).zip(contents) {
            slot[..size_of_val(&values[..])].copy_from_slice(bytemuck::cast_slice(values));
        }
        self.queue.write_buffer(&slots.raw, 0, &bytes);
    }
}
