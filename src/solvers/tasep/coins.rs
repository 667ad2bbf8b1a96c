//! Which particles of a word are willing to hop. Twin, with the method: `shaders/tasep/coins.wgsl`.

use super::chance::Chance;
use crate::numerics::random::Random;

/// Chances of up to so many binary digits are settled by those alone.
const SHORT: u32 = 7;
/// Of longer chances. It makes the fewest words for the slowest of 32 threads.
const LEADING: u32 = 5;

pub(super) struct Coins {
    /// One for all bits, or one for each.
    pub hops: Vec<Chance>,
    /// Where a follower's is not that of its site.
    pub follow: Option<Chance>,
    pub digits: u32,
    /// Whether any chance has more digits than those.
    pub has_rest: bool,
    /// Word by word, [`Chance::plane`] of the hops.
    pub planes: Vec<u32>,
}

fn spread(is_set: bool) -> u32 {
    if is_set { u32::MAX } else { 0 }
}

impl Coins {
    pub fn new(hops: Vec<Chance>, follow: Option<Chance>) -> Self {
        let longest = hops.iter().chain(&follow).map(|chance| chance.digits()).max().unwrap_or(0);
        let digits = if longest > SHORT { LEADING } else { longest };
        let plane = |word: &[Chance], plane: u32| match hops[..] {
            [all] => spread(all.plane(plane)),
            _ => word.iter().rev().fold(0, |mask, hop| mask << 1 | u32::from(hop.plane(plane))),
        };
        let planes = hops.chunks(32).flat_map(|word| (0..=digits).map(move |own| plane(word, own))).collect();
        Self { hops, follow, digits, has_rest: longest > digits, planes }
    }

    pub fn is_by_site(&self) -> bool {
        self.hops.len() > 1
    }

    pub fn hop(&self, bit: usize) -> Chance {
        self.hops[if self.is_by_site() { bit } else { 0 }]
    }

    /// `blocked` has the sites that had a particle ahead.
    pub fn willing(&self, random: &mut Random, word: usize, particles: u32, blocked: u32) -> u32 {
        let (followers, follow) = self.follow.map_or((0, Chance::NEVER), |follow| (blocked, follow));
        let planes = &self.planes[if self.is_by_site() { word * (self.digits as usize + 1) } else { 0 }..];
        let digits = |plane: u32| planes[plane as usize] & !followers | spread(follow.plane(plane)) & followers;
        let mut level = if follow == Chance::NEVER { particles & !followers } else { particles };
        let mut coins = level & digits(0);
        level ^= coins;
        for plane in 1..=self.digits {
            let (drawn, own) = (random.word(), digits(plane));
            coins |= level & own & !drawn;
            level &= !(own ^ drawn);
        }
        while self.has_rest && level != 0 {
            let bit = level.trailing_zeros();
            let chance = if followers >> bit & 1 == 1 { follow } else { self.hop(32 * word + bit as usize) };
            coins |= u32::from(random.word() < chance.0 << self.digits) << bit;
            level ^= 1 << bit;
        }
        coins
    }
}
