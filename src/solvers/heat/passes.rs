//! The stencil passes of a step: one for Euler's method, and s for an RKL2 super-step
//! (Meyer, Balsara and Aslam, J. Comput. Phys. 257, 2014).

use std::sync::Arc;

use super::model::{Loads, Method};

/// Of the stable limit.
pub(super) const SAFETY: f64 = 0.8;
/// Rounding grows with the stages.
const MAX_STAGES: usize = 127;

/// The new increment is the sum of these weights times the rate, the last increment, the one before
/// that, and the step's first rate.
#[derive(Clone)]
pub(super) struct Pass {
    pub weights: [f64; 4],
    /// The seconds for which its rate counts in the whole step.
    pub seconds: f64,
    pub loads: Arc<Loads>,
}

/// The longest super-step of so many stages, in limits of Euler's method.
pub(super) fn reach(stages: usize) -> f64 {
    (stages * stages + stages - 2) as f64 / 4.0
}

/// The longest fixed step of a method, given the limit of Euler's.
pub(super) fn longest_step(method: Method, limit: f64) -> f64 {
    if method == Method::Euler { limit } else { SAFETY * limit * reach(MAX_STAGES) }
}

/// `loads` takes the seconds since the start of the step.
pub(super) fn super_step(length: f64, limit: f64, loads: impl Fn(f64) -> Arc<Loads>) -> Vec<Pass> {
    let stages =
        (3..MAX_STAGES).step_by(2).find(|&stages| length <= SAFETY * limit * reach(stages)).unwrap_or(MAX_STAGES);
    let unit = length / reach(stages);
    let b = |j: usize| if j < 2 { 1.0 / 3.0 } else { 2.0 * reach(j) / (j * (j + 1)) as f64 };
    let pass = |j: usize| {
        let (mu, nu) = ((2 * j - 1) as f64 / j as f64 * b(j) / b(j - 1), (1.0 / j as f64 - 1.0) * b(j) / b(j - 2));
        let time = if j == 2 { unit / 3.0 } else { unit * reach(j - 1) };
        Pass { weights: [mu * unit, mu, nu, -mu * unit * (1.0 - b(j - 1))], seconds: 0.0, loads: loads(time) }
    };
    let first = Pass { weights: [unit / 3.0, 0.0, 0.0, 0.0], seconds: 0.0, loads: loads(0.0) };
    let mut passes = Vec::from_iter([first].into_iter().chain((2..=stages).map(pass)));
    // Backwards: how much of this pass's increment, and of the one before, ends up in the last.
    let (mut share, mut earlier) = (1.0, 0.0);
    for j in (0..stages).rev() {
        let [rate, last, before, first] = passes[j].weights;
        passes[j].seconds += share * rate;
        passes[0].seconds += share * first;
        (share, earlier) = (earlier + share * last, share * before);
    }
    passes
}
