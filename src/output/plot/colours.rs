//! Colours for telling things apart, and for values.

use std::fmt;

use colorous::Gradient;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Colour(pub [u8; 3]);

pub(super) const INK: Colour = Colour::hex(0x1c2430);
/// Okabe and Ito's colours, which colour-blind readers can tell apart, and three more.
const PALETTE: [u32; 10] =
    [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x555555, 0x7f3c8d, 0xa6a600, 0x8c564b];

impl Colour {
    pub const WHITE: Self = Self([255; 3]);

    pub const fn hex(digits: u32) -> Self {
        let [_, red, green, blue] = digits.to_be_bytes();
        Self([red, green, blue])
    }

    /// At a `share` from 0 to 1 along a `gradient`.
    pub fn along(gradient: Gradient, share: f64) -> Self {
        Self(gradient.eval_continuous(share.clamp(0.0, 1.0)).into_array())
    }

    /// With a `share` of its strength, on white.
    pub fn tint(self, share: f64) -> Self {
        Self(self.0.map(|channel| 255 - (share * f64::from(255 - channel)) as u8))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// One for each of so many things. More than the palette has run through a rainbow, in their order.
pub(super) fn distinct(count: usize) -> impl Iterator<Item = Colour> {
    (0..count).map(move |index| match PALETTE.get(..count) {
        Some(palette) => Colour::hex(palette[index]),
        None => Colour::along(colorous::TURBO, (index as f64 + 0.5) / count as f64),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_colour_is_used_twice() {
        for count in [1, 10, 11, 100] {
            assert_eq!(std::collections::HashSet::<_>::from_iter(distinct(count).map(|own| own.0)).len(), count);
        }
    }
}
