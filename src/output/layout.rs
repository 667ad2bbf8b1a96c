//! Pictures of what lies where on a grid.

use std::cmp::Reverse;

use super::{Content, Figure, Label, Section};
use crate::numerics::grid::{Grid, Side};
use crate::numerics::spline::interval;
use crate::scene::units::{LENGTH, NONE};

const PIXELS: usize = 400;
/// The pixels that a marked face is thick.
const RIM: usize = 6;

pub(crate) struct Layout<'a> {
    pub grid: &'a Grid,
    /// For each cell, its place in `names`.
    pub painted: &'a [u8],
    pub names: Vec<String>,
    /// The same for each face of the boundary that is to be marked. It may be empty.
    pub rim: &'a [Option<u8>],
    pub probes: Vec<&'a [f64]>,
}

impl Layout<'_> {
    /// A cut along each two axes, with the probes as dots. One axis is drawn as a strip.
    pub fn figures(&self, name: &str, title: &str) -> Vec<Figure> {
        let lines = &self.grid.lines;
        let view = |&[across, up]: &[usize; 2]| {
            let [x, y] = [lines[across].name, if across == up { "" } else { lines[up].name }];
            Figure {
                name: if lines.len() == 3 { format!("{name}_{x}{y}") } else { name.into() },
                title: title.into(),
                x: Label::new(x, LENGTH.unit),
                y: Label::new(y, if across == up { NONE } else { LENGTH.unit }),
                content: Content::Section(self.section(across, up)),
            }
        };
        [&[[0, 0]][..], &[[0, 1]], &[[0, 2], [1, 2], [0, 1]]][lines.len() - 1].iter().map(view).collect()
    }

    /// The first cell of the plane along two axes that has the most materials, and among those is nearest the middle.
    fn richest_plane(&self, along: [usize; 2]) -> usize {
        let grid = self.grid;
        let Some(normal) = (0..grid.lines.len()).find(|axis| !along.contains(axis)) else { return 0 };
        let mut materials = vec![0u64; grid.lines[normal].count()];
        (0..grid.cells).for_each(|cell| materials[grid.position(cell, normal)] |= 1 << (self.painted[cell] % 64));
        let merit = |&plane: &usize| (materials[plane].count_ones(), Reverse(plane.abs_diff(materials.len() / 2)));
        (0..materials.len()).max_by_key(merit).unwrap_or(0) * grid.strides[normal]
    }

    fn section(&self, across: usize, up: usize) -> Section {
        let (grid, is_strip, first) = (self.grid, across == up, self.richest_plane([across, up]));
        let [left, right] = grid.lines[across].ends();
        let [bottom, top] = if is_strip { [0.0, (right - left) / 5.0] } else { grid.lines[up].ends() };
        let offset = |&(axis, pixel): &(usize, usize)| {
            let [low, high] = grid.lines[axis].ends();
            interval(&grid.lines[axis].edges, low + (pixel as f64 + 0.5) / PIXELS as f64 * (high - low))
                * grid.strides[axis]
        };
        let paint = |pixel: usize| {
            let places = &[(across, pixel / PIXELS), (up, pixel % PIXELS)][..if is_strip { 1 } else { 2 }];
            let cell = first + places.iter().map(offset).sum::<usize>();
            let mark = places
                .iter()
                .filter(|(_, pixel)| !(RIM..PIXELS - RIM).contains(pixel))
                .find_map(|&(axis, pixel)| *self.rim.get(grid.face_index(cell, Side { axis, upper: pixel >= RIM }))?);
            Some(usize::from(mark.unwrap_or(self.painted[cell])))
        };
        Section {
            low: [left, bottom],
            high: [right, top],
            rows: PIXELS,
            cells: (0..PIXELS * PIXELS).map(paint).collect(),
            regions: self.names.clone(),
            tracks: Vec::new(),
            dots: self
                .probes
                .iter()
                .map(|place| [place[across], if is_strip { top / 2.0 } else { place[up] }])
                .collect(),
            source: None,
        }
    }
}
