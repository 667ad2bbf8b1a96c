//! Building sparse matrices row by row, on all threads.

use rayon::prelude::*;

use super::{Sparse, add_product};

const MIN_ROWS_PER_TASK: usize = 64;

/// A row of blocks that is being summed.
pub(crate) struct Row {
    block: [usize; 2],
    /// For each column of the matrix, one more than its place in `columns`; or zero.
    places: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl Row {
    pub(super) fn new(block: [usize; 2], width: usize) -> Self {
        Self { block, places: vec![0; width], columns: Vec::new(), values: Vec::new() }
    }

    /// The block in `column`, which starts as zero.
    #[inline]
    pub fn at(&mut self, column: usize) -> &mut [f64] {
        let len = self.block[0] * self.block[1];
        if self.places[column] == 0 {
            self.columns.push(column as u32);
            self.places[column] = self.columns.len() as u32;
            self.values.resize(self.values.len() + len, 0.0);
        }
        &mut self.values[(self.places[column] as usize - 1) * len..][..len]
    }

    pub fn add(&mut self, column: usize, block: &[f64]) {
        self.at(column).iter_mut().zip(block).for_each(|(sum, term)| *sum += term);
    }

    /// Adds the product of a row of `blocks` and `matrix`.
    pub(super) fn add_product<'a>(&mut self, blocks: impl Iterator<Item = (usize, &'a [f64])>, matrix: &Sparse) {
        let shape = [self.block[0], matrix.block[0], matrix.block[1]];
        for (inner, left) in blocks {
            matrix.row(inner).for_each(|(column, right)| add_product(shape, left, right, self.at(column)));
        }
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = (usize, &[f64])> {
        self.columns.iter().map(|&column| column as usize).zip(self.values.chunks_exact(self.block[0] * self.block[1]))
    }

    pub(super) fn clear(&mut self) {
        self.columns.drain(..).for_each(|column| self.places[column as usize] = 0);
        self.values.clear();
    }

    fn append_to(&mut self, strip: &mut Sparse) {
        self.columns.sort_unstable();
        for &column in &self.columns {
            let first = (self.places[column as usize] as usize - 1) * strip.block_len();
            strip.values.extend(&self.values[first..first + strip.block_len()]);
        }
        strip.columns.extend(&self.columns);
        strip.starts.push(strip.columns.len());
        self.clear();
    }
}

impl Sparse {
    /// `fill` adds the blocks of each row, in any order.
    pub fn from_rows(rows: usize, width: usize, block: [usize; 2], fill: impl Fn(usize, &mut Row) + Sync) -> Self {
        Self::from_rows_with(rows, width, block, || (), |(), index, row| fill(index, row))
    }

    /// The same, with `scratch` for each thread.
    pub(super) fn from_rows_with<S>(
        rows: usize,
        width: usize,
        block: [usize; 2],
        scratch: impl Fn() -> S + Sync,
        fill: impl Fn(&mut S, usize, &mut Row) + Sync,
    ) -> Self {
        let empty = || Self { block, width, starts: vec![0], columns: Vec::new(), values: Vec::new() };
        let per_strip = rows.div_ceil(4 * rayon::current_num_threads()).max(MIN_ROWS_PER_TASK);
        let strip = |number: usize| {
            let (mut strip, mut row, mut scratch) = (empty(), Row::new(block, width), scratch());
            for index in (number * per_strip..rows).take(per_strip) {
                fill(&mut scratch, index, &mut row);
                row.append_to(&mut strip);
            }
            strip
        };
        let strips: Vec<Self> = (0..rows.div_ceil(per_strip)).into_par_iter().map(strip).collect();

        let mut whole = empty();
        whole.values = vec![0.0; strips.iter().map(|strip| strip.values.len()).sum()];
        let (mut rest, mut parts) = (&mut whole.values[..], Vec::new());
        for strip in &strips {
            whole.starts.extend(strip.starts[1..].iter().map(|start| start + whole.columns.len()));
            whole.columns.extend(&strip.columns);
            parts.extend(rest.split_off_mut(..strip.values.len()));
        }
        parts.into_par_iter().zip(strips).for_each(|(part, strip)| part.copy_from_slice(&strip.values));
        whole
    }
}
