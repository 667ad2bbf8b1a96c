//! A designer's files, as a scene names them: field maps, gap profiles, electrodes and particles, in SI.

mod components;
mod grid;
mod lattice;
mod particles;
mod parts;
mod polar;
mod source;
#[cfg(test)]
mod tests;

use glam::DVec3;

use crate::output::Warning;
pub(super) use grid::grid_map;
pub(super) use particles::particles;
pub(super) use parts::{gap_profile, mesh};
pub(super) use polar::polar_map;

/// What the readers have to say: the grid, range and unit of each file, and what is amiss.
#[derive(Default)]
pub(super) struct Findings {
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
}

/// Bz in the median plane, on one of `symmetry` equal sectors.
pub(super) struct PolarMap {
    pub first_radius: f64,
    pub radial_step: f64,
    pub first_angle: f64,
    pub symmetry: usize,
    /// In a sector, evenly spaced, without the closing one. At least 1.
    pub angles: usize,
    /// The field that acts on the ions, azimuth fastest, at four radii or more.
    pub values: Vec<f64>,
}

/// E or B on an even grid, x fastest. An axisymmetric one has r along x, one node along y, and
/// the components (r, θ, z); other axes have two nodes or more.
pub(super) struct GridMap {
    pub electric: bool,
    pub axisymmetric: bool,
    pub origin: DVec3,
    pub spacing: DVec3,
    pub counts: [usize; 3],
    /// NaN where the file has no point.
    pub real: Vec<DVec3>,
    pub imaginary: Option<Vec<DVec3>>,
}

pub(super) struct ParticleList {
    pub positions: Vec<DVec3>,
    /// βγ.
    pub momenta: Vec<DVec3>,
    pub times: Option<Vec<f64>>,
    /// Of them all, without sign.
    pub charge: Option<f64>,
    /// Whether they are offsets from a reference particle, as (horizontal, vertical, longitudinal).
    pub relative: bool,
}

// The keys that each reader takes from its object. The caller checks for unknown ones.
pub(super) const POLAR_MAP_KEYS: &[&str] = &["file", "format", "symmetry", "units"];
pub(super) const GRID_MAP_KEYS: &[&str] = &["file", "format", "field", "units", "columns", "axisymmetric", "grid"];
pub(super) const MESH_KEYS: &[&str] = &["file", "unit"];
pub(super) const PARTICLE_KEYS: &[&str] = &["file", "format", "units", "relative"];
