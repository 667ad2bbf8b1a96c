//! From supports to the motions that each node is left with.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat3, DVec2};

use super::element::rigid;
use super::mesh::{Mesh, bounds};

/// In radians: sides that turn by less are in line, and sides that turn by up to the second may
/// be a polygon that stands for a curve.
const TURNS: [f64; 2] = [1e-6, 0.81];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Simple,
    Clamped,
    Symmetry,
    /// Only while a scene is read.
    Free,
}

pub(super) struct Support {
    pub name: String,
    pub kind: Kind,
    pub edges: Vec<[u32; 2]>,
    pub points: Vec<u32>,
}

impl Support {
    /// Each once, if it holds their deflection.
    pub fn bearing_nodes(&self) -> Vec<u32> {
        let mut nodes =
            if self.kind == Kind::Symmetry { Vec::new() } else { [self.edges.as_flattened(), &self.points].concat() };
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }
}

/// The projection onto the motions that a node may make: (w, slopes xx, xy and yy).
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Freedom(pub [f64; 4]);

impl Freedom {
    pub const FULL: Self = Self([1.0, 1.0, 0.0, 1.0]);

    pub fn matrix(&self) -> DMat3 {
        let [w, xx, xy, yy] = self.0;
        DMat3::from_cols_array(&[w, 0.0, 0.0, 0.0, xx, xy, 0.0, xy, yy])
    }

    fn hold_slope(&mut self, along: DVec2) {
        let ([_, xx, xy, yy], DVec2 { x, y }) = (self.0, along);
        if xx + yy > 1.5 {
            self.0[1..].copy_from_slice(&[y * y, -x * y, x * x]);
        } else if xx * x * x + 2.0 * xy * x * y + yy * y * y > 1e-8 {
            self.0[1..].fill(0.0);
        }
    }
}

/// For each node on edges of `kind`, its neighbours along them.
fn neighbours(supports: &[Support], kind: Kind) -> BTreeMap<u32, Vec<u32>> {
    let mut neighbours = BTreeMap::<u32, Vec<u32>>::new();
    for &[a, b] in supports.iter().filter(|support| support.kind == kind).flat_map(|support| &support.edges) {
        for (node, other) in [(a, b), (b, a)] {
            let list = neighbours.entry(node).or_default();
            list.extend((!list.contains(&other)).then_some(other));
        }
    }
    neighbours
}

pub(super) fn freedoms(mesh: &Mesh, supports: &[Support]) -> Vec<Freedom> {
    let mut freedoms = vec![Freedom::FULL; mesh.nodes.len()];
    let direction = |from: u32, to: u32| (mesh.nodes[to as usize] - mesh.nodes[from as usize]).normalize();
    let turn = |node: u32, ends: &[u32]| match *ends {
        [a, b] => direction(a, node).angle_to(direction(node, b)).abs(),
        _ => f64::INFINITY,
    };
    // Along a straight simple edge the slope vanishes too. Were it held along both sides at each
    // node of a curve, the curve would be clamped.
    let simple = neighbours(supports, Kind::Simple);
    let is_in_line = |node: u32| turn(node, &simple[&node]) < TURNS[0];
    let mut pending: Vec<u32> =
        simple.keys().copied().filter(|node| (TURNS[0]..=TURNS[1]).contains(&turn(*node, &simple[node]))).collect();
    // A straight stretch that ends in a gentle turn may be part of the curve. Leaving its slope free costs only a little accuracy.
    let mut on_curves = BTreeSet::new();
    while let Some(node) = pending.pop() {
        if on_curves.insert(node) {
            pending.extend(simple[&node].iter().filter(|&&end| is_in_line(end)));
        }
    }
    for (&node, ends) in simple.iter().filter(|(node, _)| !on_curves.contains(node)) {
        for &end in ends.iter().filter(|&&end| is_in_line(node) || is_in_line(end) && !on_curves.contains(&end)) {
            freedoms[node as usize].hold_slope(direction(node, end));
        }
    }
    for (node, ends) in neighbours(supports, Kind::Symmetry) {
        if turn(node, &ends) <= TURNS[1] {
            freedoms[node as usize]
                .hold_slope((direction(ends[0], node) + direction(node, ends[1])).normalize().perp());
        } else {
            ends.iter().for_each(|&end| freedoms[node as usize].hold_slope(direction(node, end).perp()));
        }
    }
    for support in supports {
        let held = if support.kind == Kind::Clamped { 4 } else { 1 };
        support.bearing_nodes().iter().for_each(|&node| freedoms[node as usize].0[..held].fill(0.0));
    }
    freedoms
}

/// A node of a piece of the plate that can move as a rigid body, if there is one.
pub(super) fn loose_node(mesh: &Mesh, freedoms: &[Freedom]) -> Option<usize> {
    // For each piece, the Gram matrix of what its supports hold of lifting and two tilts.
    let [low, high] = bounds(mesh.nodes.iter().copied());
    let mut grams = BTreeMap::new();
    for (node, (freedom, piece)) in freedoms.iter().zip(mesh.pieces()).enumerate() {
        if node == piece || *freedom != Freedom::FULL {
            let arm = (mesh.nodes[node] - mesh.nodes[piece]) / low.distance(high);
            let motions = rigid(arm);
            *grams.entry(piece).or_insert(DMat3::ZERO) +=
                motions.transpose() * (DMat3::IDENTITY - freedom.matrix()) * motions;
        }
    }
    let is_loose =
        |gram: &DMat3| gram.determinant() <= 1e-10 * gram.x_axis.x * ((gram.y_axis.y + gram.z_axis.z) / 2.0).powi(2);
    grams.into_iter().find(|(_, gram)| is_loose(gram)).map(|(piece, _)| piece)
}
