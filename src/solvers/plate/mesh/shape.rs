//! Closed shapes in the plane, and the arcs that bound them.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;

/// Where a polygon turns by no more than this at both ends of a side, that side may stand for a curve.
const GENTLE_TURN: f64 = 20.5 * PI / 180.0;

#[derive(Clone)]
pub(crate) enum Shape {
    Circle {
        center: DVec2,
        radius: f64,
    },
    /// Its corners, either way round.
    Polygon(Vec<DVec2>),
}

/// A circular arc, or a line.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub ends: [DVec2; 2],
    /// The angle by which it turns to the left.
    pub bend: f64,
}

impl Arc {
    pub fn at(&self, share: f64) -> DVec2 {
        let ([from, to], half) = (self.ends, self.bend / 2.0);
        if half == 0.0 {
            return from + share * (to - from);
        }
        from + DVec2::from_angle(-half * (1.0 - share)).rotate(to - from) * (share * half).sin() / half.sin()
    }

    pub fn chord(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    pub fn split(&self, share: f64) -> [Self; 2] {
        let point = self.at(share);
        [
            Self { ends: [self.ends[0], point], bend: share * self.bend },
            Self { ends: [point, self.ends[1]], bend: (1.0 - share) * self.bend },
        ]
    }

    /// How far along it the point nearest to `point` is.
    pub fn nearest(&self, point: DVec2) -> f64 {
        let step = |share: f64, _| {
            let tangent = DVec2::from_angle(self.bend * (share - 0.5)).rotate(self.ends[1] - self.ends[0]);
            (share + (point - self.at(share)).dot(tangent) / tangent.length_squared()).clamp(0.0, 1.0)
        };
        (0..if self.bend == 0.0 { 1 } else { 12 }).fold(0.5, step)
    }

    pub fn distance(&self, point: DVec2) -> f64 {
        self.at(self.nearest(point)).distance(point)
    }

    /// To another, if both are lines.
    fn gap(&self, other: &Self) -> f64 {
        let parts = |a: &Self, b: &Self| {
            b.ends.map(|end| (a.ends[1] - a.ends[0]).perp_dot(end - a.ends[0])).iter().product::<f64>() < 0.0
        };
        let distances = [self.ends.map(|end| other.distance(end)), other.ends.map(|end| self.distance(end))];
        if parts(self, other) && parts(other, self) {
            0.0
        } else {
            distances.into_iter().flatten().fold(f64::MAX, f64::min)
        }
    }
}

pub(super) fn sides(corners: &[DVec2]) -> impl Iterator<Item = Arc> + Clone {
    (0..corners.len()).map(|i| Arc { ends: [corners[i], corners[(i + 1) % corners.len()]], bend: 0.0 })
}

/// A polygon's area, which is negative if it runs clockwise, and its centroid.
pub(crate) fn area_and_centroid(corners: &[DVec2]) -> (f64, DVec2) {
    let Some(&origin) = corners.first() else { return (0.0, DVec2::ZERO) };
    let (twice, moment) = sides(corners).fold((0.0, DVec2::ZERO), |(twice, moment), side| {
        let [a, b] = side.ends.map(|end| end - origin);
        (twice + a.perp_dot(b), moment + (a + b) * a.perp_dot(b))
    });
    (twice / 2.0, origin + moment / (3.0 * twice))
}

impl Shape {
    pub fn area(&self) -> f64 {
        match self {
            Self::Circle { radius, .. } => PI * radius * radius,
            Self::Polygon(corners) => area_and_centroid(corners).0.abs(),
        }
    }

    /// Anticlockwise, and for a circle with the circle's area.
    pub fn as_polygon(&self) -> Vec<DVec2> {
        const SIDES: u32 = 128;
        let angle = 2.0 * PI / f64::from(SIDES);
        match self {
            Self::Circle { center, radius } => (0..SIDES)
                .map(|i| center + radius * (angle / angle.sin()).sqrt() * DVec2::from_angle(angle * f64::from(i)))
                .collect(),
            Self::Polygon(corners) if area_and_centroid(corners).0 < 0.0 => corners.iter().rev().copied().collect(),
            Self::Polygon(corners) => corners.clone(),
        }
    }

    /// To its boundary; negative inside.
    pub fn distance(&self, point: DVec2) -> f64 {
        match self {
            Self::Circle { center, radius } => point.distance(*center) - radius,
            Self::Polygon(corners) => {
                let is_crossed = |side: &Arc| {
                    let [a, b] = side.ends;
                    (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
                };
                let sign = if sides(corners).filter(is_crossed).count() % 2 == 1 { -1.0 } else { 1.0 };
                sign * sides(corners).map(|side| side.distance(point)).fold(f64::MAX, f64::min)
            }
        }
    }

    /// A point of its boundary.
    pub fn start(&self) -> DVec2 {
        match self {
            Self::Circle { center, radius } => center + radius * DVec2::X,
            Self::Polygon(corners) => corners[0],
        }
    }

    /// Between the two boundaries; not positive if they meet.
    pub fn gap(&self, other: &Self) -> f64 {
        match (self, other) {
            (Self::Circle { center, radius }, Self::Circle { center: own, radius: size }) => {
                (center.distance(*own) - radius - size).max((radius - size).abs() - center.distance(*own))
            }
            (Self::Circle { center, radius }, Self::Polygon(corners)) => {
                let farthest = |side: &Arc| side.ends[0].distance(*center).max(side.ends[1].distance(*center));
                sides(corners)
                    .map(|side| (side.distance(*center) - radius).max(radius - farthest(&side)))
                    .fold(f64::MAX, f64::min)
            }
            (Self::Polygon(_), Self::Circle { .. }) => other.gap(self),
            (Self::Polygon(a), Self::Polygon(b)) => {
                sides(a).flat_map(|a| sides(b).map(move |b| a.gap(&b))).fold(f64::MAX, f64::min)
            }
        }
    }

    /// Two sides of a polygon that are no neighbours but come within `tolerance`, or one that folds back.
    pub fn self_contact(&self, tolerance: f64) -> Option<[usize; 2]> {
        let Self::Polygon(corners) = self else { return None };
        let (sides, count) = (sides(corners).collect::<Vec<_>>(), corners.len());
        let pairs = (0..count).flat_map(|i| (i + 1..count).map(move |j| [i, j]));
        let folds = |first: usize, second: usize| {
            sides[first].distance(sides[second].ends[1]).min(sides[second].distance(sides[first].ends[0]))
        };
        pairs.into_iter().find(|&[i, j]| match j - i {
            1 => folds(i, j) <= tolerance,
            apart if apart == count - 1 => folds(j, i) <= tolerance,
            _ => sides[i].gap(&sides[j]) <= tolerance,
        })
    }

    /// Its sides in order, or a circle's quarters. Sides that are `smooth` become arcs where they stand for a curve.
    pub(super) fn arcs(&self, smooth: impl Fn(usize) -> bool) -> Vec<Arc> {
        let corners = match self {
            Self::Polygon(corners) => corners,
            Self::Circle { center, radius } => {
                let quarters =
                    [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|direction| center + radius * direction);
                return sides(&quarters).map(|side| Arc { bend: FRAC_PI_2, ..side }).collect();
            }
        };
        let (lines, count) = (sides(corners).collect::<Vec<_>>(), corners.len());
        // A side's share of the turn at one of its ends, which a much shorter neighbour takes whole.
        let bend_by = |own: usize, [first, second]: [usize; 2]| {
            let [a, b] = [first, second].map(|side| lines[side].ends[1] - lines[side].ends[0]);
            let share = lines[own].chord() / (a.length() + b.length());
            (a.angle_to(b).abs() <= GENTLE_TURN).then(|| if share < 0.8 { 2.0 * share * a.angle_to(b) } else { 0.0 })
        };
        let bend = |side: usize| match [
            bend_by(side, [(side + count - 1) % count, side]),
            bend_by(side, [side, (side + 1) % count]),
        ] {
            [Some(a), Some(b)] if a * b > 1e-14 && smooth(side) => (a + b) / 2.0,
            _ => 0.0,
        };
        (0..count).map(|side| Arc { bend: bend(side), ..lines[side] }).collect()
    }
}
