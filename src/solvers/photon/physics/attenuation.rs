//! Attenuation coefficients on one fine energy grid that keeps every absorption edge sharp.
//!
//! The leading bits of an f32 energy number 256 cells to the octave. Edges cut some cells into
//! several intervals, so the interval of E is its cell plus the number of edges at or below E.
//! Within an interval, a quantity is linear in E.

use std::ops::{Add, Mul, Sub};

use super::MIN_ENERGY;
use super::material::Material;

/// The low bits of an f32, which place an energy within its cell.
pub(crate) const CELL_BITS: u32 = 15;

pub(crate) struct EnergyGrid {
    /// Increasing, and exact in f32, so that an energy is on the same side on every device.
    pub edges: Vec<f64>,
    pub intervals: Vec<Interval>,
    cells: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Interval {
    cell: usize,
    low: f64,
    high: f64,
}

/// A quantity over an interval: `start` at the start of its cell, `start + rise` at the end.
#[derive(Clone, Copy, Default)]
pub(crate) struct Line<T> {
    pub start: T,
    pub rise: T,
}

/// An energy's interval, and how far through its cell it is.
#[derive(Clone, Copy)]
pub(crate) struct GridPoint {
    pub interval: usize,
    pub fraction: f64,
}

fn cell_of(energy: f64) -> usize {
    ((energy as f32).to_bits().saturating_sub((MIN_ENERGY as f32).to_bits()) >> CELL_BITS) as usize
}

fn cell_start(cell: usize) -> f64 {
    f32::from_bits((MIN_ENERGY as f32).to_bits() + ((cell as u32) << CELL_BITS)).into()
}

fn fraction(energy: f64, cell: usize) -> f64 {
    (energy - cell_start(cell)) / (cell_start(cell + 1) - cell_start(cell))
}

impl EnergyGrid {
    pub fn new(materials: &[Material], max_energy: f64) -> Self {
        let cells = cell_of(max_energy) + 2;
        let elements = materials.iter().flat_map(Material::atoms);
        let edges = elements.flat_map(|(element, _)| &element.record.edges).map(|edge| f64::from(edge.energy as f32));
        let mut edges: Vec<f64> = edges.filter(|edge| (MIN_ENERGY..cell_start(cells)).contains(edge)).collect();
        edges.sort_by(f64::total_cmp);
        edges.dedup();
        // An edge at the start of a cell makes an empty interval, which is never looked up.
        let mut nodes: Vec<f64> = (0..=cells).map(cell_start).chain(edges.iter().copied()).collect();
        nodes.sort_by(f64::total_cmp);
        let intervals = nodes.windows(2).map(|ends| Interval { cell: cell_of(ends[0]), low: ends[0], high: ends[1] });
        Self { intervals: intervals.collect(), edges, cells }
    }

    /// For each cell, the number of edges below it.
    pub fn edges_below_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.cells).map(|cell| self.edges.partition_point(|&edge| edge < cell_start(cell)))
    }

    pub fn locate(&self, energy: f64) -> GridPoint {
        let cell = cell_of(energy);
        let edges = self.edges.partition_point(|&edge| edge as f32 <= energy as f32);
        GridPoint { interval: cell + edges, fraction: fraction(energy, cell) }
    }

    pub fn tabulate<T>(&self, quantity: impl Fn(f64) -> T) -> Vec<Line<T>>
    where
        T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
    {
        let line = |interval: &Interval| {
            // Through the two Gauss points: off the edges, and right on average.
            let half = (interval.high - interval.low) / 12f64.sqrt();
            let energies = [interval.middle() - half, interval.middle() + half];
            let ([a, b], [at_a, at_b]) =
                (energies.map(|energy| fraction(energy, interval.cell)), energies.map(&quantity));
            let rise = if b > a { (at_b - at_a) * (1.0 / (b - a)) } else { T::default() };
            Line { start: at_a - rise * a, rise }
        };
        self.intervals.iter().map(line).collect()
    }
}

impl Interval {
    pub fn middle(&self) -> f64 {
        (self.low + self.high) / 2.0
    }
}

impl GridPoint {
    pub fn read<T: Copy + Add<Output = T> + Mul<f64, Output = T>>(self, table: &[Line<T>]) -> T {
        table[self.interval].start + table[self.interval].rise * self.fraction
    }
}
