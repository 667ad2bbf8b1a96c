//! The buffers of a transient, and the dispatches that make each operation on them.

use std::sync::Arc;

use bytemuck::Pod;

use super::fusion::Fusion;
use super::layout::{Layout, WORKGROUP_SIZE, sizes};
use super::program::Program;
use super::tables::Tables;
use crate::error::Result;
use crate::gpu::{Binding, Buffer, Dispatches, Gpu, Real, Shader, Slots};
use crate::solvers::heat::model::{Method, Model, Precision, Transient};

/// For each of the two states that it may start from.
pub(super) type Operation = [Dispatches; 2];

pub(super) enum Steppers {
    /// With the number of steps that are fused, if any are.
    Euler { single: Operation, fused: Option<(usize, Operation)> },
    /// The first, second, odd and even stages; and what begins and extends a trial.
    Rkl2 { stages: Box<[Operation; 4]>, commits: [Operation; 2] },
}

/// A value for each unknown, in a buffer for each slab.
pub(super) type Divided<T> = Vec<Buffer<T>>;

pub(super) struct Operations<T> {
    /// Their words. Either may be the accepted one.
    pub states: [Divided<u32>; 2],
    pub peaks: Divided<f32>,
    pub report: Buffer<T>,
    pub steppers: Steppers,
    /// Without and with a comparison.
    pub surveys: [Operation; 2],
}

struct Builder<'a> {
    gpu: &'a Arc<Gpu>,
    layout: &'a Layout,
    /// For each slab, with the first bindings of every kernel: the stage, the tables, the words and the report.
    programs: Vec<(Program, [Binding; 4])>,
    states: &'a [Divided<u32>; 2],
    peaks: &'a Divided<f32>,
}

/// One slab's part of an operation that starts from one of the states.
struct Part<'a> {
    slab: usize,
    program: &'a Program,
    common: &'a [Binding; 4],
    state: Binding,
    other: &'a Buffer<u32>,
    peaks: Binding,
}

/// With so many values for `each` unknown.
fn divided<T: Pod>(gpu: &Gpu, layout: &Layout, label: &str, each: usize) -> Result<Divided<T>> {
    layout.slabs.iter().map(|slab| gpu.storage(label, each * layout.unknowns(&slab.held))).collect()
}

impl Builder<'_> {
    /// All slabs' parts, and then what `follows` them.
    fn operation(
        &self,
        dispatches: impl Fn(Part) -> Result<Dispatches>,
        follows: impl Fn(usize) -> Result<Dispatches>,
    ) -> Result<Operation> {
        let from = |from: usize| {
            let parts = self.programs.iter().enumerate().map(|(slab, (program, common))| {
                let (state, other) = (self.states[from][slab].read_only(), &self.states[1 - from][slab]);
                dispatches(Part { slab, program, common, state, other, peaks: self.peaks[slab].binding() })
            });
            parts.chain([follows(from)]).collect::<Result<Vec<_>>>().map(|parts| parts.concat())
        };
        Ok([from(0)?, from(1)?])
    }

    fn dispatch(
        &self,
        shader: &Shader,
        entry: &'static str,
        bindings: [&[Binding]; 2],
        groups: usize,
    ) -> Result<Dispatches> {
        Ok(vec![(self.gpu.kernel(shader, entry, &bindings.concat())?, groups as u32)])
    }

    /// With a thread for each unknown that a slab owns.
    fn groups(&self, slab: usize) -> usize {
        self.layout.unknowns(&self.layout.slabs[slab].owned).div_ceil(WORKGROUP_SIZE)
    }

    fn renew_ghosts<V>(&self, buffers: &Divided<V>) -> Result<Dispatches> {
        let each = buffers[0].len() / self.layout.unknowns(&self.layout.slabs[0].held);
        let copy = |(ends, count): ([(usize, usize); 2], usize)| {
            let [from, to] = ends.map(|(slab, first)| (&buffers[slab], each * first));
            self.gpu.copy(from, to, each * count)
        };
        self.layout.ghosts().into_iter().map(copy).collect()
    }

    fn euler(&self, model: &Model) -> Result<Steppers> {
        let renewal = |from: usize| self.renew_ghosts(&self.states[1 - from]);
        let single = |part: Part| {
            let own = [part.state, part.other.binding(), part.peaks];
            self.dispatch(&part.program.euler(), "euler", [part.common, &own], self.groups(part.slab))
        };
        let fused = |Fusion { steps, parts }| {
            let marchers = |part: Part| {
                let (owned, mut all) = (&self.layout.slabs[part.slab].owned, Vec::new());
                for (marcher, tiles) in &parts {
                    let tiles =
                        Vec::from_iter(tiles.iter().copied().filter(|tile| owned.contains(&(tile.first[0] as usize))));
                    if !tiles.is_empty() {
                        let ((shader, entry), list) =
                            (part.program.fused(*marcher, steps), self.gpu.table("the tiles", &tiles)?);
                        let own = [part.state.clone(), part.other.binding(), part.peaks.clone(), list.binding()];
                        all.extend(self.dispatch(&shader, entry, [part.common, &own], tiles.len())?);
                    }
                }
                Ok(all)
            };
            self.operation(marchers, renewal).map(|operation| (steps, operation))
        };
        let fused = Fusion::new(model, self.gpu, self.layout.band)?.map(fused).transpose()?;
        Ok(Steppers::Euler { single: self.operation(single, renewal)?, fused })
    }

    fn rkl2<T>(&self, [odd, even, first_rates]: &[Divided<T>; 3]) -> Result<Steppers> {
        let stage = |number: usize, last: &Divided<T>, next: &Divided<T>| {
            let stage = |Part { slab, program, common, state, .. }: Part| {
                let own = [state, last[slab].read_only(), next[slab].binding(), first_rates[slab].binding()];
                self.dispatch(&program.rkl2(number), "rkl2", [common, &own], self.groups(slab))
            };
            self.operation(stage, |_| self.renew_ghosts(next))
        };
        // Ghosts are committed too.
        let commit = |entry| {
            let commit = |Part { slab, program, common, state, other, peaks }: Part| {
                let (own, groups) =
                    ([state, odd[slab].read_only(), other.binding(), peaks], odd[slab].len().div_ceil(WORKGROUP_SIZE));
                self.dispatch(&program.commit(), entry, [&common[..2], &own], groups)
            };
            self.operation(commit, |_| Ok(Vec::new()))
        };
        let stages = [stage(1, even, odd)?, stage(2, odd, even)?, stage(3, even, odd)?, stage(3, odd, even)?];
        Ok(Steppers::Rkl2 { stages: Box::new(stages), commits: [commit("begin_trial")?, commit("extend_trial")?] })
    }

    fn survey<T>(&self, compares: bool, increments: &Divided<T>) -> Result<Operation> {
        let survey = |Part { slab, program, common, state, other, .. }: Part| {
            let own = [state, other.read_only(), increments[slab].read_only()];
            self.dispatch(
                &program.survey(compares),
                "survey",
                [common, &own],
                self.layout.slabs[slab].survey_groups.len(),
            )
        };
        self.operation(survey, |_| Ok(Vec::new()))
    }
}

impl<T: Real> Operations<T> {
    pub fn new(
        model: &Model,
        transient: &Transient,
        layout: &Layout,
        gpu: &Arc<Gpu>,
        slots: &Slots<T>,
    ) -> Result<Self> {
        let (is_euler, [state_bytes, _]) = (transient.method == Method::Euler, sizes(model.precision));
        let state = || divided(gpu, layout, "the temperatures", state_bytes / 4);
        let (states, peaks) = ([state()?, state()?], divided(gpu, layout, "the peak temperatures", 1)?);
        let vector = || divided::<T>(gpu, layout, "a super-step's increments", usize::from(!is_euler));
        let increments = [vector()?, vector()?, vector()?];
        let report = gpu.storage("the boundary's heat", layout.face_sums + model.body.face_patches.len())?;
        let program = |slab: usize| {
            let Tables { rows, words, constants } = Tables::new(model, layout, slab, transient.largest);
            let rows = gpu.table("the materials and sources", &T::narrow(rows.as_flattened()))?;
            let common = [
                slots.binding(),
                rows.binding(),
                gpu.table("the cells' materials", &words)?.binding(),
                report.binding(),
            ];
            Ok((Program::new(constants.real::<T>(), model.precision == Precision::Wide), common))
        };
        let programs = (0..layout.slabs.len()).map(program).collect::<Result<_>>()?;
        let builder = Builder { gpu, layout, programs, states: &states, peaks: &peaks };
        let steppers = if is_euler { builder.euler(model) } else { builder.rkl2(&increments) }?;
        let surveys = [builder.survey(false, &increments[0])?, builder.survey(!is_euler, &increments[0])?];
        Ok(Self { states, peaks, report, steppers, surveys })
    }
}
