//! The starting state of a replica. Twin: `shaders/tasep/start.wgsl`.

use super::chance::Chance;
use super::model::{Process, Start};
use crate::numerics::random::Random;

pub(super) enum Seeding {
    /// The words.
    Pattern(Vec<u32>),
    Bernoulli(Chance),
    /// A number of clusters is drawn, and then any one of the states that have so many.
    /// `fewer` has the chance of fewer than 1, 2, ... clusters.
    Clusters {
        filled: usize,
        fewer: Vec<u32>,
    },
}

impl Process {
    /// The chance of a particle on each site before any warm-up.
    pub fn first_profile(&self) -> Vec<f64> {
        let (particles, mut profile) = (self.particles as usize, vec![0.0; self.sites]);
        match self.start {
            Start::Empty => {}
            Start::Step => profile[..particles].fill(1.0),
            Start::Bernoulli => profile.fill(self.density()),
            Start::Stationary if self.is_even_ring() => profile.fill(self.density()),
            Start::Flat | Start::Stationary => {
                (0..particles as u64)
                    .for_each(|own| profile[(own * self.sites as u64 / particles as u64) as usize] = 1.0);
            }
        }
        profile
    }
}

/// A ring has (L/k) C(N−1, k−1) C(L−N−1, k−1) states of k clusters, each of weight ((1−μ)/(1−p))^k.
fn fewer_clusters([particles, holes]: [usize; 2], hop: f64, follow: f64) -> Vec<u32> {
    let weight = if follow == hop { 1.0 } else { ((1.0 - follow) / (1.0 - hop)).clamp(1e-100, 1e100) };
    let mut logs = vec![0.0];
    for k in 1..particles.min(holes) {
        let growth = (particles - k) as f64 * (holes - k) as f64 / (k as f64 * (k + 1) as f64);
        logs.push(logs[k - 1] + libm::log(weight * growth));
    }
    let largest = logs.iter().copied().fold(f64::MIN, f64::max);
    let shares = Vec::from_iter(logs.iter().map(|log| libm::exp(log - largest)));
    let total: f64 = shares.iter().sum();
    let below = shares.iter().scan(0.0, |sum, share| Some(std::mem::replace(sum, *sum + share)));
    below.map(|sum| Chance::nearest(sum / total)).take_while(|&own| own != Chance::CERTAIN).map(|own| own.0).collect()
}

impl Seeding {
    /// Of the holes, if it `is_dual`.
    pub fn new(process: &Process, is_dual: bool) -> Self {
        let (sites, particles) = (process.sites, process.particles as usize);
        let (filled, density) =
            if is_dual { (sites - particles, 1.0 - process.density()) } else { (particles, process.density()) };
        match (process.start, process.hop()) {
            (Start::Bernoulli, _) => Self::Bernoulli(Chance::nearest(density)),
            (Start::Stationary, Some(hop)) if process.is_even_ring() && (1..sites).contains(&filled) => {
                Self::Clusters { filled, fewer: fewer_clusters([filled, sites - filled], hop, process.follow(hop)) }
            }
            _ => {
                let mut bits = Vec::from_iter(process.first_profile().iter().map(|&own| (own == 1.0) != is_dual));
                if !is_dual {
                    bits.reverse();
                }
                let word = |bits: &[bool]| bits.iter().rev().fold(0, |word, &bit| word << 1 | u32::from(bit));
                Self::Pattern(bits.chunks(32).map(word).collect())
            }
        }
    }

    pub fn draw(&self, sites: usize, random: &mut Random) -> Vec<u32> {
        let mut words = vec![0; sites.div_ceil(32)];
        let mut place = |bit: usize, is_filled: bool| words[bit / 32] |= u32::from(is_filled) << (bit % 32);
        match self {
            Self::Pattern(pattern) => return pattern.clone(),
            Self::Bernoulli(filling) => (0..sites).for_each(|bit| place(bit, filling.happens(random))),
            Self::Clusters { filled, fewer } => {
                let drawn = random.word();
                // Of the holes, and of the particles.
                let mut cuts = [fewer.partition_point(|&own| own <= drawn) as u32 - 1; 2];
                let mut left = [sites - filled, *filled].map(|count| count as u32);
                let (first, mut kind) = (random.below(sites as u32) as usize, 1);
                for bit in (first..sites).chain(0..first) {
                    place(bit, kind == 1);
                    left[kind] -= 1;
                    if left[kind] == 0 || random.below(left[kind]) < cuts[kind] {
                        cuts[kind] = cuts[kind].saturating_sub(1);
                        kind ^= 1;
                    }
                }
            }
        }
        words
    }
}
