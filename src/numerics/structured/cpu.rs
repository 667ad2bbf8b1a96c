//! The multigrid on the host.

use rayon::prelude::*;

use super::{INDEPENDENCE, MAX_CYCLES, Method, NEGLIGIBLE, REDUCTION, Smoother, Visit, ZEBRA};
use crate::numerics::{tridiagonal, vector};

/// Fewer cells are not worth a thread.
const CELLS_A_THREAD: usize = 4096;

#[derive(Clone, Copy, Default)]
pub(crate) struct Row {
    /// Towards the lower and the upper neighbour along the first axis, and then along the second.
    pub couplings: [f64; 4],
    pub own: f64,
}

pub(crate) struct Matrix {
    pub counts: [usize; 2],
    pub rows: Vec<Row>,
}

/// A value for each place of a grid.
pub(crate) fn tabulate<T: Clone + Default + Send>(
    counts: [usize; 2],
    value: impl Fn([usize; 2]) -> T + Sync,
) -> Vec<T> {
    let mut values = vec![T::default(); counts[0] * counts[1]];
    let lines = values.par_chunks_mut(counts[1]).with_min_len(CELLS_A_THREAD.div_ceil(counts[1])).enumerate();
    lines.for_each(|(i, line)| line.iter_mut().enumerate().for_each(|(j, own)| *own = value([i, j])));
    values
}

fn beside(mut place: [usize; 2], side: usize) -> [usize; 2] {
    place[side / 2] = place[side / 2].wrapping_add_signed([-1, 1][side % 2]);
    place
}

impl Matrix {
    fn cell(&self, [i, j]: [usize; 2]) -> usize {
        i * self.counts[1] + j
    }

    fn is_within(&self, [i, j]: [usize; 2]) -> bool {
        i < self.counts[0] && j < self.counts[1]
    }

    #[inline]
    fn around(&self, x: &[f64], [i, j]: [usize; 2]) -> [f64; 4] {
        let (cell, [across, along]) = (self.cell([i, j]), self.counts);
        let value = |is_within: bool, cell: usize| if is_within { x[cell] } else { 0.0 };
        [
            value(i > 0, cell.wrapping_sub(along)),
            value(i + 1 < across, cell + along),
            value(j > 0, cell.wrapping_sub(1)),
            value(j + 1 < along, cell + 1),
        ]
    }

    /// The places that make up one of the coarser level.
    fn corners(&self, [i, j]: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
        (0..4).map(move |number| [2 * i + number / 2, 2 * j + number % 2]).filter(|&place| self.is_within(place))
    }

    pub fn product(&self, x: &[f64], place: [usize; 2]) -> f64 {
        let (row, own, around) = (&self.rows[self.cell(place)], x[self.cell(place)], self.around(x, place));
        row.own * own + (0..4).map(|side| row.couplings[side] * (own - around[side])).sum::<f64>()
    }

    fn coarse_coupling(&self, place: [usize; 2], side: usize) -> f64 {
        let (coupling, next, axis) = (self.rows[self.cell(place)].couplings[side], beside(place, side), side / 2);
        let conducted = match self.is_within(next) {
            true if next[axis] / 2 == place[axis] / 2 => return 0.0,
            true => coupling.min(self.rows[self.cell(next)].couplings[side ^ 1]),
            false => coupling,
        };
        coupling - if self.counts[axis] > 1 { conducted / 2.0 } else { 0.0 }
    }

    fn coarser(&self) -> Option<Self> {
        let counts = self.counts.map(|count| count.div_ceil(2));
        let merged = |merged: [usize; 2]| Row {
            couplings: [0, 1, 2, 3]
                .map(|side| self.corners(merged).map(|place| self.coarse_coupling(place, side)).sum()),
            own: self.corners(merged).map(|place| self.rows[self.cell(place)].own).sum(),
        };
        (self.rows.len() > 1).then(|| Self { counts, rows: tabulate(counts, merged) })
    }

    fn half_sweep(&self, rhs: &[f64], mut x: Vec<f64>, colour: usize) -> Vec<f64> {
        let (along, zeros) = (self.counts[1], vec![0.0; self.counts[1]]);
        // Every second line is changed, while threads share the others.
        for parity in 0..2 {
            let (own, others): (Vec<_>, Vec<_>) = x.chunks_mut(along).enumerate().partition(|(i, _)| i % 2 == parity);
            let other = |i: usize| others.get(i / 2).map_or(&zeros[..], |(_, line)| line);
            own.into_par_iter().with_min_len(2 * CELLS_A_THREAD.div_ceil(along)).for_each(|(i, line)| {
                let (left, right) = (other(i.wrapping_sub(1)), other(i + 1));
                for j in ((i + colour) % 2..along).step_by(2) {
                    let Row { couplings: [a, b, c, d], own } = self.rows[i * along + j];
                    let within = |j: usize| line.get(j).unwrap_or(&0.0);
                    let pulled = a * left[j] + b * right[j] + c * within(j.wrapping_sub(1)) + d * within(j + 1);
                    line[j] = (rhs[i * along + j] + pulled) / (own + a + b + c + d);
                }
            });
        }
        x
    }

    fn sweep_lines(&self, rhs: &[f64], mut x: Vec<f64>, [axis, colour]: [usize; 2]) -> Vec<f64> {
        let place = |across: usize, position: usize| if axis == 0 { [position, across] } else { [across, position] };
        let row = |place: [usize; 2]| {
            let (Row { couplings, own }, around) = (self.rows[self.cell(place)], self.around(&x, place));
            let [lower, upper, left, right] = [0, 1, 2, 3].map(|side| side ^ (2 * axis));
            let pulled = couplings[left] * around[left] + couplings[right] * around[right];
            [
                couplings[lower],
                couplings[upper],
                own + couplings[left] + couplings[right],
                rhs[self.cell(place)] + pulled,
            ]
        };
        let solve = |across: usize| {
            (across, tridiagonal::solve((0..self.counts[axis]).map(|position| row(place(across, position)))))
        };
        let lines = (colour..self.counts[1 - axis]).into_par_iter().step_by(2);
        for (across, line) in
            lines.with_min_len(CELLS_A_THREAD.div_ceil(self.counts[axis])).map(solve).collect::<Vec<_>>()
        {
            line.iter().enumerate().for_each(|(position, &own)| x[self.cell(place(across, position))] = own);
        }
        x
    }

    /// The solution and the cycles that it took; `None` if they did not converge. One line is solved without any.
    pub fn solve(self, mut residual: Vec<f64>, method: Method) -> Option<(Vec<f64>, u32)> {
        if let Visit::Line(axis) = method.smoother.visit(0, self.counts) {
            return Some((self.sweep_lines(&residual, vec![0.0; residual.len()], [axis, 0]), 0));
        }
        let levels = Vec::from_iter(std::iter::successors(Some(self), Self::coarser));
        let norm = |values: &[f64]| values.iter().map(|value| value.abs()).sum::<f64>();
        let goal = NEGLIGIBLE.max(REDUCTION * norm(&residual));
        let [mut x, mut direction, mut image] = [(); 3].map(|()| vec![0.0; residual.len()]);
        let mut square = 0.0;
        for cycles in 0..=MAX_CYCLES {
            if Some(norm(&residual)).filter(|norm| norm.is_finite())? <= goal {
                return Some((x, cycles));
            }
            let correction = cycle(&levels, 0, &residual, method.smoother);
            let product = tabulate(levels[0].counts, |place| levels[0].product(&correction, place));
            let test = if method.is_symmetric { &correction } else { &product };
            let [along, own, shared] = [&residual, &product, &image].map(|other| vector::dot(test, other));
            let kept = Some(-shared / square)
                .filter(|kept| square > 0.0 && own + kept * shared > INDEPENDENCE * own)
                .unwrap_or(0.0);
            square = own + kept * shared;
            let step = if square > 0.0 { along / square } else { 0.0 };
            vector::update(&mut direction, &correction, |last, new| new + kept * last);
            vector::update(&mut image, &product, |last, new| new + kept * last);
            vector::update(&mut x, &direction, |x, direction| x + step * direction);
            vector::update(&mut residual, &image, |residual, image| residual - step * image);
        }
        None
    }
}

fn cycle(levels: &[Matrix], depth: usize, rhs: &[f64], smoother: Smoother) -> Vec<f64> {
    let (level, zero) = (&levels[depth], vec![0.0; rhs.len()]);
    let visit = smoother.visit(depth, level.counts);
    let smooth = |x: Vec<f64>, order: [usize; 4]| {
        order.into_iter().fold(x, |x, turn| match visit {
            Visit::Lines => level.sweep_lines(rhs, x, ZEBRA[turn]),
            _ => level.half_sweep(rhs, x, turn % 2),
        })
    };
    let coarse = match (visit, levels.get(depth + 1)) {
        (Visit::Line(axis), _) => return level.sweep_lines(rhs, zero, [axis, 0]),
        (_, None) => return level.half_sweep(rhs, zero, 0),
        (_, Some(coarse)) => coarse,
    };
    let x = smooth(zero, [0, 1, 2, 3]);
    let residual = |place: [usize; 2]| rhs[level.cell(place)] - level.product(&x, place);
    let below = cycle(
        levels,
        depth + 1,
        &tabulate(coarse.counts, |merged| level.corners(merged).map(residual).sum()),
        smoother,
    );
    smooth(
        tabulate(level.counts, |place| x[level.cell(place)] + below[coarse.cell(place.map(|own| own / 2))]),
        [3, 2, 1, 0],
    )
}
