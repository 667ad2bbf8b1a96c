//! The checked plate, in units that keep f32 in range at any size: lengths in spans, stresses in
//! Young's modulus, and deflections such that curvature is the strain at the surface.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::element::{Element, Pair};
use super::loads::{self, Pattern};
use super::mesh::bounds;
use super::scene::{Row, Setup};
use super::supports::{self, Freedom};
use crate::error::Result;
use crate::formats::number::significant;
use crate::numerics::sparse::group_by;
use crate::output::Surface;

/// Fewer nodes or elements than this are not worth a thread.
pub(super) const PER_TASK: usize = 1024;

pub(super) struct Model {
    pub setup: Setup,
    /// The mesh again, for pictures and files.
    pub surface: Arc<Surface>,
    /// In m, m and N: the units of length, of deflection, and of force and moment per length.
    pub span: f64,
    pub deflection_unit: f64,
    pub force_unit: f64,
    pub positions: Vec<DVec2>,
    pub freedoms: Vec<Freedom>,
    /// For each node, where its corners start in `corners`: three times an element, plus a corner of it.
    pub starts: Vec<usize>,
    pub corners: Vec<u32>,
    /// Of each load, at a size of 1.
    pub patterns: Vec<Pattern>,
}

impl Model {
    pub fn new(setup: Setup) -> Result<Self> {
        let mesh = &setup.mesh;
        let freedoms = supports::freedoms(mesh, &setup.supports);
        if let Some(node) = supports::loose_node(mesh, &freedoms) {
            let [x, y] = mesh.nodes[node].to_array().map(|coordinate| significant(coordinate, 4));
            let piece = if mesh.is_imported { format!(" (its piece at ({x}, {y}) m)") } else { String::new() };
            return Err(setup.supports_place.error(format!(
                "the plate is free to move{piece}: clamp an edge, or support it at three points that are not in line"
            )));
        }
        let [low, high] = bounds(mesh.nodes.iter().copied());
        let (span, half) = ((high - low).max_element(), setup.thickness / 2.0);
        let (starts, corners) =
            group_by(mesh.nodes.len(), mesh.triangles.as_flattened().iter().map(|&node| node as usize));
        let mut model = Self {
            surface: Arc::new(Surface {
                nodes: mesh.nodes.clone(),
                triangles: mesh.triangles.clone(),
                outline: mesh.outline.clone(),
            }),
            span,
            deflection_unit: span * span / half,
            force_unit: setup.young_modulus * half * half,
            positions: mesh.nodes.iter().map(|node| (node - low.midpoint(high)) / span).collect(),
            freedoms,
            starts,
            corners,
            patterns: Vec::new(),
            setup,
        };
        model.patterns =
            model.setup.loading.loads.iter().map(|load| loads::pattern(&model, load)).collect::<Result<_>>()?;
        loads::check_range(&model)?;
        Ok(model)
    }

    pub fn unknowns(&self) -> usize {
        3 * self.positions.len()
    }

    pub fn element_count(&self) -> usize {
        self.setup.mesh.triangles.len()
    }

    pub fn nodes_of(&self, element: usize) -> [usize; 3] {
        self.setup.mesh.triangles[element].map(|node| node as usize)
    }

    pub fn element(&self, element: usize) -> Element {
        let [a, b, c] = self.nodes_of(element).map(|node| self.positions[node]);
        Element([b - a, c - a])
    }

    /// The elements at a node, and which corner of each it is.
    pub fn corners_at(&self, node: usize) -> impl ExactSizeIterator<Item = (usize, usize)> {
        self.corners[self.starts[node]..self.starts[node + 1]]
            .iter()
            .map(|&corner| (corner as usize / 3, corner as usize % 3))
    }

    pub fn motions(&self, element: usize, vector: &[f64]) -> [DVec3; 3] {
        self.nodes_of(element).map(|node| DVec3::from_slice(&vector[3 * node..]))
    }

    /// Sums the elements' `forces` at their nodes.
    pub fn gather(&self, forces: &[Pair], vector: &mut [f64]) {
        vector.par_chunks_mut(3).enumerate().with_min_len(PER_TASK).for_each(|(node, out)| {
            let terms =
                self.corners_at(node).map(|(element, corner)| self.element(element).force_on(corner, &forces[element]));
            terms.sum::<DVec3>().write_to_slice(out);
        });
    }

    /// Removes what the supports hold.
    pub fn project(&self, vector: &mut [f64]) {
        for (motion, freedom) in
            vector.chunks_mut(3).zip(&self.freedoms).filter(|(_, freedom)| **freedom != Freedom::FULL)
        {
            (freedom.matrix() * DVec3::from_slice(motion)).write_to_slice(motion);
        }
    }

    /// The loads at a `share` of the way to row `index`.
    pub fn between_rows(&self, index: usize, share: f64) -> Row {
        let rows = &self.setup.loading.rows;
        let (to, from) = (&rows[index], index.checked_sub(1).map(|before| &rows[before]));
        let blend = |from: f64, to: f64| if from == to { to } else { (1.0 - share) * from + share * to };
        let sizes =
            to.sizes.iter().enumerate().map(|(load, &size)| blend(from.map_or(0.0, |from| from.sizes[load]), size));
        Row { time: blend(from.unwrap_or(to).time, to.time), sizes: sizes.collect() }
    }

    /// The forces on the nodes.
    pub fn load(&self, row: &Row) -> Vec<f64> {
        let mut vector = vec![0.0; self.unknowns()];
        for (pattern, size) in self.patterns.iter().zip(&row.sizes) {
            pattern.entries.iter().for_each(|&(unknown, share)| vector[unknown] += size * share);
        }
        vector
    }

    /// In N: the sum of the loads, and that of their magnitudes.
    pub fn total_load(&self, row: &Row) -> [f64; 2] {
        let forces = self.patterns.iter().zip(&row.sizes).map(|(pattern, size)| pattern.total * size);
        [forces.clone().sum(), forces.map(f64::abs).sum()]
    }
}
