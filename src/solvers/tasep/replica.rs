//! One replica on the host. Twins, with the method: `sweep.wgsl`, `pick.wgsl` and `survey.wgsl` in `shaders/tasep/`.

use std::ops::Range;

use super::automaton::Automaton;
use super::kernels::Reading;
use crate::numerics::random::{self, Random};

/// The words of a replica before its lattice.
pub(super) const HEAD: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Replica {
    random: Random,
    pub jumps: u64,
    pub crossings: u32,
    /// As many as it began with, plus those that came in, less those that left.
    particles: u32,
    pub words: Vec<u32>,
}

fn movers(particles: u32, willing: u32, stayers: u32) -> u32 {
    let heads = willing & !(particles << 1 | stayers >> 31);
    willing & !willing.wrapping_add(heads)
}

impl Replica {
    pub fn new(automaton: &Automaton, seed: u64, stream: u64) -> Self {
        let mut random = Random::new(seed, stream);
        let words = automaton.seeding.draw(automaton.sites, &mut random);
        let mut own = Self { random, jumps: 0, crossings: 0, particles: 0, words };
        own.reset();
        own
    }

    /// In the order of the shaders' rows.
    pub fn to_words(&self) -> Vec<u32> {
        [&self.random.0[..], &random::words(self.jumps), &[self.crossings, self.particles], &self.words].concat()
    }

    pub fn from_words(words: &[u32]) -> Self {
        let [a, b, c, d, low, high, crossings, particles] = std::array::from_fn(|row| words[row]);
        let jumps = u64::from(high) << 32 | u64::from(low);
        Self { random: Random([a, b, c, d]), jumps, crossings, particles, words: words[HEAD..].into() }
    }

    pub fn is_set(&self, bit: usize) -> bool {
        self.words[bit / 32] >> (bit % 32) & 1 == 1
    }

    fn toggle(&mut self, bit: usize) {
        self.words[bit / 32] ^= 1 << (bit % 32);
    }

    fn all_set(&self) -> u32 {
        self.words.iter().map(|word| word.count_ones()).sum()
    }

    pub fn reset(&mut self) {
        (self.jumps, self.crossings, self.particles) = (0, 0, self.all_set());
    }

    pub fn read(&self, bulk: Range<usize>) -> Reading {
        let set = bulk.filter(|&bit| self.is_set(bit)).count() as u32;
        let census = set | u32::from(self.all_set() != self.particles) << 31;
        Reading { jumps: self.jumps, crossings: self.crossings, census }
    }

    pub fn march(&mut self, automaton: &Automaton, turns: u64) {
        for _ in 0..turns {
            if automaton.is_random {
                self.pick(automaton);
            } else {
                self.sweep(automaton, |random, word, own, blocked| automaton.coins.willing(random, word, own, blocked));
            }
        }
    }

    /// `willing` is as [`super::coins::Coins::willing`].
    pub fn sweep(&mut self, automaton: &Automaton, mut willing: impl FnMut(&mut Random, usize, u32, u32) -> u32) {
        let (top, counted) = (automaton.sites - 1, automaton.counted);
        let (mut particles, was_empty) = (self.words[0], !self.is_set(top));
        let first = match automaton.ends {
            Some(ends) => {
                let leaving = particles & u32::from(ends.exit.happens(&mut self.random));
                self.particles -= leaving;
                leaving | willing(&mut self.random, 0, particles & !1, particles << 1)
            }
            None => willing(&mut self.random, 0, particles, particles << 1 | u32::from(!was_empty)),
        };
        let mut moving = movers(particles, first, if automaton.ends.is_some() { 0 } else { 1 << 31 });
        let mut run = first.trailing_ones() as usize;
        for word in 0..self.words.len() {
            let (stayers, behind, mut following) = (particles ^ moving, self.words.get(word + 1).copied(), 0);
            if let Some(behind) = behind {
                let coins = willing(&mut self.random, word + 1, behind, behind << 1 | particles >> 31);
                run += if run == 32 * (word + 1) { coins.trailing_ones() as usize } else { 0 };
                (particles, following) = (behind, movers(behind, coins, stayers));
            }
            self.words[word] = stayers | moving >> 1 | following << 31;
            self.jumps += u64::from(moving.count_ones());
            self.crossings += if word == counted / 32 { moving >> (counted % 32) & 1 } else { 0 };
            moving = following;
        }
        let is_free = !self.is_set(top);
        if let Some(ends) = automaton.ends {
            if (if was_empty { ends.entry } else { automaton.refill }).happens(&mut self.random) && is_free {
                self.toggle(top);
                (self.jumps, self.particles) = (self.jumps + 1, self.particles + 1);
                self.crossings += u32::from(counted == automaton.sites);
            }
        } else if is_free && run > 0 {
            self.toggle(top);
            self.toggle(run - 1);
            self.jumps += run as u64;
            self.crossings += u32::from(counted < run);
        }
    }

    fn pick(&mut self, automaton: &Automaton) {
        let (sites, bonds) = (automaton.sites, automaton.sites + usize::from(automaton.ends.is_some()));
        let source = self.random.below(bonds as u32) as usize;
        let goal = source.checked_sub(1).unwrap_or(bonds - 1);
        if (source < sites && !self.is_set(source)) || (goal < sites && self.is_set(goal)) {
            return;
        }
        let chance = match automaton.ends {
            Some(ends) if source == sites => ends.entry,
            Some(ends) if goal == sites => ends.exit,
            _ => automaton.coins.hop(source),
        };
        if chance.happens(&mut self.random) {
            [source, goal].into_iter().filter(|&bit| bit < sites).for_each(|bit| self.toggle(bit));
            self.jumps += 1;
            self.crossings += u32::from(source == automaton.counted);
            self.particles = self.particles + u32::from(source == sites) - u32::from(goal == sites);
        }
    }
}
