//! Tabulated fields. Twin: `shaders/beam/maps.wgsl`.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, DVec4};
use rayon::prelude::*;

use super::magnets::{TINY_RADIUS, off_plane};
use crate::numerics::bounds::Bounds;
use crate::numerics::spline::{b_spline, b_spline_weights};
use crate::solvers::beam::files::PolarMap;

/// Bz(r, θ) as a bicubic spline, from which its derivatives come too.
pub(crate) struct MedianPlane {
    pub first_radius: f64,
    pub radial_step: f64,
    pub radii: usize,
    pub first_angle: f64,
    pub symmetry: usize,
    pub angles: usize,
    /// For each radius from the one before the first, and each cell of azimuth, the four that the cell uses.
    pub coefficients: Vec<DVec4>,
    pub confines: bool,
}

impl MedianPlane {
    pub fn new(map: PolarMap, confines: bool) -> Self {
        let PolarMap { first_radius, radial_step, first_angle, symmetry, angles, values } = map;
        let radii = values.len() / angles;
        let spoke = |angle: usize| b_spline(&Vec::from_iter(values[angle..].iter().step_by(angles).copied()), false);
        let spokes: Vec<Vec<f64>> = (0..angles).into_par_iter().map(spoke).collect();
        let ring = |radius: usize| {
            let ring = b_spline(&Vec::from_iter(spokes.iter().map(|spoke| spoke[radius])), true);
            Vec::from_iter(ring.windows(4).map(DVec4::from_slice))
        };
        let coefficients = (0..radii + 2).into_par_iter().flat_map_iter(ring).collect();
        Self { first_radius, radial_step, radii, first_angle, symmetry, angles, coefficients, confines }
    }

    pub(super) fn at(&self, p: DVec3) -> Option<DVec3> {
        let radius = (p.truncate().length() - self.first_radius) / self.radial_step;
        if !(0.0..=(self.radii - 1) as f64).contains(&radius) {
            return None;
        }
        let cells_per_radian = (self.symmetry * self.angles) as f64 / TAU;
        let angle = ((p.y.atan2(p.x) - self.first_angle) * cells_per_radian).rem_euclid(self.angles as f64);
        let (i, j) = ((radius as usize).min(self.radii - 2), (angle as usize).min(self.angles - 1));
        let ([radial, radial_slope], [around, around_slope]) =
            (b_spline_weights(radius - i as f64), b_spline_weights(angle - j as f64));
        let rings = |weights: DVec4| {
            DVec4::from([0, 1, 2, 3].map(|k| self.coefficients[(i + k) * self.angles + j].dot(weights)))
        };
        let by_radius = rings(around).dot(radial_slope) / self.radial_step;
        Some(off_plane(p, rings(around).dot(radial), by_radius, rings(around_slope).dot(radial) * cells_per_radian))
    }
}

/// The nodes of a [`Map`], x fastest. An axisymmetric grid has r along x, and one node along y.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub electric: bool,
    pub axisymmetric: bool,
    pub origin: DVec3,
    pub spacing: DVec3,
    pub counts: [usize; 3],
}

impl Grid {
    /// From a node to the next along each axis.
    pub fn strides(&self) -> [usize; 3] {
        [1, if self.axisymmetric { 0 } else { self.counts[0] }, self.counts[0] * self.counts[1]]
    }

    /// The last node along each axis.
    pub fn last(&self) -> DVec3 {
        DVec3::from(self.counts.map(|count| (count - 1) as f64))
    }

    pub fn bounds(&self) -> Bounds {
        let (low, high) = (self.origin, self.origin + self.spacing * self.last());
        if self.axisymmetric {
            Bounds { low: DVec2::splat(-high.x).extend(low.z), high: high.with_y(high.x) }
        } else {
            Bounds { low, high }
        }
    }

    /// The nodes of the cell whose first is `node`.
    pub fn corners(&self, node: usize) -> [usize; 8] {
        let [x, y, z] = self.strides();
        [0, x, y, x + y, z, x + z, y + z, x + y + z].map(|offset| node + offset)
    }
}

/// E or B, trilinear between the nodes. It has no field in a cell that lacks a corner.
pub(crate) struct Map {
    pub grid: Grid,
    pub values: Vec<DVec3>,
    /// Where it has a field, it replaces the same field of sources with less. Others have 0.
    pub precedence: u32,
    pub confines: bool,
}

impl Map {
    pub(crate) fn at(&self, p: DVec3) -> Option<DVec3> {
        let (grid, r) = (&self.grid, p.truncate().length());
        let mut place = (p - grid.origin) / grid.spacing;
        if grid.axisymmetric {
            place = DVec3::new((r - grid.origin.x) / grid.spacing.x, 0.0, place.z);
        }
        if !(place.cmpge(DVec3::ZERO).all() && place.cmple(grid.last()).all()) {
            return None;
        }
        let cell = place.floor().min(grid.last() - 1.0).max(DVec3::ZERO);
        let node = cell.to_array().iter().zip(grid.strides()).map(|(&index, stride)| index as usize * stride).sum();
        let field = trilinear(grid.corners(node).map(|corner| self.values[corner]), place - cell);
        let outwards = if grid.axisymmetric { p.truncate() / r.max(TINY_RADIUS) } else { DVec2::X };
        field.is_finite().then(|| outwards.rotate(field.truncate()).extend(field.z))
    }
}

/// Between a cell's `corners`, x fastest.
pub(crate) fn trilinear(corners: [DVec3; 8], t: DVec3) -> DVec3 {
    let edge = |first: usize| corners[first].lerp(corners[first + 1], t.x);
    edge(0).lerp(edge(2), t.y).lerp(edge(4).lerp(edge(6), t.y), t.z)
}
