//! Typed buffers.

use std::marker::PhantomData;

use bytemuck::Pod;
use wgpu::{BufferBindingType, BufferUsages};

use super::Gpu;
use crate::error::{Error, Result};
use crate::formats::number::bytes;

/// wgpu keeps a copy of what is written, often on the card, until it has arrived. So much goes at a time.
pub(super) const UPLOAD_BYTES: usize = 16 << 20;

/// A clone is the same memory.
#[derive(Clone)]
pub(crate) struct Buffer<T> {
    pub(super) raw: wgpu::Buffer,
    pub(super) len: usize,
    kind: BufferBindingType,
    element: PhantomData<T>,
}

/// A buffer of any type, as a kernel is given it.
#[derive(Clone)]
pub(crate) struct Binding {
    pub(super) raw: wgpu::Buffer,
    pub(super) kind: BufferBindingType,
    /// The size of the part that a dispatch sees, if it selects one.
    pub(super) slot: Option<wgpu::BufferSize>,
}

impl<T> Buffer<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    /// The same bytes, as elements of another type.
    pub fn cast<U>(&self) -> Buffer<U> {
        let len = self.len * size_of::<T>() / size_of::<U>();
        Buffer { raw: self.raw.clone(), len, kind: self.kind, element: PhantomData }
    }

    pub fn binding(&self) -> Binding {
        Binding { raw: self.raw.clone(), kind: self.kind, slot: None }
    }

    /// For a kernel that declares it as `var<storage, read>`.
    pub fn read_only(&self) -> Binding {
        Binding { raw: self.raw.clone(), kind: BufferBindingType::Storage { read_only: true }, slot: None }
    }
}

impl Gpu {
    /// Zeroed `var<storage, read_write>`. `label` completes "too little memory for ...".
    pub fn storage<T: Pod>(&self, label: &str, len: usize) -> Result<Buffer<T>> {
        self.buffer(label, len, BufferBindingType::Storage { read_only: false })
    }

    /// `var<storage, read>`.
    pub fn table<T: Pod>(&self, label: &str, contents: &[T]) -> Result<Buffer<T>> {
        let buffer = self.buffer(label, contents.len(), BufferBindingType::Storage { read_only: true })?;
        self.write(&buffer, contents);
        Ok(buffer)
    }

    /// `var<uniform>`.
    pub fn uniform<T: Pod>(&self, label: &str, contents: &[T]) -> Result<Buffer<T>> {
        let buffer = self.buffer(label, contents.len(), BufferBindingType::Uniform)?;
        self.write(&buffer, contents);
        Ok(buffer)
    }

    /// Takes effect before the whole of the next submission.
    pub fn write<T: Pod>(&self, buffer: &Buffer<T>, contents: &[T]) {
        self.write_from(buffer, 0, contents);
    }

    /// The same, from the element `first` on.
    pub fn write_from<T: Pod>(&self, buffer: &Buffer<T>, first: usize, contents: &[T]) {
        self.upload(&buffer.raw, first * size_of::<T>(), bytemuck::cast_slice(contents));
    }

    fn upload(&self, buffer: &wgpu::Buffer, start: usize, contents: &[u8]) {
        for (offset, piece) in (start..).step_by(UPLOAD_BYTES).zip(contents.chunks(UPLOAD_BYTES)) {
            self.queue.write_buffer(buffer, offset as u64, piece);
            if piece.len() == UPLOAD_BYTES {
                let wait = wgpu::PollType::Wait { submission_index: self.queue.submit([]), timeout: None };
                // A fault is reported by the next read-back.
                self.device.poll(wait).ok();
            }
        }
    }

    /// Refuses `count` things that take so many bytes `each` of one storage buffer, and says how many would fit.
    pub fn check_fit(&self, count: usize, things: &str, each: f64) -> Result<()> {
        let most = (self.max_storage() as f64 / each) as usize;
        if count <= most {
            return Ok(());
        }
        let (size, limit) = (bytes((count as f64 * each) as u64), self.limit_of(self.max_storage()));
        Err(self.too_large(format!("{count} {things} need a buffer of {size}, and {limit}: {most} would fit")))
    }

    fn limit_of(&self, limit: u64) -> String {
        format!("one holds {} at most{}", bytes(limit), if self.info.portable { " under --portable" } else { "" })
    }

    fn too_large(&self, cause: String) -> Error {
        let mut error = self.error(cause);
        error.is_too_large = true;
        error
    }

    fn buffer<T: Pod>(&self, label: &str, len: usize, kind: BufferBindingType) -> Result<Buffer<T>> {
        let (size, usage) = self.size_and_usage::<T>(label, len, kind)?;
        let raw = self.allocate(label, size, usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)?;
        Ok(Buffer { raw, len, kind, element: PhantomData })
    }

    fn size_and_usage<T>(&self, label: &str, len: usize, kind: BufferBindingType) -> Result<(u64, BufferUsages)> {
        let (usage, limit) = match kind {
            BufferBindingType::Uniform => (BufferUsages::UNIFORM, self.device.limits().max_uniform_buffer_binding_size),
            BufferBindingType::Storage { .. } => (BufferUsages::STORAGE, self.max_storage()),
        };
        // An empty binding is invalid.
        let size = (len.max(1) as u64).saturating_mul(size_of::<T>() as u64);
        if size > limit {
            let (size, limit) = (bytes(size), self.limit_of(limit));
            return Err(
                self.too_large(format!("too little memory for {label}: that takes a buffer of {size}, and {limit}"))
            );
        }
        Ok((size, usage))
    }

    pub(super) fn allocate(&self, label: &str, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        let buffer = self
            .scoped(wgpu::ErrorFilter::OutOfMemory, || self.device.create_buffer(&descriptor))
            .map_err(|_| self.too_large(format!("too little memory for {label}: {} are not free", bytes(size))))?;
        self.check()?;
        Ok(buffer)
    }
}
