//! Planes, and simple parts as triangles, about the z axis.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use crate::numerics::bounds::Bounds;

pub(super) type Triangle = [DVec3; 3];

/// An unbounded plane.
#[derive(Clone, Copy)]
pub(super) struct Boundary {
    pub point: DVec3,
    pub normal: DVec3,
}

impl Boundary {
    /// The plane through the z axis and `outwards`. Counter-clockwise is forwards.
    pub fn radial(outwards: DVec2) -> Self {
        Self { point: DVec3::ZERO, normal: outwards.perp().extend(0.0) }
    }

    /// How far `position` is past it.
    pub fn depth(&self, position: DVec3) -> f64 {
        (position - self.point).dot(self.normal)
    }

    pub fn is_past(&self, position: DVec3) -> bool {
        self.depth(position) >= 0.0
    }
}

/// The strip between two closed rings of as many points.
pub(super) fn band(first: &[DVec3], second: &[DVec3]) -> Vec<Triangle> {
    let sides = (0..first.len()).map(|i| (i, (i + 1) % first.len()));
    let triangles = sides.flat_map(|(i, j)| [[first[i], first[j], second[j]], [first[i], second[j], second[i]]]);
    triangles.filter(|[a, b, c]| (b - a).cross(c - a) != DVec3::ZERO).collect()
}

/// The surface that a line of (r, z) sweeps, as a polygon of `sides` whose corners lie on the circle.
pub(super) fn revolved(outline: &[[f64; 2]], sides: usize) -> Vec<Triangle> {
    let ring = |[r, z]: [f64; 2]| {
        Vec::from_iter((0..sides).map(|side| (r * DVec2::from_angle(TAU * side as f64 / sides as f64)).extend(z)))
    };
    outline.windows(2).flat_map(|pair| band(&ring(pair[0]), &ring(pair[1]))).collect()
}

pub(super) fn cuboid(bounds: Bounds) -> Vec<Triangle> {
    let corners = bounds.corners();
    let [floor, roof] = [0, 4].map(|first| [0, 1, 3, 2].map(|corner| corners[first + corner]));
    [band(&[floor[0]; 4], &floor), band(&floor, &roof), band(&roof, &[roof[0]; 4])].concat()
}
