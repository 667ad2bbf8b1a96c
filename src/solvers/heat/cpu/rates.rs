//! The rate of every level on the host, with a short way for cells amid their own material.

use rayon::prelude::*;

use crate::solvers::heat::balance::{CELLS_PER_TASK, State};
use crate::solvers::heat::model::Body;

pub(super) struct Rates {
    /// Along each axis, those of each cell's lower and upper face.
    weights: Vec<Vec<[f64; 2]>>,
    /// For each unknown.
    is_plain: Vec<bool>,
    values: Vec<f64>,
}

impl Rates {
    pub fn new(body: &Body) -> Self {
        let weights = body.grid.lines.iter().map(|line| (0..line.count()).map(|own| line.weights(own)).collect());
        let is_plain = |unknown: usize| body.fields() == 1 && body.is_plain(unknown);
        Self {
            weights: weights.collect(),
            is_plain: (0..body.unknowns()).into_par_iter().map(is_plain).collect(),
            values: vec![0.0; body.unknowns()],
        }
    }

    pub fn of(&mut self, state: &State<impl Fn(usize) -> f64 + Sync>) -> &[f64] {
        let (body, last) = (state.body, self.weights.len() - 1);
        let width = self.weights[last].len();
        let lines = self.values.par_chunks_mut(width).enumerate().with_min_len(CELLS_PER_TASK.div_ceil(width));
        lines.for_each(|(line, rates)| {
            let mut positions = Vec::from_iter((0..=last).map(|axis| body.grid.position(line * width, axis)));
            for (unknown, rate) in (line * width..).zip(rates) {
                *rate = if self.is_plain[unknown] {
                    let law = body.law(unknown);
                    let potential = |cell: usize| law.at((state.level)(cell)).potential;
                    let own = potential(unknown);
                    let along = |((weights, &position), &stride): ((&Vec<[f64; 2]>, &usize), &usize)| {
                        let [lower, upper] = weights[position];
                        lower * (potential(unknown - stride) - own) + upper * (potential(unknown + stride) - own)
                    };
                    let gain: f64 = self.weights.iter().zip(&positions).zip(&body.grid.strides).map(along).sum();
                    (gain + state.heating(unknown, None)) / law.capacity
                } else {
                    state.balance(unknown).rate
                };
                positions[last] += 1;
            }
        });
        &self.values
    }
}
