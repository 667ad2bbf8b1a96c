//! Walker's alias method, built as by Vose (1991): one of n outcomes in constant time.

use super::random::Random;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    /// The probability that this slot gives its own outcome.
    pub keep: f64,
    /// Its other outcome.
    pub alias: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct AliasTable(pub Vec<Slot>);

impl AliasTable {
    /// `weights` are not negative, and not all zero.
    pub fn new(weights: &[f64]) -> Self {
        let total: f64 = weights.iter().sum();
        let mut shares: Vec<f64> = weights.iter().map(|weight| weight / total * weights.len() as f64).collect();
        let mut slots: Vec<Slot> = (0..weights.len()).map(|alias| Slot { keep: 1.0, alias }).collect();
        let (mut small, mut large): (Vec<usize>, Vec<usize>) = (0..weights.len()).partition(|&i| shares[i] < 1.0);
        while let (Some(short), Some(&donor)) = (small.pop(), large.last()) {
            slots[short] = Slot { keep: shares[short], alias: donor };
            shares[donor] -= 1.0 - shares[short];
            if shares[donor] < 1.0 {
                small.extend(large.pop());
            }
        }
        Self(slots)
    }

    pub fn sample(&self, random: &mut Random) -> usize {
        let index = (random.uniform() * self.0.len() as f64) as usize;
        if random.uniform() < self.0[index].keep { index } else { self.0[index].alias }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_add_up_to_the_weights() {
        let weights = [3.0, 0.0, 1e-9, 7.5, 0.25, 0.25, 11.0];
        let mut found = [0.0; 7];
        for (own, slot) in AliasTable::new(&weights).0.iter().enumerate() {
            found[own] += slot.keep;
            found[slot.alias] += 1.0 - slot.keep;
        }
        let total: f64 = weights.iter().sum();
        for (found, weight) in found.iter().zip(weights) {
            assert!((found / 7.0 - weight / total).abs() < 1e-15);
        }
    }
}
