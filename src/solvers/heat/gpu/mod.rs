//! The kernels in WGSL. `T` is the type of fluxes and increments.

pub(super) mod fusion;
pub(super) mod program;
pub(super) mod tables;
pub(super) mod tiles;

use std::sync::Arc;

use super::kernels::{Extremes, Kernels, Report, Subject};
use super::model::{Body, Loads, Method, Model, Precision, Transient};
use super::passes::Pass;
use crate::error::Result;
use crate::gpu::{Binding, Buffer, Gpu, Kernel, Real, Shader, Slots, StageTimes, Stream};
use crate::numerics::vector;
use fusion::Fusion;
use program::Program;
use tables::{Layout, Tables, WORKGROUP_SIZE};

/// The dispatches of one submission, so that the GPU works while more are recorded.
const SLOTS: usize = 64;
/// With so many unknowns, a dispatch takes longer to run than to record. The first submission then has fewer.
const LARGE: usize = 1 << 20;

/// A kernel for each of the two states that it may start from, and its workgroups.
type Pair = ([Kernel; 2], u32);

enum Steppers {
    /// The fused kernels, if there are any, share the tiles between them.
    Euler { single: Pair, fused: Vec<Pair>, fused_steps: usize },
    /// The first, second, odd and even stages; and what begins and extends a trial.
    Rkl2 { stages: Box<[Pair; 4]>, commits: [Pair; 2] },
}

pub(super) struct GpuKernels<'a, T> {
    gpu: Arc<Gpu>,
    body: &'a Body,
    layout: Layout,
    /// Of the wide state; `None` for floats.
    quantum: Option<f64>,
    stream: Stream,
    slots: Slots<T>,
    /// Dispatches that wait to be submitted, and their uniforms.
    queued: Vec<(Kernel, u32)>,
    uniforms: Vec<Vec<T>>,
    /// Dispatches submitted since the last survey.
    under_way: usize,
    /// Their bytes. Either may be the accepted one.
    states: [Buffer<u32>; 2],
    accepted: usize,
    peaks: Buffer<f32>,
    report: Buffer<T>,
    steppers: Arc<Steppers>,
    /// Without and with a comparison.
    surveys: [Pair; 2],
}

pub(super) fn memory(model: &Model, transient: &Transient) -> usize {
    let (state, real) = match model.precision {
        Precision::Wide => (8, 4),
        Precision::Single => (4, 4),
        Precision::Double => (8, 8),
    };
    let cellwise = model.body.sources.iter().filter(|source| source.cellwise.is_some()).count();
    Layout::new(model).unknowns
        * (2 * state + 5 + real * (cellwise + if transient.method == Method::Rkl2 { 3 } else { 0 }))
}

fn nearest_count(level: f64, quantum: f64) -> i64 {
    (level / quantum).round() as i64
}

impl<'a, T: Real> GpuKernels<'a, T> {
    pub fn new(model: &'a Model, transient: &Transient, gpu: &Arc<Gpu>) -> Result<Self> {
        let (body, layout, is_wide) = (&model.body, Layout::new(model), model.precision == Precision::Wide);
        let state = || {
            gpu.storage::<u32>(
                "the temperatures",
                layout.unknowns * if model.precision == Precision::Single { 1 } else { 2 },
            )
        };
        let (states, peaks) = ([state()?, state()?], gpu.storage("the peak temperatures", layout.unknowns)?);
        let Tables { rows, words, constants } = Tables::new(model, &layout, transient.largest);
        let program = Program::new(constants.real::<T>(), is_wide);
        let (slots, report) = (
            gpu.slots("the stages", SLOTS, 4 * layout.stage_rows)?,
            gpu.storage("the boundary's heat", layout.face_sums + body.face_patches.len())?,
        );
        let (rows, words) = (
            gpu.table("the materials and sources", &T::narrow(rows.as_flattened()))?,
            gpu.table("the cells' materials", &words)?,
        );
        let common = [slots.binding(), rows.binding(), words.binding(), report.binding()];
        // `own` gives the bindings after the first `shared`, from the state that is read and the other one.
        let pair = |shader: &Shader,
                    entry,
                    groups: usize,
                    shared: usize,
                    own: &dyn Fn(Binding, &Buffer<u32>) -> Vec<Binding>|
         -> Result<Pair> {
            let kernel = |from: usize| {
                gpu.kernel(
                    shader,
                    entry,
                    &[&common[..shared], &own(states[from].read_only(), &states[1 - from])].concat(),
                )
            };
            Ok(([kernel(0)?, kernel(1)?], groups as u32))
        };
        let (groups, is_euler) = (layout.unknowns.div_ceil(WORKGROUP_SIZE), transient.method == Method::Euler);
        let vector = || gpu.storage::<T>("a super-step's increments", if is_euler { 0 } else { layout.unknowns });
        let [odd, even, first_rates] = [vector()?, vector()?, vector()?];
        let steppers = if is_euler {
            let Fusion { steps, parts } = Fusion::new(model, gpu).unwrap_or(Fusion { steps: 1, parts: Vec::new() });
            let fused = |(marcher, tiles): &(_, Vec<_>)| {
                let ((shader, entry), list) = (program.fused(*marcher, steps), gpu.table("the tiles", tiles)?);
                pair(&shader, entry, tiles.len(), 4, &|from, to| {
                    vec![from, to.binding(), peaks.binding(), list.binding()]
                })
            };
            Steppers::Euler {
                single: pair(&program.euler(), "euler", groups, 4, &|from, to| {
                    vec![from, to.binding(), peaks.binding()]
                })?,
                fused: parts.iter().map(fused).collect::<Result<_>>()?,
                fused_steps: steps,
            }
        } else {
            let stage = |number: usize, last: &Buffer<T>, next: &Buffer<T>| {
                pair(&program.rkl2(number), "rkl2", groups, 4, &|from, _| {
                    vec![from, last.read_only(), next.binding(), first_rates.binding()]
                })
            };
            let commit = |entry| {
                pair(&program.commit(), entry, groups, 2, &|from, to| {
                    vec![from, odd.read_only(), to.binding(), peaks.binding()]
                })
            };
            let stages =
                [stage(1, &even, &odd)?, stage(2, &odd, &even)?, stage(3, &even, &odd)?, stage(3, &odd, &even)?];
            Steppers::Rkl2 { stages: Box::new(stages), commits: [commit("begin_trial")?, commit("extend_trial")?] }
        };
        let survey = |compares| {
            pair(&program.survey(compares), "survey", layout.survey_groups, 4, &|from, other| {
                vec![from, other.read_only(), odd.read_only()]
            })
        };
        Ok(Self {
            surveys: [survey(false)?, survey(!is_euler)?],
            gpu: gpu.clone(),
            body,
            layout,
            quantum: is_wide.then(|| tables::quantum(transient.largest)),
            stream: Stream::new(gpu)?,
            slots,
            queued: Vec::new(),
            uniforms: Vec::new(),
            under_way: 0,
            states,
            accepted: 0,
            peaks,
            report,
            steppers: Arc::new(steppers),
        })
    }

    fn queue(&mut self, (kernels, groups): &Pair, from: usize, pass: &Pass, number: usize) {
        let first = if self.layout.unknowns >= LARGE { SLOTS / 16 } else { SLOTS };
        if self.queued.len() == (3 * self.under_way).clamp(first, SLOTS) {
            self.under_way += self.queued.len();
            self.record();
            self.stream.submit();
        }
        self.queued.push((self.slots.select(&kernels[from], self.queued.len()), *groups));
        self.uniforms.push(tables::stage(self.body, pass, number));
    }

    /// The next submission must follow before more is queued.
    fn record(&mut self) {
        self.gpu.write_slots(&self.slots, &std::mem::take(&mut self.uniforms));
        self.stream
            .dispatch_all("steps", std::mem::take(&mut self.queued).iter().map(|(kernel, groups)| (kernel, *groups)));
    }

    /// The increments end up with the odd stages'.
    fn queue_stages(&mut self, passes: &[Pass], from: usize) {
        let Steppers::Rkl2 { stages, .. } = &*self.steppers.clone() else { return };
        for (number, pass) in passes.iter().enumerate() {
            self.queue(&stages[number.min(2 + number % 2)], from, pass, 0);
        }
    }
}

impl<T: Real> Kernels for GpuKernels<'_, T> {
    fn euler(&mut self, steps: &[Pass]) {
        let Steppers::Euler { single, fused, fused_steps } = &*self.steppers.clone() else { return };
        for (first, own) in (0..).step_by(*fused_steps).zip(steps.chunks(*fused_steps)) {
            if !fused.is_empty() && own.len() == *fused_steps && own.iter().all(|step| step.loads == own[0].loads) {
                fused.iter().for_each(|kernel| self.queue(kernel, self.accepted, &own[0], first));
                self.accepted ^= 1;
                continue;
            }
            for (number, step) in (first..).zip(own) {
                self.queue(single, self.accepted, step, number);
                self.accepted ^= 1;
            }
        }
    }

    fn fuses(&self) -> bool {
        matches!(&*self.steppers, Steppers::Euler { fused, .. } if !fused.is_empty())
    }

    fn try_steps(&mut self, steps: &[Vec<Pass>]) {
        let Steppers::Rkl2 { commits, .. } = &*self.steppers.clone() else { return };
        for (number, step) in steps.iter().enumerate() {
            self.queue_stages(step, self.accepted ^ number.min(1));
            self.queue(&commits[number.min(1)], self.accepted, &step[0], 0);
        }
    }

    fn check(&mut self, step: &[Pass]) {
        self.queue_stages(
            &Vec::from_iter(step.iter().map(|pass| Pass { seconds: 0.0, ..pass.clone() })),
            self.accepted,
        );
    }

    fn survey(&mut self, subject: Subject, loads: &Loads) -> Result<Report> {
        let (kernel, from) = (
            self.surveys[usize::from(subject == Subject::Checked)].clone(),
            self.accepted ^ usize::from(subject != Subject::Accepted),
        );
        self.queue(&kernel, from, &Pass { weights: [0.0; 4], seconds: 0.0, loads: Arc::new(loads.clone()) }, 0);
        self.record();
        self.under_way = 0;
        let (report, layout) = (T::widen(&self.stream.read(&self.report)?), &self.layout);
        self.stream.clear(&self.report);
        Ok(Report {
            extremes: Extremes::largest_of(report[..layout.departures].as_chunks().0.iter().copied()),
            departure: report[layout.departures..layout.watched_levels].iter().position(|&flag| flag != 0.0),
            watched: report[layout.watched_levels..layout.face_sums].to_vec(),
            faces: report[layout.face_sums..].to_vec(),
        })
    }

    fn accept(&mut self) {
        self.accepted ^= 1;
    }

    fn state(&mut self) -> Result<[Vec<f64>; 2]> {
        let words = self.stream.read(&self.states[self.accepted])?;
        let levels = match self.quantum {
            Some(quantum) => {
                self.layout.unpad(&bytemuck::pod_collect_to_vec(&words), |&count: &i64| count as f64 * quantum)
            }
            None => self.layout.unpad(&bytemuck::pod_collect_to_vec(&words), |&level: &T| level.into()),
        };
        let mut peaks = self.layout.unpad(&self.stream.read(&self.peaks)?, |&peak| peak.into());
        vector::update(&mut peaks, &levels, f64::max);
        Ok([levels, peaks])
    }

    fn remainders(&mut self) -> Result<Vec<f64>> {
        let Some(quantum) = self.quantum else { return Ok(Vec::new()) };
        let counts = bytemuck::pod_collect_to_vec(&self.stream.read(&self.states[self.accepted])?);
        Ok(self.layout.unpad(&counts, |&count: &i64| (count - nearest_count(count as f64 * quantum, quantum)) as f64))
    }

    fn set_state(&mut self, levels: &[f64], peaks: &[f64], remainders: &[f64]) {
        let words: Vec<u32> = match self.quantum {
            Some(quantum) => {
                let count = |i: usize| {
                    nearest_count(levels[i], quantum).saturating_add(remainders.get(i).map_or(0, |&own| own as i64))
                };
                bytemuck::pod_collect_to_vec(&self.layout.pad(levels.len(), count))
            }
            None => bytemuck::pod_collect_to_vec(&T::narrow(&self.layout.pad(levels.len(), |i| levels[i]))),
        };
        self.gpu.write(&self.states[self.accepted], &words);
        self.gpu.write(&self.peaks, &self.layout.pad(peaks.len(), |i| peaks[i] as f32));
    }

    fn times(&self) -> StageTimes {
        self.stream.kernel_times().clone()
    }
}
