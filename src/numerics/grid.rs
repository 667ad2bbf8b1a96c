//! A tensor-product grid of cells. The last axis varies fastest.

use std::f64::consts::TAU;
use std::ops::Range;

use crate::formats::number::significant;

pub(crate) struct Line {
    /// x, y, z or r.
    pub name: &'static str,
    pub edges: Vec<f64>,
}

/// One of the two ends of an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Side {
    pub axis: usize,
    pub upper: bool,
}

/// The cells along each axis.
pub(crate) type Block = Vec<Range<usize>>;

pub(crate) struct Grid {
    pub lines: Vec<Line>,
    pub strides: Vec<usize>,
    pub cells: usize,
}

impl Side {
    pub fn opposite(self) -> Self {
        Self { upper: !self.upper, ..self }
    }

    /// The sign of its normal.
    pub fn outward(self) -> f64 {
        if self.upper { 1.0 } else { -1.0 }
    }

    /// In the order of [`Grid::sides`].
    pub fn number(self) -> usize {
        2 * self.axis + usize::from(self.upper)
    }
}

impl Line {
    pub fn count(&self) -> usize {
        self.edges.len() - 1
    }

    pub fn centre(&self, position: usize) -> f64 {
        self.edges[position].midpoint(self.edges[position + 1])
    }

    /// From the centre to either face.
    pub fn depth(&self, position: usize) -> f64 {
        (self.edges[position + 1] - self.edges[position]) / 2.0
    }

    /// What a place along this axis contributes to an area across it.
    pub fn girth(&self, place: f64) -> f64 {
        if self.name == "r" { TAU * place } else { 1.0 }
    }

    /// What a cell's extent along this axis contributes to its volume.
    pub fn measure(&self, position: usize) -> f64 {
        2.0 * self.depth(position) * self.girth(self.centre(position))
    }

    /// A face's area over its cell's volume. On the axis it is zero.
    pub fn exposure(&self, position: usize, upper: bool) -> f64 {
        self.girth(self.edges[position + usize::from(upper)]) / self.measure(position)
    }

    /// For the lower and the upper face, the exposure over the distance to the next centre; 0 at the boundary.
    pub fn weights(&self, position: usize) -> [f64; 2] {
        let weight = |upper, next| self.exposure(position, upper) / (self.depth(position) + self.depth(next));
        [false, true].map(|upper| self.next(position, upper).map_or(0.0, |next| weight(upper, next)))
    }

    /// The cell that holds a place, and how far that is from its centre, in depths. A face belongs to the upper cell.
    pub fn locate(&self, place: f64) -> (usize, f64) {
        let position =
            self.edges.partition_point(|&edge| edge <= place + 1e-12 * place.abs()).clamp(1, self.count()) - 1;
        (position, ((place - self.centre(position)) / self.depth(position)).clamp(-1.0, 1.0))
    }

    pub fn ends(&self) -> [f64; 2] {
        [self.edges[0], self.edges[self.count()]]
    }

    pub fn next(&self, position: usize, upper: bool) -> Option<usize> {
        if upper { Some(position + 1).filter(|&next| next < self.count()) } else { position.checked_sub(1) }
    }
}

impl Grid {
    pub fn new(lines: Vec<Line>) -> Self {
        let after = |axis: usize| lines[axis..].iter().map(Line::count).product();
        Self { strides: (1..=lines.len()).map(after).collect(), cells: after(0), lines }
    }

    pub fn shape(&self) -> Vec<usize> {
        self.lines.iter().map(Line::count).collect()
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.lines.iter().map(|line| line.name).collect()
    }

    /// Also where further fields are numbered after the first.
    pub fn position(&self, cell: usize, axis: usize) -> usize {
        cell / self.strides[axis] % self.lines[axis].count()
    }

    pub fn contains(&self, block: &Block, cell: usize) -> bool {
        block.iter().enumerate().all(|(axis, range)| range.contains(&self.position(cell, axis)))
    }

    /// For a whole turn about an axis, and per metre of each axis that is left out.
    pub fn volume(&self, cell: usize) -> f64 {
        self.lines.iter().enumerate().map(|(axis, line)| line.measure(self.position(cell, axis))).product()
    }

    pub fn area(&self, cell: usize, side: Side) -> f64 {
        self.volume(cell) * self.lines[side.axis].exposure(self.position(cell, side.axis), side.upper)
    }

    pub fn neighbour(&self, cell: usize, side: Side) -> Option<usize> {
        let position = self.position(cell, side.axis);
        self.lines[side.axis]
            .next(position, side.upper)
            .map(|next| cell - position * self.strides[side.axis] + next * self.strides[side.axis])
    }

    pub fn sides(&self) -> impl Iterator<Item = Side> + use<> {
        (0..2 * self.lines.len()).map(|side| Side { axis: side / 2, upper: side % 2 == 1 })
    }

    pub fn side_name(&self, side: Side) -> String {
        format!("{}_{}", self.lines[side.axis].name, if side.upper { "max" } else { "min" })
    }

    pub fn is_axis(&self, side: Side) -> bool {
        !side.upper && self.lines[side.axis].girth(self.lines[side.axis].edges[0]) == 0.0
    }

    /// The cells along a side, in order.
    pub fn cells_on(&self, side: Side) -> impl Iterator<Item = usize> + use<> {
        let (stride, count) = (self.strides[side.axis], self.lines[side.axis].count());
        (0..self.cells / count)
            .map(move |face| (face / stride * count + usize::from(side.upper) * (count - 1)) * stride + face % stride)
    }

    /// The faces of the boundary, in order.
    pub fn faces(&self) -> impl Iterator<Item = (usize, Side)> {
        self.sides().flat_map(|side| self.cells_on(side).map(move |cell| (cell, side)))
    }

    /// How many of those belong to the axes before `axis`.
    pub fn faces_before(&self, axis: usize) -> usize {
        self.lines[..axis].iter().map(|line| 2 * self.cells / line.count()).sum()
    }

    pub fn face_index(&self, cell: usize, side: Side) -> usize {
        let (stride, count) = (self.strides[side.axis], self.lines[side.axis].count());
        self.faces_before(side.axis)
            + usize::from(side.upper) * self.cells / count
            + cell / (stride * count) * stride
            + cell % stride
    }

    /// As in `r = 0.01 m, z = 0.2 m`.
    pub fn describe(&self, cell: usize) -> String {
        let along = |(axis, line): (usize, &Line)| {
            format!("{} = {} m", line.name, significant(line.centre(self.position(cell, axis)), 5))
        };
        Vec::from_iter(self.lines.iter().enumerate().map(along)).join(", ")
    }

    /// What ends the unit of a power or an energy, and what that means.
    pub fn basis(&self) -> (&'static str, &'static str) {
        match self.lines.len() + usize::from(self.lines[0].name == "r") {
            1 => ("/m2", "per square metre of the slab"),
            2 => ("/m", "per metre of length"),
            _ if self.lines[0].name == "r" => ("", "for the full turn"),
            _ => ("", "for the whole body"),
        }
    }
}
