//! The two algorithms, each written once for every device.

mod steady;
mod stepping;
mod transient;

use super::model::Model;
use crate::error::Result;
use crate::gpu::Device;
use crate::solvers::Simulation;

pub(super) fn start<'a>(model: &'a Model, device: &Device) -> Result<Box<dyn Simulation + 'a>> {
    Ok(match &model.transient {
        Some(transient) => Box::new(transient::TransientSimulation::new(model, transient, device)?),
        None => Box::new(steady::SteadySimulation::new(model, device)?),
    })
}
