//! Poisson's equation on the grid, by rustfft. Twins: `shaders/beam/poisson_open.wgsl` and `poisson_grounded.wgsl`.
//!
//! The cell's z is the unit of length, and ε0 is 1.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, IVec2};
use rayon::prelude::*;
use rustfft::num_complex::Complex64;
use rustfft::{FftDirection, FftPlanner};

use crate::solvers::beam::space_charge::green::Gaussians;

/// How a line of n nodes is continued.
#[derive(Clone, Copy, PartialEq)]
enum Ends {
    /// With n zeros. The frequencies are shifted by half a step, as in the shader.
    Padded,
    /// With its mirror image, of the other sign. Node 0 is a wall.
    Walls,
    Joined,
}

impl Ends {
    fn length(self, nodes: usize) -> usize {
        if self == Self::Joined { nodes } else { 2 * nodes }
    }

    /// Transforms each line along the fastest axis, which then becomes the slowest.
    fn sweep(self, values: &[Complex64], nodes: usize, direction: FftDirection) -> Vec<Complex64> {
        let (length, forward) = (self.length(nodes), direction == FftDirection::Forward);
        let (given, kept) = if forward { (nodes, length) } else { (length, nodes) };
        let shift = if self == Self::Padded { -PI / length as f64 } else { 0.0 };
        let twists = Vec::from_iter((0..nodes).map(|node| Complex64::cis(shift * node as f64)));
        let (fft, lines) = (FftPlanner::new().plan_fft(length, direction), values.len() / given);
        let mut transformed = vec![Complex64::ZERO; lines * length];
        let scratch = || vec![Complex64::ZERO; fft.get_inplace_scratch_len()];
        transformed.par_chunks_mut(length).zip(values.par_chunks(given)).for_each_init(
            scratch,
            |scratch, (line, given)| {
                line[..given.len()].copy_from_slice(given);
                if forward {
                    line.iter_mut().zip(&twists).for_each(|(value, twist)| *value *= twist);
                }
                if forward && self == Self::Walls {
                    line[0] = Complex64::ZERO;
                    (1..nodes).for_each(|node| line[length - node] = -line[node]);
                }
                fft.process_with_scratch(line, scratch);
                if !forward {
                    line.iter_mut().zip(&twists).for_each(|(value, twist)| *value *= twist.conj() / length as f64);
                }
            },
        );
        let mut turned = vec![Complex64::ZERO; lines * kept];
        turned.par_chunks_mut(lines).enumerate().for_each(|(element, row)| {
            row.iter_mut().zip(transformed[element..].iter().step_by(length)).for_each(|(to, from)| *to = *from);
        });
        turned
    }
}

/// Multiplies the spectrum of `charges` by `factor` of each frequency's numbers.
fn filter(charges: &[f64], nodes: [usize; 3], ends: [Ends; 3], factor: impl Fn([usize; 3]) -> f64 + Sync) -> Vec<f64> {
    let sweeps = |values: Vec<Complex64>, direction| {
        (0..3).fold(values, |values, axis| ends[axis].sweep(&values, nodes[axis], direction))
    };
    let mut spectrum = sweeps(charges.iter().map(Complex64::from).collect(), FftDirection::Forward);
    let [nx, ny] = [0, 1].map(|axis| ends[axis].length(nodes[axis]));
    spectrum.par_chunks_mut(nx).enumerate().for_each(|(line, values)| {
        values.iter_mut().enumerate().for_each(|(x, value)| *value *= factor([x, line % ny, line / ny]));
    });
    sweeps(spectrum, FftDirection::Inverse).iter().map(|value| value.re).collect()
}

/// `aspect` is the cell's x and y.
pub(crate) fn grounded(charges: &[f64], nodes: [usize; 3], aspect: DVec2, periodic: bool) -> Vec<f64> {
    let ends = [Ends::Walls, Ends::Walls, if periodic { Ends::Joined } else { Ends::Walls }];
    filter(charges, nodes, ends, |frequency| {
        let wave_number = |axis: usize| {
            let length = ends[axis].length(nodes[axis]);
            TAU * frequency[axis].min(length - frequency[axis]) as f64 / (length as f64 * aspect.extend(1.0)[axis])
        };
        let squared: f64 = (0..3).map(|axis| wave_number(axis).powi(2)).sum();
        if squared > 0.0 { 1.0 / (squared * aspect.x * aspect.y) } else { 0.0 }
    })
}

/// Keeps the Green function of the last shape of cell.
pub(crate) struct Open {
    nodes: [usize; 3],
    gaussians: Gaussians,
    shape: Option<(IVec2, bool)>,
    green: Vec<f64>,
}

impl Open {
    pub fn new(nodes: [usize; 3]) -> Self {
        Self { nodes, gaussians: Gaussians::new(nodes), shape: None, green: Vec::new() }
    }

    /// Says whether the Green function had to be made anew.
    pub fn prepare(&mut self, rungs: IVec2, periodic: bool) -> bool {
        let is_stale = self.shape.replace((rungs, periodic)) != Some((rungs, periodic));
        if is_stale {
            self.green = self.gaussians.spectrum(rungs, periodic);
        }
        is_stale
    }

    pub fn solve(&self, charges: &[f64]) -> Vec<f64> {
        let ([nx, ny, nz], periodic) = (self.nodes, self.shape.is_some_and(|shape| shape.1));
        // The spectrum is even, and its odd frequencies are minus the even ones.
        let even = |frequency: usize, n: usize| {
            if frequency.is_multiple_of(2) { frequency / 2 } else { n - 1 - frequency / 2 }
        };
        let ends = [Ends::Padded, Ends::Padded, if periodic { Ends::Joined } else { Ends::Padded }];
        filter(charges, self.nodes, ends, |[x, y, z]| {
            self.green[even(x, nx) + nx * (even(y, ny) + ny * if periodic { z } else { even(z, nz) })]
        })
    }
}
