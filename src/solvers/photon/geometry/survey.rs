//! Overlaps and volumes, found by shooting rays through each solid.

use rayon::prelude::*;

use super::solid::Solid;
use super::{Bounds, Ray, Walker};
use crate::numerics::batches::Estimate;
use crate::numerics::random::Random;

/// Rays through a solid, to see what it meets.
const PROBES: u64 = 4096;
/// Rays for a volume that has no closed form, and the groups that give its error.
const VOLUME_RAYS: u64 = 1 << 18;
const GROUPS: u64 = 64;
/// A share of the chords below which solids only touch.
const TOUCHING: f64 = 1e-9;

/// For each pair of solids, the share of the first that lies within the second, by chord length.
pub(crate) struct Survey<'a> {
    solids: &'a [Solid],
    shares: Vec<Vec<f64>>,
}

fn rays(solid: &Solid, count: u64, group: u64) -> impl Iterator<Item = Ray> {
    let mut random = Random::new(0, group);
    (0..count).map(move |_| solid.random_ray(&mut random))
}

fn may_meet(a: &Solid, b: &Solid) -> bool {
    let boxes = Bounds::around(a.corners()).zip(Bounds::around(b.corners()));
    a.is_slab() || b.is_slab() || boxes.is_some_and(|(a, b)| a.intersects(&b))
}

impl<'a> Survey<'a> {
    pub fn new(solids: &'a [Solid]) -> Self {
        let shares_of = |solid: &Solid| {
            let chords: Vec<(Ray, [f64; 2])> =
                rays(solid, PROBES, 0).flat_map(|ray| solid.chords(&ray).map(move |chord| (ray, chord))).collect();
            let total: f64 = chords.iter().map(|(_, [entry, exit])| exit - entry).sum();
            let shared = |other: &Solid, (ray, own): &(Ray, [f64; 2])| -> f64 {
                other.chords(ray).map(|chord| (chord[1].min(own[1]) - chord[0].max(own[0])).max(0.0)).sum()
            };
            let share = |other| chords.iter().map(|chord| shared(other, chord)).sum::<f64>() / total;
            solids.iter().map(|other| if may_meet(solid, other) { share(other) } else { 0.0 }).collect()
        };
        Self { solids, shares: solids.par_iter().map(shares_of).collect() }
    }

    pub fn overlap(&self, a: usize, b: usize) -> bool {
        let (first, second) = (&self.solids[a], &self.solids[b]);
        let tilted = first.to_world.z_axis.cross(second.to_world.z_axis).length() > 1e-12;
        first.is_slab() && second.is_slab() && tilted || self.shares[a][b].max(self.shares[b][a]) > TOUCHING
    }

    /// The volume of each solid, less what earlier ones take of it; `None` for a slab. It is exact
    /// where these lie wholly within it.
    pub fn volumes(&self) -> Vec<Option<Estimate>> {
        let mut volumes: Vec<Option<Estimate>> = Vec::new();
        for (index, solid) in self.solids.iter().enumerate() {
            let winners: Vec<usize> = (0..index).filter(|&winner| self.overlap(winner, index)).collect();
            let inner = |&winner: &usize| volumes[winner].filter(|_| self.shares[winner][index] > 1.0 - TOUCHING);
            let cavities: Option<Vec<Estimate>> = winners.iter().map(inner).collect();
            volumes.push(solid.volume().map(|whole| match cavities {
                Some(cavities) if cavities.iter().all(|cavity| cavity.sigma == 0.0) => {
                    let left = whole - cavities.iter().map(|cavity| cavity.mean).sum::<f64>();
                    Estimate { mean: if left > TOUCHING * whole { left } else { 0.0 }, sigma: 0.0 }
                }
                _ => self.sample_volume(index, &winners, whole),
            }));
        }
        volumes
    }

    fn sample_volume(&self, index: usize, winners: &[usize], whole: f64) -> Estimate {
        let solid = &self.solids[index];
        let solids: Vec<Solid> = winners.iter().chain([&index]).map(|&i| self.solids[i].clone()).collect();
        let lengths_in = |group| {
            let mut walker = Walker::default();
            let (mut kept, mut total) = (0.0, 0.0);
            for ray in rays(solid, VOLUME_RAYS / GROUPS, group).filter(|ray| solid.chords(ray).next().is_some()) {
                total += solid.chords(&ray).map(|[entry, exit]| exit - entry).sum::<f64>();
                let own = walker.walk(&solids, &ray).iter().filter(|segment| segment.region == winners.len());
                kept += own.map(|segment| segment.length()).sum::<f64>();
            }
            (kept, total)
        };
        let lengths: Vec<(f64, f64)> = (0..GROUPS).into_par_iter().map(lengths_in).collect();
        let total: f64 = lengths.iter().map(|group| group.1).sum();
        let share = lengths.iter().map(|group| group.0).sum::<f64>() / total;
        let squares: f64 = lengths.iter().map(|(kept, total)| (kept - share * total).powi(2)).sum();
        Estimate { mean: if share > TOUCHING { whole * share } else { 0.0 }, sigma: whole * squares.sqrt() / total }
    }
}
