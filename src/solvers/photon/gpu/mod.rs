//! Transport in WGSL: buffers, kernels, and dispatching until every history has ended.

mod angle_table;
mod program;
mod records;
mod tables;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use super::kernels::Kernels;
use super::model::Model;
use super::scene::{COLLISION_CAP, Fusion, Setup};
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Kernel, Shader, StageTimes, Stream};
use crate::numerics::random::words;
use program::WORKGROUP_SIZE;
use records::{Body, MAX_QUEUES, Piece, Scene, Status, Tally};
use tables::Tables;

/// Of lavapipe's 65,535 loop turns a dispatch, those that steps may plan on.
const SOFTWARE_TURNS: usize = 50_000;
/// The most histories that a lane claims at once: more would leave lanes idle at the end.
const MAX_CHUNK: u32 = 4;

type Field = [u32; 4];

/// The photons in flight at once.
fn lane_count(setup: &Setup, software: bool) -> u32 {
    let wanted: usize = match (setup.fusion, software) {
        (Fusion::Fused, false) => 1 << 18,
        (Fusion::Staged, false) => 1 << 19,
        (Fusion::Fused, true) => 2 * rayon::current_num_threads() * WORKGROUP_SIZE as usize,
        (Fusion::Staged, true) => 1 << 13,
    };
    // Within the 128 MiB that every device can bind.
    wanted.min(1 << ((96 << 20) / (program::fields(setup)[0] * size_of::<Field>())).ilog2()) as u32
}

/// What a run takes of a real GPU's memory.
pub(super) fn memory(model: &Model) -> u64 {
    let per_lane = program::fields(&model.setup).iter().sum::<usize>() * size_of::<Field>();
    // The sums count twice, for their staging buffer.
    u64::from(lane_count(&model.setup, false)) * per_lane as u64
        + Tables::estimated_bytes(model)
        + 16 * model.layout.len as u64
}

pub(super) struct GpuKernels {
    gpu: Arc<Gpu>,
    stream: Stream,
    kernels: Vec<Kernel>,
    piece: Buffer<Piece>,
    status: Buffer<Status>,
    sums: Buffer<u64>,
    lanes: u32,
    /// That a lane takes in one round of the kernels.
    steps: u32,
}

impl GpuKernels {
    pub fn new(model: &Model, gpu: &Arc<Gpu>) -> Result<Self> {
        Self::with_entries(model, gpu, |shader| shader, program::entries(model.setup.fusion))
    }

    /// Tests `extend` the shader with entry points of their own.
    fn with_entries(
        model: &Model,
        gpu: &Arc<Gpu>,
        extend: fn(Shader) -> Shader,
        entries: &[&'static str],
    ) -> Result<Self> {
        let setup = &model.setup;
        gpu.check_fit(model.layout.len, "bins of tallies", 8.0)?;
        let sums = gpu.storage("the tallies", model.layout.len)?;
        let mut tables = Tables::new(model);
        let scene = Scene::new(model, &mut tables);
        let origin = model.origin();
        let bodies: Vec<Body> = setup.solids.iter().map(|solid| Body::new(solid, origin)).collect();
        let tallies = Tally::all(model, &mut tables);

        let lanes = lane_count(setup, gpu.is_software());
        let [state, stack] = program::fields(setup).map(|fields| fields * lanes as usize);
        let (piece, status) = (gpu.table("a piece of work", &[Piece::default()])?, gpu.storage("the status", 1)?);
        let kernels = gpu.kernels(
            &extend(program::shader(model, tables.has_fluorescence, gpu.has_int64())),
            entries,
            &[
                piece.binding(),
                gpu.uniform("the scene", &[scene])?.binding(),
                gpu.uniform("the bodies", &bodies)?.binding(),
                gpu.uniform("the tallies' definitions", &tallies)?.binding(),
                gpu.table("the materials' tables", &tables.entries)?.binding(),
                gpu.table("the bins' edges", &tables.words)?.binding(),
                sums.binding(),
                status.binding(),
                gpu.storage::<Field>("the photons in flight", state)?.binding(),
                gpu.storage::<Field>("the secondary photons", stack)?.binding(),
            ],
        )?;
        let steps = match (setup.fusion, gpu.is_software()) {
            (Fusion::Staged, _) => 1,
            (Fusion::Fused, true) => (SOFTWARE_TURNS / program::turns_per_step(setup)).max(1) as u32,
            // The size of a piece is what bounds its time.
            (Fusion::Fused, false) => COLLISION_CAP,
        };
        Ok(Self { gpu: gpu.clone(), stream: Stream::new(gpu)?, kernels, piece, status, sums, lanes, steps })
    }

    /// Runs `rounds` of the kernels, and returns how many histories of the piece have ended.
    fn run_rounds(&mut self, rounds: u64, groups: u32) -> Result<u32> {
        for kernel in (0..rounds).flat_map(|_| &self.kernels) {
            self.stream.dispatch(kernel, groups);
        }
        let status = self.stream.read(&self.status)?[0];
        if status.loops_cut != 0 {
            return Err(self.gpu.error(
                "this device cuts long loops short, and one flight through these bodies and meshes takes too many turns; \
                 use coarser track-length meshes, a real GPU, or --device cpu",
            ));
        }
        Ok(status.finished)
    }
}

impl Kernels for GpuKernels {
    fn run(&mut self, histories: Range<u64>) -> Result<()> {
        let count = (histories.end - histories.start) as u32;
        let groups = count.min(self.lanes).div_ceil(WORKGROUP_SIZE);
        let piece = Piece {
            first_history: words(histories.start),
            histories: count,
            chunk: (count / self.lanes / 8).clamp(1, MAX_CHUNK),
            steps: self.steps,
            lanes: self.lanes,
            two: 2,
            queues: 1 << groups.min(MAX_QUEUES as u32).ilog2(),
        };
        self.gpu.write(&self.piece, &[piece]);
        self.stream.clear(&self.status);

        // A history takes one step at least. Then the pace so far tells how many more rounds to record.
        let steps_per_round = u64::from(self.lanes) * u64::from(self.steps);
        let least = u64::from(8 / self.steps).max(1);
        let (mut rounds, mut total) = (u64::from(count).div_ceil(steps_per_round).max(least), 0);
        let mut last_change = (0, 0);
        loop {
            let finished = self.run_rounds(rounds, groups)?;
            total += rounds;
            if finished == count {
                return Ok(());
            }
            if finished != last_change.0 {
                last_change = (finished, total);
            }
            let stalled = (total - last_change.1) * u64::from(self.steps) > 8 * u64::from(COLLISION_CAP);
            if finished > count || stalled {
                return Err(self
                    .gpu
                    .error(format!("the kernels finished {finished} of {count} histories; no result can be trusted")));
            }
            rounds =
                (total * u64::from(count - finished) / u64::from(finished.max(1))).min(4 * total).clamp(least, 1024);
        }
    }

    fn collect(&mut self) -> Result<Vec<u64>> {
        let sums = self.stream.read(&self.sums)?;
        self.stream.clear(&self.sums);
        Ok(sums)
    }

    fn times(&self) -> StageTimes {
        self.stream.kernel_times().clone()
    }
}
