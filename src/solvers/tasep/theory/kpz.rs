//! The constants that take a ring to the universal scale.

use std::f64::consts::TAU;

use crate::solvers::tasep::model::{Process, Update};

/// By these τ, all jumps and those over a bond have forgotten the start. A bond also feels the waves that go round.
pub(crate) const RELAXED: [(&str, f64); 2] = [("all jumps", 0.5), ("the bond", 2.0)];

/// Of an unbounded line at one density.
#[derive(Clone, Copy)]
pub(crate) struct Constants {
    /// j
    pub current: f64,
    /// j′
    pub speed: f64,
    /// λ = |j″|
    pub curvature: f64,
    /// χ
    pub compressibility: f64,
}

/// The generalised update, with p and μ below 1.
#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub hop: f64,
    pub follow: f64,
}

/// A function's value and first two derivatives.
type Jet = [f64; 3];

fn quotient(a: Jet, b: Jet) -> Jet {
    let value = a[0] / b[0];
    let slope = (a[1] - value * b[1]) / b[0];
    [value, slope, (a[2] - 2.0 * slope * b[1] - value * b[2]) / b[0]]
}

impl Rule {
    /// 1 − ν
    pub fn weight(self) -> f64 {
        (1.0 - self.follow) / (1.0 - self.hop)
    }

    /// z, from ρ/(1 − ρ) = z/(1 − z) − νz/(1 − νz).
    pub fn fugacity(self, density: f64) -> f64 {
        let (ratio, weight) = (density / (1.0 - density), self.weight());
        let middle = ratio * (2.0 - weight) + weight;
        2.0 * ratio / (middle + (weight * (weight * (1.0 - ratio).powi(2) + 4.0 * ratio)).sqrt())
    }

    fn constants(self, density: f64) -> Constants {
        let (z, weight) = (self.fugacity(density), self.weight());
        let nu = 1.0 - weight;
        // ρ = (1 − ν) z/Q and j = p (1 − ν) z (1 − z)/((1 − μz) Q), with Q = 1 − 2νz + νz².
        let q = [1.0 - nu * z * (2.0 - z), 2.0 * nu * (z - 1.0), 2.0 * nu];
        let rho = quotient([weight * z, weight, 0.0], q);
        let top = [z * (1.0 - z), 1.0 - 2.0 * z, -2.0].map(|own| self.hop * weight * own);
        let j = quotient(quotient(top, q), [1.0 - self.follow * z, -self.follow, 0.0]);
        let plain = density * (1.0 - density);
        Constants {
            current: j[0],
            speed: j[1] / rho[1],
            curvature: ((j[2] * rho[1] - j[1] * rho[2]) / rho[1].powi(3)).abs(),
            compressibility: plain * (1.0 + 4.0 * plain * nu / weight).sqrt(),
        }
    }
}

impl Constants {
    pub const UNDEFINED: Self =
        Self { current: f64::NAN, speed: f64::NAN, curvature: f64::NAN, compressibility: f64::NAN };

    /// `None` where sites differ, and where the process is too regular to be of the KPZ class.
    pub fn at(process: &Process, density: f64) -> Option<Self> {
        let hop = process.hop().filter(|&hop| hop > 0.0 && density > 0.0 && density < 1.0)?;
        let (rule, plain) = (Rule { hop, follow: process.follow(hop) }, density * (1.0 - density));
        match process.update {
            Update::Random => {
                let (current, speed) = (hop * plain, hop * (1.0 - 2.0 * density));
                Some(Self { current, speed, curvature: 2.0 * hop, compressibility: plain })
            }
            _ if rule.hop == 1.0 || rule.follow == 1.0 => None,
            Update::Forward => Some(rule.constants(1.0 - density)).map(|own| Self { speed: -own.speed, ..own }),
            _ => Some(rule.constants(density)),
        }
    }
}

/// The units of a ring.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    /// The steps in which τ grows by 1: L^(3/2)/(λ√χ).
    pub time: f64,
    /// √(χL³)
    pub jumps: f64,
    /// L j
    pub drift: f64,
}

impl Scale {
    pub const UNDEFINED: Self = Self { time: f64::NAN, jumps: f64::NAN, drift: f64::NAN };

    /// Of a ring of like sites.
    pub fn of(process: &Process) -> Option<Self> {
        let own = Constants::at(process, process.density()).filter(|_| process.ends.is_none())?;
        let sites = process.sites as f64;
        let jumps = (own.compressibility * sites.powi(3)).sqrt();
        Some(Self { time: jumps / (own.curvature * own.compressibility), jumps, drift: sites * own.current })
    }

    /// The nearest to a scaled time.
    pub fn step_at(&self, tau: f64) -> f64 {
        (tau * self.time).round()
    }

    /// The units of γ and of ln Λ in Derrida and Lebowitz's function.
    pub fn of_large_deviations(&self) -> [f64; 2] {
        [self.jumps, 2.0 * self.time].map(|own| 1.0 / (TAU.sqrt() * own))
    }
}
