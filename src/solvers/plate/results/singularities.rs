//! The places where elastic moments are infinite.

use std::collections::{BTreeMap, HashMap};

use glam::DVec2;

use crate::solvers::plate::model::Model;
use crate::solvers::plate::scene::Footprint;
use crate::solvers::plate::supports::Kind;

pub(super) const KINK: &str = "an obtuse corner between simple supports";
/// In degrees: a smaller turn is none, and a larger one is no part of a curve.
const TURNS: [f64; 2] = [0.5, 30.5];

/// Each place, and what it is.
pub(super) fn all(model: &Model) -> Vec<(DVec2, &'static str)> {
    let (setup, mesh) = (&model.setup, &model.setup.mesh);
    let at = |node: u32| mesh.nodes[node as usize];
    let loads = setup.loading.loads.iter().filter_map(|load| {
        if let Footprint::Point(position) = load.footprint { Some((position, "a point load")) } else { None }
    });
    let points = setup.supports.iter().flat_map(|support| &support.points).map(|&node| (at(node), "a point support"));
    let sides = setup
        .supports
        .iter()
        .flat_map(|support| support.edges.iter().flat_map(|&[a, b]| [([a, b], support.kind), ([b, a], support.kind)]));
    let (kinds, next): (BTreeMap<_, _>, HashMap<_, _>) =
        (sides.collect(), mesh.outline.iter().map(|&[from, to]| (from, to)).collect());
    let is_end = |node: u32| !next.contains_key(&node) && kinds.range([node, 0]..=[node, u32::MAX]).count() == 1;
    let ends = kinds.keys().filter(|side| is_end(side[0])).map(|side| (at(side[0]), "the end of a support"));

    let turn_at = |[before, node]: [u32; 2]| {
        Some((node, (at(node) - at(before)).angle_to(at(*next.get(&node)?) - at(node)).to_degrees()))
    };
    let turns: HashMap<u32, f64> = mesh.outline.iter().copied().filter_map(turn_at).collect();
    let corners = mesh.outline.iter().filter_map(|&[before, node]| {
        let (after, turn) = (*next.get(&node)?, *turns.get(&node)?);
        // On a curve, neighbours turn alike.
        let beside = [before, after]
            .map(|other| turns.get(&other).copied().filter(|turn| turn.abs() < TURNS[1]).unwrap_or(turn));
        let is_corner = turn.abs() > TURNS[1]
            || turn.abs() > TURNS[0] && (turn - (beside[0] + beside[1]) / 2.0).abs() > 0.6 * turn.abs();
        let what = match [[before, node], [node, after]].map(|side| kinds.get(&side)) {
            [Some(Kind::Simple), Some(Kind::Simple)] if is_corner && (-TURNS[1]..89.0).contains(&turn) => KINK,
            _ if turn < -TURNS[1] => "an inward corner",
            [a, b] if a != b && turn < 80.0 => "a change of support",
            _ => return None,
        };
        Some((at(node), what))
    });
    loads.chain(points).chain(ends).chain(corners).collect()
}
