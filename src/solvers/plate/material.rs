//! Plane stress in layers: a generalised Maxwell body in series with von Mises plasticity and
//! linear hardening. Twin: `shaders/plate/material.wgsl`.
//!
//! Stresses are in units of Young's modulus, and heights in half thicknesses. Components lie along
//! ((xx + yy)/√2, (yy - xx)/√2, xy), where both elasticity and the yield function are diagonal.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use glam::{DMat3, DVec3, DVec4};

/// σ_eq² = 1.5 Σ p σ².
const P: DVec3 = DVec3::new(1.0 / 3.0, 1.0, 2.0);
/// Newton's method for the plastic multiplier needs four at most.
pub(super) const RETURN_ITERATIONS: usize = 6;
/// Of the elastic stiffness, added to a plastic tangent so that it stays positive in f32.
pub(super) const TANGENT_FLOOR: f64 = 1e-6;

/// E(t) = E₀ (1 - Σ fraction (1 - exp(-t/time))).
pub(super) struct Term {
    pub fraction: f64,
    pub time: f64,
}

pub(super) struct Material {
    poisson: f64,
    pub yield_stress: Option<f64>,
    pub hardening: f64,
    pub terms: Vec<Term>,
    /// (height, weight): the moment is Σ weight × height × stress. The last is the surface.
    pub layers: Vec<[f64; 2]>,
}

/// What a step in time does.
pub(super) struct Step {
    /// The diagonal of the elasticity over the step.
    pub moduli: DVec3,
    /// For each term: the share of its stress that relaxes, and its share of the change of stress.
    pub terms: Vec<[f64; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// With the elastic tangent, which suits the start of a step whichever way it goes.
    Predict,
    Trial,
    /// The outcome becomes the state.
    Commit,
}

pub(super) fn to_diagonal_axes(v: DVec3) -> DVec3 {
    DVec3::new((v.x + v.y) * FRAC_1_SQRT_2, (v.y - v.x) * FRAC_1_SQRT_2, v.z)
}

pub(super) fn to_cartesian_axes(v: DVec3) -> DVec3 {
    DVec3::new((v.x - v.y) * FRAC_1_SQRT_2, (v.x + v.y) * FRAC_1_SQRT_2, v.z)
}

pub(super) fn von_mises(stress: DVec3) -> f64 {
    (1.5 * P.dot(stress * stress)).sqrt()
}

/// Nodes on (0, 1), with weights that add up to 2.
fn gauss_legendre(count: usize) -> impl Iterator<Item = [f64; 2]> {
    let n = count as f64;
    let value_and_slope = move |x: f64| {
        let (value, before) =
            (1..count).map(|k| k as f64).fold((x, 1.0), |(p, q), k| (((2.0 * k + 1.0) * x * p - k * q) / (k + 1.0), p));
        (value, n * (x * value - before) / (x * x - 1.0))
    };
    (0..count).map(move |i| {
        let x = (0..8)
            .fold(-(PI * (i as f64 + 0.75) / (n + 0.5)).cos(), |x, _| x - value_and_slope(x).0 / value_and_slope(x).1);
        [(1.0 + x) / 2.0, 2.0 / ((1.0 - x * x) * value_and_slope(x).1.powi(2))]
    })
}

impl Material {
    /// Stress is odd in height, so the `layers` cover half the thickness.
    pub fn new(poisson: f64, yield_stress: Option<f64>, hardening: f64, terms: Vec<Term>, layers: usize) -> Self {
        let layers = match yield_stress {
            Some(_) => gauss_legendre(layers).chain([[1.0, 0.0]]).collect(),
            // Stress is linear in height.
            None => vec![[1.0, 2.0 / 3.0]],
        };
        Self { poisson, yield_stress, hardening, terms, layers }
    }

    pub fn is_plastic(&self) -> bool {
        self.yield_stress.is_some()
    }

    /// The von Mises stress at which it yields further.
    pub fn yield_limit(&self, plastic_strain: f64) -> f64 {
        self.yield_stress.map_or(f64::INFINITY, |initial| initial + self.hardening * plastic_strain)
    }

    /// With hardening to speak of, any load is carried in the end.
    pub fn can_collapse(&self) -> bool {
        self.is_plastic() && self.hardening < 10.0 * TANGENT_FLOOR
    }

    /// Each layer of each integration point keeps (stress, plastic strain), then each term's stress.
    pub fn fields_per_element(&self) -> usize {
        3 * self.layers.len() * (1 + self.terms.len())
    }

    /// Exact if the strain changes evenly over the `duration`.
    pub fn step(&self, duration: f64) -> Step {
        let relaxed = |term: &Term| -(-duration / term.time).exp_m1();
        let kept = |term: &Term| {
            if relaxed(term) > 0.0 { term.fraction * relaxed(term) / (duration / term.time) } else { term.fraction }
        };
        let lasting = (1.0 - self.terms.iter().map(|term| term.fraction).sum::<f64>()).max(0.0);
        let share = lasting + self.terms.iter().map(kept).sum::<f64>();
        Step {
            moduli: share / DVec3::new(1.0 - self.poisson, 1.0 + self.poisson, 2.0 + 2.0 * self.poisson),
            terms: self.terms.iter().map(|term| [relaxed(term), kept(term) / share]).collect(),
        }
    }

    /// A layer's (stress, plastic strain) and tangent, after a change of `strain` from its `state`.
    pub fn respond(&self, step: &Step, mode: Mode, state: &mut [DVec4], strain: DVec3) -> (DVec4, DMat3) {
        let relaxation: DVec3 =
            state[1..].iter().zip(&step.terms).map(|(partial, term)| term[0] * partial.truncate()).sum();
        let relaxed = state[0].truncate() - relaxation;
        let (mut stress, mut plastic_strain) = (relaxed + step.moduli * strain, state[0].w);
        let mut tangent = DMat3::from_diagonal(step.moduli);
        let limit = self.yield_limit(plastic_strain);
        if von_mises(stress) > limit {
            let (trial, slope, mut gamma) = (stress, 2.0 / 3.0 * self.hardening, 0.0);
            let shrink = |gamma: f64| (1.0 + gamma * step.moduli * P).recip();
            for _ in 0..RETURN_ITERATIONS {
                let (stress, softened) = (trial * shrink(gamma), step.moduli * shrink(gamma));
                let (size, flow) = (von_mises(stress), P * stress);
                gamma -= (limit / size - 1.0 + slope * gamma)
                    / (1.5 * limit * softened.dot(flow * flow) / size.powi(3) + slope);
            }
            stress = trial * shrink(gamma);
            let (size, softened) = (von_mises(stress), step.moduli * shrink(gamma));
            plastic_strain += 2.0 / 3.0 * gamma * size;
            let normal = softened * P * stress;
            let scaled = normal / (normal.dot(P * stress) + 2.0 / 3.0 * slope * size.powi(3) / limit);
            if mode != Mode::Predict {
                let flow = DMat3::from_cols(normal * scaled.x, normal * scaled.y, normal * scaled.z);
                tangent = DMat3::from_diagonal(softened + TANGENT_FLOOR * step.moduli) - flow;
            }
        }
        if mode == Mode::Commit {
            state[0] = stress.extend(plastic_strain);
            for (partial, term) in state[1..].iter_mut().zip(&step.terms) {
                *partial += (term[1] * (stress - relaxed) - term[0] * partial.truncate()).extend(0.0);
            }
        }
        (stress.extend(plastic_strain), tangent)
    }
}
