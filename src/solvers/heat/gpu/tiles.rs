//! How a linear problem on two axes is divided among the fused kernels.

use std::ops::Range;

use rayon::prelude::*;

use crate::solvers::heat::model::Body;

pub(crate) const FUSED_STEPS: usize = 8;
/// A workgroup is a square of threads with this side. Each has four columns.
const SIDE: usize = 16;
/// The rows of a thread: in the mixed kernel, and in the plain one where workgroup memory allows.
pub(crate) const SHORT: usize = 4;
pub(crate) const TALL: usize = 7;
/// The side of the square that a short workgroup owns. A tall one owns two.
const TILE: usize = SIDE * SHORT - 2 * FUSED_STEPS;

/// Each is its first row and column, its rows, and its material.
#[derive(Default)]
pub(super) struct Tiles {
    pub plain: Vec<[u32; 4]>,
    pub mixed: Vec<[u32; 4]>,
}

pub(super) fn can_fuse(body: &Body) -> bool {
    body.grid.lines.len() == 2 && body.fields() == 1 && body.is_linear()
}

/// The workgroup memory of a fused kernel, in values.
pub(super) fn shared_values(rows: usize) -> usize {
    SIDE * SIDE * (8 + 2 * rows)
}

/// The material of a window, if it has only one, no source, and no patch.
fn plain_material(body: &Body, window: &[Range<usize>; 2]) -> Option<u8> {
    let grid = &body.grid;
    let cells =
        || window[0].clone().flat_map(|row| window[1].clone().map(move |column| row * grid.strides[0] + column));
    let material = body.painted[cells().next()?];
    let has_patch = |side| {
        let on_side = |cell: &usize| grid.neighbour(*cell, side).is_none();
        cells().filter(on_side).any(|cell| body.face_patches[grid.face_index(cell, side)] > 0)
    };
    let touches = |side: &crate::solvers::heat::grid::Side| {
        if side.upper { window[side.axis].end == grid.lines[side.axis].count() } else { window[side.axis].start == 0 }
    };
    let is_heated = body.sources.iter().any(|source| cells().any(|cell| source.shape(grid, cell, material) != 0.0));
    (cells().all(|cell| body.painted[cell] == material) && !is_heated && !grid.sides().filter(touches).any(has_patch))
        .then_some(material)
}

impl Tiles {
    pub fn new(body: &Body, is_tall: bool) -> Self {
        let [rows, columns] = [0, 1].map(|axis| body.grid.lines[axis].count());
        let window =
            |first: usize, count: usize| first.saturating_sub(FUSED_STEPS)..count.min(first + TILE + FUSED_STEPS);
        let corners = Vec::from_iter(
            (0..columns).step_by(TILE).flat_map(|column| (0..rows).step_by(TILE).map(move |row| [row, column])),
        );
        let materials: Vec<_> = corners
            .par_iter()
            .map(|&[row, column]| plain_material(body, &[window(row, rows), window(column, columns)]))
            .collect();
        let mut tiles = Self::default();
        for ([row, column], material) in corners.into_iter().zip(materials) {
            let tile = [row, column, TILE, material.unwrap_or(0).into()].map(|word| word as u32);
            match tiles.plain.last_mut() {
                _ if material.is_none() => tiles.mixed.push(tile),
                Some(last) if is_tall && [last[0] + tile[2], last[1], last[2], last[3]] == tile => last[2] *= 2,
                _ => tiles.plain.push(tile),
            }
        }
        // Neighbours in memory run together.
        tiles.plain.sort_unstable();
        tiles
    }
}
