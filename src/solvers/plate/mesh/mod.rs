//! Meshes of triangles, in metres: generated from shapes, or imported.

mod generate;
mod import;
pub(super) mod shape;

use std::collections::HashMap;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

pub(super) use generate::{Domain, generate};
pub(super) use import::import;
use shape::Arc;

/// An element's side on a curve that has a name.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub nodes: [u32; 2],
    pub curve: usize,
    /// The angle by which that curve turns to the left along it.
    bend: f64,
}

#[derive(Default)]
pub(crate) struct Mesh {
    pub nodes: Vec<DVec2>,
    /// Anticlockwise.
    pub triangles: Vec<[u32; 3]>,
    /// The whole boundary, with the plate on its left.
    pub outline: Vec<[u32; 2]>,
    pub edges: Vec<Edge>,
    /// The curves that each name stands for.
    pub curves: Vec<(String, Vec<usize>)>,
    /// The nodes that each name stands for.
    pub points: Vec<(String, Vec<u32>)>,
    /// For each refinement, the ends of the side that each of its new nodes halves.
    pub parents: Vec<Vec<[u32; 2]>>,
    pub is_imported: bool,
}

/// A place in a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub triangle: usize,
    pub weights: DVec3,
}

/// The lower and upper corners of a box around `points`.
pub(super) fn bounds(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    points.into_iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

/// Barycentric coordinates.
pub(super) fn weights([a, b, c]: [DVec2; 3], point: DVec2) -> DVec3 {
    DVec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (from - point).perp_dot(to - point)))
        / (b - a).perp_dot(c - a)
}

/// Height over longest side: 0.87 if equilateral, and negative if clockwise.
pub(super) fn slenderness([a, b, c]: [DVec2; 3]) -> f64 {
    (b - a).perp_dot(c - a) / (b - a).length_squared().max((c - b).length_squared()).max((a - c).length_squared())
}

impl Mesh {
    pub fn corners(&self, triangle: usize) -> [DVec2; 3] {
        self.triangles[triangle].map(|node| self.nodes[node as usize])
    }

    pub fn area(&self, triangle: usize) -> f64 {
        let [a, b, c] = self.corners(triangle);
        (b - a).perp_dot(c - a) / 2.0
    }

    pub fn least_slenderness(&self) -> f64 {
        (0..self.triangles.len())
            .into_par_iter()
            .map(|triangle| slenderness(self.corners(triangle)))
            .reduce(|| 1.0, f64::min)
    }

    /// Also for a point just outside, as one on a round rim is.
    pub fn locate(&self, point: DVec2) -> Option<Site> {
        let site = |triangle| Site { triangle, weights: weights(self.corners(triangle), point) };
        let near = (0..self.triangles.len()).into_par_iter().map(site).filter(|site| site.weights.min_element() > -0.1);
        near.max_by(|a, b| a.weights.min_element().total_cmp(&b.weights.min_element()))
    }

    /// For each node, the first node of the connected piece that it is in.
    pub fn pieces(&self) -> impl Iterator<Item = usize> {
        fn root(parents: &mut [u32], mut node: u32) -> u32 {
            while parents[node as usize] != node {
                parents[node as usize] = parents[parents[node as usize] as usize];
                node = parents[node as usize];
            }
            node
        }
        // A generated mesh is of one piece.
        let mut parents: Vec<u32> =
            (0..self.nodes.len() as u32).map(|node| if self.is_imported { node } else { 0 }).collect();
        for triangle in self.triangles.iter().filter(|_| self.is_imported) {
            let roots = triangle.map(|node| root(&mut parents, node));
            roots.iter().for_each(|&own| parents[own as usize] = roots[0].min(roots[1]).min(roots[2]));
        }
        (0..self.nodes.len() as u32).map(move |node| root(&mut parents, node) as usize)
    }

    /// Keeps the nodes of triangles, in their order. `None` if an edge has another.
    fn drop_unused_nodes(&mut self) -> Option<()> {
        let mut numbers = vec![None; self.nodes.len()];
        self.triangles.as_flattened().iter().for_each(|&node| numbers[node as usize] = Some(0));
        (0..).zip(numbers.iter_mut().flatten()).for_each(|(new, number)| *number = new);
        self.nodes = self.nodes.iter().zip(&numbers).filter_map(|(&node, number)| number.map(|_| node)).collect();
        let named = self
            .edges
            .iter_mut()
            .flat_map(|edge| &mut edge.nodes)
            .chain(self.points.iter_mut().flat_map(|point| &mut point.1));
        for node in self.triangles.as_flattened_mut().iter_mut().chain(self.outline.as_flattened_mut()).chain(named) {
            *node = numbers[*node as usize]?;
        }
        Some(())
    }

    /// Splits each triangle in four. New nodes follow the old ones, and lie on their curves.
    fn refine(&mut self) {
        let (mut parents, mut middles) = (Vec::new(), HashMap::with_capacity(2 * self.triangles.len()));
        let mut middle = |nodes: &mut Vec<DVec2>, [a, b]: [u32; 2]| {
            *middles.entry([a.min(b), a.max(b)]).or_insert_with(|| {
                parents.push([a, b]);
                nodes.push(nodes[a as usize].midpoint(nodes[b as usize]));
                nodes.len() as u32 - 1
            })
        };
        for [a, b, c] in std::mem::take(&mut self.triangles) {
            let [ab, bc, ca] = [[a, b], [b, c], [c, a]].map(|side| middle(&mut self.nodes, side));
            self.triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [bc, ca, ab]]);
        }
        for Edge { nodes: [a, b], curve, bend } in std::mem::take(&mut self.edges) {
            let new = middle(&mut self.nodes, [a, b]);
            self.nodes[new as usize] = Arc { ends: [a, b].map(|node| self.nodes[node as usize]), bend }.at(0.5);
            self.edges.extend([[a, new], [new, b]].map(|nodes| Edge { nodes, curve, bend: bend / 2.0 }));
        }
        self.parents.push(parents);
    }
}
