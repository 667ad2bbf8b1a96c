//! The floating-point types of kernels that exist in both precisions.

use bytemuck::Pod;
use rayon::prelude::*;

pub(crate) trait Real: Pod + Send + Sync + Into<f64> {
    /// One line of WGSL.
    const DECLARATION: &'static str;

    fn nearest(value: f64) -> Self;

    fn narrow(values: &[f64]) -> Vec<Self> {
        values.par_iter().with_min_len(1 << 16).map(|&value| Self::nearest(value)).collect()
    }

    fn widen(values: &[Self]) -> Vec<f64> {
        values.par_iter().with_min_len(1 << 16).map(|&value| value.into()).collect()
    }
}

impl Real for f32 {
    const DECLARATION: &'static str = "alias Real = f32;\n";

    fn nearest(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    const DECLARATION: &'static str = "enable wgpu_f64; alias Real = f64;\n";

    fn nearest(value: f64) -> Self {
        value
    }
}
