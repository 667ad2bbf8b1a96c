//! The kernels in WGSL. The ions stay on the device, and the host only records dispatches.

pub(super) mod chunks;
pub(super) mod poisson;
pub(super) mod program;
pub(super) mod records;
pub(super) mod self_field;
pub(super) mod survey;
pub(super) mod tables;

use std::sync::Arc;

use super::kernels::{Kernels, State};
use super::model::{Model, Run};
use super::moments::Moments;
use super::schedule::Leg;
use crate::error::Result;
use crate::gpu::{Buffer, Dispatches, Gpu, StageTimes, Stream};
use chunks::{Chunk, Chunks};
use program::TRACK_GROUP;
use records::Particle;
use self_field::SelfField;
use survey::Survey;
use tables::{MAX_LEGS, MAX_PHASES, Tables};

/// Steps a dispatch in software, whose loops have a limit.
const SOFTWARE_STEPS: u32 = 16;
/// The pass that holds all the dispatches whose stages are not timed apart.
const UNTIMED: &str = "rest";

pub(super) struct GpuKernels<'a> {
    gpu: Arc<Gpu>,
    run: &'a Run,
    tables: Tables,
    stream: Stream,
    particles: Chunks,
    records: Chunks,
    /// The last one counts loops that were cut short.
    sums: Buffer<u64>,
    schedule: Buffer<u32>,
    /// For each leg of a schedule, one for each chunk.
    track: Vec<Dispatches>,
    survey: Survey,
    self_field: SelfField,
}

pub(super) fn memory(model: &Model, run: &Run) -> usize {
    let ions = size_of::<Particle>() * run.bunch.count() * (1 + run.monitors.planes.len());
    let grid = run.space_charge.map_or(0, |settings| settings.node_count() * if settings.grounded { 24 } else { 44 });
    ions + grid + 8 * model.sums(run) + Tables::bytes(model)
}

impl<'a> GpuKernels<'a> {
    pub fn new(model: &Model, run: &'a Run, gpu: &Arc<Gpu>) -> Result<Self> {
        let (count, planes) = (run.bunch.count(), run.monitors.planes.len());
        let particles = Chunks::new(gpu, "the particles", count, [1, planes])?;
        let records = Chunks::new(gpu, "the particles at each plane", count, [planes; 2])?;
        let sums = gpu.storage("the turns and probes", model.sums(run) + 1)?;
        let schedule = gpu.uniform("the schedule", &vec![0; 4 * MAX_LEGS + MAX_PHASES])?;
        let survey = Survey::new(gpu, &particles)?;
        let self_field = SelfField::new(gpu, run.space_charge, &particles, &survey)?;
        let (tables, contents) = Tables::new(model, run);
        let shader = program::shader(&tables, model, run, gpu.has_int64(), gpu.is_software());
        let machine = if gpu.is_software() { Gpu::table } else { Gpu::uniform }(gpu, "the sources", &contents.machine)?;
        let (maps, rows) = (gpu.table("the field maps", &contents.maps)?, gpu.table("the parts", &contents.rows)?);
        let numbers = gpu.slots("the legs' numbers", MAX_LEGS, 1)?;
        gpu.write_slots(&numbers, &Vec::from_iter((0..MAX_LEGS as u32).map(|leg| vec![leg])));
        let uniforms = [machine.binding(), schedule.binding(), numbers.binding()];
        let shared = [&[sums.binding(), maps.binding(), rows.binding()][..], &self_field.for_gathering()].concat();
        let chunk = |(own, records): (&Chunk, &Chunk)| {
            let bindings = [&uniforms[..], &[own.buffer.binding(), records.buffer.binding()], &shared].concat();
            Ok((gpu.kernel(&shader, "track", &bindings)?, own.ions.len().div_ceil(TRACK_GROUP) as u32))
        };
        let chunks: Dispatches = particles.parts.iter().zip(&records.parts).map(chunk).collect::<Result<_>>()?;
        let of_leg = |leg| chunks.iter().map(|(kernel, groups)| (numbers.select(kernel, leg), *groups)).collect();
        let track = (0..MAX_LEGS).map(of_leg).collect();
        Ok(Self {
            gpu: gpu.clone(),
            run,
            tables,
            stream: Stream::new(gpu)?,
            particles,
            records,
            sums,
            schedule,
            track,
            survey,
            self_field,
        })
    }

    /// Submits `legs`, which fit one schedule. The first `timed` have a pass for each stage, which costs more.
    fn submit(&mut self, legs: &[Leg], timed: usize) {
        self.gpu.write(&self.schedule, &self.tables.schedule(legs, &self.run.clock));
        let mut rest = Vec::new();
        for (number, leg) in legs.iter().enumerate() {
            let solve = self.self_field.solve(leg.first).filter(|_| leg.solves()).into_iter().flatten();
            for (stage, work) in solve.map(|(stage, work)| (*stage, work)).chain([("track", &self.track[number])]) {
                let work = work.iter().map(|(kernel, groups)| (kernel, *groups));
                if number < timed { self.stream.dispatch_all(stage, work) } else { rest.extend(work) }
            }
        }
        if !rest.is_empty() {
            self.stream.dispatch_all(UNTIMED, rest);
        }
        self.stream.submit();
    }
}

impl Kernels for GpuKernels<'_> {
    fn run(&mut self, legs: &[Leg]) -> Result<()> {
        let room = self.tables.steps_per_schedule();
        let longest = if self.gpu.is_software() { room.min(SOFTWARE_STEPS) } else { room };
        let legs: Vec<Leg> = legs.iter().flat_map(|leg| leg.split(longest)).collect();
        // From the first solve to the second stands for all.
        let solves: Vec<usize> = (0..legs.len()).filter(|&leg| legs[leg].solves()).take(2).collect();
        let (mut rest, mut timed) = (&legs[..], solves.get(1).copied().unwrap_or(legs.len()));
        // The GPU waits for the first submission, so that one is short.
        let mut most = 4;
        while let Some(first) = rest.first() {
            let fitting = rest.iter().take(most).take_while(|leg| leg.first + leg.steps - first.first <= room).count();
            self.submit(&rest[..fitting], timed);
            (rest, timed, most) = (&rest[fitting..], timed.saturating_sub(fitting), (2 * most).min(MAX_LEGS));
        }
        self.stream.read(&self.self_field.ledger).map(drop)
    }

    fn moments(&mut self) -> Result<Moments> {
        self.survey.moments(&mut self.stream)
    }

    fn state(&mut self) -> Result<State> {
        let mut sums = self.stream.read(&self.sums)?;
        if sums.pop() != Some(0) {
            return Err(self
                .gpu
                .error("it cut a loop short, as lavapipe does after 65,535 turns; use a GPU or --device cpu"));
        }
        Ok(State {
            particles: self.particles.read(&mut self.stream)?,
            records: self.records.read(&mut self.stream)?,
            sums,
            ledger: self.stream.read(&self.self_field.ledger)?[0],
        })
    }

    fn set_state(&mut self, state: State) {
        self.particles.write(&self.gpu, &state.particles);
        self.records.write(&self.gpu, &state.records);
        self.gpu.write(&self.sums, &state.sums);
        self.gpu.write(&self.self_field.ledger, &[state.ledger]);
    }

    /// The untimed dispatches are shared out as the timed ones were.
    fn times(&self) -> StageTimes {
        let mut times = self.stream.kernel_times().clone();
        let rest = times.0.shift_remove(&format!("kernel.{UNTIMED}")).unwrap_or(0.0);
        let mut stages: Vec<&mut f64> =
            times.0.iter_mut().filter(|stage| stage.0 != "kernel.moments").map(|stage| stage.1).collect();
        let timed: f64 = stages.iter().map(|seconds| **seconds).sum();
        stages.iter_mut().for_each(|seconds| **seconds *= 1.0 + rest / timed);
        times
    }
}
