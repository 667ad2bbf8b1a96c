//! The temperature at a point: linear from a cell's centre to its faces, whose values match the fluxes.

use super::balance::State;
use super::law::Point;
use super::model::Body;
use crate::numerics::grid::{Grid, Side};

pub(super) struct Probe {
    pub name: String,
    pub place: Vec<f64>,
    /// That holds it. A probe on a face belongs to the upper one.
    cell: usize,
    /// Along each axis, the nearer face and the share of the way to it.
    leanings: Vec<(Side, f64)>,
}

impl Probe {
    /// `place` is within the grid.
    pub fn new(name: String, place: Vec<f64>, body: &Body) -> Self {
        let (grid, mut cell, mut leanings) = (&body.grid, 0, Vec::new());
        for (axis, (line, &x)) in grid.lines.iter().zip(&place).enumerate() {
            let (position, offset) = line.locate(x);
            cell += position * grid.strides[axis];
            leanings.push((Side { axis, upper: offset > 0.0 }, offset.abs()));
        }
        // The last has the last word, as a wall must at a corner.
        leanings.sort_by_key(|&(side, _)| grid.neighbour(cell, side).is_none() && body.wall(cell, side).is_some());
        Self { name, place, cell, leanings }
    }

    /// The cells that its value depends on.
    pub fn cells(&self, grid: &Grid) -> Vec<usize> {
        let widen = |cells: Vec<usize>, &(side, _): &(Side, f64)| {
            cells.iter().flat_map(|&cell| [Some(cell), grid.neighbour(cell, side)]).flatten().collect()
        };
        self.leanings.iter().fold(vec![self.cell], widen)
    }

    /// Of the lattice for `field` 0, and of the electrons for 1, where there are any.
    pub fn temperature(&self, state: &State<impl Fn(usize) -> f64>, field: usize) -> f64 {
        let own = self.cell + field * state.body.grid.cells;
        interpolate(state, if state.body.is_idle(own) { self.cell } else { own }, &self.leanings)
    }
}

fn interpolate(state: &State<impl Fn(usize) -> f64>, unknown: usize, leanings: &[(Side, f64)]) -> f64 {
    let Some((&(side, share), rest)) = leanings.split_last() else { return state.point(unknown).temperature };
    let (body, own) = (state.body, interpolate(state, unknown, rest));
    let point =
        |unknown: usize, temperature: f64| -> Point { body.law(unknown).at(body.law(unknown).level_of(temperature)) };
    let face = match body.grid.neighbour(unknown, side) {
        Some(next) if !body.is_idle(next) => {
            let other = interpolate(state, next, rest);
            let is_same = std::ptr::eq(body.material(unknown), body.material(next));
            let [near, far] = [(unknown, own), (next, other)].map(|(unknown, temperature)| {
                let depth = body.grid.lines[side.axis].depth(body.grid.position(unknown, side.axis));
                if is_same { depth } else { depth / point(unknown, temperature).conductivity }
            });
            own + (other - own) * near / (near + state.contact(unknown, next) + far)
        }
        None if unknown < body.grid.cells => state.surface(unknown, &point(unknown, own), side).temperature,
        _ => own,
    };
    own + share * (face - own)
}
