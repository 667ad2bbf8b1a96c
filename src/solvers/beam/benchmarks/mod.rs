//! The benchmarks of single stages. `benches/peers/` has the same work in CUDA.

pub(super) mod deposit;
pub(super) mod poisson;
pub(super) mod track;

use std::time::Instant;

use super::model::{Model, Run};
use crate::error::Result;
use crate::gpu::{Buffer, Dispatch, Gpu, Stream};
use crate::scene::Field;

/// How often a short operation is repeated before the wait. Slow devices need no repeats.
fn repeats(gpu: &Gpu) -> u32 {
    if gpu.is_software() { 1 } else { 100 }
}

fn read_run(root: &Field) -> Result<(Model, Run)> {
    root.keys(&super::schema::keys().names())?;
    let mut model = super::scene::read(root)?;
    let run = model.run.take().ok_or_else(|| root.error("the benchmark needs a bunch"))?;
    Ok((model, run))
}

/// The seconds that `work` takes each time, out of `repeats`. Reading the `small` buffer waits for the GPU.
fn seconds_each<T: bytemuck::Pod>(
    stream: &mut Stream,
    work: &[Dispatch],
    repeats: u32,
    small: &Buffer<T>,
) -> Result<f64> {
    let start = Instant::now();
    stream.dispatch_all("benchmark", (0..repeats).flat_map(|_| work.iter().map(|(kernel, groups)| (kernel, *groups))));
    stream.read(small)?;
    Ok(start.elapsed().as_secs_f64() / f64::from(repeats))
}
