//! Sources of heat: a shape times a drive. Twin: `shaders/heat/sources.wgsl`.

use std::f64::consts::{PI, SQRT_2};

use crate::numerics::grid::{Grid, Line, Side};
use crate::scene::drive::Drive;

pub(super) struct Source {
    pub name: String,
    /// Where it heats a surface, and not the volume.
    pub side: Option<Side>,
    pub heats_electrons: bool,
    pub material: Option<u8>,
    /// Its mean over each cell along each axis. The shape is their product, times `cellwise`.
    pub profiles: Vec<Vec<f64>>,
    pub cellwise: Option<Vec<f64>>,
    /// Per volume or area, where the shape is 1.
    pub density: f64,
    pub drive: Drive,
    /// What the body takes in when the drive is 1.
    pub power: f64,
}

impl Source {
    pub fn shape(&self, grid: &Grid, cell: usize, material: u8) -> f64 {
        if self.material.is_some_and(|only| only != material) {
            return 0.0;
        }
        let profiles = self.profiles.iter().enumerate().map(|(axis, profile)| profile[grid.position(cell, axis)]);
        profiles.product::<f64>() * self.cellwise.as_ref().map_or(1.0, |values| values[cell])
    }
}

/// The mean of exp(-(x - `center`)² / 2σ²) over a cell, so that the power is right on any grid.
pub(super) fn gaussian_mean(line: &Line, position: usize, center: f64, sigma: f64) -> f64 {
    let [a, b] = [position, position + 1].map(|edge| (line.edges[edge] - center) / (SQRT_2 * sigma));
    // In the tails, erf would cancel.
    let plain = sigma
        * (PI / 2.0).sqrt()
        * if a > 0.0 { libm::erfc(a) - libm::erfc(b) } else { libm::erfc(-b) - libm::erfc(-a) };
    let moment = if line.name == "r" { 2.0 * PI * sigma * sigma * ((-a * a).exp() - (-b * b).exp()) } else { 0.0 };
    // Exact zeros let the plain kernels take the cells beyond.
    Some((line.girth(center) * plain + moment) / line.measure(position)).filter(|&mean| mean > 1e-30).unwrap_or(0.0)
}
