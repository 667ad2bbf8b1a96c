//! The current over one bond while a ring is as good as unbounded: N ≈ j t + s − a (Γt)^(1/3) ξ.

use super::kpz::{Constants, Scale};
use crate::numerics::bisection;
use crate::solvers::tasep::model::{Ensemble, Start, Update};

/// Beyond this τ, the fluctuations of a level start feel the ring.
const EARLY: f64 = 0.05;
/// The same for a stationary start with a fixed number of particles, which shifts the mean by −(τ/2)^(2/3).
const EARLY_IF_FIXED: f64 = 1e-3;

/// The law of ξ.
pub(crate) struct Limit {
    pub name: &'static str,
    /// Mean, variance, skewness and excess kurtosis.
    pub moments: [f64; 4],
    /// a
    width: f64,
}

const GUE: Limit =
    Limit { name: "Tracy-Widom (GUE)", moments: [-1.771_086_8, 0.813_194_79, 0.224_084_2, 0.093_448_087], width: 1.0 };
const GOE: Limit = Limit {
    name: "Tracy-Widom (GOE)",
    moments: [-1.206_533_6, 1.607_781, 0.293_464_52, 0.165_242_94],
    width: 0.629_960_524_947_436_6,
};
const BAIK_RAINS: Limit =
    Limit { name: "Baik-Rains", moments: [0.0, 1.150_394_5, 0.359_411_69, 0.289_157_02], width: 1.0 };

pub(crate) struct Line {
    pub limit: &'static Limit,
    constants: Constants,
    /// s
    offset: f64,
    /// The last time for which this holds.
    until: f64,
}

impl Line {
    /// For the bond at the front of a step, a bond of a flat start at half filling, or a stationary start at the
    /// density of the largest current; if any of the times is early enough.
    pub fn of(ensemble: &Ensemble) -> Option<Self> {
        Self::of_start(ensemble).filter(|line| ensemble.times.iter().any(|&time| line.holds_at(time)))
    }

    fn holds_at(&self, time: u64) -> bool {
        time > 0 && time as f64 <= self.until
    }

    fn of_start(ensemble: &Ensemble) -> Option<Self> {
        let process = Some(&ensemble.process).filter(|_| ensemble.warm_up == 0)?;
        let (level, scale) = (Constants::at(process, process.density())?, Scale::of(process)?);
        let is_ordered = matches!(process.update, Update::Backward | Update::Forward);
        let until = scale.time * if process.start == Start::Stationary { EARLY_IF_FIXED } else { EARLY };
        let offset = if is_ordered { -0.5 } else { 0.0 };
        let is_stationary = process.start == Start::Stationary || process.hop().is_some_and(|p| process.follow(p) == p);
        match process.start {
            Start::Step if process.bond == process.particles as usize => {
                let rises = |density: f64| Constants::at(process, density).is_some_and(|own| own.speed > 0.0);
                let constants = Constants::at(process, bisection::narrowed([0.0, 1.0], 50, rises)[0])?;
                let fewer = process.particles.min(process.sites as f64 - process.particles);
                Some(Self { limit: &GUE, constants, offset, until: fewer / (2.0 * constants.current) })
            }
            Start::Flat if process.density() == 0.5 => {
                // A particle that starts just before the bond adds a half to the count.
                let offset = offset + if process.bond % 2 == 1 { 0.5 } else { 0.0 };
                Some(Self { limit: &GOE, constants: level, offset, until })
            }
            // The fluctuations must not drift past the bond: j′t stays within a fiftieth of their range.
            Start::Bernoulli | Start::Stationary if is_stationary && level.speed.abs() < 1e-3 * level.curvature => {
                let drifting =
                    2.0 * level.curvature.powi(2) * level.compressibility * (0.02 / level.speed.abs()).powi(3);
                Some(Self { limit: &BAIK_RAINS, constants: level, offset: 0.0, until: until.min(drifting) })
            }
            _ => None,
        }
    }

    /// j t + s, and a (Γt)^(1/3). They are undefined once the ring is felt.
    fn centre_and_width(&self, time: u64) -> [f64; 2] {
        let Constants { current, curvature, compressibility, .. } = self.constants;
        let time = if self.holds_at(time) { time as f64 } else { f64::NAN };
        let gamma = curvature * compressibility.powi(2) / 2.0;
        [current * time + self.offset, self.limit.width * libm::cbrt(gamma * time)]
    }

    /// Those of ξ, from the cumulants of the crossings.
    pub fn moments(&self, time: u64, [mean, variance, third, fourth]: [f64; 4]) -> [f64; 4] {
        let [centre, width] = self.centre_and_width(time);
        let moments = [
            (centre - mean) / width,
            variance / (width * width),
            -third / (variance * variance.sqrt()),
            fourth / (variance * variance),
        ];
        if width.is_nan() { [f64::NAN; 4] } else { moments }
    }
}
