//! The even grid that the rows of a file lie on, in the file's units.
//!
//! An error is what follows the file's name in a message.

use crate::formats::number::significant;
use crate::formats::table::Rows;

/// A grid may have this many nodes for each row. Beyond that, the points are scattered.
const SPARSEST: f64 = 10.0;
const MAX_NODES: f64 = (1 << 27) as f64;
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub first: f64,
    /// 1 if there is one node.
    pub step: f64,
    pub count: usize,
}

impl Axis {
    pub fn between(first: f64, last: f64, count: usize) -> Self {
        Self { first, step: if count > 1 { (last - first) / (count - 1) as f64 } else { 1.0 }, count }
    }

    /// Through distinct, rising `values`.
    fn through(values: &[f64], noise: f64) -> Self {
        Self::between(values[0], values[values.len() - 1], 1 + steps(values, noise).count())
    }

    pub fn at(self, index: usize) -> f64 {
        self.first + index as f64 * self.step
    }

    pub fn last(self) -> f64 {
        self.at(self.count - 1)
    }

    pub fn scaled(self, unit: f64) -> Self {
        Self { first: self.first * unit, step: self.step * unit, ..self }
    }

    fn index(self, value: f64) -> usize {
        (((value - self.first) / self.step).round() as usize).min(self.count - 1)
    }

    /// Values may be off by 1 % of a step; or by 10 %, if they were printed with too few digits to do better.
    fn fits(self, values: &[f64]) -> bool {
        let worst = values.iter().map(|&value| (value - self.at(self.index(value))).abs()).fold(0.0, f64::max);
        let digits = |x: &f64| format!("{x:e}").bytes().take_while(|&c| c != b'e').filter(u8::is_ascii_digit).count();
        let last_digit = || {
            let largest = self.first.abs().max(self.last().abs());
            10f64.powf(largest.log10().floor() + 1.0 - values.iter().map(digits).max().unwrap_or(1) as f64)
        };
        self.step.is_finite() && (worst <= 0.01 * self.step || worst <= 0.1 * self.step && worst < 0.99 * last_digit())
    }
}

/// The neighbours among rising `values` that differ by more than rounding.
fn steps(values: &[f64], noise: f64) -> impl Iterator<Item = &[f64]> {
    let widest = values.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
    values.windows(2).filter(move |pair| pair[1] - pair[0] > noise.max(0.02 * widest))
}

pub(super) struct Lattice {
    pub axes: Vec<Axis>,
    /// The row of each node, the first axis fastest.
    rows: Vec<u32>,
}

impl Lattice {
    /// Of rows that have no coordinates, and run through all nodes with the last of three axes fastest.
    pub fn in_order(axes: Vec<Axis>) -> Self {
        let [nx, ny, nz] = [0, 1, 2].map(|i| axes[i].count);
        let row = |node: usize| ((node % nx * ny + node / nx % ny) * nz + node / (nx * ny)) as u32;
        Self { axes, rows: (0..nx * ny * nz).map(row).collect() }
    }

    /// The coordinates are the first columns, which have these `names`.
    /// Unless the rows were `counted`, a file that stops in the middle of its grid is refused.
    pub fn find(rows: &Rows, names: &[&str], counted: bool) -> Result<Self, String> {
        rows.check_real(names)?;
        let (coordinates, lines) = (&rows.columns[..names.len()], &rows.lines);
        let noise = 1e-9 * coordinates.iter().flatten().fold(0.0, |largest, x| x.abs().max(largest));
        let distinct: Vec<Vec<f64>> = coordinates.iter().map(|values| distinct(values)).collect();
        let axes: Vec<Axis> = distinct.iter().map(|values| Axis::through(values, noise)).collect();
        let (nodes, shape) = (axes.iter().map(|axis| axis.count as f64).product::<f64>(), shape(&axes));
        if nodes > SPARSEST * lines.len() as f64 {
            return Err(format!(
                ": the {} points are scattered over {shape} coordinates; export the field on a regular grid",
                lines.len()
            ));
        } else if nodes > MAX_NODES {
            return Err(format!(": a grid of {shape} nodes is too large; the limit is {MAX_NODES}"));
        }
        let uneven = |i: usize| unevenness(names[i], &distinct[i], noise, &coordinates[i], lines);
        if let Some(i) = (0..axes.len()).find(|&i| !axes[i].fits(&distinct[i])) {
            return Err(uneven(i));
        }
        let mut lattice = Self { axes, rows: vec![ABSENT; nodes as usize] };
        for (row, line) in lines.iter().enumerate() {
            let indices = lattice.axes.iter().zip(coordinates).rev();
            let node = indices.fold(0, |node, (axis, values)| node * axis.count + axis.index(values[row]));
            if let Some(other) = lattice.row(node) {
                let differing = coordinates.iter().position(|values| (values[row] - values[other]).abs() > noise);
                let repeats = format!(":{line}: this row repeats the point of line {}", lines[other]);
                return Err(differing.map_or(repeats, uneven));
            }
            lattice.rows[node] = row as u32;
        }
        if !counted && lines.len() < lattice.rows.len() && lattice.is_begun_in_order(coordinates) {
            let (last, found) = (lines[lines.len() - 1], lines.len());
            return Err(format!(":{last}: the file is truncated: it ends after {found} points of a {shape} grid"));
        }
        Ok(lattice)
    }

    pub fn row(&self, node: usize) -> Option<usize> {
        (self.rows[node] != ABSENT).then_some(self.rows[node] as usize)
    }

    /// Whether the rows are the start of nested loops over the axes, in whichever order and direction.
    fn is_begun_in_order(&self, coordinates: &[Vec<f64>]) -> bool {
        let mut loops: Vec<(&Axis, &Vec<f64>)> = self.axes.iter().zip(coordinates).collect();
        let first_change = |(axis, values): &(&Axis, &Vec<f64>)| {
            values.iter().position(|&value| axis.index(value) != axis.index(values[0]))
        };
        loops.sort_by_cached_key(|entry| std::cmp::Reverse(first_change(entry)));
        let turn = |row: usize| {
            let done = |axis: &Axis, values: &[f64]| axis.index(values[row]).abs_diff(axis.index(values[0]));
            loops.iter().fold(0, |turn, (axis, values)| turn * axis.count + done(axis, values))
        };
        (0..coordinates[0].len()).all(|row| turn(row) == row)
    }
}

/// "3 × 4".
pub(super) fn shape(axes: &[Axis]) -> String {
    axes.iter().map(|axis| axis.count.to_string()).collect::<Vec<_>>().join(" × ")
}

fn distinct(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.dedup();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    values
}

fn unevenness(name: &str, distinct: &[f64], noise: f64, values: &[f64], lines: &[u32]) -> String {
    let width = |pair: &&[f64]| pair[1] - pair[0];
    let pairs = || distinct.windows(2).filter(|pair| width(pair) > noise);
    let by_width = |a: &&[f64], b: &&[f64]| width(a).total_cmp(&width(b));
    let [narrow, wide] = [pairs().min_by(by_width), pairs().max_by(by_width)].map(|pair| pair.unwrap_or(&[0.0; 2]));
    let line = lines[values.iter().position(|&value| value == wide[1]).unwrap_or(0)];
    let [narrow, wide] =
        [narrow, wide].map(|pair| format!("{} to {}", significant(pair[0], 7), significant(pair[1], 7)));
    format!(":{line}: the grid is uneven, or whole rows of it are missing: {name} steps from {narrow}, and from {wide}")
}
