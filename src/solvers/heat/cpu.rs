//! The kernels in f64 on the host.

use rayon::prelude::*;

use super::balance::State;
use super::kernels::{EXTREMES, Extremes, Kernels, Report, Subject, larger};
use super::model::{Body, Loads, Model, Transient};
use super::passes::Pass;
use crate::error::Result;
use crate::numerics::vector::update;

/// Fewer cells than this are not worth a thread.
const CELLS_PER_TASK: usize = 2048;

pub(super) struct CpuKernels<'a> {
    body: &'a Body,
    largest: f64,
    watched: Vec<usize>,
    levels: Vec<f64>,
    peaks: Vec<f64>,
    trial: Vec<f64>,
    check: Vec<f64>,
    faces: Vec<f64>,
    departure: Option<usize>,
}

/// What `passes` add to `levels`. Their heat is added to `faces`.
fn increments(body: &Body, levels: &[f64], passes: &[Pass], faces: &mut [f64]) -> Vec<f64> {
    let [mut last, mut earlier, mut first_rates] = [(); 3].map(|()| vec![0.0; levels.len()]);
    for (number, Pass { weights, seconds, loads }) in passes.iter().enumerate() {
        let state = State { body, loads, level: |unknown: usize| levels[unknown] + last[unknown] };
        let cells = earlier.par_iter_mut().zip(&mut first_rates).enumerate().with_min_len(CELLS_PER_TASK);
        cells.for_each(|(unknown, (earlier, first_rate))| {
            let rate = state.balance(unknown).rate;
            *first_rate = if number == 0 { rate } else { *first_rate };
            *earlier =
                weights[0] * rate + weights[1] * last[unknown] + weights[2] * *earlier + weights[3] * *first_rate;
        });
        faces.iter_mut().zip(state.face_fluxes()).for_each(|(sum, flux)| *sum += seconds * flux);
        std::mem::swap(&mut last, &mut earlier);
    }
    last
}

/// But for their validity. `error` is that of each unknown.
pub(super) fn extremes(body: &Body, levels: &[f64], loads: &Loads, error: impl Fn(usize) -> f64 + Sync) -> Extremes {
    let state = State { body, loads, level: |unknown: usize| levels[unknown] };
    let row = |unknown: usize| {
        let sum = state.balance(unknown);
        let lattice = if unknown < body.grid.cells { sum.hottest } else { f64::MIN };
        [sum.stiffness, error(unknown), sum.rate.abs(), -sum.coldest, sum.hottest, lattice, 0.0]
    };
    let rows = (0..levels.len()).into_par_iter().with_min_len(CELLS_PER_TASK).map(row);
    Extremes::largest_of([rows.reduce(|| [f64::MIN; EXTREMES], larger)].into_iter())
}

impl<'a> CpuKernels<'a> {
    pub fn new(model: &'a Model, transient: &Transient) -> Self {
        let ([levels, peaks, trial, check], faces) = (Default::default(), vec![0.0; model.body.face_patches.len()]);
        Self {
            body: &model.body,
            largest: transient.largest,
            watched: model.watched(),
            levels,
            peaks,
            trial,
            check,
            faces,
            departure: None,
        }
    }

    fn is_invalid(&self, levels: &[f64]) -> bool {
        self.body.furthest_beyond(levels, self.largest).is_some()
    }
}

impl Kernels for CpuKernels<'_> {
    fn euler(&mut self, steps: &[Pass]) {
        for (number, step) in steps.chunks(1).enumerate() {
            let changes = increments(self.body, &self.levels, step, &mut self.faces);
            update(&mut self.peaks, &self.levels, f64::max);
            update(&mut self.levels, &changes, |level, change| level + change);
            self.departure =
                self.departure.or_else(|| (self.body.has_tables() && self.is_invalid(&self.levels)).then_some(number));
        }
    }

    fn try_steps(&mut self, steps: &[Vec<Pass>]) {
        update(&mut self.peaks, &self.levels, f64::max);
        self.trial = self.levels.clone();
        for step in steps {
            let changes = increments(self.body, &self.trial, step, &mut self.faces);
            update(&mut self.trial, &changes, |level, change| level + change);
        }
    }

    fn check(&mut self, step: &[Pass]) {
        self.check = increments(self.body, &self.levels, step, &mut []);
    }

    fn survey(&mut self, subject: Subject, loads: &Loads) -> Result<Report> {
        let levels = if subject == Subject::Accepted { &self.levels } else { &self.trial };
        let error = |i: usize| {
            if subject == Subject::Checked { (levels[i] - self.levels[i] - self.check[i]).abs() } else { 0.0 }
        };
        Ok(Report {
            extremes: Extremes { is_invalid: self.is_invalid(levels), ..extremes(self.body, levels, loads, error) },
            departure: self.departure.take(),
            watched: self.watched.iter().map(|&unknown| levels[unknown]).collect(),
            faces: self.faces.iter_mut().map(std::mem::take).collect(),
        })
    }

    fn accept(&mut self) {
        std::mem::swap(&mut self.levels, &mut self.trial);
    }

    fn state(&mut self) -> Result<[Vec<f64>; 2]> {
        update(&mut self.peaks, &self.levels, f64::max);
        Ok([self.levels.clone(), self.peaks.clone()])
    }

    fn set_state(&mut self, levels: &[f64], peaks: &[f64]) {
        (self.levels, self.peaks) = (levels.to_vec(), peaks.to_vec());
    }
}
