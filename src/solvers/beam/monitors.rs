//! What watches the beam go by: the turn counter, radial probes and planes.
//!
//! Their sums are integers, so they are exact and do not depend on the order of the ions.

use std::ops::Range;

use glam::DVec2;

use super::fields::Oscillation;
use super::shapes::Boundary;

/// What is measured where an ion completes a turn.
#[derive(Clone, Copy)]
pub(super) enum Coordinate {
    Radius,
    RadialMomentum,
    Height,
    VerticalMomentum,
    Energy,
    /// Of the RF phase, whose own mean would not survive wrapping.
    Cosine,
    Sine,
    Ticks,
}

pub(super) const COORDINATES: usize = 8;
/// The coordinates whose products are summed too.
pub(super) const PAIRS: [[usize; 2]; 11] =
    [[0, 0], [0, 1], [1, 1], [2, 2], [2, 3], [3, 3], [4, 4], [5, 5], [6, 6], [4, 5], [4, 6]];
/// A turn's sums: the count, the coordinates, and the low and the high word of each product.
pub(super) const TURN_SUMS: usize = 1 + COORDINATES + 2 * PAIRS.len();
/// In metres and in βγ. A value beyond is cut off, and the run says so.
pub(super) const LENGTH_RANGE: f64 = 32.0;
pub(super) const MOMENTUM_RANGE: f64 = 8.0;

/// A half-plane from the z axis, at which turns are counted.
pub(super) struct TurnCounter {
    pub outwards: DVec2,
    pub inner_radius: f64,
    pub turns: usize,
    /// The RF, or the revolution where there is none.
    pub oscillation: Oscillation,
    /// γ - 1 stays below the first, plus the second for each turn.
    pub energy_range: [f64; 2],
}

impl TurnCounter {
    /// What 2³¹ stands for in each coordinate on `turn`. Values are stored with 2³¹ added.
    pub fn ranges(&self, turn: usize) -> [f64; COORDINATES] {
        let energy = self.energy_range[0] + turn as f64 * self.energy_range[1];
        [LENGTH_RANGE, MOMENTUM_RANGE, LENGTH_RANGE, MOMENTUM_RANGE, energy, 2.0, 2.0, 2f64.powi(31)]
    }
}

/// Counts crossings of a half-plane from the z axis by their radius.
pub(super) struct Probe {
    pub name: String,
    pub outwards: DVec2,
    pub edges: Vec<f64>,
}

/// Records each ion's first crossing along its normal.
pub(super) struct Plane {
    pub name: String,
    pub boundary: Boundary,
    /// About its point.
    pub radius: f64,
    /// Ions that have completed fewer turns pass unseen.
    pub after_turns: u32,
    /// What becomes of an ion that it has recorded.
    pub fate: u32,
}

#[derive(Default)]
pub(super) struct Monitors {
    pub counter: Option<TurnCounter>,
    pub probes: Vec<Probe>,
    pub planes: Vec<Plane>,
}

impl Monitors {
    pub fn turns(&self) -> usize {
        self.counter.as_ref().map_or(0, |counter| counter.turns)
    }

    /// Where the sums of a turn lie. The first turn is 1.
    pub fn turn_sums(&self, turn: usize) -> Range<usize> {
        (turn - 1) * TURN_SUMS..turn * TURN_SUMS
    }

    /// Where a probe's counts lie: below its bins, in each, and above them.
    pub fn probe_sums(&self, probe: usize) -> Range<usize> {
        self.sums_before(probe)..self.sums_before(probe + 1)
    }

    /// Counts the values that were beyond their range.
    pub fn cut_off_sum(&self) -> usize {
        self.sums_before(self.probes.len())
    }

    /// Counts the ions that were lost with `fate`. Those come last.
    pub fn fate_sum(&self, fate: u32) -> usize {
        self.cut_off_sum() + fate as usize
    }

    fn sums_before(&self, probe: usize) -> usize {
        self.turns() * TURN_SUMS + self.probes[..probe].iter().map(|probe| probe.edges.len() + 1).sum::<usize>()
    }
}

/// The means and covariances of a turn, from its sums.
pub(super) struct TurnMoments<'a> {
    pub sums: &'a [u64],
    pub ranges: [f64; COORDINATES],
}

impl TurnMoments<'_> {
    pub fn count(&self) -> f64 {
        self.sums[0] as f64
    }

    fn unit(&self, coordinate: usize) -> f64 {
        self.ranges[coordinate] / 2f64.powi(31)
    }

    pub fn mean(&self, coordinate: Coordinate) -> f64 {
        let offset = if let Coordinate::Ticks = coordinate { 0.0 } else { 2f64.powi(31) };
        (self.sums[1 + coordinate as usize] as f64 / self.count() - offset) * self.unit(coordinate as usize)
    }

    /// Of one of the [`PAIRS`]. The cancellation happens in integers.
    pub fn covariance(&self, a: Coordinate, b: Coordinate) -> f64 {
        let (a, b, sum) = (a as usize, b as usize, |index: usize| i128::from(self.sums[index]));
        let Some(pair) = PAIRS.iter().position(|&pair| pair == [a, b]) else { return f64::NAN };
        let low = 1 + COORDINATES + 2 * pair;
        let centred = sum(0) * (sum(low) + (sum(low + 1) << 32)) - sum(1 + a) * sum(1 + b);
        centred as f64 / self.count().powi(2) * self.unit(a) * self.unit(b)
    }
}
