//! The host's side of `shaders/common/fixed_point.wgsl`: a number as a 64-bit count of some quantum.

/// A power of two.
#[derive(Clone, Copy)]
pub(crate) struct Quantum(pub f64);

impl Quantum {
    pub fn value(self, count: i64) -> f64 {
        count as f64 * self.0
    }

    /// The quanta that `value` rounds away, since a count has 11 bits more than an f64. A checkpoint keeps them.
    pub fn remainder(self, count: i64) -> f64 {
        (count - self.count(self.value(count), None)) as f64
    }

    /// The nearest count to `value`; with its `remainder`, the very one that it came from.
    pub fn count(self, value: f64, remainder: Option<&f64>) -> i64 {
        ((value / self.0).round() as i64).saturating_add(remainder.map_or(0, |&own| own as i64))
    }
}

#[cfg(test)]
mod tests {
    use proptest::proptest;

    use super::Quantum;

    #[test]
    fn a_value_and_its_remainder_give_back_any_count() {
        let quantum = Quantum(2f64.powi(-60));
        proptest!(crate::testing::seeded(), |(count: i64)| {
            assert_eq!(quantum.count(quantum.value(count), Some(&quantum.remainder(count))), count);
        });
    }
}
