//! Where the cells lie in the buffers, and the parts of the report in theirs.
//!
//! A grid that one buffer cannot hold is cut across its first axis into slabs. Each owns some layers of cells, and
//! also holds ghosts: copies of the layers beside those.

use std::ops::Range;

use bytemuck::Pod;
use rayon::prelude::*;

use super::fusion::STEPS;
use super::tiles::SQUARE;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::solvers::heat::kernels::{FUSED_BATCH, MAX_STEPS};
use crate::solvers::heat::model::{Body, Model, Precision};
use crate::solvers::heat::survey::EXTREMES;

pub(super) const WORKGROUP_SIZE: usize = 256;

pub(crate) struct Layout {
    /// Of the last axis, and the same padded to whole quads.
    pub width: usize,
    pub pitch: usize,
    fields: usize,
    /// The cells of a layer, padding included. A grid of one axis is one layer.
    pub layer: usize,
    /// The layers that a slab owns; the last may have fewer.
    pub band: usize,
    pub slabs: Vec<Slab>,
    pub departures: usize,
    pub watched_levels: usize,
    pub face_sums: usize,
    pub stage_rows: usize,
}

pub(crate) struct Slab {
    /// Layers, without ghosts and with them.
    pub owned: Range<usize>,
    pub held: Range<usize>,
    pub survey_groups: Range<usize>,
}

pub(super) fn patch_rows(body: &Body) -> usize {
    2 + body.sources.len().div_ceil(4)
}

/// The bytes of a state, and of a `Real`.
pub(super) fn sizes(precision: Precision) -> [usize; 2] {
    match precision {
        Precision::Wide => [8, 4],
        Precision::Single => [4, 4],
        Precision::Double => [8, 8],
    }
}

/// The layers of ghosts on each side, and what a band is a multiple of. Fused steps reach far, and take whole squares.
fn margins(body: &Body) -> [usize; 2] {
    if body.grid.lines.len() == 2 { [STEPS[1] + 1, SQUARE] } else { [1, 1] }
}

impl Layout {
    /// In one slab.
    pub fn whole(model: &Model) -> Self {
        Self::new(model, usize::MAX)
    }

    /// In as few slabs as the device's buffers allow.
    pub fn fitted(model: &Model, gpu: &Gpu) -> Result<Self> {
        let (body, whole, [state, real]) = (&model.body, Self::whole(model), sizes(model.precision));
        // One more value for each cell leaves room for the small tables.
        let each = (whole.fields * state).max(real * (body.cellwise_sources() + 1));
        let (room, [ghosts, multiple]) = (gpu.max_storage() as usize / (each * whole.layer), margins(body));
        let along = body.grid.lines.iter().map(|line| line.count()).sum();
        gpu.check_fit(along, "cells along the axes", ((8 + body.sources.len()) * real) as f64)?;
        gpu.check_fit(body.face_patches.len(), "faces on the boundary", (real + 1) as f64)?;
        if room >= whole.band {
            return Ok(whole);
        }
        let least = (2 * ghosts + ghosts.next_multiple_of(multiple)).min(whole.band);
        gpu.check_fit(whole.layer, "cells across the first axis", (least * each) as f64)?;
        Ok(Self::new(model, (room - 2 * ghosts) / multiple * multiple))
    }

    fn new(model: &Model, band: usize) -> Self {
        let (body, lines, fields) = (&model.body, &model.body.grid.lines, model.body.fields());
        let (width, layers) = (lines[lines.len() - 1].count(), if lines.len() > 1 { lines[0].count() } else { 1 });
        let (pitch, band, [ghosts, _]) = (width.next_multiple_of(4), band.min(layers), margins(body));
        let (layer, mut groups) = (body.grid.cells / layers / width * pitch, 0);
        let slab = |first: usize| {
            let (owned, before) = (first..layers.min(first + band), groups);
            // Each has cells, and no thread so many that lavapipe cuts its loops.
            groups += (fields * owned.len() * layer / (4 * WORKGROUP_SIZE)).clamp(1, 2048);
            let held = first.saturating_sub(ghosts)..layers.min(owned.end + ghosts);
            Slab { owned, held, survey_groups: before..groups }
        };
        let slabs = Vec::from_iter((0..layers).step_by(band).map(slab));
        let departures = groups * EXTREMES;
        let watched_levels = departures + FUSED_BATCH * MAX_STEPS;
        let face_sums = watched_levels + model.watched().len();
        let stage_rows = patch_rows(body) + 2 * (body.patches.len() + 1);
        Self { width, pitch, fields, layer, band, slabs, departures, watched_levels, face_sums, stage_rows }
    }

    /// Of so many layers, padding included.
    pub fn unknowns(&self, layers: &Range<usize>) -> usize {
        self.fields * layers.len() * self.layer
    }

    /// Of the whole grid.
    pub fn layers(&self) -> Range<usize> {
        0..self.slabs.last().map_or(0, |last| last.owned.end)
    }

    /// The cells of some layers, as the host numbers them.
    pub fn cells(&self, layers: &Range<usize>) -> Range<usize> {
        let each = self.layer / self.pitch * self.width;
        layers.start * each..layers.end * each
    }

    fn index(&self, slab: &Slab, field: usize, layer: usize) -> usize {
        (field * slab.held.len() + layer - slab.held.start) * self.layer
    }

    /// The slab that owns an unknown, and its index there.
    pub fn locate(&self, unknown: usize) -> (usize, usize) {
        let (padded, cells) =
            (unknown / self.width * self.pitch + unknown % self.width, self.layers().end * self.layer);
        let layer = padded % cells / self.layer;
        let slab = layer / self.band;
        (slab, self.index(&self.slabs[slab], padded / cells, layer) + padded % self.layer)
    }

    /// What renews the ghosts: from a slab and an index in it, to the same of another, so many unknowns.
    pub fn ghosts(&self) -> Vec<([(usize, usize); 2], usize)> {
        let mut copies = Vec::new();
        for [from, to] in (1..self.slabs.len()).flat_map(|upper| [[upper - 1, upper], [upper, upper - 1]]) {
            let (owned, held) = (&self.slabs[from].owned, &self.slabs[to].held);
            let shared = owned.start.max(held.start)..owned.end.min(held.end);
            let ends = |field| [from, to].map(|slab| (slab, self.index(&self.slabs[slab], field, shared.start)));
            copies.extend((0..self.fields).map(|field| (ends(field), shared.len() * self.layer)));
        }
        copies
    }

    /// `value` of each unknown of so many `fields` that a slab holds, with zeros between the lines.
    pub fn pad<T: Pod + Send>(&self, slab: &Slab, fields: usize, value: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let (held, cells) = (self.cells(&slab.held), self.cells(&self.layers()).end);
        let mut padded = vec![T::zeroed(); fields * slab.held.len() * self.layer];
        padded.par_chunks_mut(self.pitch).enumerate().for_each(|(line, own)| {
            let first = line * self.width / held.len() * cells + held.start + line * self.width % held.len();
            own[..self.width].iter_mut().zip(first..).for_each(|(own, unknown)| *own = value(unknown));
        });
        padded
    }

    /// From the contents of each slab.
    pub fn unpad<T: Sync>(&self, slabs: &[Vec<T>], value: impl Fn(&T) -> f64 + Sync) -> Vec<f64> {
        let mut values = vec![0.0; self.fields * self.cells(&self.layers()).end];
        values.par_chunks_mut(self.width).enumerate().for_each(|(line, own)| {
            let (slab, first) = self.locate(line * self.width);
            own.iter_mut().zip(&slabs[slab][first..]).for_each(|(own, stored)| *own = value(stored));
        });
        values
    }
}
