//! The kernels in WGSL. A batch of steps runs, and judges each of them, without the host.

mod tables;

use std::sync::Arc;

use rayon::prelude::*;

use super::kernels::{Fault, Kernels, MAX_STEPS, Rejection};
use super::model::{Reactor, Step};
use super::state::State;
use super::survey::{Record, Survey};
use crate::error::Result;
use crate::gpu::{Buffer, Dispatch, Gpu, Real, StageTimes, Stream};
use crate::numerics::fixed::Quantum;
use crate::numerics::structured::MAX_CYCLES;
use crate::numerics::structured::gpu::{self as structured, Multigrid, Solve};
use tables::{FLOWS, QUANTA, SURVEYED, UNSOLVED, WORKGROUP_SIZE};

const STAGES: [&str; 9] = [
    "predict",
    "refresh",
    "pose_pressure",
    "correct",
    "pose_oxygen",
    "burn_and_pose_solid",
    "pose_gas",
    "warm_and_survey",
    "judge",
];
/// The words of the ledger before its records.
const HEADER: usize = 8;
const FIRST_CYCLES: u32 = 12;
/// So many are submitted together, so that the GPU works while the host records.
const DISPATCHES: usize = 128;

pub(super) struct GpuKernels<'a> {
    gpu: Arc<Gpu>,
    reactor: &'a Reactor,
    stream: Stream,
    schedule: Buffer<u32>,
    state: Buffer<i64>,
    work: Buffer<f32>,
    ledger: Buffer<u32>,
    old_half: usize,
    stages: [Dispatch; 9],
    solves: Vec<Solve>,
    /// The cycles that are recorded for each solve. A step that needs more is taken again, so no result depends on this.
    room: [u32; 4],
}

fn work_length(reactor: &Reactor) -> usize {
    3 * reactor.faces() + 7 * reactor.grid.cells + SURVEYED * tables::survey_groups(reactor)
}

pub(super) fn memory(reactor: &Reactor) -> usize {
    (2 * 8 * QUANTA.len() + 1) * reactor.grid.cells + 4 * work_length(reactor) + structured::memory(reactor.counts())
}

impl<'a> GpuKernels<'a> {
    pub fn new(reactor: &'a Reactor, initial: &State, gpu: &Arc<Gpu>) -> Result<Self> {
        let cells = reactor.grid.cells;
        let largest = (16 * QUANTA.len() * cells).max(4 * work_length(reactor));
        gpu.check_fit(cells, "cells", largest.max(structured::largest_buffer(reactor.counts())) as f64 / cells as f64)?;
        let (state, work) = (
            gpu.storage("the bed's state", 2 * QUANTA.len() * cells)?,
            gpu.storage("the fluxes", work_length(reactor))?,
        );
        let schedule = gpu.storage("the steps", MAX_STEPS * tables::step(&reactor.step(0.0, 0.0, [0.0; 2])).len())?;
        let ledger = gpu.storage("the steps' records", HEADER + MAX_STEPS * tables::record_length(reactor))?;
        let multigrid = Multigrid::new(gpu, reactor.counts())?;
        let bindings = [
            gpu.table("the bed", &tables::tables(reactor))?.binding(),
            schedule.read_only(),
            state.binding(),
            work.binding(),
            ledger.binding(),
            multigrid.couplings.binding(),
            multigrid.vectors.binding(),
            multigrid.convergence.read_only(),
        ];
        let kernels = gpu.kernels(&tables::shader(reactor), &STAGES, &bindings)?;
        let groups = |stage: usize| match STAGES[stage] {
            "judge" => 1,
            "warm_and_survey" => tables::survey_groups(reactor),
            _ => cells.div_ceil(WORKGROUP_SIZE),
        };
        let methods = &reactor.methods()[..if reactor.is_explicit { 1 } else { 4 }];
        let mut own = Self {
            gpu: gpu.clone(),
            reactor,
            stream: Stream::new(gpu)?,
            schedule,
            state,
            work,
            ledger,
            old_half: 0,
            stages: std::array::from_fn(|stage| (kernels[stage].clone(), groups(stage) as u32)),
            solves: methods.iter().map(|&method| multigrid.solve(gpu, method)).collect::<Result<_>>()?,
            room: [FIRST_CYCLES; 4],
        };
        own.set_state(initial, &[]);
        // The upload belongs to the start.
        own.stream.read(&own.ledger)?;
        Ok(own)
    }

    fn dispatch(&mut self, steps: &[Step]) {
        let [predict, refresh, pose_pressure, correct, pose_oxygen, pose_solid, pose_gas, survey, judge] = &self.stages;
        let solve = |solve: usize| {
            self.solves.iter().zip(self.room).nth(solve).into_iter().flat_map(|(own, room)| own.dispatches(room))
        };
        let mut work = Vec::new();
        for step in steps {
            for pass in 0..step.pressure_passes {
                work.extend(
                    [if pass == 0 { predict } else { refresh }, pose_pressure]
                        .into_iter()
                        .chain(solve(0))
                        .chain([correct]),
                );
            }
            for (number, pose) in (1..).zip([pose_oxygen, pose_solid, pose_gas]) {
                work.extend([pose].into_iter().chain(solve(number)));
            }
            work.extend([survey, judge]);
        }
        for part in work.chunks(DISPATCHES.max(work.len().div_ceil(steps.len()))) {
            self.stream.dispatch_all("step", part.iter().map(|(kernel, groups)| (kernel, *groups)));
            self.stream.submit();
        }
    }

    fn record(&self, words: &[u32]) -> Record {
        let values = Vec::from_iter(words.iter().map(|&word| f64::from(f32::from_bits(word))));
        let [conversion, warming, stiffness, solid, gas, reynolds, front, most_conversion, _, consumed, burnt, heat] =
            std::array::from_fn(|i| values[i]);
        let (flows, probes) = values[FLOWS..].split_at(6 * self.reactor.patches.len());
        Record {
            survey: Survey {
                changes: [conversion, warming],
                stiffness,
                hottest: [solid, gas],
                reynolds,
                front,
                most_conversion,
                consumed,
                burnt,
                heat,
            },
            cycles: std::array::from_fn(|solve| values[SURVEYED + solve] as u32),
            flows: flows.as_chunks().0.into(),
            probes: probes.as_chunks().0.into(),
        }
    }

    fn read_fields(&mut self, convert: impl Fn(Quantum, i64) -> f64 + Sync) -> Result<[Vec<f64>; 6]> {
        let (cells, counts) = (self.reactor.grid.cells, self.stream.read(&self.state)?);
        let first = self.old_half * QUANTA.len();
        Ok(std::array::from_fn(|field| {
            let (own, quantum) = (&counts[(first + field) * cells..][..cells], tables::quantum(field));
            own.par_iter().with_min_len(1 << 16).map(|&count| convert(quantum, count)).collect()
        }))
    }

    /// With the record of a rejected step last, if there is one, and its fault.
    fn batch(&mut self, steps: &[Step]) -> Result<(Vec<Record>, Option<Option<Fault>>)> {
        self.gpu.write(&self.schedule, &Vec::from_iter(steps.iter().flat_map(tables::step)));
        self.gpu.write(&self.ledger, &[0, self.old_half as u32, 0, 0, 0, 0, 0, 0]);
        self.dispatch(steps);
        let ledger = self.stream.read(&self.ledger)?;
        let [taken, old_half, is_halted, fault] = std::array::from_fn(|i| ledger[i] as usize);
        self.old_half = old_half;
        let records = ledger[HEADER..].chunks(tables::record_length(self.reactor)).take(taken + is_halted);
        let (rank, cell) = (UNSOLVED as usize - (fault >> 24), fault % (1 << 24));
        let fault = (fault > 0).then_some(if rank % 2 == 0 {
            Fault::Unsolved(rank / 2)
        } else {
            Fault::Beyond { solve: rank / 2, cell }
        });
        Ok((records.map(|words| self.record(words)).collect(), (is_halted == 1).then_some(fault)))
    }
}

impl Kernels for GpuKernels<'_> {
    fn march(&mut self, steps: &[Step]) -> Result<(Vec<Record>, Option<Rejection>)> {
        let mut taken = Vec::new();
        loop {
            let (mut records, halt) = self.batch(&steps[taken.len()..])?;
            let (room, needed) =
                (self.room, |solve: usize| records.iter().map(|own| own.cycles[solve]).max().unwrap_or(0));
            self.room = std::array::from_fn(|solve| {
                (needed(solve) + 1 + needed(solve) / 8).max(room[solve] - room[solve].div_ceil(4)).min(MAX_CYCLES)
            });
            let rejected = halt.and_then(|fault| Some((fault, records.pop()?)));
            taken.append(&mut records);
            match rejected {
                None => return Ok((taken, None)),
                Some((Some(Fault::Unsolved(solve)), last))
                    if last.cycles[solve] == room[solve] && room[solve] < MAX_CYCLES =>
                {
                    self.room[solve] = MAX_CYCLES.min(2 * room[solve]);
                }
                Some((fault, last)) => {
                    return Ok((taken, Some(fault.map_or(Rejection::TooLong(last.survey), Rejection::Failed))));
                }
            }
        }
    }

    fn state(&mut self) -> Result<State> {
        let (cells, faces, half) = (self.reactor.grid.cells, self.reactor.faces(), self.old_half);
        let (fields, work) = (self.read_fields(Quantum::value)?, self.stream.read(&self.work)?);
        Ok(State {
            fields,
            flux: f32::widen(&work[half * faces..][..faces]),
            burnt: f32::widen(&work[2 * faces + half * cells..][..cells]),
            given: f32::widen(&work[2 * faces + (2 + half) * cells..][..cells]),
        })
    }

    fn remainders(&mut self) -> Result<Vec<f64>> {
        Ok(self.read_fields(Quantum::remainder)?.concat())
    }

    fn set_state(&mut self, state: &State, remainders: &[f64]) {
        let counts = state.fields.iter().enumerate().flat_map(|(field, values)| {
            let (quantum, places) = (tables::quantum(field), field * values.len()..);
            values.iter().zip(places).map(move |(&value, place)| quantum.count(value, remainders.get(place)))
        });
        self.gpu.write(&self.state, &Vec::from_iter(counts));
        let halves = [&state.flux[..], &state.flux, &state.burnt, &state.burnt, &state.given];
        self.gpu.write(&self.work, &f32::narrow(&halves.concat()));
        self.old_half = 0;
    }

    fn times(&self) -> StageTimes {
        self.stream.kernel_times().clone()
    }
}
