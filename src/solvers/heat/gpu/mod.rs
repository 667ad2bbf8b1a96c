//! The kernels in WGSL. `T` is the type of fluxes and increments.

pub(super) mod fusion;
pub(super) mod layout;
mod operations;
pub(super) mod program;
pub(super) mod tables;
pub(super) mod tiles;

use std::sync::Arc;

use bytemuck::Pod;

use super::kernels::{Kernels, Subject};
use super::model::{Body, Loads, Method, Model, Precision, Transient};
use super::passes::Pass;
use super::survey::{Extremes, Report};
use crate::error::Result;
use crate::gpu::{Dispatches, Gpu, Real, Slots, StageTimes, Stream};
use crate::numerics::fixed::Quantum;
use layout::Layout;
use operations::{Divided, Operations, Steppers};

/// The operations of one submission, so that the GPU works while more are recorded.
const SLOTS: usize = 64;
/// With so many unknowns, an operation takes longer to run than to record. The first submission then has fewer.
const LARGE: usize = 1 << 20;

pub(super) struct GpuKernels<'a, T> {
    gpu: Arc<Gpu>,
    body: &'a Body,
    layout: Layout,
    /// Of the wide state; `None` for floats.
    quantum: Option<Quantum>,
    stream: Stream,
    slots: Slots<T>,
    /// What waits to be submitted, and the uniform of each of its operations.
    queued: Dispatches,
    uniforms: Vec<Vec<T>>,
    /// Operations submitted since the last survey.
    under_way: usize,
    /// Which of the two states.
    accepted: usize,
    operations: Arc<Operations<T>>,
}

pub(super) fn memory(model: &Model, transient: &Transient) -> usize {
    let (layout, [state, real]) = (Layout::whole(model), layout::sizes(model.precision));
    let vectors = model.body.cellwise_sources() + if transient.method == Method::Rkl2 { 3 } else { 0 };
    layout.unknowns(&layout.layers()) * (2 * state + 5 + real * vectors)
}

impl<'a, T: Real> GpuKernels<'a, T> {
    pub fn new(model: &'a Model, transient: &Transient, gpu: &Arc<Gpu>) -> Result<Self> {
        let layout = Layout::fitted(model, gpu)?;
        let slots = gpu.slots("the stages", SLOTS, 4 * layout.stage_rows)?;
        Ok(Self {
            operations: Arc::new(Operations::new(model, transient, &layout, gpu, &slots)?),
            gpu: gpu.clone(),
            body: &model.body,
            layout,
            quantum: (model.precision == Precision::Wide).then(|| Quantum(tables::quantum(transient.largest))),
            stream: Stream::new(gpu)?,
            slots,
            queued: Vec::new(),
            uniforms: Vec::new(),
            under_way: 0,
            accepted: 0,
        })
    }

    fn queue(&mut self, dispatches: &Dispatches, pass: &Pass, number: usize) {
        let first = if self.body.unknowns() >= LARGE { SLOTS / 16 } else { SLOTS };
        if self.uniforms.len() == (3 * self.under_way).clamp(first, SLOTS) {
            self.under_way += self.uniforms.len();
            self.record();
            self.stream.submit();
        }
        let (slots, slot) = (&self.slots, self.uniforms.len());
        self.queued.extend(dispatches.iter().map(|(kernel, groups)| (slots.select(kernel, slot), *groups)));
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
        let Steppers::Rkl2 { stages, .. } = &self.operations.clone().steppers else { return };
        for (number, pass) in passes.iter().enumerate() {
            self.queue(&stages[number.min(2 + number % 2)][from], pass, 0);
        }
    }

    /// `value` of each unknown, which is stored as an `S`.
    fn read<S: Pod + Sync, W: Pod>(
        &mut self,
        buffers: &Divided<W>,
        value: impl Fn(&S) -> f64 + Sync,
    ) -> Result<Vec<f64>> {
        let slabs = buffers.iter().map(|buffer| self.stream.read(&buffer.cast()));
        Ok(self.layout.unpad(&slabs.collect::<Result<Vec<_>>>()?, value))
    }

    fn write<S: Pod + Send, W: Pod>(&self, buffers: &Divided<W>, value: impl Fn(usize) -> S + Sync) {
        for (buffer, slab) in buffers.iter().zip(&self.layout.slabs) {
            self.gpu.write(&buffer.cast(), &self.layout.pad(slab, self.body.fields(), &value));
        }
    }
}

impl<T: Real> Kernels for GpuKernels<'_, T> {
    fn euler(&mut self, steps: &[Pass]) {
        let Steppers::Euler { single, fused } = &self.operations.clone().steppers else { return };
        let count = fused.as_ref().map_or(1, |(count, _)| *count);
        for (first, own) in (0..).step_by(count).zip(steps.chunks(count)) {
            let is_steady = own.len() == count && own.iter().all(|step| step.loads == own[0].loads);
            let (operation, passes) =
                fused.as_ref().filter(|_| is_steady).map_or((single, own), |all| (&all.1, &own[..1]));
            for (number, pass) in (first..).zip(passes) {
                self.queue(&operation[self.accepted], pass, number);
                self.accepted ^= 1;
            }
        }
    }

    fn fuses(&self) -> bool {
        matches!(&self.operations.steppers, Steppers::Euler { fused: Some(_), .. })
    }

    fn try_steps(&mut self, steps: &[Vec<Pass>]) {
        let Steppers::Rkl2 { commits, .. } = &self.operations.clone().steppers else { return };
        for (number, step) in steps.iter().enumerate() {
            self.queue_stages(step, self.accepted ^ number.min(1));
            self.queue(&commits[number.min(1)][self.accepted], &step[0], 0);
        }
    }

    fn check(&mut self, step: &[Pass]) {
        self.queue_stages(
            &Vec::from_iter(step.iter().map(|pass| Pass { seconds: 0.0, ..pass.clone() })),
            self.accepted,
        );
    }

    fn survey(&mut self, subject: Subject, loads: &Loads) -> Result<Report> {
        let (operations, from) = (self.operations.clone(), self.accepted ^ usize::from(subject != Subject::Accepted));
        let pass = Pass { weights: [0.0; 4], seconds: 0.0, loads: Arc::new(loads.clone()) };
        self.queue(&operations.surveys[usize::from(subject == Subject::Checked)][from], &pass, 0);
        self.record();
        self.under_way = 0;
        let (report, layout) = (T::widen(&self.stream.read(&operations.report)?), &self.layout);
        self.stream.clear(&operations.report);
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
        let Operations { states, peaks, .. } = &*self.operations.clone();
        let levels = match self.quantum {
            Some(quantum) => self.read(&states[self.accepted], |&count| quantum.value(count)),
            None => self.read(&states[self.accepted], |&level: &T| level.into()),
        }?;
        Ok([levels, self.read(peaks, |&peak: &f32| peak.into())?])
    }

    fn remainders(&mut self) -> Result<Vec<f64>> {
        let Some(quantum) = self.quantum else { return Ok(Vec::new()) };
        self.read(&self.operations.clone().states[self.accepted], |&count| quantum.remainder(count))
    }

    fn set_state(&mut self, levels: &[f64], peaks: &[f64], remainders: &[f64]) {
        let state = &self.operations.states[self.accepted];
        match self.quantum {
            Some(quantum) => self.write(state, |i| quantum.count(levels[i], remainders.get(i))),
            None => self.write(state, |i| T::nearest(levels[i])),
        }
        self.write(&self.operations.peaks, |i| peaks[i] as f32);
    }

    fn times(&self) -> StageTimes {
        self.stream.kernel_times().clone()
    }
}
