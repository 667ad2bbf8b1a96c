//! Inverse distribution functions of the scattering angle, so that a GPU needs no rejection loop.
//!
//! With u the cumulative probability, the table gives y = log₂ tan²(θ/2) against s = log₂(u/(1 - u)).
//! Both tails of both laws are powers, which these variables make straight, so rare angles come
//! out as well as common ones. y is cubic within a cell of s, and linear in log E between rows.

use std::f64::consts::LN_2;

use glam::DVec4;
use rayon::prelude::*;

use crate::numerics::spline::interval;
use crate::solvers::photon::physics::angles::{Angles, Scattering};

pub(super) const ROWS_PER_OCTAVE: f64 = 16.0;
pub(super) const CELLS: usize = 64;
/// Cells are even in s / (1 + `WARP` |s|), and so finest where most draws fall.
pub(super) const WARP: f64 = 1.0 / 11.5;
/// Brings that to ±1/2 just beyond |s| = 33, the reach of a 32-bit draw.
pub(super) const SCALE: f64 = 0.5 * (1.0 + WARP * 33.1) / 33.1;

/// The grid in y on which densities are integrated. Rayleigh at 20 MeV reaches its low end.
const Y_RANGE: [f64; 2] = [-76.0, 44.0];
const Y_STEP: f64 = 0.025;

/// One point of that grid.
struct Node {
    t: f64,
    log_half_t: f64,
    /// dt/dy, but for a constant.
    jacobian: f64,
}

fn rows(max_energy: f64) -> usize {
    (max_energy.log2() * ROWS_PER_OCTAVE + 1e-3) as usize + 2
}

pub(super) fn len(max_energy: f64) -> usize {
    2 * rows(max_energy) * CELLS
}

/// For each energy, a row for Rayleigh, then one for Compton; in a row, each cell's coefficients.
pub(super) fn build(angles: &Angles, max_energy: f64) -> Vec<DVec4> {
    let node = |i: usize| {
        let tan2 = (Y_RANGE[0] + Y_STEP * i as f64).exp2();
        let half_t = tan2 / (1.0 + tan2);
        Node { t: 2.0 * half_t, log_half_t: half_t.ln(), jacobian: half_t / (1.0 + tan2) }
    };
    let nodes: Vec<Node> = (0..=((Y_RANGE[1] - Y_RANGE[0]) / Y_STEP) as usize).map(node).collect();
    let build_row = |index: usize| {
        let energy = ((index / 2) as f64 / ROWS_PER_OCTAVE).exp2();
        let density = angles.density([Scattering::Rayleigh, Scattering::Compton][index % 2], energy);
        row(&nodes.iter().map(|node| density(node.t, node.log_half_t) * node.jacobian).collect::<Vec<_>>())
    };
    (0..2 * rows(max_energy)).into_par_iter().flat_map_iter(build_row).collect()
}

fn row(densities: &[f64]) -> Vec<DVec4> {
    // Summed from both ends, so that each tail keeps its digits.
    let trapezoid = |sum: &mut f64, density: &f64| {
        *sum += density;
        Some(*sum - density / 2.0)
    };
    let above: Vec<f64> = densities.iter().rev().scan(0.0, trapezoid).collect();
    let odds: Vec<f64> =
        densities.iter().scan(0.0, trapezoid).zip(above.iter().rev()).map(|(below, above)| below / above).collect();
    let y_at = |place: f64| {
        let warped = (place / CELLS as f64 - 0.5) / SCALE;
        let s = warped / (1.0 - WARP * warped.abs());
        let i = interval(&odds, s.exp2());
        Y_RANGE[0] + Y_STEP * (i as f64 + (s * LN_2 - odds[i].ln()) / (odds[i + 1] / odds[i]).ln())
    };
    let cubic = |cell: usize| {
        // Through the points at 0, 1/3, 2/3 and 1 of the cell, by Newton's differences.
        let [a, b, c, d] = [0.0, 1.0, 2.0, 3.0].map(|third| y_at(cell as f64 + third / 3.0));
        let (first, second, third) = (b - a, c - 2.0 * b + a, d - 3.0 * (c - b) - a);
        DVec4::new(a, 3.0 * first - 1.5 * second + third, 4.5 * (second - third), 4.5 * third)
    };
    (0..CELLS).map(cubic).collect()
}
