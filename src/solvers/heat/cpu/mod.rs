//! The kernels in f64 on the host.

mod rates;

use rayon::prelude::*;

use super::balance::{CELLS_PER_TASK, State};
use super::kernels::{Kernels, Subject};
use super::model::{Body, Loads, Model, Transient};
use super::passes::Pass;
use super::survey::{Extremes, Report};
use crate::error::Result;
use crate::numerics::vector::update;
use rates::Rates;

pub(super) struct CpuKernels<'a> {
    body: &'a Body,
    rates: Rates,
    largest: f64,
    watched: Vec<usize>,
    levels: Vec<f64>,
    peaks: Vec<f64>,
    trial: Vec<f64>,
    check: Vec<f64>,
    faces: Vec<f64>,
    departure: Option<usize>,
}

fn book(faces: &mut [f64], state: &State<impl Fn(usize) -> f64>, seconds: f64) {
    faces.iter_mut().zip(state.face_fluxes()).for_each(|(sum, flux)| *sum += seconds * flux);
}

/// What `passes` add to `levels`. Their heat is added to `faces`.
fn increments(body: &Body, rates: &mut Rates, levels: &[f64], passes: &[Pass], faces: &mut [f64]) -> Vec<f64> {
    let [mut last, mut earlier, mut first_rates] = [(); 3].map(|()| vec![0.0; levels.len()]);
    for (number, Pass { weights, seconds, loads }) in passes.iter().enumerate() {
        let state = State { body, loads, level: |unknown: usize| levels[unknown] + last[unknown] };
        let rates = rates.of(&state);
        if number == 0 {
            first_rates.copy_from_slice(rates);
        }
        earlier.par_iter_mut().enumerate().with_min_len(CELLS_PER_TASK).for_each(|(i, earlier)| {
            *earlier =
                weights[0] * rates[i] + weights[1] * last[i] + weights[2] * *earlier + weights[3] * first_rates[i];
        });
        book(faces, &state, *seconds);
        std::mem::swap(&mut last, &mut earlier);
    }
    last
}

impl<'a> CpuKernels<'a> {
    pub fn new(model: &'a Model, transient: &Transient) -> Self {
        let ([levels, peaks, trial, check], faces) = (Default::default(), vec![0.0; model.body.face_patches.len()]);
        Self {
            body: &model.body,
            rates: Rates::new(&model.body),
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
        for (number, Pass { seconds, loads, .. }) in steps.iter().enumerate() {
            let state = State { body: self.body, loads, level: |unknown: usize| self.levels[unknown] };
            let rates = self.rates.of(&state);
            book(&mut self.faces, &state, *seconds);
            update(&mut self.peaks, &self.levels, f64::max);
            update(&mut self.levels, rates, |level, rate| level + seconds * rate);
            self.departure =
                self.departure.or_else(|| (self.body.has_tables() && self.is_invalid(&self.levels)).then_some(number));
        }
    }

    fn try_steps(&mut self, steps: &[Vec<Pass>]) {
        update(&mut self.peaks, &self.levels, f64::max);
        self.trial = self.levels.clone();
        for step in steps {
            let changes = increments(self.body, &mut self.rates, &self.trial, step, &mut self.faces);
            update(&mut self.trial, &changes, |level, change| level + change);
        }
    }

    fn check(&mut self, step: &[Pass]) {
        self.check = increments(self.body, &mut self.rates, &self.levels, step, &mut []);
    }

    fn survey(&mut self, subject: Subject, loads: &Loads) -> Result<Report> {
        let levels = if subject == Subject::Accepted { &self.levels } else { &self.trial };
        let error = |i: usize| {
            if subject == Subject::Checked { (levels[i] - self.levels[i] - self.check[i]).abs() } else { 0.0 }
        };
        Ok(Report {
            extremes: Extremes { is_invalid: self.is_invalid(levels), ..Extremes::of(self.body, levels, loads, error) },
            departure: self.departure.take(),
            watched: self.watched.iter().map(|&unknown| levels[unknown]).collect(),
            faces: self.faces.iter_mut().map(std::mem::take).collect(),
        })
    }

    fn accept(&mut self) {
        std::mem::swap(&mut self.levels, &mut self.trial);
    }

    fn state(&mut self) -> Result<[Vec<f64>; 2]> {
        Ok([self.levels.clone(), self.peaks.clone()])
    }

    fn set_state(&mut self, levels: &[f64], peaks: &[f64], _: &[f64]) {
        (self.levels, self.peaks) = (levels.to_vec(), peaks.to_vec());
    }
}
