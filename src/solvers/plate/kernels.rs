//! What the algorithm asks of a device.

use super::cpu::CpuKernels;
use super::element::{PackedStiffness, Pair};
use super::gpu::GpuKernels;
use super::material::{Mode, Step};
use super::model::Model;
use super::strips::Divided;
use crate::error::Result;
use crate::gpu::{Device, StageTimes};
use crate::numerics::cg::Cg;
use crate::numerics::communicator::Ranks;

/// At each of an element's integration points: (moment, yielded share of the thickness), and
/// (stress, plastic strain) at the surface.
pub(super) type Sections = [[[f32; 4]; 2]; 3];

/// The material's state, and the elements' response to it.
pub(super) trait Kernels {
    /// Each element's forces if the nodes move on by `increment`. Its tangent becomes the stiffness.
    fn respond(&mut self, increment: &[f64], step: &Step, mode: Mode) -> Result<Vec<Pair>>;

    fn stiffnesses(&mut self) -> Result<Vec<PackedStiffness>>;

    /// As of the last commit.
    fn sections(&mut self) -> Result<Vec<Sections>>;

    /// Over the stiffness.
    fn cg(&mut self) -> &mut dyn Cg;

    /// By element, integration point, layer and field.
    fn state(&mut self) -> Result<Vec<[f64; 4]>>;

    fn set_state(&mut self, state: &[[f64; 4]]);

    fn times(&self) -> StageTimes {
        StageTimes::default()
    }
}

pub(super) fn start<'a>(model: &'a Model, device: &Device, ranks: Ranks) -> Result<Box<dyn Kernels + 'a>> {
    let whole: Box<dyn Kernels> = match device.gpu() {
        Some(gpu) => Box::new(GpuKernels::new(model, gpu)?),
        None => Box::new(CpuKernels::new(model)),
    };
    Ok(if ranks.is_alone() { whole } else { Box::new(Divided::new(model, whole, device, ranks)?) })
}
