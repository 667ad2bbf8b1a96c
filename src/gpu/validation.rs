//! Checks on a shader that need no device.

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::Shader;

/// The layout of a Rust struct that has a WGSL namesake.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub name: &'static str,
    pub size: usize,
    pub offsets: &'static [(&'static str, usize)],
}

impl Shader {
    fn parsed(&self) -> naga::Module {
        let source = self.source();
        naga::front::wgsl::parse_str(&source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)))
    }

    pub fn assert_layouts(&self, records: &[Record]) {
        let module = self.parsed();
        for record in records {
            let namesake = module.types.iter().find(|(_, own)| own.name.as_deref() == Some(record.name));
            let Some(naga::TypeInner::Struct { members, span }) = namesake.map(|(_, own)| &own.inner) else {
                panic!("the shader has no struct {}", record.name)
            };
            let offsets: Vec<_> =
                members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
            assert_eq!((&offsets[..], *span as usize), (record.offsets, record.size), "{}", record.name);
        }
    }

    /// Validates the shader, and translates it for DirectX and Metal. A `portable` one must also fit WebGPU's default
    /// limits. Another is spared what a back end lacks: Metal has no f64, and no 64-bit atomic add.
    pub fn assert_translates(&self, portable: bool) {
        let module = self.parsed();
        let validated = |capabilities| Validator::new(ValidationFlags::all(), capabilities).validate(&module);
        let info = validated(if portable { Capabilities::empty() } else { hlsl::supported_capabilities() }).unwrap();
        let shader_model = if portable { hlsl::ShaderModel::V5_1 } else { hlsl::ShaderModel::V6_6 };
        let (options, pipeline) = (hlsl::Options { shader_model, ..Default::default() }, Default::default());
        let written = hlsl::Writer::new(&mut String::new(), &options, &pipeline).write(&module, &info, None).unwrap();
        assert!(written.entry_point_names.iter().all(Result::is_ok));
        if validated(msl::supported_capabilities()).is_ok() {
            let options = msl::Options { lang_version: (2, 3), ..Default::default() };
            let (_, written) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
            assert!(written.entry_point_names.iter().all(Result::is_ok));
        }
        if !portable {
            return;
        }

        let limits = wgpu::Limits::default();
        let threads = module.entry_points.iter().map(|entry| entry.workgroup_size.iter().product::<u32>());
        assert!(threads.max() <= Some(limits.max_compute_invocations_per_workgroup));
        let sizes = |wanted: fn(naga::AddressSpace) -> bool| {
            let variables = module.global_variables.iter().filter(move |(_, variable)| wanted(variable.space));
            variables.map(|(_, variable)| module.types[variable.ty].inner.size(module.to_ctx()))
        };
        let workgroup: u32 =
            sizes(|space| space == naga::AddressSpace::WorkGroup).map(|size| size.next_multiple_of(16)).sum();
        assert!(workgroup <= limits.max_compute_workgroup_storage_size);
        assert!(
            sizes(|space| matches!(space, naga::AddressSpace::Storage { .. })).count() as u32
                <= limits.max_storage_buffers_per_shader_stage
        );
        assert!(
            sizes(|space| space == naga::AddressSpace::Uniform)
                .all(|size| u64::from(size) <= limits.max_uniform_buffer_binding_size)
        );
    }
}
