//! The universal large-deviation function G of Derrida and Lebowitz (Phys. Rev. Lett. 80, 209, 1998):
//! G = −Li₅⸝₂(−C) at the argument −Li₃⸝₂(−C).

use std::f64::consts::{PI, SQRT_2, TAU};
use std::sync::LazyLock;

use crate::numerics::bisection;

/// Pairs of the argument and G, from −6 to 6.
pub(crate) static TABLE: LazyLock<Vec<[f64; 2]>> =
    LazyLock::new(|| (-24..=24).map(|quarters| f64::from(quarters) / 4.0).map(|x| [x, at(x)]).collect());

/// The late slopes of the scaled cumulants, from the derivatives of G at 0.
pub(crate) fn slopes() -> [f64; 4] {
    let root_3 = 3f64.sqrt();
    let derivatives =
        [1.0, SQRT_2 / 4.0, 0.75 - 4.0 * root_3 / 9.0, 2.25 + 15.0 * SQRT_2 / 8.0 - 2.0 * SQRT_2 * root_3];
    std::array::from_fn(|order| derivatives[order] * TAU.sqrt().powi(order as i32) / 2.0)
}

/// The argument and G, as Fermi-Dirac integrals. Below an `s` of 0, they are continued round the branch point at C = −1.
fn point(s: f64) -> [f64; 2] {
    const STEP: f64 = 0.005;
    // C rises from −1 with s on the first sheet, and falls to it on the second.
    let c = if s < 0.0 { -libm::exp(-s * s) } else { libm::expm1(s * s) - libm::exp(-s * s) };
    let (mut second, mut fourth) = (0.0, 0.0);
    for square in (0..1400).map(|node| (STEP * (f64::from(node) + 0.5)).powi(2)) {
        let weight = STEP * c / (libm::exp(square) + c);
        (second, fourth) = (second + square * weight, fourth + square * square * weight);
    }
    let beyond = (-s).max(0.0);
    let root_pi = PI.sqrt();
    [4.0 * (second / root_pi - root_pi * beyond), 8.0 / 3.0 * (fourth / root_pi + root_pi * beyond.powi(3))]
}

/// For arguments from −10 to 10.
pub(crate) fn at(argument: f64) -> f64 {
    let below = || bisection::narrowed([-3.0, 3.0], 42, |s| point(s)[0] < argument)[0];
    if argument == 0.0 { 0.0 } else { point(below())[1] }
}
