//! Means and standard errors from independent batches of Monte Carlo samples.
//!
//! A batch is a run of consecutive samples whose ends depend only on the scene. All sums are
//! integers, so results do not depend on how the samples were divided into pieces of work.

use std::ops::Range;

use rayon::prelude::*;

/// With fewer batches, no error is given.
pub(crate) const MIN_BATCHES: u64 = 32;
/// A run of known length has this many batches or up to twice as many.
const FULL_BATCHES: u64 = 64;
/// Squares are kept in fixed point, with this factor.
const SQUARE_SCALE: f64 = (1u64 << 20) as f64;
/// Fewer bins than this are not worth a thread.
const BINS_PER_TASK: usize = 8192;

/// The sums of one bin.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Moments {
    /// Over the closed batches.
    sum: u128,
    /// Of (the sum of a batch)² / (its size), over the closed batches.
    squares: u128,
    /// The sum of the open batch.
    open: u128,
}

impl Moments {
    fn close(&mut self, size: f64) {
        if self.open > 0 {
            self.squares = self.squares.saturating_add(((self.open as f64).powi(2) / size * SQUARE_SCALE) as u128);
            self.sum += std::mem::take(&mut self.open);
        }
    }
}

/// Bins that are means over one stratum of the samples each, such as the photons of one energy.
/// Dividing by the number drawn, not by the number expected, leaves the strata independent.
#[derive(Clone)]
pub(crate) struct Strata {
    pub bins: Range<usize>,
    /// So many bins in a row share a stratum.
    pub stride: usize,
    /// The bins that count the samples of each stratum.
    pub counters: Range<usize>,
}

impl Strata {
    fn counter(&self, bin: usize) -> usize {
        self.counters.start + (bin - self.bins.start) / self.stride % self.counters.len()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub mean: f64,
    /// NaN with too few batches.
    pub sigma: f64,
}

impl Estimate {
    pub const UNDEFINED: Self = Self { mean: f64::NAN, sigma: f64::NAN };

    pub fn exact(mean: f64) -> Self {
        Self { mean, sigma: 0.0 }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { mean: self.mean * factor, sigma: self.sigma * factor }
    }

    /// Divided by an independent estimate; undefined if that is zero.
    pub fn over(self, divisor: Self) -> Self {
        if divisor.mean == 0.0 {
            return Self::UNDEFINED;
        }
        let mean = self.mean / divisor.mean;
        let variance = self.sigma.powi(2) + (mean * divisor.sigma).powi(2);
        Self { mean, sigma: variance.sqrt() / divisor.mean }
    }
}

pub(crate) struct Batches {
    first_size: u64,
    samples: u64,
    closed: u64,
    /// The first sample of the open batch.
    open_start: u64,
    bins: Vec<Moments>,
    strata: Vec<Strata>,
}

impl Batches {
    pub const BYTES_PER_BIN: u64 = size_of::<Moments>() as u64;

    /// The first batches have `first_size` samples.
    pub fn new(bins: usize, first_size: u64, strata: Vec<Strata>) -> Self {
        Self {
            first_size: first_size.max(1),
            samples: 0,
            closed: 0,
            open_start: 0,
            bins: vec![Moments::default(); bins],
            strata,
        }
    }

    /// The first size that suits a run of `samples`.
    pub fn size_for(samples: u64) -> u64 {
        samples / FULL_BATCHES
    }

    pub fn samples(&self) -> u64 {
        self.samples
    }

    /// Whether a batch has just ended, and there are enough to trust their errors for a decision.
    pub fn is_settled(&self) -> bool {
        self.samples == self.open_start && self.closed >= FULL_BATCHES
    }

    /// The number of samples that the open batch still takes. After the first 64, batches double
    /// in size whenever the run has doubled in length, so a run of unknown length needs few.
    pub fn room(&self) -> u64 {
        let doublings = (self.open_start / self.first_size / FULL_BATCHES).max(1).ilog2();
        self.open_start + (self.first_size << doublings) - self.samples
    }

    /// Adds the `sums` of the next `samples`, which fit in [`Self::room`].
    pub fn add(&mut self, samples: u64, sums: &[u64]) {
        debug_assert!(samples <= self.room() && sums.len() == self.bins.len());
        let closes = samples == self.room();
        self.samples += samples;
        let size = self.samples - self.open_start;
        self.bins.par_iter_mut().zip(sums).with_min_len(BINS_PER_TASK).for_each(|(bin, &sum)| {
            bin.open += u128::from(sum);
            if closes && self.strata.is_empty() {
                bin.close(size as f64);
            }
        });
        if closes {
            self.close_strata(size);
            self.closed += 1;
            self.open_start = self.samples;
        }
    }

    fn close_strata(&mut self, size: u64) {
        for strata in &self.strata {
            for bin in strata.bins.clone() {
                let drawn = self.bins[strata.counter(bin)].open;
                self.bins[bin].close(drawn as f64);
            }
            // A counter's squares so count the batches in which its stratum was drawn.
            self.bins[strata.counters.clone()].iter_mut().for_each(|bin| bin.close((bin.open as f64).powi(2)));
        }
        if !self.strata.is_empty() {
            self.bins.iter_mut().for_each(|bin| bin.close(size as f64));
        }
    }

    pub fn total(&self, bin: usize) -> u128 {
        self.bins[bin].sum + self.bins[bin].open
    }

    /// Per sample, or per sample of the bin's stratum. An open batch counts as a smaller one.
    pub fn estimate(&self, bin: usize) -> Estimate {
        let (samples, open, closed) = match self.strata.iter().find(|strata| strata.bins.contains(&bin)) {
            Some(strata) => {
                let Moments { sum, squares, open } = self.bins[strata.counter(bin)];
                ((sum + open) as f64, open as f64, squares as f64 / SQUARE_SCALE)
            }
            None => (self.samples as f64, (self.samples - self.open_start) as f64, self.closed as f64),
        };
        let (mut moments, batches) = (self.bins[bin], closed + open.min(1.0));
        moments.close(open);
        let mean = moments.sum as f64 / samples;
        // Σ n_b (mean_b - mean)² / (B - 1) estimates the variance of one sample.
        let variance = (moments.squares as f64 / SQUARE_SCALE - samples * mean * mean).max(0.0) / (batches - 1.0);
        Estimate { mean, sigma: if batches < MIN_BATCHES as f64 { f64::NAN } else { (variance / samples).sqrt() } }
    }

    pub fn save(&self) -> Vec<u8> {
        let counts = [self.first_size, self.samples, self.closed, self.open_start];
        let sums = bytemuck::cast_slice::<Moments, u128>(&self.bins).iter().flat_map(|sum| sum.to_le_bytes());
        counts.iter().flat_map(|count| count.to_le_bytes()).chain(sums).collect()
    }

    /// Takes over what [`Self::save`] gave for as many bins; `None` if it does not fit.
    pub fn restore(&mut self, bytes: &[u8]) -> Option<()> {
        let (counts, sums) =
            bytes.split_at_checked(32).filter(|(_, sums)| sums.len() == size_of_val(&self.bins[..]))?;
        let [first_size, samples, closed, open_start] =
            std::array::from_fn(|i| u64::from_le_bytes(counts.as_chunks().0[i]));
        if first_size != self.first_size || open_start > samples {
            return None;
        }
        (self.samples, self.closed, self.open_start) = (samples, closed, open_start);
        for (sum, bytes) in bytemuck::cast_slice_mut::<Moments, u128>(&mut self.bins).iter_mut().zip(sums.as_chunks().0)
        {
            *sum = u128::from_le_bytes(*bytes);
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::random::Random;

    fn dice(samples: u64, first_size: u64, piece: u64) -> Batches {
        let mut batches = Batches::new(1, first_size, Vec::new());
        while batches.samples() < samples {
            let (start, count) = (batches.samples(), piece.min(batches.room()).min(samples - batches.samples()));
            let sum = (start..start + count).map(|i| u64::from(Random::new(1, i).word() % 6)).sum();
            batches.add(count, &[sum]);
        }
        batches
    }

    #[test]
    fn growing_batches_give_the_error_of_a_die() {
        let batches = dice(100_003, 1, u64::MAX);
        let (estimate, sigma) = (batches.estimate(0), (35.0 / 12.0 / 100_003_f64).sqrt());
        assert!((estimate.mean - 2.5).abs() < 4.0 * sigma);
        assert!((estimate.sigma / sigma - 1.0).abs() < 4.0 / (2.0 * batches.closed as f64).sqrt());
    }

    #[test]
    fn pieces_do_not_matter() {
        assert_eq!(dice(10_000, 150, 7).save(), dice(10_000, 150, 1000).save());
    }

    #[test]
    fn few_batches_give_no_error() {
        assert!(dice(31, 1, 1).estimate(0).sigma.is_nan());
        assert!(dice(32, 1, 1).estimate(0).sigma > 0.0);
    }

    #[test]
    fn sums_go_past_64_bits() {
        let mut batches = Batches::new(1, 1 << 34, Vec::new());
        for _ in 0..64 * 64 {
            batches.add(1 << 28, &[3 << 60]);
        }
        assert_eq!(batches.estimate(0), Estimate { mean: 3.0 * 2f64.powi(32), sigma: 0.0 });
    }
}
