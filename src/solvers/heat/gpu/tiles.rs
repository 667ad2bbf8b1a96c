//! How a problem on two axes is divided into tiles for the fused kernels.

use rayon::prelude::*;

use crate::gpu::record;
use crate::solvers::heat::model::Body;

/// Tiles are made of squares of so many cells a side.
pub(super) const SQUARE: usize = 8;

record! {
    struct Tile {
        first: [u32; 2],
        counts: [u32; 2],
        material: u32,
        padding: u32,
    }
}

/// For each square, the material of all around it; `None` where there are several, a source or a patch.
pub(super) struct Squares {
    cells: [usize; 2],
    counts: [usize; 2],
    materials: Vec<Option<u8>>,
}

impl Squares {
    pub fn new(body: &Body) -> Self {
        let (grid, cells) = (&body.grid, [0, 1].map(|axis| body.grid.lines[axis].count()));
        let counts = cells.map(|count| count.div_ceil(SQUARE));
        let material = |square: usize| {
            let span = |axis: usize, place: usize| place * SQUARE..cells[axis].min((place + 1) * SQUARE);
            let columns = span(1, square % counts[1]);
            let mut own = span(0, square / counts[1])
                .flat_map(|row| columns.clone().map(move |column| row * cells[1] + column))
                .peekable();
            let material = body.painted[*own.peek()?];
            let is_heated = |cell| body.sources.iter().any(|source| source.shape(grid, cell, material) != 0.0);
            own.all(|cell| body.painted[cell] == material && !is_heated(cell)).then_some(material)
        };
        let mut materials: Vec<_> = (0..counts[0] * counts[1]).into_par_iter().map(material).collect();
        for ((cell, _), _) in grid.faces().zip(&body.face_patches).filter(|(_, patch)| **patch > 0) {
            materials[cell / cells[1] / SQUARE * counts[1] + cell % cells[1] / SQUARE] = None;
        }
        Self { cells, counts, materials }
    }

    /// As they are with all that lies within `steps` cells of each.
    pub fn widened(&self, steps: usize) -> Self {
        let ([rows, columns], reach) = (self.counts, steps.div_ceil(SQUARE));
        let near = |place: usize, count: usize| place.saturating_sub(reach)..count.min(place + reach + 1);
        let material = |(square, own): (usize, &Option<u8>)| {
            own.filter(|_| {
                near(square / columns, rows).all(|row| {
                    near(square % columns, columns).all(|column| self.materials[row * columns + column] == *own)
                })
            })
        };
        Self { materials: self.materials.par_iter().enumerate().map(material).collect(), ..*self }
    }

    pub fn mixed_share(&self) -> f64 {
        self.materials.iter().filter(|material| material.is_none()).count() as f64 / self.materials.len() as f64
    }

    /// Tiles of at most `largest` cells, each of like squares, that cover those which are `wanted`. None crosses
    /// from one `band` of rows to the next.
    pub fn cover(&self, largest: [usize; 2], band: usize, wanted: impl Fn(Option<u8>) -> bool) -> Vec<Tile> {
        let ([rows, columns], [tallest, widest]) = (self.counts, largest.map(|cells| cells / SQUARE));
        let (mut is_open, mut tiles) = (Vec::from_iter(self.materials.iter().map(|&own| wanted(own))), Vec::new());
        for first in 0..rows * columns {
            let (row, column, material) = (first / columns, first % columns, self.materials[first]);
            let fits = |square: usize| is_open[square] && self.materials[square] == material;
            let width = (first..first + widest.min(columns - column)).take_while(|&square| fits(square)).count();
            if width == 0 {
                continue;
            }
            let line = |down: usize| first + down * columns..first + down * columns + width;
            let end = rows.min((row + 1).next_multiple_of(band.div_ceil(SQUARE)));
            let height = (0..tallest.min(end - row)).take_while(|&down| line(down).all(fits)).count();
            (0..height).for_each(|down| is_open[line(down)].fill(false));
            let extent =
                |axis: usize, place: usize, count: usize| (count * SQUARE).min(self.cells[axis] - place * SQUARE);
            tiles.push(Tile {
                first: [row, column].map(|place| (place * SQUARE) as u32),
                counts: [extent(0, row, height), extent(1, column, width)].map(|cells| cells as u32),
                material: material.unwrap_or(0).into(),
                padding: 0,
            });
        }
        tiles
    }
}
