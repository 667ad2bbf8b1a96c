//! The first and second moments of a set of ions. Twin: `shaders/beam/survey.wgsl`.

use glam::{DMat3, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::particle::{Motion, beam_axes};

/// With x and u the offsets from a point near the centroid along its beam axes, and w that of γ:
/// x, u, x x, x x.yzx, u u, u u.yzx, x u, and (w, w w, w x.z).
pub(super) const TERMS: usize = 8;
/// Sums in parts of this size are the same on any number of threads.
const CHUNK: usize = 4096;

/// The most ions from which the size of the core is judged, and the fewest.
pub(super) const SAMPLE: usize = 1024;
const FEWEST: usize = 64;

/// NaN where there are no ions.
#[derive(Clone, Copy)]
pub(super) struct Moments {
    pub count: f64,
    pub about: Motion,
    pub sums: [DVec3; TERMS],
    /// Along each beam axis, the σ of a Gaussian that is as dense as the densest quarter of the ions.
    pub core: DVec3,
}

/// The sum of `terms` over `items`, in a fixed order.
fn sum_of<T: Sync, const N: usize>(items: &[T], terms: impl Fn(&T) -> [DVec3; N] + Sync) -> [DVec3; N] {
    let add = |a: [DVec3; N], b: [DVec3; N]| std::array::from_fn(|i| a[i] + b[i]);
    let parts: Vec<_> =
        items.par_chunks(CHUNK).map(|chunk| chunk.iter().map(&terms).fold([DVec3::ZERO; N], add)).collect();
    parts.into_iter().fold([DVec3::ZERO; N], add)
}

impl Moments {
    /// How many numbers [`Self::save`] gives.
    pub const LENGTH: usize = 10 + 3 * TERMS;

    pub fn of(ions: &[Motion]) -> Self {
        let count = ions.len() as f64;
        let [position, momentum] = sum_of(ions, |ion| [ion.position, ion.momentum]).map(|sum| sum / count.max(1.0));
        let (about, to_beam) = (Motion { position, momentum }, beam_axes(momentum).transpose());
        let terms = |ion: &Motion| {
            let (x, u) = (to_beam * (ion.position - position), to_beam * (ion.momentum - momentum));
            let w = (ion.momentum - momentum).dot(ion.momentum + momentum) / (ion.gamma() + about.gamma());
            [x, u, x * x, x * x.yzx(), u * u, u * u.yzx(), x * u, w * DVec3::new(1.0, w, x.z)]
        };
        Self { count, about, sums: sum_of(ions, terms), core: DVec3::NAN }
    }

    pub fn with_core(self, sample: impl Iterator<Item = DVec3>) -> Self {
        let sample = Vec::from_iter(sample.map(|position| self.axes().transpose() * position));
        let core = |axis: usize| {
            let mut places = Vec::from_iter(sample.iter().map(|place| place[axis]));
            places.sort_by(f64::total_cmp);
            let quarters = places.windows(places.len() / 4 + 1).map(|quarter| quarter[quarter.len() - 1] - quarter[0]);
            quarters.fold(f64::INFINITY, f64::min) / 0.637
        };
        if sample.len() < FEWEST { self } else { Self { core: [0, 1, 2].map(core).into(), ..self } }
    }

    pub fn save(&self) -> impl Iterator<Item = f64> {
        let vectors = [self.about.position, self.about.momentum, self.core].into_iter().chain(self.sums);
        [self.count].into_iter().chain(vectors.flat_map(|vector| vector.to_array()))
    }

    pub fn restore(saved: &[f64]) -> Self {
        let vector = |index: usize| DVec3::from_slice(&saved[1 + 3 * index..]);
        let about = Motion { position: vector(0), momentum: vector(1) };
        Self { count: saved[0], about, core: vector(2), sums: std::array::from_fn(|term| vector(3 + term)) }
    }

    fn mean(&self, term: usize) -> DVec3 {
        self.sums[term] / self.count
    }

    pub fn axes(&self) -> DMat3 {
        beam_axes(self.about.momentum)
    }

    pub fn centroid(&self) -> Motion {
        let [position, momentum] = [0, 1].map(|term| self.axes() * self.mean(term));
        Motion { position: self.about.position + position, momentum: self.about.momentum + momentum }
    }

    /// Along the beam axes: of position for `which` = 0, and of momentum for 1.
    fn covariance(&self, which: usize) -> DMat3 {
        let mean = self.mean(which);
        let (own, next) = (self.mean(2 + 2 * which) - mean * mean, self.mean(3 + 2 * which) - mean * mean.yzx());
        DMat3::from_cols_array(&[own.x, next.x, next.z, next.x, own.y, next.y, next.z, next.y, own.z])
    }

    /// The rms spreads of position and of momentum along some `axes`.
    pub fn spreads(&self, axes: DMat3) -> [DVec3; 2] {
        let turn = axes.transpose() * self.axes();
        [0, 1].map(|which| (turn * self.covariance(which) * turn.transpose()).diagonal().map(root))
    }

    /// Normalised and rms, along the beam axes.
    pub fn emittances(&self) -> DVec3 {
        let mixed = self.mean(6) - self.mean(0) * self.mean(1);
        (self.covariance(0).diagonal() * self.covariance(1).diagonal() - mixed * mixed).map(root)
    }

    /// The mean of γ - 1, and its rms spread.
    pub fn energy(&self) -> [f64; 2] {
        let w = self.mean(7);
        [self.about.momentum.length_squared() / (self.about.gamma() + 1.0) + w.x, root(w.y - w.x * w.x)]
    }
}

/// Of a variance, which rounding can leave below zero. NaN stays NaN.
pub(super) fn root(variance: f64) -> f64 {
    if variance < 0.0 { 0.0 } else { variance.sqrt() }
}
