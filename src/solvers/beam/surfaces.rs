//! The triangles of all parts in a bounding volume hierarchy. Twin: `shaders/beam/losses.wgsl`.

use std::ops::Range;
use std::time::Duration;

use glam::DVec3;
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::builder::build_bvh2;

use super::shapes::Triangle;
use crate::numerics::bounds::Bounds;

/// Of a coordinate: boxes grow by this, so that rounding to f32 loses no hit.
const PADDING: f64 = 1e-6;
/// Of the size of its terms: a sign test within this of zero counts as a hit, so that no ion slips between triangles.
const SLACK: f64 = 1e-14;

/// A leaf has fewer triangles.
pub(super) const MAX_LEAF: usize = 16;

/// A node's first child follows it.
pub(super) struct Node {
    pub bounds: Bounds,
    /// The first node that is not below this one.
    pub next: usize,
    /// Empty unless this is a leaf.
    pub triangles: Range<usize>,
}

#[derive(Default)]
pub(super) struct Surfaces {
    pub nodes: Vec<Node>,
    /// Each with the fate of the ions that hit it.
    pub triangles: Vec<(Triangle, u32)>,
}

impl Surfaces {
    pub fn new(triangles: &[(Triangle, u32)]) -> Self {
        let mut surfaces = Self::default();
        if triangles.is_empty() {
            return surfaces;
        }
        let padded = |([a, b, c], _): &(Triangle, u32)| {
            let (low, high) = (a.min(*b).min(*c), a.max(*b).max(*c));
            let padding = PADDING * low.abs().max(high.abs()).max_element();
            Aabb::new((low - padding).as_vec3a(), (high + padding).as_vec3a())
        };
        let boxes: Vec<Aabb> = triangles.iter().map(padded).collect();
        let settings =
            BvhBuildParams { max_prims_per_leaf: 4, collapse_traversal_cost: 1.0, ..BvhBuildParams::fast_build() };
        let tree = build_bvh2(&boxes, settings, &mut Duration::default());

        // Depth first. A node comes up again, with its new number, once all below it are in place.
        let mut pending: Vec<(u32, Option<usize>)> = vec![(0, None)];
        while let Some((index, placed)) = pending.pop() {
            if let Some(number) = placed {
                surfaces.nodes[number].next = surfaces.nodes.len();
                continue;
            }
            let (node, first) = (&tree.nodes[index as usize], surfaces.triangles.len());
            pending.push((index, Some(surfaces.nodes.len())));
            if node.is_leaf() {
                let own = &tree.primitive_indices[node.first_index as usize..][..node.prim_count as usize];
                surfaces.triangles.extend(own.iter().map(|&triangle| triangles[triangle as usize]));
            } else {
                pending.extend([(node.first_index + 1, None), (node.first_index, None)]);
            }
            let bounds = Bounds { low: node.aabb().min.as_dvec3(), high: node.aabb().max.as_dvec3() };
            surfaces.nodes.push(Node { bounds, next: 0, triangles: first..surfaces.triangles.len() });
        }
        surfaces
    }

    /// The share of the way at which a segment first hits a triangle, and that triangle's fate.
    pub fn first_hit(&self, from: DVec3, to: DVec3) -> Option<(f64, u32)> {
        let (mut index, mut first) = (0, None);
        while let Some(node) = self.nodes.get(index) {
            if node.bounds.low.cmpgt(from.max(to)).any() || node.bounds.high.cmplt(from.min(to)).any() {
                index = node.next;
                continue;
            }
            for (triangle, fate) in &self.triangles[node.triangles.clone()] {
                let hit = crossing(triangle, from, to).filter(|&share| first.is_none_or(|(first, _)| share < first));
                first = hit.map(|share| (share, *fate)).or(first);
            }
            index += 1;
        }
        first
    }
}

fn crossing(&[a, b, c]: &Triangle, from: DVec3, to: DVec3) -> Option<f64> {
    let (normal, path) = ((b - a).cross(c - a), to - from);
    let (depth, advance) = (normal.dot(a - from), normal.dot(path));
    let (share, slack) =
        (depth / advance, SLACK * normal.length() * (a.distance(from) + path.length()) / advance.abs());
    let inside = |p: DVec3, q: DVec3| {
        advance.signum() * path.dot((p - from).cross(q - p))
            >= -SLACK * path.length() * p.distance(from) * q.distance(p)
    };
    let has_plane = advance != 0.0 && normal.length() > SLACK * a.distance(b) * a.distance(c);
    (has_plane && (-slack..=1.0 + slack).contains(&share) && inside(a, b) && inside(b, c) && inside(c, a))
        .then(|| share.clamp(0.0, 1.0))
}
