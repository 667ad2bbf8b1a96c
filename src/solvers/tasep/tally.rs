//! The statistics of one count at one time. All sums are exact, so their order does not matter.

use std::ops::Range;

use ethnum::I256;
use rayon::prelude::*;

use super::histogram::{Histogram, MAX_BINS};
use crate::numerics::batches::Estimate;

/// Replica i belongs to batch i mod this.
pub(super) const BATCHES: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
struct Batch {
    /// Of the powers 0 to 4. They hold 2⁴⁰ values of up to 2⁵².
    sums: [I256; 5],
    histogram: Histogram,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tally(Vec<Batch>);

/// A statistic of all replicas, and of all but each batch in turn. The latter are missing while a batch is empty.
#[derive(Clone)]
pub(super) struct Jackknife<T> {
    whole: T,
    without: Vec<T>,
}

impl<T: Copy> Jackknife<T> {
    pub fn whole(&self) -> T {
        self.whole
    }

    pub fn zip<U: Copy, V>(&self, other: &Jackknife<U>, join: impl Fn(T, U) -> V) -> Jackknife<V> {
        let without = self.without.iter().zip(&other.without).map(|(&a, &b)| join(a, b)).collect();
        Jackknife { whole: join(self.whole, other.whole), without }
    }

    pub fn estimate(&self, of: impl Fn(T) -> f64) -> Estimate {
        let (mean, count) = (of(self.whole), self.without.len() as f64);
        let shifts = Vec::from_iter(self.without.iter().map(|&own| of(own) - mean));
        let bias = shifts.iter().sum::<f64>() / count;
        let variance = (count - 1.0) / count * shifts.iter().map(|shift| (shift - bias).powi(2)).sum::<f64>();
        Estimate { mean, sigma: if shifts.is_empty() { f64::NAN } else { variance.sqrt() } }
    }
}

/// Fisher's k-statistics, which have no bias. The sums are centred before they are rounded.
fn cumulants(mut sums: [I256; 5]) -> [f64; 4] {
    let centre = (sums[1] + sums[0] / 2).checked_div(sums[0]).unwrap_or_default();
    // Σ y^a (y − c)^b, with b raised by one in each round.
    for round in 1..5 {
        (round..5).rev().for_each(|power| sums[power] -= centre * sums[power - 1]);
    }
    let (n, [_, s1, s2, s3, s4]) = (sums[0].as_f64(), sums.map(|sum| sum.as_f64() / sums[0].as_f64()));
    let m2 = s2 - s1 * s1;
    let m3 = s3 - s1 * (3.0 * s2 - 2.0 * s1 * s1);
    let m4 = s4 - s1 * (4.0 * s3 - s1 * (6.0 * s2 - 3.0 * s1 * s1));
    let found = [
        centre.as_f64() + s1,
        m2 * n / (n - 1.0),
        m3 * n * n / ((n - 1.0) * (n - 2.0)),
        ((n + 1.0) * m4 - 3.0 * (n - 1.0) * m2 * m2) * n * n / ((n - 1.0) * (n - 2.0) * (n - 3.0)),
    ];
    std::array::from_fn(|order| if n > order as f64 { found[order] } else { f64::NAN })
}

impl Default for Tally {
    fn default() -> Self {
        Self(vec![Batch::default(); BATCHES])
    }
}

impl Tally {
    /// `value` takes a replica's place among `replicas`.
    pub fn add(&mut self, replicas: Range<u64>, value: impl Fn(usize) -> u64 + Sync) {
        let (skipped, count) = ((replicas.start % BATCHES as u64) as usize, (replicas.end - replicas.start) as usize);
        self.0.par_iter_mut().enumerate().for_each(|(number, batch)| {
            let values = Vec::from_iter(((number + BATCHES - skipped) % BATCHES..count).step_by(BATCHES).map(&value));
            for &value in &values {
                let (first, second) = (I256::from(value), I256::from(u128::from(value).pow(2)));
                let powers = [I256::ONE, first, second, second.wrapping_mul(first), second.wrapping_mul(second)];
                batch.sums.iter_mut().zip(powers).for_each(|(sum, power)| *sum = sum.wrapping_add(power));
            }
            batch.histogram.add(&values);
        });
    }

    pub fn samples(&self) -> u64 {
        self.0.iter().map(|batch| batch.sums[0].as_u64()).sum()
    }

    /// `statistic` takes the sum of some batches' `parts`.
    fn resample<P, T, const N: usize>(
        &self,
        parts: impl Fn(&Batch) -> [P; N],
        statistic: impl Fn([P; N]) -> T,
    ) -> Jackknife<T>
    where
        P: Copy + std::iter::Sum + std::ops::Sub<Output = P>,
    {
        let mut parts = Vec::from_iter(self.0.iter().map(parts));
        let total: [P; N] = std::array::from_fn(|index| parts.iter().map(|part| part[index]).sum());
        if self.0.iter().any(|batch| batch.sums[0] == 0) {
            parts.clear();
        }
        let without = parts.iter().map(|part| statistic(std::array::from_fn(|index| total[index] - part[index])));
        Jackknife { without: without.collect(), whole: statistic(total) }
    }

    pub fn cumulants(&self) -> Jackknife<[f64; 4]> {
        self.resample(|batch| batch.sums, cumulants)
    }

    /// ln ⟨exp(γ (y − `centre`))⟩, from the histograms.
    pub fn generating_function(&self, gamma: f64, centre: f64) -> Jackknife<f64> {
        let parts = |Batch { sums, histogram }: &Batch| {
            let width = histogram.width() as f64;
            let term = |(low, count): (u64, u64)| {
                count as f64 * libm::exp(gamma * (low as f64 + (width - 1.0) / 2.0 - centre))
            };
            // Sheppard's correction for the middle of a bin.
            let excess =
                if gamma == 0.0 { 1.0 } else { libm::sinh(gamma * width / 2.0) / (width * libm::sinh(gamma / 2.0)) };
            [histogram.bins().map(term).sum::<f64>() / excess, sums[0].as_f64()]
        };
        self.resample(parts, |[sum, count]| libm::log(sum / count))
    }

    pub fn histogram(&self, most: usize) -> Histogram {
        Histogram::joined(self.0.iter().map(|batch| &batch.histogram), most)
    }

    pub fn merge(&mut self, other: &Self) {
        for (batch, other) in self.0.iter_mut().zip(&other.0) {
            batch.sums.iter_mut().zip(other.sums).for_each(|(sum, other)| *sum = sum.wrapping_add(other));
            batch.histogram = Histogram::joined([&batch.histogram, &other.histogram].into_iter(), MAX_BINS);
        }
    }

    pub fn save(&self, put: &mut dyn FnMut(u64)) {
        for Batch { sums, histogram: Histogram { shift, first, counts } } in &self.0 {
            let limbs = sums.iter().flat_map(|sum| (0..4u32).map(move |limb| (sum >> (64 * limb)).as_u64()));
            limbs
                .chain([u64::from(*shift), *first, counts.len() as u64])
                .chain(counts.iter().copied())
                .for_each(&mut *put);
        }
    }

    pub fn restore(&mut self, saved: &mut dyn Iterator<Item = u64>) -> Option<()> {
        for batch in &mut self.0 {
            for sum in &mut batch.sums {
                *sum =
                    (0..4u32).try_fold(I256::ZERO, |sum, limb| Some(sum | I256::from(saved.next()?) << (64 * limb)))?;
            }
            let (shift, first, bins) = (saved.next()?.min(63) as u32, saved.next()?, saved.next()?);
            batch.histogram =
                Histogram { shift, first, counts: (0..bins).map(|_| saved.next()).collect::<Option<_>>()? };
        }
        Some(())
    }
}
