//! Bounding boxes.

use glam::{DVec2, DVec3};

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub low: DVec3,
    pub high: DVec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        let boxes = points.into_iter().map(|point| Self { low: point, high: point });
        boxes.reduce(|a, b| Self { low: a.low.min(b.low), high: a.high.max(b.high) })
    }

    /// A rectangle in the plane z = 0.
    pub fn flat(low: DVec2, high: DVec2) -> Self {
        Self { low: low.extend(0.0), high: high.extend(0.0) }
    }

    pub fn center(&self) -> DVec3 {
        (self.low + self.high) / 2.0
    }

    pub fn size(&self) -> DVec3 {
        self.high - self.low
    }

    pub fn corners(self) -> [DVec3; 8] {
        std::array::from_fn(|i| DVec3::select(glam::BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), self.high, self.low))
    }

    pub fn contains(&self, point: DVec3) -> bool {
        point.cmpge(self.low).all() && point.cmple(self.high).all()
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.low.cmplt(other.high).all() && other.low.cmplt(self.high).all()
    }

    /// The t at which the line `start` + t `along` enters, and leaves. If it misses, the first is not the smaller.
    pub fn crossings(&self, start: DVec3, along: DVec3) -> [f64; 2] {
        let [a, b] = [self.low, self.high].map(|corner| (corner - start) / along);
        // A line parallel to two faces is between them always or never. In one of them, the quotient is 0/0.
        let is_between = start.cmpge(self.low) & start.cmple(self.high);
        let forever = DVec3::select(is_between, DVec3::INFINITY, DVec3::NEG_INFINITY);
        let is_parallel = along.cmpeq(DVec3::ZERO);
        [
            DVec3::select(is_parallel, -forever, a.min(b)).max_element(),
            DVec3::select(is_parallel, forever, a.max(b)).min_element(),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::{Bounds, DVec3};

    #[test]
    fn a_line_enters_and_leaves_a_box() {
        let bounds = Bounds { low: DVec3::ZERO, high: DVec3::splat(4.0) };
        assert_eq!(bounds.crossings(DVec3::new(-2.0, 1.0, 1.0), DVec3::new(2.0, 1.5, 0.0)), [1.0, 2.0]);
        for in_a_face in [[0.0, 1.0, 3.0], [4.0, 1.0, 3.0], [0.0, 4.0, 3.0]].map(DVec3::from) {
            assert_eq!(bounds.crossings(in_a_face, DVec3::Z), [-3.0, 1.0]);
            assert_eq!(bounds.crossings(in_a_face, -DVec3::Z), [-1.0, 3.0]);
        }
        let [enters, leaves] = bounds.crossings(DVec3::new(5.0, 1.0, 1.0), DVec3::Z);
        assert!(enters >= leaves);
    }
}
