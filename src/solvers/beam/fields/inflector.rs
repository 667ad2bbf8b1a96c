//! An ideal spiral inflector, entered along -z on the axis, and left in the plane z = 0.
//! Twin: `shaders/beam/inflector.wgsl`.
//!
//! The potential is linear across the gap and fades over the fringes, so the field does no net work.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3};

use super::gap::sinc;
use crate::solvers::beam::shapes::{Triangle, band};

pub(crate) const NEWTON_STEPS: usize = 4;
/// The field reaches so many half gaps and half widths from the ray: past the electrodes, for a step's trial points.
const MARGIN: f64 = 1.25;
const SEGMENTS: usize = 32;

pub(crate) struct Inflector {
    /// A, which is also the length of path per radian of bend.
    pub height: f64,
    /// K = A / 2ρ, positive where the ray turns counter-clockwise.
    pub twist: f64,
    pub field: f64,
    pub gap: f64,
    pub width: f64,
    /// The length over which the field rises, centred on each end.
    pub fringe: f64,
}

/// A point of the central ray, and the directions there.
struct Station {
    position: DVec3,
    along: DVec3,
    /// That of the electric force.
    across: DVec3,
    sideways: DVec3,
}

impl Inflector {
    /// After a bend of `b`, from 0 to π/2.
    fn station(&self, b: f64) -> Station {
        // (1 - cos nb, -sin nb) / n, which must stay finite at n = 0.
        let arc = |n: f64| b * DVec2::new((n * b / 2.0).sin() * sinc(n * b / 2.0), -sinc(n * b));
        let plan = (arc(2.0 * self.twist + 1.0) - arc(2.0 * self.twist - 1.0)) / 2.0;
        let (heading, (sin, cos)) = (DVec2::from_angle(2.0 * self.twist * b), b.sin_cos());
        Station {
            position: self.height * plan.extend(1.0 - sin),
            along: (sin * heading).extend(-cos),
            across: (cos * heading).extend(sin),
            sideways: heading.perp().extend(0.0),
        }
    }

    pub fn exit(&self) -> DVec3 {
        self.station(FRAC_PI_2).position
    }

    /// No field lies further than this from the middle of the line between entrance and exit.
    pub fn reach(&self) -> f64 {
        (self.height * FRAC_PI_2 + self.fringe + MARGIN * self.gap.hypot(self.width)) / 2.0
    }

    /// The largest offsets from the ray that have a field: along it, across the gap, and sideways.
    pub fn channel(&self) -> DVec3 {
        DVec3::new(0.01 * self.height, MARGIN * self.gap / 2.0, MARGIN * self.width / 2.0)
    }

    /// Whether `p` is near enough to feel it.
    pub fn is_near(&self, p: DVec3) -> bool {
        p.distance((self.height * DVec3::Z + self.exit()) / 2.0) < self.reach()
    }

    pub(super) fn at(&self, p: DVec3) -> DVec3 {
        if !self.is_near(p) {
            return DVec3::ZERO;
        }
        let (to_entrance, to_exit) = (p.distance(self.height * DVec3::Z), p.distance(self.exit()));
        let mut b = FRAC_PI_2 * to_entrance / (to_entrance + to_exit);
        let half_fringe = self.fringe / (2.0 * self.height);
        // The offset from the ray as (along, across, sideways), and the path per radian at that offset.
        let survey = |b: f64| {
            let ray = self.station(b);
            let offset = DVec3::from([ray.along, ray.across, ray.sideways].map(|axis| axis.dot(p - ray.position)));
            let pace = self.height - offset.y - 2.0 * self.twist * b.sin() * offset.z;
            (ray, offset, pace.max(0.2 * self.height))
        };
        for _ in 0..NEWTON_STEPS {
            let (_, offset, pace) = survey(b);
            b = (b + offset.x / pace).clamp(-half_fringe, FRAC_PI_2 + half_fringe);
        }
        let (ray, offset, pace) = survey(b);
        if offset.abs().cmpgt(self.channel()).any() {
            return DVec3::ZERO;
        }
        // -grad of the potential -E w(b) across, with w a smooth step at each end.
        let t = (0.5 + b.min(FRAC_PI_2 - b) / (2.0 * half_fringe)).clamp(0.0, 1.0);
        let (w, w_slope) =
            (t * t * (3.0 - 2.0 * t), (FRAC_PI_2 - 2.0 * b).signum() * 3.0 * t * (1.0 - t) / half_fringe);
        let forwards = (w_slope * offset.y + w * 2.0 * self.twist * b.cos() * offset.z) / pace;
        self.field * (w * ray.across + forwards * ray.along)
    }

    /// The two electrodes, and the open sides between them, through which an ion is lost too.
    pub fn walls(&self) -> Vec<Triangle> {
        let ring = |segment: usize| {
            let ray = self.station(FRAC_PI_2 * segment as f64 / SEGMENTS as f64);
            [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
                .map(|(up, out)| ray.position + (up * self.gap * ray.across + out * self.width * ray.sideways) / 2.0)
        };
        (0..SEGMENTS).flat_map(|segment| band(&ring(segment), &ring(segment + 1))).collect()
    }
}
