//! The mean of a formula over each cell. A cell is split until Gauss's and Simpson's rules agree on it,
//! so that a layer much thinner than the cell has its energy.

use rayon::prelude::*;

use crate::numerics::grid::{Grid, Side};
use crate::scene::Formula;

/// Of a cell's mean, plus the same of a typical cell's.
const TOLERANCE: f64 = 1e-6;
const MAX_SPLITS: usize = 100;
/// Shares of the width, and weights.
const GAUSS: [[f64; 2]; 2] = [[0.211_324_865_405_187_1, 0.5], [0.788_675_134_594_812_9, 0.5]];
/// Just inside the faces, where a formula may jump or be singular.
const SIMPSON: [[f64; 2]; 3] = [[1e-9, 1.0 / 6.0], [0.5, 2.0 / 3.0], [1.0 - 1e-9, 1.0 / 6.0]];

struct Integrand<'a> {
    formula: &'a Formula,
    /// If so, the first coordinate is r², in which volume is evenly spread.
    is_radial: bool,
}

/// A part of a cell.
#[derive(Clone, Copy)]
struct Piece {
    ends: [[f64; 2]; 3],
    /// Of the cell.
    share: f64,
    /// Its parts in the cell's mean, and in the error of that.
    mean: f64,
    error: f64,
    /// The axis along which the formula bends most.
    roughest: usize,
}

impl Integrand<'_> {
    /// Calls `visit` with the point's number along each axis, its weight and the value there.
    fn sample(&self, ends: [[f64; 2]; 3], rule: &[[f64; 2]], mut visit: impl FnMut([usize; 3], f64, f64)) {
        let rules = ends.map(|[low, high]| if low < high { rule } else { &[[0.0, 1.0]] });
        let along = |axis: usize, share: f64| ends[axis][0] + share * (ends[axis][1] - ends[axis][0]);
        for (i, a) in rules[0].iter().enumerate() {
            let first = if self.is_radial { along(0, a[0]).sqrt() } else { along(0, a[0]) };
            for (j, b) in rules[1].iter().enumerate() {
                for (k, c) in rules[2].iter().enumerate() {
                    visit([i, j, k], a[1] * b[1] * c[1], self.formula.at(&[first, along(1, b[0]), along(2, c[0])]));
                }
            }
        }
    }

    fn piece(&self, ends: [[f64; 2]; 3], share: f64) -> Piece {
        let (mut gauss, mut simpson, mut bends) = (0.0, 0.0, [0.0f64; 3]);
        self.sample(ends, &GAUSS, |_, weight, value| gauss += weight * value);
        self.sample(ends, &SIMPSON, |numbers, weight, value| {
            simpson += weight * value;
            bends.iter_mut().zip(numbers).for_each(|(bend, number)| *bend += [1.0, -2.0, 1.0][number] * value);
        });
        let open = (0..3).filter(|&axis| ends[axis][0] < ends[axis][1]);
        let roughest = open.max_by(|&a, &b| bends[a].abs().total_cmp(&bends[b].abs())).unwrap_or(0);
        Piece { ends, share, mean: share * gauss, error: share * (gauss - simpson).abs(), roughest }
    }

    fn refined(&self, ends: [[f64; 2]; 3], is_close: impl Fn([f64; 2]) -> bool) -> f64 {
        let mut pieces = vec![self.piece(ends, 1.0)];
        let sums =
            |pieces: &[Piece]| pieces.iter().fold([0.0; 2], |sums, own| [sums[0] + own.mean, sums[1] + own.error]);
        while pieces.len() <= MAX_SPLITS && !is_close(sums(&pieces)) {
            let worst = (0..pieces.len()).max_by(|&a, &b| pieces[a].error.total_cmp(&pieces[b].error)).unwrap_or(0);
            let Piece { ends, share, roughest, .. } = pieces.swap_remove(worst);
            pieces.extend([0, 1].map(|end| {
                let mut half = ends;
                half[roughest][end] = ends[roughest][0].midpoint(ends[roughest][1]);
                self.piece(half, share / 2.0)
            }));
        }
        sums(&pieces)[0]
    }
}

/// Over each cell that is `wanted`, or over its face `on` a side; 0 for others.
pub(super) fn of(formula: &Formula, grid: &Grid, wanted: impl Fn(usize) -> bool + Sync, on: Option<Side>) -> Vec<f64> {
    let integrand = Integrand { formula, is_radial: grid.lines[0].name == "r" };
    let used = Vec::from_iter(grid.lines.iter().enumerate().filter(|(axis, _)| formula.uses(*axis)));
    let ends = |cell: usize| {
        let mut ends = [[0.0; 2]; 3];
        for &(axis, line) in &used {
            let faces = on.filter(|side| side.axis == axis).map_or([0, 1], |side| [usize::from(side.upper); 2]);
            ends[axis] = faces.map(|face| line.edges[grid.position(cell, axis) + face]);
        }
        if integrand.is_radial {
            ends[0] = ends[0].map(|r| r * r);
        }
        ends
    };
    let whole = |cell: usize| wanted(cell).then(|| integrand.piece(ends(cell), 1.0)).map(|own| [own.mean, own.error]);
    let rough: Vec<Option<[f64; 2]>> = (0..grid.cells).into_par_iter().map(whole).collect();
    let sizes = || rough.iter().flatten().map(|[mean, _]| mean.abs());
    let typical = sizes().sum::<f64>() / sizes().count() as f64;
    // An undefined value is left as it is, for the caller to report.
    let is_close = |[mean, error]: [f64; 2]| {
        error.partial_cmp(&(TOLERANCE * (mean.abs() + typical))).is_none_or(std::cmp::Ordering::is_le)
    };
    let mean = |(cell, own): (usize, &Option<[f64; 2]>)| {
        own.map_or(0.0, |own| if is_close(own) { own[0] } else { integrand.refined(ends(cell), is_close) })
    };
    rough.par_iter().enumerate().map(mean).collect()
}
