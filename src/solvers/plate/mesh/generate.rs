//! Meshing shapes: a coarse constrained Delaunay mesh, split in four until it is fine enough.
//! The meshes on the way are the levels of multigrid.

use std::f64::consts::TAU;

use glam::DVec2;
use rayon::prelude::*;
use spade::{AngleLimit, ConstrainedDelaunayTriangulation, Point2, RefinementParameters, Triangulation};

use super::shape::{Arc, Shape, area_and_centroid, sides};
use super::{Edge, Mesh, bounds};

const MAX_NODES: f64 = 2e7;
/// The coarsest mesh has from this many nodes to four times as many, if the shapes allow.
const COARSE_NODES: f64 = 100.0;
/// The sides of a whole circle, at least: in the coarsest mesh, and in the finest.
const CIRCLE_SIDES: [f64; 2] = [8.0, 32.0];
/// Sides on a curve are shorter by this factor: cutting its corners is the larger part of the error.
const ON_CURVES: f64 = 0.7;
/// Of an equilateral triangle of unit side.
const HEIGHT: f64 = 0.866_025_403_784_438_6;

pub(crate) struct Domain {
    /// The outline, then the holes.
    pub shapes: Vec<Shape>,
    /// For each shape, the curve of each side; a circle, or a shape of one curve, has one entry.
    pub curves: Vec<Vec<usize>>,
    /// The curves whose sides become arcs where they stand for those.
    pub smooth: Vec<usize>,
    /// These become nodes, if they are on the plate.
    pub points: Vec<DVec2>,
    pub element_size: f64,
}

/// A stretch of boundary with the plate on its left.
#[derive(Clone, Copy)]
struct Piece {
    arc: Arc,
    shape: usize,
    side: usize,
}

/// The mesh, and whether any side of a polygon was taken for an arc.
pub(crate) fn generate(domain: &Domain) -> Result<(Mesh, bool), String> {
    let area = domain.shapes[0].area() - domain.shapes[1..].iter().map(Shape::area).sum::<f64>();
    let nodes = area / (HEIGHT * domain.element_size.powi(2));
    if nodes > MAX_NODES {
        return Err(format!("this would make {nodes:.1e} nodes, and the limit is {MAX_NODES:e}"));
    }
    let (loops, inner_points) = domain.boundary();
    let is_smoothed = loops
        .iter()
        .flatten()
        .any(|piece| piece.arc.bend != 0.0 && matches!(domain.shapes[piece.shape], Shape::Polygon(_)));
    for refinements in (0..=(nodes / COARSE_NODES).log(4.0).max(0.0) as i32).rev() {
        // Small holes and narrow gaps may need a finer mesh than this, whose refinement would be wasteful.
        let budget = if refinements == 0 { 2.0 * MAX_NODES } else { 3.0 * nodes / 4f64.powi(refinements) };
        let coarse = domain.coarse_mesh(&loops, &inner_points, refinements, budget);
        let Some(mut mesh) = coarse.filter(|mesh| mesh.triangles.len() as f64 <= budget) else { continue };
        let before = mesh.least_slenderness();
        (0..refinements).for_each(|_| mesh.refine());
        // Moving nodes onto their curves must not crush an element.
        if mesh.least_slenderness() > 0.4 * before.max(0.0) {
            mesh.outline = mesh.edges.iter().map(|edge| edge.nodes).collect();
            return Ok((mesh, is_smoothed));
        }
    }
    Err("these shapes cannot be meshed at this size: some gap or corner is too narrow".into())
}

impl Domain {
    fn curve(&self, shape: usize, side: usize) -> usize {
        self.curves[shape][side.min(self.curves[shape].len() - 1)]
    }

    /// A loop for each shape, cut at the points that lie on it; and the points inside the plate.
    fn boundary(&self) -> (Vec<Vec<Piece>>, Vec<DVec2>) {
        let oriented = |(index, shape): (usize, &Shape)| {
            let arcs = shape.arcs(|side| self.smooth.contains(&self.curve(index, side)));
            let mut pieces: Vec<Piece> =
                arcs.into_iter().enumerate().map(|(side, arc)| Piece { arc, shape: index, side }).collect();
            let is_clockwise = matches!(shape, Shape::Polygon(corners) if area_and_centroid(corners).0 < 0.0);
            if is_clockwise == (index == 0) {
                pieces.reverse();
                pieces
                    .iter_mut()
                    .for_each(|Piece { arc, .. }| *arc = Arc { ends: [arc.ends[1], arc.ends[0]], bend: -arc.bend });
            }
            pieces
        };
        let mut loops: Vec<Vec<Piece>> = self.shapes.iter().enumerate().map(oriented).collect();
        let (tolerance, mut inner) = (0.01 * self.element_size, Vec::<DVec2>::new());
        for &point in &self.points {
            let is_on = |piece: &Piece| piece.arc.distance(point) <= tolerance;
            if let Some((index, pieces)) =
                loops.iter_mut().find_map(|pieces| Some((pieces.iter().position(is_on)?, pieces)))
            {
                let piece = pieces[index];
                let halves = piece.arc.split(piece.arc.nearest(point));
                if halves.iter().all(|half| half.chord() > tolerance) {
                    pieces.splice(index..=index, halves.map(|arc| Piece { arc, ..piece }));
                }
            } else if self.shapes.iter().enumerate().all(|(index, shape)| (shape.distance(point) < 0.0) == (index == 0))
                && inner.iter().all(|other| other.distance(point) > tolerance)
            {
                inner.push(point);
            }
        }
        (loops, inner)
    }

    /// From `point` on a piece to whatever is no neighbour of that.
    fn clearance(&self, piece: &Piece, point: DVec2, inner_points: &[DVec2]) -> f64 {
        let others = self.shapes.iter().enumerate().filter(|(index, _)| *index != piece.shape);
        let mut least = others
            .map(|(_, shape)| shape.distance(point).abs())
            .chain(inner_points.iter().map(|other| other.distance(point)))
            .fold(f64::MAX, f64::min);
        if let Shape::Polygon(corners) = &self.shapes[piece.shape] {
            let is_apart = |(side, _): &(usize, Arc)| (2..corners.len() - 1).contains(&side.abs_diff(piece.side));
            least = sides(corners)
                .enumerate()
                .filter(is_apart)
                .map(|(_, side)| 1.5 * side.distance(point))
                .fold(least, f64::min);
        }
        least
    }

    /// Cuts a piece evenly to `size` and `bend`, and then halves what is long for its clearance.
    fn divide(&self, piece: &Piece, size: f64, bend: f64, inner_points: &[DVec2]) -> Vec<Piece> {
        let length = 2.0 * piece.arc.at(0.5).distance(piece.arc.ends[0]);
        let wanted = if piece.arc.bend == 0.0 { size } else { ON_CURVES * size };
        let count = ((length / wanted).max(piece.arc.bend.abs() / bend) - 1e-9).ceil().max(1.0);
        let part = |i: u32| Arc {
            ends: [i, i + 1].map(|end| piece.arc.at(f64::from(end) / count)),
            bend: piece.arc.bend / count,
        };
        let (mut pending, mut done): (Vec<Arc>, _) = ((0..count as u32).rev().map(part).collect(), Vec::new());
        while let Some(arc) = pending.pop() {
            let clearance = [0.0, 0.5, 1.0]
                .map(|share| self.clearance(piece, arc.at(share), inner_points))
                .into_iter()
                .fold(f64::MAX, f64::min);
            if arc.chord() > 2.0 * clearance && arc.chord() > 1e-3 * size {
                pending.extend(arc.split(0.5).into_iter().rev());
            } else {
                done.push(Piece { arc, ..*piece });
            }
        }
        done
    }

    fn coarse_mesh(&self, loops: &[Vec<Piece>], inner_points: &[DVec2], refinements: i32, budget: f64) -> Option<Mesh> {
        let size = self.element_size * 2f64.powi(refinements);
        let bend = TAU / CIRCLE_SIDES[0].max(CIRCLE_SIDES[1] / 2f64.powi(refinements));
        (loops.iter().flatten().map(|piece| (piece.arc.bend.abs() / bend).max(1.0)).sum::<f64>() <= budget)
            .then_some(())?;
        let mut mesh = Mesh::default();
        for pieces in loops {
            let pieces: Vec<Piece> =
                pieces.par_iter().flat_map_iter(|piece| self.divide(piece, size, bend, inner_points)).collect();
            let (first, count) = (mesh.nodes.len() as u32, pieces.len() as u32);
            for (i, piece) in (0..).zip(pieces) {
                mesh.nodes.push(piece.arc.ends[0]);
                mesh.edges.push(Edge {
                    nodes: [first + i, first + (i + 1) % count],
                    curve: self.curve(piece.shape, piece.side),
                    bend: piece.arc.bend,
                });
            }
        }
        mesh.nodes.extend(inner_points);
        mesh.nodes.extend(lattice(&mesh.nodes, size)?);
        triangulate(&mut mesh, size)?;
        Some(mesh)
    }
}

/// Nodes of nearly equilateral triangles over the box around `taken`, but none close to those.
fn lattice(taken: &[DVec2], size: f64) -> Option<Vec<DVec2>> {
    let [low, high] = bounds(taken.iter().copied());
    let counts = ((high - low) / DVec2::new(size, HEIGHT * size) - 1e-9).ceil();
    (counts.element_product() <= 5.0 * MAX_NODES).then_some(())?;
    let (spacing, [columns, rows]) = ((high - low) / counts, counts.to_array().map(|count| count as usize + 1));
    let node =
        |column: usize, row: usize| low + spacing * DVec2::new(column as f64 + 0.5 * (row % 2) as f64, row as f64);
    let mut is_free = vec![true; columns * rows];
    for &point in taken {
        let [column, row] = ((point - low) / spacing).to_array().map(|cell| cell as usize);
        for (column, row) in (row.saturating_sub(1)..rows.min(row + 3))
            .flat_map(|row| (column.saturating_sub(2)..columns.min(column + 3)).map(move |column| (column, row)))
        {
            is_free[row * columns + column] &= node(column, row).distance(point) > 0.72 * size;
        }
    }
    Some((0..columns * rows).filter(|&cell| is_free[cell]).map(|cell| node(cell % columns, cell / columns)).collect())
}

/// Fills the boundary with triangles of good angles. Nodes outside it go.
fn triangulate(mesh: &mut Mesh, size: f64) -> Option<()> {
    // The library takes no coordinates that are tiny but not zero.
    let origin = mesh.nodes[0];
    let points = mesh
        .nodes
        .iter()
        .map(|node| (node - origin) / size)
        .map(|point| spade::mitigate_underflow(Point2::new(point.x, point.y)));
    let constraints = mesh.edges.iter().map(|edge| edge.nodes.map(|node| node as usize)).collect();
    let mut is_crossed = false;
    let mut delaunay =
        ConstrainedDelaunayTriangulation::<Point2<f64>>::try_bulk_load_cdt(points.collect(), constraints, |_| {
            is_crossed = true
        })
        .ok()?;
    (!is_crossed && delaunay.num_vertices() == mesh.nodes.len() && delaunay.num_constraints() == mesh.edges.len())
        .then_some(())?;
    let rules = RefinementParameters::new()
        .with_angle_limit(AngleLimit::from_deg(27.0))
        .with_max_allowed_area(0.7)
        .with_min_required_area(1e-9)
        .with_max_additional_vertices(20 * mesh.nodes.len())
        .keep_constraint_edges()
        .exclude_outer_faces(true);
    let outside = delaunay.refine(rules).excluded_faces;
    let mut is_inside = vec![true; delaunay.num_all_faces()];
    outside.into_iter().for_each(|face| is_inside[face.index()] = false);
    let added = delaunay
        .vertices()
        .skip(mesh.nodes.len())
        .map(|vertex| origin + size * DVec2::new(vertex.position().x, vertex.position().y));
    mesh.nodes.extend(added);
    let faces = delaunay.inner_faces().filter(|face| is_inside[face.index()]);
    mesh.triangles = faces.map(|face| face.vertices().map(|vertex| vertex.index() as u32)).collect();
    // Neighbours in the list are then neighbours on the plate, which caches like.
    mesh.triangles.sort_by_key(|triangle| triangle.iter().copied().max());
    mesh.drop_unused_nodes()
}
