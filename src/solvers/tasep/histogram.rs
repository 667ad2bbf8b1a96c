//! Counts of whole numbers whose range is not known beforehand.

/// The most bins that are kept.
pub(super) const MAX_BINS: usize = 256;

/// Its bins are 2^`shift` wide, start at multiples of that, and are the narrowest of which few enough cover all
/// values. So it does not depend on the order in which those came.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Histogram {
    pub shift: u32,
    /// The first bin's lowest value, over the width.
    pub first: u64,
    pub counts: Vec<u64>,
}

impl Histogram {
    pub fn width(&self) -> u64 {
        1 << self.shift
    }

    /// The lowest value of each bin, and its count.
    pub fn bins(&self) -> impl Iterator<Item = (u64, u64)> {
        (self.first..).zip(&self.counts).map(|(bin, &count)| (bin << self.shift, count))
    }

    /// Makes room from `low` to `high`, in at most `most` bins of a shift of at least `shift`.
    fn cover(&mut self, [low, high]: [u64; 2], shift: u32, most: usize) {
        let [low, high] = self.bins().fold([low, high], |[low, high], (value, _)| [low.min(value), high.max(value)]);
        let bins = |shift: u32| ((high >> shift) - (low >> shift)) as usize + 1;
        let shift = (shift.max(self.shift)..63).find(|&shift| bins(shift) <= most).unwrap_or(63);
        let old = std::mem::replace(self, Self { shift, first: low >> shift, counts: vec![0; bins(shift)] });
        old.bins().for_each(|(value, count)| self.put(value, count));
    }

    fn put(&mut self, value: u64, count: u64) {
        self.counts[((value >> self.shift) - self.first) as usize] += count;
    }

    pub fn add(&mut self, values: &[u64]) {
        if let (Some(&low), Some(&high)) = (values.iter().min(), values.iter().max()) {
            self.cover([low, high], 0, MAX_BINS);
            values.iter().for_each(|&value| self.put(value, 1));
        }
    }

    /// In at most `most` bins.
    pub fn joined<'a>(parts: impl Iterator<Item = &'a Self>, most: usize) -> Self {
        let mut whole = Self::default();
        for part in parts.filter(|part| !part.counts.is_empty()) {
            let last = part.first + part.counts.len() as u64 - 1;
            whole.cover([part.first, last].map(|bin| bin << part.shift), part.shift, most);
            part.bins().for_each(|(value, count)| whole.put(value, count));
        }
        whole
    }
}
