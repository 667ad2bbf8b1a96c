//! A checked scene, in SI and f64.

use super::state::State;
use crate::numerics::grid::{Block, Grid, Side};
use crate::numerics::structured::{Method, Smoother};
use crate::output::Warning;
use crate::scene::drive::{Drive, Moment};
use crate::scene::timeline::Timeline;
use crate::scene::units::Choice;

/// Beyond this ratio of a cell's sides, smoothing by points is too slow.
const SQUARE: f64 = 3.0;

/// The gas, and the still atmosphere around the bed.
pub(super) struct Air {
    pub temperature: f64,
    /// At a height of zero.
    pub pressure: f64,
    pub oxygen: f64,
    /// Down the last axis; zero if that is level.
    pub gravity: f64,
    /// Per kilogram.
    pub gas_constant: f64,
    pub specific_heat: f64,
    pub conductivity: f64,
    pub sutherland_coefficient: f64,
    pub sutherland_temperature: f64,
}

/// Gains are from fresh to burnt out, and amounts per volume of bed.
pub(super) struct Bed {
    pub name: String,
    pub porosity: f64,
    pub porosity_gain: f64,
    pub permeability: f64,
    pub added_mass: f64,
    pub heat_exchange: f64,
    pub conductivity: f64,
    pub diffusivity: f64,
    pub capacity: f64,
    pub capacity_gain: f64,
    pub fuel: f64,
    pub gas_release: f64,
    pub oxygen_use: f64,
    pub heat_release: f64,
    /// Zero where there is no fuel.
    pub rate_constant: f64,
    pub activation_temperature: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Passage {
    Wall,
    Open,
    Forced,
}

pub(super) struct Patch {
    pub name: String,
    pub passage: Passage,
    /// As in [`Condition`], but with absolute temperatures.
    pub drives: [Drive; 7],
}

/// A patch at one moment, with temperatures above the ambient one. The default is an insulated wall.
#[derive(Clone, Copy, Default)]
pub(super) struct Condition {
    pub is_open: bool,
    /// Its overpressure if it is open, and otherwise the mass flux inward.
    pub forcing: f64,
    /// Of the gas that comes in.
    pub temperature: f64,
    pub oxygen: f64,
    pub oxygen_transfer: f64,
    pub heat_flux: f64,
    pub heat_transfer: f64,
    pub ambient: f64,
}

pub(super) struct Source {
    pub name: String,
    pub block: Block,
    pub volume: f64,
    /// Per volume, when the drive is 1.
    pub density: f64,
    pub drive: Drive,
}

pub(super) struct Probe {
    pub name: String,
    pub place: Vec<f64>,
    /// The four nearest cells, and their weights.
    pub corners: [(usize, f64); 4],
}

/// The bed and all that acts on it.
pub(super) struct Reactor {
    pub grid: Grid,
    pub air: Air,
    /// The still atmosphere's, at each position along the last axis.
    pub still_pressures: Vec<f64>,
    pub beds: Vec<Bed>,
    /// Each cell's bed.
    pub painted: Vec<u8>,
    pub patches: Vec<Patch>,
    /// For each face of the boundary, its patch plus one; 0 for an insulated wall.
    pub face_patches: Vec<u8>,
    pub sources: Vec<Source>,
    pub probes: Vec<Probe>,
    /// That the front moves towards.
    pub front: Side,
    /// That marks the front, and the ignition.
    pub front_conversion: f64,
    /// The largest fraction at the start or at an inlet.
    pub most_oxygen: f64,
    pub is_explicit: bool,
}

/// Where the pressure changes as a whole, as in a sealed bed or under a changing outer pressure, that takes all the
/// digits of one solve. Further ones then find the fluxes.
pub(super) const CAREFUL_PASSES: usize = 3;

/// All that a step is given.
pub(super) struct Step {
    pub length: f64,
    /// It is rejected if it changes a cell's conversion, or its solid's temperature, by more.
    pub limits: [f64; 2],
    pub pressure_passes: usize,
    /// Numbered as in `face_patches`.
    pub conditions: Vec<Condition>,
    /// Each source's power per volume.
    pub heating: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(super) enum Stepping {
    Fixed(f64),
    /// With all its aims times this.
    Adaptive(f64),
}

pub(super) struct Model {
    pub reactor: Reactor,
    pub initial: State,
    pub timeline: Timeline,
    /// If not, results are single numbers at the end.
    pub has_outputs: bool,
    pub stepping: Stepping,
    /// The intervals between its rows.
    pub history: usize,
    pub snapshots: bool,
    /// For the times in the titles of pictures.
    pub time_unit: Choice,
    pub warnings: Vec<Warning>,
}

impl Patch {
    pub fn forcing(&self) -> &Drive {
        &self.drives[0]
    }

    pub fn oxygen(&self) -> &Drive {
        &self.drives[2]
    }
}

impl Probe {
    /// Linear between the centres of cells, and level beyond the outermost.
    pub fn new(name: String, place: Vec<f64>, grid: &Grid) -> Self {
        let mut corners = [(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)];
        for (axis, (line, &x)) in grid.lines.iter().zip(&place).enumerate() {
            let (near, offset) = line.locate(x);
            let far = line.next(near, offset > 0.0).unwrap_or(near);
            let share = offset.abs() * line.depth(near) / (line.depth(near) + line.depth(far));
            for corner in 0..1 << axis {
                let (cell, weight) = corners[corner];
                corners[corner] = (cell + near * grid.strides[axis], weight * (1.0 - share));
                corners[corner + (1 << axis)] = (cell + far * grid.strides[axis], weight * share);
            }
        }
        Self { name, place, corners }
    }
}

impl Reactor {
    /// A grid of one axis has one cell along the second.
    pub fn counts(&self) -> [usize; 2] {
        [self.grid.lines[0].count(), self.grid.strides[0]]
    }

    pub fn is_line(&self) -> bool {
        self.counts().contains(&1)
    }

    /// Those across the first axis, and then those across the second.
    pub fn faces(&self) -> usize {
        self.grid.lines.iter().map(|line| self.grid.cells + self.grid.cells / line.count()).sum()
    }

    /// Whether anything holds the pressure at one level.
    fn is_anchored(&self) -> bool {
        let open = || self.patches.iter().filter(|patch| patch.passage == Passage::Open);
        open().count() > 0 && open().all(|patch| matches!(patch.forcing(), Drive::Constant(_)))
    }

    /// The cells and sides of a patch.
    pub fn faces_of(&self, patch: usize) -> impl Iterator<Item = (usize, Side)> {
        self.grid
            .faces()
            .zip(&self.face_patches)
            .filter(move |(_, own)| usize::from(**own) == patch + 1)
            .map(|own| own.0)
    }

    /// For the pressure, oxygen, the solid's heat and the gas's.
    pub fn methods(&self) -> [Method; 4] {
        let extremes = |axis: usize| {
            let line = &self.grid.lines[axis.min(self.grid.lines.len() - 1)];
            [f64::min, f64::max].map(|pick| (0..line.count()).map(|own| line.depth(own)).reduce(pick).unwrap_or(1.0))
        };
        let ([thin_x, wide_x], [thin_y, wide_y]) = (extremes(0), extremes(1));
        let smoother = match self.is_explicit {
            _ if wide_x > SQUARE * thin_y || wide_y > SQUARE * thin_x => Smoother::Lines,
            true => Smoother::FineLines,
            false => Smoother::Points,
        };
        [true, false, true, false].map(|is_symmetric| Method { smoother, is_symmetric })
    }

    pub fn drives(&self) -> impl Iterator<Item = &Drive> {
        self.patches.iter().flat_map(|patch| &patch.drives).chain(self.sources.iter().map(|source| &source.drive))
    }

    /// Drives are taken at its middle, so that a source's energy is right.
    pub fn step(&self, start: f64, length: f64, limits: [f64; 2]) -> Step {
        let moment = Moment { time: start + length / 2.0, within: start + length / 2.0 };
        let condition = |patch: &Patch| {
            let [forcing, temperature, oxygen, oxygen_transfer, heat_flux, heat_transfer, ambient] =
                patch.drives.each_ref().map(|drive| drive.at(moment));
            let [temperature, ambient] = [temperature, ambient].map(|own| own - self.air.temperature);
            Condition {
                is_open: patch.passage == Passage::Open,
                forcing,
                temperature,
                oxygen,
                oxygen_transfer,
                heat_flux,
                heat_transfer,
                ambient,
            }
        };
        Step {
            length,
            limits,
            pressure_passes: if self.is_anchored() { 1 } else { CAREFUL_PASSES },
            conditions: [Condition::default()].into_iter().chain(self.patches.iter().map(condition)).collect(),
            heating: self.sources.iter().map(|source| source.density * source.drive.at(moment)).collect(),
        }
    }
}
