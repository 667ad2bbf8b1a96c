//! The kernels in WGSL.

pub(super) mod program;

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::automaton::Automaton;
use super::kernels::{Kernels, Reading};
use super::replica::{HEAD, Replica};
use super::start::Seeding;
use crate::error::Result;
use crate::gpu::{Binding, Buffer, Gpu, Kernel, StageTimes, Stream, record};
use crate::numerics::random::words;
use program::{PER_THREAD, Program, WORKGROUP_SIZE};

/// The turns of all loops in one dispatch that a software device is sure to make.
const SOFTWARE_LOOPS: u64 = 50_000;
/// That many sites of a random start are filled in a dispatch.
const FILLED_AT_ONCE: usize = 8192;

record! {
    struct Job {
        seed: [u32; 2],
        first: [u32; 2],
        replicas: u32,
        turns: u32,
        turns_before: u32,
        two: u32,
    }
}

pub(super) struct GpuKernels {
    gpu: Arc<Gpu>,
    automaton: Arc<Automaton>,
    stream: Stream,
    job: Job,
    job_buffer: Buffer<Job>,
    state: Buffer<u32>,
    readings: Buffer<Reading>,
    sums: Buffer<u64>,
    is_cut: Buffer<u32>,
    #[cfg(test)]
    pub bindings: Vec<Binding>,
    begin: Kernel,
    fill: Kernel,
    reset: Kernel,
    take_readings: Kernel,
    count_occupations: Kernel,
    pub march: Kernel,
}

pub(super) fn memory(sites: usize, capacity: usize) -> usize {
    capacity * (4 * (HEAD + sites.div_ceil(32)) + 2 * size_of::<Reading>()) + 16 * sites
}

impl GpuKernels {
    pub fn new(automaton: Arc<Automaton>, capacity: usize, gpu: &Arc<Gpu>) -> Result<Self> {
        let (program, job) = (Program::new(&automaton, gpu.has_int64()), Job { two: 2, ..Job::default() });
        let (job_buffer, tables) = (gpu.table("the job", &[job])?, gpu.table("the chances", &program.tables)?);
        let state = gpu.storage("the replicas", capacity * (HEAD + automaton.words()))?;
        let readings = gpu.storage("the replicas' counts", capacity)?;
        let (sums, is_cut) = (gpu.storage("the occupations", 32 * automaton.words())?, gpu.storage("a flag", 1)?);
        let bindings: Vec<Binding> = vec![
            job_buffer.binding(),
            tables.binding(),
            state.binding(),
            readings.binding(),
            sums.binding(),
            is_cut.binding(),
        ];
        let own = gpu.kernels(
            &program.housekeeping(),
            &["begin", "fill", "reset", "take_readings", "count_occupations"],
            &bindings,
        )?;
        let [begin, fill, reset, take_readings, count_occupations] = std::array::from_fn(|entry| own[entry].clone());
        Ok(Self {
            march: gpu.kernel(&program.march(), "march", &bindings)?,
            gpu: gpu.clone(),
            automaton,
            stream: Stream::new(gpu)?,
            job,
            job_buffer,
            state,
            readings,
            sums,
            is_cut,
            #[cfg(test)]
            bindings,
            begin,
            fill,
            reset,
            take_readings,
            count_occupations,
        })
    }

    fn groups(&self) -> u32 {
        self.job.replicas.div_ceil(WORKGROUP_SIZE as u32)
    }

    /// Submits so many dispatches of one job.
    fn run(&mut self, kernel: &Kernel, stage: &'static str, turns: Range<u64>, dispatches: u64) {
        let job = Job { turns: (turns.end - turns.start) as u32, turns_before: turns.start as u32, ..self.job };
        self.gpu.write(&self.job_buffer, &[job]);
        self.stream.dispatch_all(stage, std::iter::repeat_n((kernel, self.groups()), dispatches as usize));
        self.stream.submit();
    }

    /// In one dispatch. Its jumps are counted in 32 bits.
    fn most_turns(&self) -> u64 {
        let Automaton { sites, is_random, ref coins, .. } = *self.automaton;
        let loops_per_word = 4 + u64::from(coins.digits) + if coins.has_rest { 4 } else { 0 };
        let loops = if is_random { 3 } else { 4 + self.automaton.words() as u64 * loops_per_word };
        if self.gpu.is_software() { (SOFTWARE_LOOPS / loops).max(1) } else { u64::from(u32::MAX) / (sites as u64 + 1) }
    }

    fn wait(&mut self) -> Result<()> {
        if self.stream.read(&self.is_cut)? == [0] {
            return Ok(());
        }
        Err(self.gpu.error("its driver cuts long loops short, so this lattice is too long for it; use --device cpu"))
    }
}

impl Kernels for GpuKernels {
    fn begin(&mut self, seed: u64, streams: Range<u64>) -> Result<()> {
        let replicas = (streams.end - streams.start) as u32;
        self.job = Job { seed: words(seed), first: words(streams.start), replicas, ..self.job };
        self.run(&self.begin.clone(), "start", 0..0, 1);
        let sites = if matches!(self.automaton.seeding, Seeding::Pattern(_)) { 0 } else { self.automaton.sites };
        for first in (0..sites).step_by(FILLED_AT_ONCE) {
            self.run(&self.fill.clone(), "start", first as u64..sites.min(first + FILLED_AT_ONCE) as u64, 1);
        }
        self.reset();
        self.wait()
    }

    fn march(&mut self, turns: u64) -> Result<()> {
        let (most, march) = (self.most_turns(), self.march.clone());
        for (own, dispatches) in [(most, turns / most), (turns % most, 1)] {
            if own * dispatches > 0 {
                self.run(&march, "march", 0..own, dispatches);
            }
        }
        self.wait()
    }

    fn reset(&mut self) {
        self.run(&self.reset.clone(), "survey", 0..0, 1);
    }

    fn readings(&mut self) -> Result<Vec<Reading>> {
        self.run(&self.take_readings.clone(), "survey", 0..0, 1);
        let mut readings = self.stream.read(&self.readings)?;
        readings.truncate(self.job.replicas as usize);
        self.wait().map(|()| readings)
    }

    fn occupations(&mut self) -> Result<Vec<u64>> {
        let groups = self.groups().div_ceil(PER_THREAD as u32) * self.automaton.words() as u32;
        self.stream.clear(&self.sums);
        self.stream.dispatch_all("survey", [(&self.count_occupations, groups)]);
        Ok(self.stream.read(&self.sums)?[..self.automaton.sites].into())
    }

    fn replicas(&mut self) -> Result<Vec<Replica>> {
        let (state, count) = (self.stream.read(&self.state)?, self.job.replicas as usize);
        let rows = |replica: usize| (0..HEAD + self.automaton.words()).map(move |row| row * count + replica);
        let replica = |replica: usize| Replica::from_words(&Vec::from_iter(rows(replica).map(|index| state[index])));
        Ok((0..count).into_par_iter().map(replica).collect())
    }

    fn set_replicas(&mut self, replicas: Vec<Replica>) {
        let columns = Vec::from_iter(replicas.iter().map(Replica::to_words));
        let rows = (0..HEAD + self.automaton.words()).flat_map(|row| columns.iter().map(move |own| own[row]));
        self.gpu.write(&self.state, &Vec::from_iter(rows));
        self.job.replicas = replicas.len() as u32;
        self.gpu.write(&self.job_buffer, &[self.job]);
    }

    fn times(&self) -> StageTimes {
        self.stream.kernel_times().clone()
    }
}
