//! Kernels: a shader's entry points, compiled once for each device, with their buffers bound.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use wgpu::{BindGroupLayout, BufferBindingType, ComputePipeline};

use super::{Binding, Gpu, Shader};
use crate::error::Result;

/// With more uniform buffers, lavapipe (Mesa 22.3) crashes on some shaders that branch on them.
const MAX_UNIFORMS: usize = 3;

#[derive(Clone)]
pub(crate) struct Kernel {
    pub(super) name: &'static str,
    pub(super) pipeline: ComputePipeline,
    pub(super) bindings: wgpu::BindGroup,
    /// Into its slots, if it has any.
    pub(super) offset: Option<u32>,
}

/// A kernel, with its number of workgroups.
pub(crate) type Dispatch = (Kernel, u32);
pub(crate) type Dispatches = Vec<Dispatch>;

#[derive(PartialEq, Eq, Hash)]
struct Recipe {
    source: String,
    entries: Vec<&'static str>,
    /// Each with whether it has slots.
    kinds: Vec<(BufferBindingType, bool)>,
}

type Compiled = (BindGroupLayout, Vec<ComputePipeline>);

#[derive(Default)]
pub(super) struct Pipelines(Mutex<HashMap<Recipe, Compiled>>);

impl Gpu {
    /// The `entries` of a shader, with `bindings` in the order of their numbers in group 0.
    pub fn kernels(&self, shader: &Shader, entries: &[&'static str], bindings: &[Binding]) -> Result<Vec<Kernel>> {
        let kinds: Vec<_> = bindings.iter().map(|own| (own.kind, own.slot.is_some())).collect();
        debug_assert!(kinds.iter().filter(|kind| kind.0 == BufferBindingType::Uniform).count() <= MAX_UNIFORMS);
        let recipe = Recipe { source: shader.source(), entries: entries.into(), kinds };
        let known = || self.pipelines.0.lock().unwrap_or_else(PoisonError::into_inner);
        let compiled = known().get(&recipe).cloned();
        let (layout, pipelines) = compiled.map_or_else(|| self.compile(shader, &recipe), Ok)?;
        known().insert(recipe, (layout.clone(), pipelines.clone()));

        let bound: Vec<_> = (0..)
            .zip(bindings)
            .map(|(binding, own)| wgpu::BindGroupEntry {
                binding,
                resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                    buffer: &own.raw,
                    offset: 0,
                    size: own.slot,
                }),
            })
            .collect();
        let offset = bindings.iter().find_map(|own| own.slot).map(|_| 0);
        let bindings =
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &bound });
        self.check()?;
        let kernel = |(&name, pipeline)| Kernel { name, pipeline, bindings: bindings.clone(), offset };
        Ok(entries.iter().zip(pipelines).map(kernel).collect())
    }

    pub fn kernel(&self, shader: &Shader, entry: &'static str, bindings: &[Binding]) -> Result<Kernel> {
        Ok(self.kernels(shader, &[entry], bindings)?.remove(0))
    }

    fn compile(&self, shader: &Shader, recipe: &Recipe) -> Result<Compiled> {
        let module = self.module(shader)?;
        #[cfg(test)]
        shader.assert_translates(self.info.portable);
        let slot = |(binding, &(ty, has_dynamic_offset))| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None },
            count: None,
        };
        let slots: Vec<_> = (0..).zip(&recipe.kinds).map(slot).collect();
        let compiled = self.scoped(wgpu::ErrorFilter::Validation, || {
            let group =
                self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &slots });
            let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&group)],
                ..Default::default()
            });
            let pipeline = |&name: &&'static str| {
                self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(name),
                    layout: Some(&layout),
                    module: &module,
                    entry_point: Some(name),
                    // Kernels clear workgroup memory themselves: some drivers do it on one thread.
                    compilation_options: wgpu::PipelineCompilationOptions {
                        constants: &[],
                        zero_initialize_workgroup_memory: false,
                    },
                    cache: None,
                })
            };
            (group, recipe.entries.iter().map(pipeline).collect())
        });
        self.check()?;
        compiled.map_err(|cause| self.error(format!("cannot build a kernel: {cause}")))
    }

    #[expect(unsafe_code)]
    fn module(&self, shader: &Shader) -> Result<wgpu::ShaderModule> {
        let descriptor =
            wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(shader.source().into()) };
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: false,
            int_div_checks: false,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        let mut module = None;
        // SAFETY: the injected loop counters cost up to a factor of three. Without them every loop
        // must end: each of ours runs over a count or a table that the host has checked, or until
        // a random word is accepted. No kernel divides integers by what can be zero. Bounds checks stay on.
        let created = self.scoped(wgpu::ErrorFilter::Validation, || unsafe {
            module.insert(self.device.create_shader_module_trusted(descriptor, checks)).clone()
        });
        created.map_err(|cause| {
            let messages = module.map(|module| pollster::block_on(module.get_compilation_info()).messages);
            let location = messages.and_then(|messages| messages.first()?.location);
            let place = location.map_or("a shader".into(), |location| shader.locate(location.line_number));
            self.error(format!("cannot compile {place}: {cause}"))
        })
    }
}
