//! What is kept of a run as it goes.

use super::balance::Inventory;
use super::pictures::{self, PICTURES};
use super::readings;
use crate::solvers::porous::kernels::Rejection;
use crate::solvers::porous::model::{Model, Step};
use crate::solvers::porous::state::{SOLID, State};
use crate::solvers::porous::survey::{ENTHALPY, Flows, Record, SURFACE_HEAT};

/// Of its peak since the ignition: below this release of heat, the fire is out.
const EXTINCT: f64 = 0.01;
/// Beyond this, the drag is no longer Darcy's.
pub(super) const DARCY_REYNOLDS: f64 = 10.0;
/// The share of the time to an output after which the front's speed is measured.
pub(super) const SETTLED: f64 = 0.8;

/// All are f64, to be saved as a list.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Totals {
    pub time: f64,
    /// Of the last step.
    pub length: f64,
    pub steps: f64,
    pub rejected: f64,
    /// Those of them that failed, and were not only too long.
    pub failed: f64,
    pub cycles: [f64; 4],
    /// Of heat: in the last step, and at most since the ignition.
    pub release: f64,
    pub peak_release: f64,
    /// The solid and the gas, above the ambient temperature.
    pub hottest: [f64; 2],
    pub ignition: f64,
    pub extinction: f64,
    /// Through the boundary and from sources, in either direction.
    pub heat_moved: f64,
    /// The largest conversion of a cell in one step.
    pub stride: f64,
    /// How long the Reynolds number was too high, and its integral over that time.
    pub beyond_darcy: f64,
    pub reynolds: f64,
}

pub(crate) struct Log<'a> {
    pub(super) model: &'a Model,
    pub(super) first: Inventory,
    pub(super) last: Record,
    pub(super) totals: Totals,
    /// The integrals of each patch's flows, and of each source's power.
    pub(super) passed: Vec<Flows>,
    pub(super) heated: Vec<f64>,
    /// The solid's highest temperature at each probe, above the ambient one.
    pub(super) probe_peaks: Vec<f64>,
    /// For each output so far, how far the front had come by the share [`SETTLED`] of the time to it.
    earlier_fronts: Vec<f64>,
    /// Rows of readings. Those of the history and the pictures begin with their time.
    pub(super) outputs: Vec<Vec<f64>>,
    history: Vec<Vec<f64>>,
    pub(super) pictures: Vec<Vec<f64>>,
}

fn advance(record: &Record) -> f64 {
    if record.survey.front < 0.0 { f64::NAN } else { record.survey.front }
}

impl<'a> Log<'a> {
    pub fn new(model: &'a Model) -> Self {
        let (mut last, start) = (Record::of(&model.reactor, &model.initial), model.timeline.start);
        // Rates belong to steps.
        last.flows.fill([f64::NAN; 6]);
        let mut log = Self {
            model,
            first: Inventory::of(&model.reactor, &model.initial),
            totals: Totals {
                time: start,
                hottest: last.survey.hottest,
                ignition: if last.survey.most_conversion >= model.reactor.front_conversion { start } else { f64::NAN },
                extinction: f64::NAN,
                release: f64::NAN,
                peak_release: f64::NAN,
                ..Totals::default()
            },
            passed: vec![[0.0; 6]; last.flows.len()],
            heated: vec![0.0; model.reactor.sources.len()],
            probe_peaks: last.probes.iter().map(|values| values[SOLID]).collect(),
            last,
            earlier_fronts: Vec::new(),
            outputs: Vec::new(),
            history: Vec::new(),
            pictures: Vec::new(),
        };
        log.history.push(log.row());
        log
    }

    pub fn fuel(&self) -> f64 {
        self.first.fuel
    }

    pub fn steps(&self) -> u64 {
        self.totals.steps as u64
    }

    pub fn outputs(&self) -> usize {
        self.outputs.len()
    }

    /// The first after `time` of so many even marks, a little early so that a step that ends on it counts.
    fn next_mark(&self, time: f64, marks: usize) -> f64 {
        let (start, interval) =
            (self.model.timeline.start, (self.model.timeline.end() - self.model.timeline.start) / marks as f64);
        start + (((time - start) / interval + 2e-6).floor() + 1.0 - 1e-6) * interval
    }

    pub fn next_picture(&self) -> f64 {
        self.next_mark(self.pictures.last().map_or(self.model.timeline.start, |row| row[0]), PICTURES)
    }

    /// If one is due.
    pub fn add_picture(&mut self, time: f64, state: &State) {
        if time >= self.next_picture() {
            self.pictures.push(pictures::take(&self.model.reactor, time, state));
        }
    }

    fn row(&self) -> Vec<f64> {
        [self.totals.time].into_iter().chain(readings::after_step(self).iter().map(|own| own.values[0])).collect()
    }

    /// The history, up to the last step.
    pub(super) fn rows(&self) -> Vec<Vec<f64>> {
        let is_behind = self.history.last().is_none_or(|row| row[0] < self.totals.time);
        self.history.iter().cloned().chain(is_behind.then(|| self.row())).collect()
    }

    fn settled(&self, output: f64) -> f64 {
        self.model.timeline.start + SETTLED * (output - self.model.timeline.start)
    }

    fn follow_fire(&mut self, time: f64, length: f64, record: &Record) {
        let [before, after] = [&self.last, record].map(|own| own.survey.most_conversion);
        while let Some(mark) = self
            .model
            .timeline
            .outputs
            .get(self.earlier_fronts.len())
            .map(|&own| self.settled(own))
            .filter(|&mark| mark <= time)
        {
            self.earlier_fronts
                .push(advance(record) - (advance(record) - advance(&self.last)) * (time - mark) / length);
        }
        let (totals, lit) = (&mut self.totals, self.model.reactor.front_conversion);
        if totals.ignition.is_nan() && after >= lit {
            totals.ignition = time - length * (after - lit) / (after - before);
        }
        totals.release = record.survey.heat / length;
        if totals.ignition.is_finite() {
            totals.peak_release = totals.peak_release.max(totals.release);
            totals.extinction =
                if totals.release < EXTINCT * totals.peak_release { totals.extinction.min(time) } else { f64::NAN };
        }
    }

    /// `time` is its end.
    pub fn add_step(&mut self, time: f64, step: &Step, record: Record) {
        self.follow_fire(time, step.length, &record);
        let (totals, survey) = (&mut self.totals, &record.survey);
        for (sums, flows) in self.passed.iter_mut().zip(&record.flows) {
            sums.iter_mut().zip(flows).for_each(|(sum, flow)| *sum += step.length * flow);
            totals.heat_moved += step.length * (flows[ENTHALPY].abs() + flows[SURFACE_HEAT].abs());
        }
        for ((sum, source), density) in self.heated.iter_mut().zip(&self.model.reactor.sources).zip(&step.heating) {
            *sum += step.length * source.volume * density;
            totals.heat_moved += step.length * source.volume * density.abs();
        }
        self.probe_peaks.iter_mut().zip(&record.probes).for_each(|(peak, values)| *peak = peak.max(values[SOLID]));
        (totals.time, totals.steps, totals.stride) = (time, totals.steps + 1.0, totals.stride.max(survey.changes[0]));
        totals.cycles = std::array::from_fn(|solve| totals.cycles[solve] + f64::from(record.cycles[solve]));
        totals.hottest = std::array::from_fn(|field| totals.hottest[field].max(survey.hottest[field]));
        totals.beyond_darcy += step.length * f64::from(survey.reynolds > DARCY_REYNOLDS);
        totals.reynolds += step.length * survey.reynolds * f64::from(survey.reynolds > DARCY_REYNOLDS);
        self.last = record;
        // The gas that one step releases flows in the next: too fast if that is shorter, and too slowly if it is longer.
        let before = std::mem::replace(&mut self.totals.length, step.length);
        let is_calm = before == 0.0 || (0.99..1.01).contains(&(step.length / before));
        if is_calm && self.history.last().is_none_or(|row| time >= self.next_mark(row[0], self.model.history)) {
            self.history.push(self.row());
        }
    }

    pub fn add_rejection(&mut self, rejection: &Rejection) {
        self.totals.rejected += 1.0;
        self.totals.failed += f64::from(matches!(rejection, Rejection::Failed(_)));
    }

    pub fn add_output(&mut self, state: &State) {
        let earlier = self.earlier_fronts.get(self.outputs.len()).unwrap_or(&f64::NAN);
        let speed = (advance(&self.last) - earlier) / (self.totals.time - self.settled(self.totals.time));
        self.outputs.push(readings::at_output(self, state, speed).iter().map(|own| own.values[0]).collect());
    }

    /// What has a fixed length.
    fn fixed(&mut self) -> impl Iterator<Item = &mut f64> {
        let lists: [&mut [f64]; 7] = [
            bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.totals)),
            bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.last.survey)),
            self.last.flows.as_flattened_mut(),
            self.last.probes.as_flattened_mut(),
            self.passed.as_flattened_mut(),
            &mut self.heated,
            &mut self.probe_peaks,
        ];
        lists.into_iter().flatten()
    }

    pub fn save(&mut self) -> [Vec<f64>; 5] {
        [
            self.fixed().map(|own| *own).collect(),
            self.earlier_fronts.clone(),
            self.outputs.concat(),
            self.history.concat(),
            self.pictures.concat(),
        ]
    }

    /// Into a log of the same scene.
    pub fn restore(&mut self, [fixed, earlier_fronts, outputs, history, pictures]: [Vec<f64>; 5]) -> Option<()> {
        let (reactor, initial) = (&self.model.reactor, &self.model.initial);
        let rows = |saved: Vec<f64>, width: usize| {
            saved.len().is_multiple_of(width).then(|| saved.chunks(width).map(<[f64]>::to_vec).collect())
        };
        self.outputs = rows(outputs, readings::at_output(self, initial, 0.0).len())?;
        self.history = rows(history, self.history[0].len())?;
        self.pictures = rows(pictures, pictures::take(reactor, 0.0, initial).len())?;
        self.earlier_fronts = earlier_fronts;
        let fits = self.fixed().count() == fixed.len() && self.outputs.len() <= self.model.timeline.outputs.len();
        fits.then(|| self.fixed().zip(fixed).for_each(|(own, saved)| *own = saved))
    }
}
