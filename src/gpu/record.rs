//! Structs that Rust and WGSL share.

/// Declares structs with the layout of their WGSL namesakes. In tests, `RECORDS` lists their sizes
/// and offsets, to be compared with the shader's.
macro_rules! record {
    ($(struct $name:ident { $($field:ident: $type:ty,)+ })+) => {
        $(
            #[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
            #[repr(C)]
            pub(crate) struct $name {
                $(pub $field: $type,)+
            }
        )+

        #[cfg(test)]
        pub(crate) const RECORDS: &[$crate::gpu::validation::Record] = &[$($crate::gpu::validation::Record {
            name: stringify!($name),
            size: size_of::<$name>(),
            offsets: &[$((stringify!($field), std::mem::offset_of!($name, $field))),+],
        }),+];
    };
}
pub(crate) use record;
