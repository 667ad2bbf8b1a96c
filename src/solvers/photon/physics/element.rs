//! Cross sections and fluorescence of a free atom.

use std::sync::OnceLock;

use glam::DVec4;

use super::data::{DATA, ElementRecord};
use super::{ELECTRON_MASS, MIN_ENERGY};
use crate::numerics::spline::Spline;

pub(crate) struct Element {
    pub atomic_number: usize,
    pub record: &'static ElementRecord,
    rayleigh: Spline,
    compton: Spline,
    photo: EdgedCurve,
    pair: ThresholdCurve,
    triplet: ThresholdCurve,
}

/// The X-rays that follow one photoeffect.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cascade {
    pub probability: f64,
    /// keV, hardest first, padded with zeros. K, then L2 to L3, then L3 makes three at most.
    pub x_rays: [f64; 3],
}

impl Element {
    pub fn get(atomic_number: usize) -> &'static Self {
        static ELEMENTS: [OnceLock<Element>; 98] = [const { OnceLock::new() }; 98];
        ELEMENTS[atomic_number - 1].get_or_init(|| {
            let record = &DATA.elements[atomic_number - 1];
            Self {
                atomic_number,
                record,
                rayleigh: Spline::cubic(log_log(&record.energies, &record.rayleigh)),
                compton: Spline::cubic(log_log(&record.energies, &record.compton)),
                photo: EdgedCurve::new(&record.photo_energies, &record.photo),
                pair: ThresholdCurve::new(2.0 * ELECTRON_MASS, &record.energies, &record.pair),
                triplet: ThresholdCurve::new(4.0 * ELECTRON_MASS, &record.energies, &record.triplet),
            }
        })
    }

    pub fn by_symbol(symbol: &str) -> Option<&'static Self> {
        DATA.elements.iter().position(|record| record.symbol == symbol).map(|index| Self::get(index + 1))
    }

    /// Barn per atom for Rayleigh, Compton, photoeffect, and pair with triplet production.
    pub fn cross_sections(&self, energy: f64) -> DVec4 {
        let smooth = |curve: &Spline| curve.at(energy.ln()).exp();
        let pair = self.pair.at(energy) + self.triplet.at(energy);
        DVec4::new(smooth(&self.rayleigh), smooth(&self.compton), self.photo(energy), pair)
    }

    pub fn photo(&self, energy: f64) -> f64 {
        self.photo.at(energy)
    }

    /// The probability that a photoeffect at `energy` empties K, L1, L2 or L3. Each shell whose
    /// edge is reached takes 1 - 1/jump of what the deeper ones leave.
    pub fn vacancies(&self, energy: f64) -> impl Iterator<Item = (&'static str, f64)> {
        let record = self.record;
        let reached = record.edges.iter().rev().filter(move |edge| edge.energy <= energy);
        reached.filter(|edge| record.relaxation.contains_key(&edge.shell)).scan(1.0, |left, edge| {
            let share = *left * (1.0 - 1.0 / edge.jump);
            *left -= share;
            Some((edge.shell.as_str(), share))
        })
    }

    /// Every outcome of a photoeffect at `energy` that emits an X-ray.
    pub fn cascades(&self, energy: f64) -> Vec<Cascade> {
        let mut cascades = Vec::new();
        for (shell, probability) in self.vacancies(energy) {
            self.relax(Some(shell), Cascade { probability, ..Cascade::default() }, &mut cascades);
        }
        cascades
    }

    fn relax(&self, vacancy: Option<&str>, mut so_far: Cascade, cascades: &mut Vec<Cascade>) {
        let mut ends_here = 1.0;
        for transition in vacancy.map_or(&[][..], |shell| &self.record.relaxation[shell]) {
            let mut next = Cascade { probability: so_far.probability * transition.probability, ..so_far };
            if transition.energy >= MIN_ENERGY {
                next.x_rays[2] = transition.energy;
                next.x_rays.sort_by(|a, b| b.total_cmp(a));
            }
            self.relax(transition.vacancy.as_deref(), next, cascades);
            ends_here -= transition.probability;
        }
        so_far.probability *= ends_here;
        if so_far.x_rays[0] > 0.0 && so_far.probability > 0.0 {
            cascades.push(so_far);
        }
    }
}

fn log_log<'a>(x: &'a [f64], y: &'a [f64]) -> impl Iterator<Item = (f64, f64)> + 'a {
    x.iter().zip(y).map(|(x, y)| (x.ln(), y.ln()))
}

/// In log-log: straight between absorption edges, and a spline above the last.
pub(crate) struct EdgedCurve {
    below: Spline,
    last_edge: f64,
    above: Spline,
}

impl EdgedCurve {
    pub fn new(energies: &[f64], values: &[f64]) -> Self {
        let split = energies.windows(2).rposition(|pair| pair[0] == pair[1]).map_or(0, |i| i + 1);
        Self {
            below: Spline::linear(log_log(&energies[..split], values)),
            last_edge: if split == 0 { 0.0 } else { energies[split] },
            above: Spline::cubic(log_log(&energies[split..], &values[split..])),
        }
    }

    pub fn at(&self, energy: f64) -> f64 {
        if energy < self.last_edge { &self.below } else { &self.above }.at(energy.ln()).exp()
    }
}

/// A spline of ln[σ / (1 - threshold/E)³], which is smooth where σ itself starts from zero.
struct ThresholdCurve {
    threshold: f64,
    reduced: Spline,
}

impl ThresholdCurve {
    fn new(threshold: f64, energies: &[f64], values: &[f64]) -> Self {
        let points = energies.iter().zip(values).filter(|(_, value)| **value > 0.0);
        let reduce = |(energy, value): (&f64, &f64)| (energy.ln(), (value / (1.0 - threshold / energy).powi(3)).ln());
        Self { threshold, reduced: Spline::cubic(points.map(reduce)) }
    }

    fn at(&self, energy: f64) -> f64 {
        if energy <= self.threshold {
            return 0.0;
        }
        self.reduced.at(energy.ln()).exp() * (1.0 - self.threshold / energy).powi(3)
    }
}
