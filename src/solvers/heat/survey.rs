//! What is found of a state after every round. Twin: `shaders/heat/survey.wgsl`.

use rayon::prelude::*;

use super::balance::{CELLS_PER_TASK, State};
use super::model::{Body, Loads};

pub(super) const EXTREMES: usize = 7;

/// The largest of each over the cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Extremes {
    pub stiffness: f64,
    /// Between a trial and its check: in kelvin, or in level where that is more, as it is during melting.
    pub error: f64,
    pub rate: f64,
    pub coldest: f64,
    pub hottest: f64,
    pub hottest_lattice: f64,
    /// Whether a level is beyond what its material holds for.
    pub is_invalid: bool,
}

pub(super) struct Report {
    pub extremes: Extremes,
    /// The first Euler step since the last survey after which a level was invalid.
    pub departure: Option<usize>,
    /// The levels of the unknowns that the probes depend on.
    pub watched: Vec<f64>,
    /// The heat per area that has come in through each face of the boundary since the last survey.
    pub faces: Vec<f64>,
}

impl Extremes {
    /// On the host, but for their validity. `error` is that of each level.
    pub fn of(body: &Body, levels: &[f64], loads: &Loads, error: impl Fn(usize) -> f64 + Sync) -> Self {
        let state = State { body, loads, level: |unknown: usize| levels[unknown] };
        let row = |unknown: usize| {
            let sum = state.balance(unknown);
            let lattice = if unknown < body.grid.cells { sum.hottest } else { f64::MIN };
            let error = error(unknown) * state.point(unknown).warming.max(1.0);
            [sum.stiffness, error, sum.rate.abs(), -sum.coldest, sum.hottest, lattice, 0.0]
        };
        let rows = (0..levels.len()).into_par_iter().with_min_len(CELLS_PER_TASK).map(row);
        Self::largest_of([rows.reduce(|| [f64::MIN; EXTREMES], larger)].into_iter())
    }

    /// From rows in the order of the fields, with the coldest negated. NaN wins.
    pub fn largest_of(rows: impl Iterator<Item = [f64; EXTREMES]>) -> Self {
        let [stiffness, error, rate, coldest, hottest, hottest_lattice, invalid] =
            rows.fold([f64::MIN; EXTREMES], larger);
        Self { stiffness, error, rate, coldest: -coldest, hottest, hottest_lattice, is_invalid: invalid != 0.0 }
    }

    /// The row that [`Self::largest_of`] makes these of.
    pub fn to_row(self) -> [f64; EXTREMES] {
        [
            self.stiffness,
            self.error,
            self.rate,
            -self.coldest,
            self.hottest,
            self.hottest_lattice,
            self.is_invalid.into(),
        ]
    }

    /// Of Euler's method.
    pub fn limit(&self) -> f64 {
        2.0 / self.stiffness
    }
}

fn larger(a: [f64; EXTREMES], b: [f64; EXTREMES]) -> [f64; EXTREMES] {
    std::array::from_fn(|i| if a[i] > b[i] || a[i].is_nan() { a[i] } else { b[i] })
}
