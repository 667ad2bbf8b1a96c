//! Probabilities as the automaton has them.

use crate::numerics::random::Random;

const WORD: f64 = (1u64 << 32) as f64;

/// In units of 2⁻³², but for the largest, which is certain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Chance(pub u32);

impl Chance {
    pub const NEVER: Self = Self(0);
    pub const CERTAIN: Self = Self(u32::MAX);

    pub fn nearest(probability: f64) -> Self {
        Self((probability * WORD).round() as u32)
    }

    pub fn probability(self) -> f64 {
        if self == Self::CERTAIN { 1.0 } else { f64::from(self.0) / WORD }
    }

    /// It always draws a word.
    pub fn happens(self, random: &mut Random) -> bool {
        random.word() < self.0 || self == Self::CERTAIN
    }

    /// Binary ones, after the point.
    pub fn digits(self) -> u32 {
        if self == Self::CERTAIN { 0 } else { 32 - self.0.trailing_zeros() }
    }

    /// Plane 0 is set if it is certain; the others are its digits.
    pub fn plane(self, plane: u32) -> bool {
        if self == Self::CERTAIN { plane == 0 } else { plane > 0 && (self.0 >> (32 - plane)) & 1 == 1 }
    }
}
