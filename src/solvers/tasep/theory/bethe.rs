//! The exact long-time rates of the jumps on a ring, from the series in B of Derbyshev, Povolotsky and Priezzhev
//! (Phys. Rev. E 91, 022125, 2015).
//!
//! Its coefficients are contour integrals. On the circle through their saddle point they neither overflow nor
//! oscillate, and the part of ln Λ that is linear in γ comes out before anything is rounded. So f64 will do.

use std::f64::consts::PI;

use rustfft::num_complex::Complex64;

use super::kpz::Rule;
use crate::solvers::tasep::model::{Process, Update};

const MAX_NODES: f64 = 3e7;
const AGREEMENT: f64 = 1e-6;
const FACTORIALS: [f64; 4] = [1.0, 2.0, 6.0, 24.0];

/// The coefficients of the powers 1 to 4.
type Series = [f64; 4];

/// `outer` of `inner`.
fn composed(outer: Series, [a, b, c, d]: Series) -> Series {
    let powers = [
        [a, b, c, d],
        [0.0, a * a, 2.0 * a * b, b * b + 2.0 * a * c],
        [0.0, 0.0, a * a * a, 3.0 * a * a * b],
        [0.0, 0.0, 0.0, a * a * a * a],
    ];
    std::array::from_fn(|order| outer.iter().zip(powers).take(order + 1).map(|(own, power)| own * power[order]).sum())
}

fn inverse([a, b, c, d]: Series) -> Series {
    let [b, c, d] = [b / (a * a), c / (a * a * a), d / (a * a * a * a)];
    [1.0, -b, 2.0 * b * b - c, 5.0 * b * (c - b * b) - d].map(|own| own / a)
}

fn ln_1p(x: Complex64) -> Complex64 {
    Complex64::new(libm::log1p((2.0 * x.re + x.norm_sqr()).max(-1.0)) / 2.0, libm::atan2(x.im, 1.0 + x.re))
}

/// ln Λ in powers of γ, over p. Near μ = 1 the higher terms do cancel. Those that differ between two circles are NaN.
fn eigenvalue(rule: Rule, particles: f64, holes: f64) -> Option<Series> {
    let z = rule.fugacity(particles / (particles + holes));
    let [first, second] = [z, z * (1.0 - 1e-5 * (1.0 - z))].map(|radius| on_circle(rule, particles, holes, radius));
    let (first, second) = (first?, second?);
    let is_sure =
        |order: usize| (first[order] - second[order]).abs() <= AGREEMENT * (first[order].abs() + first[1].abs());
    Some(std::array::from_fn(|order| if (0..=order).all(is_sure) { first[order] } else { f64::NAN }))
}

fn on_circle(rule: Rule, particles: f64, holes: f64, z: f64) -> Option<Series> {
    let (nu, mu) = (1.0 - rule.weight(), rule.follow);
    // The trapezoid rule adds the coefficients of the powers that lie a number of nodes away.
    let nodes = Some(((4.0 * particles + 250.0 / (1.0 - z)) / 2.0).ceil()).filter(|&nodes| nodes < MAX_NODES)?;
    let (mut gamma, mut excess) = ([0.0; 4], [0.0; 4]);
    for angle in (0..nodes as usize).map(|node| PI * (node as f64 + 0.5) / nodes) {
        let offset = z * Complex64::new(-2.0 * libm::sin(angle / 2.0).powi(2), libm::sin(angle));
        let log = ln_1p(-nu * offset / (1.0 - nu * z)) - ln_1p(-offset / (1.0 - z));
        let phase = holes * log.im - particles * angle;
        // F/u^N, over its value at z.
        let factor = libm::exp(holes * log.re) * Complex64::new(libm::cos(phase), libm::sin(phase));
        let u = z + offset;
        let mut term = -rule.weight() / (particles * nodes) * u / ((1.0 - u) * (1.0 - nu * u));
        // (1 − u)/(1 − μu), less its value at z.
        let rest = (mu - 1.0) * offset / ((1.0 - mu * u) * (1.0 - mu * z));
        for order in 0..4 {
            term *= factor;
            gamma[order] += term.re / (order + 1) as f64;
            excess[order] += (term * rest).re / (order + 1) as f64;
        }
    }
    let mut series = composed(excess, inverse(gamma));
    series[0] += (1.0 - z) / (1.0 - mu * z);
    Some(series.map(|own| particles * own))
}

/// Where all particles are in one cluster after every step, steps are independent.
fn of_one_cluster(hop: f64, follow: f64, particles: f64) -> [f64; 4] {
    let at_least = |jumps: f64| match jumps {
        0.0 => 1.0,
        _ if jumps > particles => 0.0,
        _ => hop * libm::pow(follow, jumps - 1.0),
    };
    let law =
        Vec::from_iter((0..=particles as u32).map(f64::from).map(|own| [own, at_least(own) - at_least(own + 1.0)]));
    let moment =
        |centre: f64, order: i32| law.iter().map(|[own, chance]| chance * (own - centre).powi(order)).sum::<f64>();
    let mean = moment(0.0, 1);
    [mean, moment(mean, 2), moment(mean, 3), moment(mean, 4) - 3.0 * moment(mean, 2).powi(2)]
}

/// c₁ to c₄, where they are known.
pub(crate) fn rates(process: &Process) -> Option<[f64; 4]> {
    let (p, sites) = (process.hop().filter(|_| process.is_solvable())?, process.sites as f64);
    let (follow, mut particles) = (process.follow(p), process.particles);
    if process.update == Update::Forward {
        particles = sites - particles;
    }
    let holes = sites - particles;
    // With one particle or one hole, the higher terms of the series cancel altogether.
    let is_lone = particles.min(holes) == 1.0;
    let series = match process.update {
        _ if p == 0.0 || particles * holes == 0.0 => [0.0; 4],
        // ln Λ = L ln(1 + p λ/L), where λ is that of continuous time.
        Update::Random => {
            let continuous = if is_lone {
                FACTORIALS.map(f64::recip)
            } else {
                eigenvalue(Rule { hop: 0.0, follow: 0.0 }, particles.min(holes), particles.max(holes))?
            };
            composed(
                [1.0, -1.0 / 2.0, 1.0 / 3.0, -1.0 / 4.0].map(|own| sites * own),
                continuous.map(|own| p * own / sites),
            )
        }
        _ if follow == 1.0 || is_lone => return Some(of_one_cluster(p, follow, particles)),
        // All end up free, or all holes do.
        _ if p == 1.0 => [(particles <= holes || follow == 0.0).then_some(particles.min(holes))?, 0.0, 0.0, 0.0],
        _ => eigenvalue(Rule { hop: p, follow }, particles, holes)?.map(|own| p * own),
    };
    Some(std::array::from_fn(|order| series[order] * FACTORIALS[order]))
}

/// c₃²/(c₂c₄)
pub(crate) fn ratio([_, second, third, fourth]: [f64; 4]) -> f64 {
    third * third / (second * fourth)
}
