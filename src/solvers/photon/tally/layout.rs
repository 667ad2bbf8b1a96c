//! Where each sum lives in the one array of 64-bit integers, and what one count of it is worth.

use super::{Coordinate, Score, Tally};
use crate::numerics::batches::Strata;
use crate::solvers::photon::scene::{Estimator, Setup};

/// The most histories between two read-backs. Each adds about 2^32 to a bin at most, and one
/// track up to [`MAX_TRACK_COUNTS`], so no sum passes 2^64.
pub(crate) const MAX_PENDING: u64 = 1 << 28;
pub(crate) const MAX_TRACK_COUNTS: f64 = (1u64 << 36) as f64;

/// The sums that every run has, at the start of the array.
#[derive(Clone, Copy)]
pub(crate) enum Counter {
    // Energies.
    Emitted,
    Escaped,
    LeftOver,
    // Weights.
    /// Left a body without a collision.
    Uncollided,
    /// Met no body.
    Missed,
    // Plain counts.
    /// Photons ended by the safety cap on collisions.
    Capped,
    /// Secondaries that found the stack full, and were absorbed on the spot.
    Overflowed,
    /// Track lengths cut to [`MAX_TRACK_COUNTS`].
    Clipped,
    // Energies that the host adds up, batch by batch, so that they have errors of their own.
    InBodies,
    Accounted,
}

const COUNTERS: usize = Counter::Accounted as usize + 1;

/// The sums that each tally has beside its bins. All but the first are for pulses only.
#[derive(Clone, Copy)]
pub(crate) enum Extra {
    Outside,
    AnyEnergy,
    FullEnergy,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Placement {
    pub first_bin: usize,
    pub first_extra: usize,
    /// Of the counts of source photons in each bin of source energy. They follow the bins.
    pub first_column: usize,
    pub end: usize,
    /// Counts per unit of the score, in cm, keV and g.
    pub scale: f64,
}

/// Counters, regions and extras come first; then the tallies, smallest first, since the start of
/// the array is what kernels keep close at hand.
pub(crate) struct Layout {
    regions: usize,
    pub tallies: Vec<Placement>,
    /// Of the responses.
    pub strata: Vec<Strata>,
    /// The number of sums before the first tally.
    pub head: usize,
    pub len: usize,
    /// Counts per keV.
    pub energy_scale: f64,
    /// Counts per unit of weight.
    pub weight_scale: f64,
}

impl Layout {
    /// The energy absorbed in each region starts here.
    pub const FIRST_REGION: usize = COUNTERS;

    /// `scene_size` is in cm.
    pub fn new(setup: &Setup, scene_size: f64) -> Self {
        let weight_scale = match setup.estimator {
            Estimator::Analog => 2f64.powi(24),
            Estimator::Weighted => 2f64.powi(32),
        };
        let energy_scale = power_of_two(weight_scale / setup.source.spectrum.max_energy());
        let regions = setup.bodies.len() + 1;
        let mut len = COUNTERS + regions;
        let mut tallies = Vec::new();
        for tally in &setup.tallies {
            let scale = match tally.score {
                Score::Energy | Score::EscapeEnergy => energy_scale,
                Score::Events | Score::Escape | Score::PulseHeight => weight_scale,
                Score::Dose => {
                    let scoring = tally.regions(regions);
                    let lightest = scoring.map(|region| setup.specific_volume(region)).fold(1e-4, f64::max);
                    energy_scale / lightest
                }
                Score::Fluence => 2f64.powi(24) / longest_track(tally, setup, scene_size),
                // E μ_en/ρ is from 1.8 to 3600 keV cm²/g.
                Score::AirKerma => 2f64.powi(24) / longest_track(tally, setup, scene_size) / 100.0,
            };
            tallies.push(Placement { first_extra: len, scale: power_of_two(scale), ..Placement::default() });
            len += if tally.score == Score::PulseHeight { Extra::FullEnergy as usize + 1 } else { 1 };
        }
        let head = len;
        let mut by_size: Vec<_> = setup.tallies.iter().zip(&mut tallies).collect();
        by_size.sort_by_key(|(tally, _)| tally.len());
        let mut strata = Vec::new();
        for (tally, placement) in by_size {
            (placement.first_bin, placement.first_column) = (len, len + tally.len());
            len = placement.first_column;
            if let Some(columns) = tally.axis(Coordinate::SourceEnergy) {
                len += columns.len();
                strata.push(Strata {
                    bins: placement.first_bin..placement.first_column,
                    stride: tally.stride(Coordinate::SourceEnergy),
                    counters: placement.first_column..len,
                });
            }
            placement.end = len;
        }
        Self { regions, tallies, strata, head, len, energy_scale, weight_scale }
    }

    /// Fills in the counters that are sums of others.
    pub fn add_up(&self, sums: &mut [u64]) {
        let regions = &sums[Self::FIRST_REGION..][..self.regions];
        let everywhere: u64 = regions.iter().sum();
        sums[Counter::InBodies as usize] = everywhere - regions[self.regions - 1];
        sums[Counter::Accounted as usize] =
            everywhere + sums[Counter::Escaped as usize] + sums[Counter::LeftOver as usize];
    }
}

/// The next below, so that scaling loses nothing.
fn power_of_two(scale: f64) -> f64 {
    2f64.powi(scale.log2().floor() as i32)
}

/// The size of what a track-length tally covers.
fn longest_track(tally: &Tally, setup: &Setup, scene_size: f64) -> f64 {
    let mesh = tally.spatial_axes().map(|axis| {
        let (first, last) = (axis.edges[0], axis.edges[axis.len()]);
        if axis.coordinate.is_radial() { 2.0 * last } else { last - first }
    });
    let unbinned = tally.body.map_or(scene_size, |region| setup.solids[region].size().length());
    mesh.fold(if tally.open_directions() > 0 { unbinned } else { 0.0 }, f64::max)
}
