//! Bodies, and what a ray meets among them. Lengths are in cm.

pub(super) mod solid;
pub(super) mod survey;

use glam::DVec3;

pub(crate) use crate::numerics::bounds::Bounds;
use solid::Solid;

/// Stands for infinity along a ray.
pub(crate) const FAR: f64 = 1e18;
pub(crate) const MAX_BODIES: usize = 256;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

impl Ray {
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + distance * self.direction
    }
}

/// A stretch of a ray within one region.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    /// The index of a solid, or their number for the surroundings.
    pub region: usize,
    pub start: f64,
    pub end: f64,
}

impl Segment {
    pub fn length(&self) -> f64 {
        self.end - self.start
    }
}

/// Cuts rays into segments, and keeps its lists from one ray to the next.
#[derive(Default)]
pub(crate) struct Walker {
    crossings: Vec<(f64, usize)>,
    segments: Vec<Segment>,
}

impl Walker {
    /// The segments from the ray's origin to [`FAR`]. Where solids overlap, the first wins.
    pub fn walk(&mut self, solids: &[Solid], ray: &Ray) -> &[Segment] {
        self.crossings.clear();
        for (index, solid) in solids.iter().enumerate() {
            for [entry, exit] in solid.chords(ray).filter(|chord| chord[1] > 0.0) {
                self.crossings.extend([(entry.max(0.0), index), (exit, index)]);
            }
        }
        self.crossings.sort_by(|a, b| a.0.total_cmp(&b.0));

        self.segments.clear();
        let mut inside = [0u64; MAX_BODIES / 64];
        let mut start = 0.0;
        for &(end, crossed) in self.crossings.iter().chain(&[(FAR, 0)]) {
            if end > start {
                let first = inside.iter().enumerate().find(|(_, word)| **word != 0);
                let region = first.map_or(solids.len(), |(i, word)| 64 * i + word.trailing_zeros() as usize);
                self.segments.push(Segment { region, start, end });
                start = end;
            }
            inside[crossed / 64] ^= 1 << (crossed % 64);
        }
        &self.segments
    }
}
