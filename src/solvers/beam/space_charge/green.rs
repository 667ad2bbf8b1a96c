//! The spectrum of the Green function of open space, averaged over a cell. Twin: `shaders/beam/green.wgsl`.
//!
//! 1/r = (2/√π) ∫ exp(-t²r²) dt. The trapezoid rule in ln t, with t = 2^(j/2), is good to a few parts in a
//! million, and each of its terms is a product of three Gaussians, whose averages and spectra separate.
//! Ratios of the cell's sides lie on a ladder of 2^(1/8), so one table of spectra serves every shape of cell,
//! and a device can make the Green function anew without the host, in f32, with no cancellation.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, PI, TAU};
use std::ops::RangeInclusive;

use glam::IVec2;
use rayon::prelude::*;
use rustfft::FftPlanner;
use rustfft::num_complex::Complex64;

use crate::numerics::fft::Fft;
use crate::solvers::beam::fields::gap::sinc;

/// Rungs to a factor of two.
pub(crate) const RUNGS: f64 = 8.0;
pub(crate) const MAX_RUNG: u32 = 80;
/// The narrowest Gaussian is 2⁻⁹ of the cell's shortest side, and the widest 2⁹ of the grid's longest.
pub(crate) const NARROW_TERMS: u32 = 18;
/// The first term also stands for all wider ones, which are as good as constant.
pub(crate) const TAIL: f64 = 1.0 / (1.0 - FRAC_1_SQRT_2);

/// (2/√π) (ln 2 / 2) / 4π
pub(crate) fn term_weight() -> f64 {
    LN_2 / (4.0 * PI * PI.sqrt())
}

pub(crate) struct Gaussians {
    nodes: [usize; 3],
    /// For each rung of t × side, from the lowest: the spectra along x, y and z, and along a periodic z.
    pub table: Vec<f64>,
}

/// The mean of exp(-τ²x²) over the cell about x = `node`.
fn cell_mean(tau: f64, node: usize) -> f64 {
    PI.sqrt() / (2.0 * tau) * (libm::erf(tau * (node as f64 + 0.5)) - libm::erf(tau * (node as f64 - 0.5)))
}

/// At the frequencies (m + 1/4) / n, of the cells from 1 - n to n - 1.
fn padded_spectrum(tau: f64, n: usize) -> Vec<f64> {
    let mut line = Vec::from_iter((0..n).map(|node| cell_mean(tau, node) * Fft { length: n }.root(node)));
    FftPlanner::new().plan_fft_forward(n).process(&mut line);
    line.iter().map(|sum: &Complex64| 2.0 * sum.re - cell_mean(tau, 0)).collect()
}

/// At the frequencies m / n, of all cells: directly if it is narrow, else by Poisson's summation formula.
fn periodic_spectrum(tau: f64, n: usize) -> Vec<f64> {
    let direct = |k: f64| {
        (-8..=8).map(|node: i32| cell_mean(tau, node.unsigned_abs() as usize) * (k * f64::from(node)).cos()).sum()
    };
    let alias = |k: f64| PI.sqrt() / tau * (-(k / (2.0 * tau)).powi(2)).exp() * sinc(k / 2.0);
    let aliased = |k: f64| (-3..=2).map(|turns| alias(k + TAU * f64::from(turns))).sum();
    (0..n).map(|m| TAU * m as f64 / n as f64).map(|k| if tau > 1.0 { direct(k) } else { aliased(k) }).collect()
}

impl Gaussians {
    pub fn new(nodes: [usize; 3]) -> Self {
        let row = |rung: i32| {
            let tau = (f64::from(rung) / RUNGS).exp2();
            [nodes.map(|n| padded_spectrum(tau, n)).concat(), periodic_spectrum(tau, nodes[2])].concat()
        };
        let rungs = -(Self::rungs_below(nodes) as i32)..=(4 * NARROW_TERMS + 2 * MAX_RUNG) as i32;
        Self { nodes, table: rungs.into_par_iter().flat_map_iter(row).collect() }
    }

    pub fn wide_terms(nodes: [usize; 3]) -> u32 {
        NARROW_TERMS + 2 * nodes.map(usize::ilog2).into_iter().fold(0, u32::max)
    }

    /// The rows before that of rung 0.
    pub fn rungs_below(nodes: [usize; 3]) -> u32 {
        4 * Self::wide_terms(nodes) + 2 * MAX_RUNG
    }

    fn terms(&self, rungs: IVec2) -> RangeInclusive<i32> {
        let widest = Self::wide_terms(self.nodes) as i32 + ((rungs.max_element().max(0) + 3) >> 2);
        -widest..=NARROW_TERMS as i32 - (rungs.min_element().min(0) >> 2)
    }

    /// With the cell's z as the unit of length; x fastest.
    pub fn spectrum(&self, rungs: IVec2, periodic: bool) -> Vec<f64> {
        let ([nx, ny, nz], terms) = (self.nodes, self.terms(rungs));
        let row =
            |rung: i32| &self.table[(rung + Self::rungs_below(self.nodes) as i32) as usize * (nx + ny + 2 * nz)..];
        let mut spectrum = vec![0.0; nx * ny * nz];
        spectrum.par_chunks_mut(nx).enumerate().for_each(|(line, values)| {
            let (y, z) = (nx + line % ny, nx + ny + usize::from(periodic) * nz + line / ny);
            for term in terms.clone() {
                let weight =
                    term_weight() * (0.5 * f64::from(term)).exp2() * if term == *terms.start() { TAIL } else { 1.0 };
                let factor = weight * row(4 * term + rungs.y)[y] * row(4 * term)[z];
                values.iter_mut().zip(row(4 * term + rungs.x)).for_each(|(value, along_x)| *value += factor * along_x);
            }
        });
        spectrum
    }
}
