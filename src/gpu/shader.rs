//! Shaders, composed of embedded files and generated constants, and the kernels made of them.

use super::Gpu;
use super::buffer::Binding;
use crate::error::Result;

/// With more uniform buffers, lavapipe (Mesa 22.3) crashes on some shaders that branch on them.
const MAX_UNIFORMS: usize = 3;

/// A piece of WGSL, and the name that errors give it.
#[derive(Clone, Copy)]
pub(crate) struct SourceFile {
    pub path: &'static str,
    pub text: &'static str,
}

/// Embeds files of `shaders/`.
macro_rules! wgsl {
    ($($path:literal),+ $(,)?) => {
        [$($crate::gpu::SourceFile {
            path: $path,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $path)),
        }),+]
    };
}
pub(crate) use wgsl;

/// A value that WGSL can spell. Text is none, so nothing that a user typed reaches a shader.
pub(crate) trait Literal {
    fn spell(self) -> String;
}

impl Literal for bool {
    fn spell(self) -> String {
        self.to_string()
    }
}

impl Literal for u32 {
    fn spell(self) -> String {
        format!("{self}u")
    }
}

impl Literal for usize {
    fn spell(self) -> String {
        format!("{self}u")
    }
}

impl Literal for f64 {
    fn spell(self) -> String {
        format!("{:e}f", self as f32)
    }
}

/// WGSL declarations may come in any order, so composing is joining.
#[derive(Clone, Default)]
pub(crate) struct Shader {
    constants: Vec<String>,
    files: Vec<SourceFile>,
}

impl Shader {
    pub fn constant(mut self, name: &str, value: impl Literal) -> Self {
        self.constants.push(format!("const {name} = {};\n", value.spell()));
        self
    }

    pub fn include(mut self, files: impl IntoIterator<Item = SourceFile>) -> Self {
        self.files.extend(files);
        self
    }

    /// Includes `mul_wide` and the two-word accumulators in `sums`, which the caller binds.
    pub fn wide_integers(self, has_int64: bool) -> Self {
        self.include(if has_int64 { wgsl!("common/wide_int64.wgsl") } else { wgsl!("common/wide_portable.wgsl") })
    }

    pub(super) fn source(&self) -> String {
        self.constants.iter().map(String::as_str).chain(self.files.iter().map(|file| file.text)).collect()
    }

    /// The file and line behind a line of [`Self::source`].
    pub(super) fn locate(&self, line: u32) -> String {
        let mut line = (line as usize).saturating_sub(self.constants.len());
        for file in &self.files {
            let length = file.text.lines().count();
            if (1..=length).contains(&line) {
                return format!("shaders/{}:{line}", file.path);
            }
            line = line.saturating_sub(length);
        }
        "the generated constants".into()
    }
}

/// An entry point with its buffers bound.
pub(crate) struct Kernel {
    pub(super) name: &'static str,
    pub(super) pipeline: wgpu::ComputePipeline,
    pub(super) bindings: wgpu::BindGroup,
}

impl Gpu {
    /// Compiles the `entries` of a shader, with `bindings` in the order of their numbers in group 0.
    pub fn kernels(&self, shader: &Shader, entries: &[&'static str], bindings: &[Binding]) -> Result<Vec<Kernel>> {
        debug_assert!(
            bindings.iter().filter(|own| own.kind == wgpu::BufferBindingType::Uniform).count() <= MAX_UNIFORMS
        );
        let module = self.module(shader)?;
        let kernels = self.scoped(wgpu::ErrorFilter::Validation, || {
            let (layout, bindings) = self.bind(bindings);
            let kernel = |&name: &&'static str| Kernel {
                name,
                bindings: bindings.clone(),
                pipeline: self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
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
                }),
            };
            entries.iter().map(kernel).collect()
        });
        self.check()?;
        kernels.map_err(|cause| self.error(format!("cannot build a kernel: {cause}")))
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
        // must end: each of ours runs over a count or a table that the host has checked. No
        // kernel divides integers by anything but a positive constant. Bounds checks stay on.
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

    fn bind(&self, bindings: &[Binding]) -> (wgpu::PipelineLayout, wgpu::BindGroup) {
        let (slots, entries): (Vec<_>, Vec<_>) = (0..)
            .zip(bindings)
            .map(|(binding, buffer)| {
                let ty =
                    wgpu::BindingType::Buffer { ty: buffer.kind, has_dynamic_offset: false, min_binding_size: None };
                (
                    wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None },
                    wgpu::BindGroupEntry { binding, resource: buffer.raw.as_entire_binding() },
                )
            })
            .unzip();
        let layout =
            &self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &slots });
        (
            self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(layout)],
                ..Default::default()
            }),
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries }),
        )
    }
}
