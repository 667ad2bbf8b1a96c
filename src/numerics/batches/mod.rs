//! Means and standard errors from independent batches of Monte Carlo samples.
//!
//! A batch is a run of consecutive samples whose ends depend only on the scene. All sums are
//! integers, so results do not depend on how the samples were divided into pieces of work.

mod estimate;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

pub(crate) use estimate::Estimate;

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

#[derive(Clone)]
pub(crate) struct Batches {
    first_size: u64,
    /// The index of the sample to come.
    next: u64,
    samples: u64,
    closed: u64,
    open_samples: u64,
    bins: Vec<Moments>,
    strata: Vec<Strata>,
    /// The end of a batch that an earlier shard begins. It is kept apart, and open, until the two are joined.
    head: Option<Box<Self>>,
}

impl Batches {
    pub const BYTES_PER_BIN: u64 = size_of::<Moments>() as u64;

    /// For the samples from `first` on. The whole run's first batches have `first_size` samples.
    pub fn new(bins: usize, first_size: u64, strata: Vec<Strata>, first: u64) -> Self {
        Self {
            first_size: first_size.max(1),
            next: first,
            samples: 0,
            closed: 0,
            open_samples: 0,
            bins: vec![Moments::default(); bins],
            strata,
            head: None,
        }
    }

    /// None yet, of the same run.
    pub fn empty(&self, first: u64) -> Self {
        Self::new(self.bins.len(), self.first_size, self.strata.clone(), first)
    }

    /// The first size that suits a run of `samples`.
    pub fn size_for(samples: u64) -> u64 {
        samples / FULL_BATCHES
    }

    pub fn next(&self) -> u64 {
        self.next
    }

    pub fn samples(&self) -> u64 {
        self.samples
    }

    /// Whether a batch has just ended, and there are enough to trust their errors for a decision.
    pub fn is_settled(&self) -> bool {
        self.open_samples == 0 && self.closed >= FULL_BATCHES
    }

    /// After the first 64, batches double in size whenever the run has doubled in length, so a run of unknown
    /// length needs few.
    fn batch_of(&self, sample: u64) -> Range<u64> {
        let size = self.first_size << (sample / self.first_size / FULL_BATCHES).max(1).ilog2();
        sample / size * size..(sample / size + 1) * size
    }

    /// The number of samples that the open batch still takes.
    pub fn room(&self) -> u64 {
        self.batch_of(self.next).end - self.next
    }

    /// Adds the `sum` in each bin of the next `samples`, which fit in [`Self::room`].
    pub fn add(&mut self, samples: u64, sum: impl Fn(usize) -> u128 + Sync) {
        debug_assert!(samples <= self.room());
        let batch = self.batch_of(self.next);
        self.bins
            .par_iter_mut()
            .enumerate()
            .with_min_len(BINS_PER_TASK)
            .for_each(|(index, bin)| bin.open += sum(index));
        (self.next, self.samples, self.open_samples) =
            (self.next + samples, self.samples + samples, self.open_samples + samples);
        if self.open_samples == batch.end - batch.start {
            self.close();
        } else if self.next == batch.end {
            let head = std::mem::replace(self, self.empty(batch.end));
            self.head = Some(Box::new(head));
        }
    }

    /// Takes in a later shard. Where samples are missing between the two, batches are smaller.
    pub fn join(&mut self, later: &Self) {
        later.head.iter().for_each(|head| self.join(head));
        if later.samples == 0 {
            return;
        }
        if self.open_samples > 0 && self.batch_of(self.next - 1) != self.batch_of(later.next - later.samples) {
            self.close();
        }
        self.bins.par_iter_mut().zip(&later.bins).with_min_len(BINS_PER_TASK).for_each(|(bin, later)| {
            let squares = bin.squares.saturating_add(later.squares);
            *bin = Moments { sum: bin.sum + later.sum, squares, open: bin.open + later.open };
        });
        (self.next, self.samples) = (later.next, self.samples + later.samples);
        (self.closed, self.open_samples) = (self.closed + later.closed, self.open_samples + later.open_samples);
        let batch = self.batch_of(self.next - 1);
        if self.open_samples == batch.end - batch.start {
            self.close();
        }
    }

    /// For estimates: a shard's head then counts too.
    pub fn with_head(&self) -> Cow<'_, Self> {
        self.head.as_ref().map_or(Cow::Borrowed(self), |_| {
            let mut all = self.empty(0);
            all.join(self);
            Cow::Owned(all)
        })
    }

    fn close(&mut self) {
        for strata in &self.strata {
            for bin in strata.bins.clone() {
                let drawn = self.bins[strata.counter(bin)].open;
                self.bins[bin].close(drawn as f64);
            }
            // A counter's squares so count the batches in which its stratum was drawn.
            self.bins[strata.counters.clone()].iter_mut().for_each(|bin| bin.close((bin.open as f64).powi(2)));
        }
        let size = std::mem::take(&mut self.open_samples) as f64;
        self.bins.par_iter_mut().with_min_len(BINS_PER_TASK).for_each(|bin| bin.close(size));
        self.closed += 1;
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
            None => (self.samples as f64, self.open_samples as f64, self.closed as f64),
        };
        let (mut moments, batches) = (self.bins[bin], closed + open.min(1.0));
        moments.close(open);
        let mean = moments.sum as f64 / samples;
        // Σ n_b (mean_b - mean)² / (B - 1) estimates the variance of one sample.
        let variance = (moments.squares as f64 / SQUARE_SCALE - samples * mean * mean).max(0.0) / (batches - 1.0);
        Estimate { mean, sigma: if batches < MIN_BATCHES as f64 { f64::NAN } else { (variance / samples).sqrt() } }
    }

    pub fn save(&self, put: &mut dyn FnMut(u64)) {
        let has_head = self.head.is_some().into();
        let counts = [self.bins.len() as u64, self.first_size, self.next, self.samples, self.closed, self.open_samples];
        let sums = bytemuck::cast_slice::<Moments, u128>(&self.bins).iter();
        let halves = sums.flat_map(|&sum| [sum as u64, (sum >> 64) as u64]);
        counts.into_iter().chain(halves).chain([has_head]).for_each(&mut *put);
        self.head.iter().for_each(|head| head.save(put));
    }

    /// What [`Self::save`] gave for as many bins; `None` if it does not fit. A run that is extended keeps its batches.
    pub fn restored(&self, saved: &mut dyn Iterator<Item = u64>) -> Option<Self> {
        let mut own = self.restored_alone(saved)?;
        if saved.next()? > 0 {
            own.head = Some(Box::new(self.restored_alone(saved)?));
        }
        Some(own)
    }

    fn restored_alone(&self, saved: &mut dyn Iterator<Item = u64>) -> Option<Self> {
        let counts = Vec::from_iter(saved.take(6));
        let [bins, first_size, next, samples, closed, open_samples] = counts.try_into().ok()?;
        let fits = bins == self.bins.len() as u64 && first_size > 0 && open_samples <= samples && samples <= next;
        let mut own = fits.then(|| Self { first_size, samples, closed, open_samples, ..self.empty(next) })?;
        for sum in bytemuck::cast_slice_mut::<Moments, u128>(&mut own.bins) {
            *sum = u128::from(saved.next()?) | u128::from(saved.next()?) << 64;
        }
        Some(own)
    }
}
