//! A checked scene, in SI and f64.

use rayon::prelude::*;

use super::boundary::{Condition, Patch};
use super::law::Law;
use super::probes::Probe;
use super::source::Source;
use crate::formats::number::significant;
use crate::numerics::grid::{Grid, Side};
use crate::output::Warning;
use crate::scene::drive::{Drive, Moment};
use crate::scene::timeline::Timeline;

pub(super) struct Material {
    pub name: String,
    /// Of the lattice, and of the electrons if any material has them.
    pub laws: Vec<Law>,
    /// Per volume and kelvin between the two; 0 where there are no electrons.
    pub coupling: f64,
}

/// Its unknowns are the lattice of each cell, and then the electrons of each, if there are any.
pub(super) struct Body {
    pub grid: Grid,
    pub materials: Vec<Material>,
    /// Each cell's material.
    pub painted: Vec<u8>,
    /// The resistance between each two materials.
    pub contacts: Vec<f64>,
    pub patches: Vec<Patch>,
    /// For each face of the boundary, its patch plus one; 0 where it is insulated.
    pub face_patches: Vec<u8>,
    pub sources: Vec<Source>,
}

/// All that drives the body, at one moment.
#[derive(Clone, PartialEq)]
pub(super) struct Loads {
    /// Numbered as in `face_patches`.
    pub conditions: Vec<Condition>,
    /// The drive of each source.
    pub strengths: Vec<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Precision {
    Wide,
    Single,
    Double,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    Rkl2,
    Euler,
}

#[derive(Clone, Copy)]
pub(super) enum Tolerance {
    Kelvin(f64),
    /// Of the range of temperatures so far.
    Share(f64),
}

pub(super) struct Transient {
    pub timeline: Timeline,
    pub method: Method,
    pub step: Option<f64>,
    pub tolerance: Tolerance,
    /// The probes are read at least so many times.
    pub history: usize,
    pub snapshots: bool,
    /// The level of each unknown.
    pub initial: Vec<f64>,
    /// A power of two that no level may exceed in size.
    pub largest: f64,
    /// Where a property jumps, the limit of Euler's method at its worst; otherwise infinite.
    pub worst_limit: f64,
}

pub(super) struct Model {
    pub body: Body,
    pub probes: Vec<Probe>,
    pub precision: Precision,
    /// `None` for a steady state.
    pub transient: Option<Transient>,
    pub warnings: Vec<Warning>,
}

impl Material {
    /// For messages.
    pub fn range_of(&self, field: usize) -> String {
        let [low, high] = self.laws[field].range.map(|end| significant(end, 6));
        format!("the properties of {} hold from {low} to {high} K", self.name)
    }
}

impl Body {
    pub fn fields(&self) -> usize {
        self.materials[0].laws.len()
    }

    /// How many have a value for each cell.
    pub fn cellwise_sources(&self) -> usize {
        self.sources.iter().filter(|source| source.cellwise.is_some()).count()
    }

    pub fn material_names(&self) -> Vec<&str> {
        self.materials.iter().map(|material| &*material.name).collect()
    }

    pub fn unknowns(&self) -> usize {
        self.fields() * self.grid.cells
    }

    /// The cell and the field of an unknown.
    pub fn split(&self, unknown: usize) -> (usize, usize) {
        if unknown < self.grid.cells { (unknown, 0) } else { (unknown - self.grid.cells, 1) }
    }

    pub fn material(&self, unknown: usize) -> &Material {
        &self.materials[usize::from(self.painted[self.split(unknown).0])]
    }

    pub fn law(&self, unknown: usize) -> &Law {
        &self.material(unknown).laws[self.split(unknown).1]
    }

    /// Whether it stands for electrons in a material that has none.
    pub fn is_idle(&self, unknown: usize) -> bool {
        unknown >= self.grid.cells && self.material(unknown).coupling == 0.0
    }

    /// For messages.
    pub fn range_of(&self, unknown: usize) -> String {
        self.material(unknown).range_of(self.split(unknown).1)
    }

    /// The patch of fixed temperature, if any, on a face of the boundary.
    pub fn wall(&self, cell: usize, side: Side) -> Option<&Patch> {
        let patch = usize::from(self.face_patches[self.grid.face_index(cell, side)]).checked_sub(1)?;
        Some(&self.patches[patch]).filter(|patch| patch.is_fixed)
    }

    /// Whether all its neighbours exist, and are of its material.
    pub fn is_plain(&self, cell: usize) -> bool {
        let is_alike = |next: usize| self.painted[next] == self.painted[cell];
        self.grid.sides().all(|side| self.grid.neighbour(cell, side).is_some_and(is_alike))
    }

    pub fn has_tables(&self) -> bool {
        self.materials.iter().flat_map(|material| &material.laws).any(|law| !law.is_constant())
    }

    pub fn radiates(&self) -> bool {
        self.patches.iter().any(|patch| patch.emissivity > 0.0)
    }

    pub fn is_linear(&self) -> bool {
        !self.has_tables() && !self.radiates()
    }

    /// The unknown whose level is furthest beyond what its material holds for, if any is.
    pub fn furthest_beyond(&self, levels: &[f64], largest: f64) -> Option<usize> {
        let valid = Vec::from_iter(
            self.materials.iter().map(|material| Vec::from_iter(material.laws.iter().map(|law| law.valid(largest)))),
        );
        let excess = |(unknown, &level): (usize, &f64)| {
            let (cell, field) = self.split(unknown);
            let [low, high] = valid[usize::from(self.painted[cell])][field];
            (!(low..=high).contains(&level)).then(|| (unknown, (low - level).max(level - high)))
        };
        levels
            .par_iter()
            .with_min_len(1 << 14)
            .enumerate()
            .filter_map(excess)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|worst| worst.0)
    }

    pub fn drives(&self) -> impl Iterator<Item = &Drive> {
        self.patches.iter().flat_map(Patch::drives).chain(self.sources.iter().map(|source| &source.drive))
    }

    /// What the body takes in from each source.
    pub fn source_powers(&self, loads: &Loads) -> impl Iterator<Item = f64> {
        self.sources.iter().zip(&loads.strengths).map(|(source, strength)| source.power * strength)
    }

    pub fn loads(&self, moment: Moment) -> Loads {
        Loads {
            conditions: [Condition::default()]
                .into_iter()
                .chain(self.patches.iter().map(|patch| patch.at(moment)))
                .collect(),
            strengths: self.sources.iter().map(|source| source.drive.at(moment)).collect(),
        }
    }
}

impl Transient {
    /// With the loads that follow `time`.
    pub fn just_after(&self, body: &Body, time: f64) -> Moment {
        Moment { time, within: time.midpoint(self.timeline.next_stop(body.drives(), time)) }
    }
}
