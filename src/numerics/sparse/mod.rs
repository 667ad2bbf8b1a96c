//! Sparse matrices of small dense blocks, in compressed rows. Plain matrices have blocks of 1 × 1.

mod build;
pub(super) mod gpu;

use rayon::prelude::*;

pub(crate) use build::Row;

/// Fewer values than this are not worth a thread.
const VALUES_PER_TASK: usize = 1 << 15;

/// Rows and columns count blocks. Columns are in order, and a block is stored row by row.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sparse {
    /// Height and width.
    pub block: [usize; 2],
    pub width: usize,
    pub starts: Vec<usize>,
    pub columns: Vec<u32>,
    pub values: Vec<f64>,
}

/// out += a b, where `shape` is the height of a, its width, and the width of b.
#[inline(always)]
pub(super) fn add_product(shape: [usize; 3], a: &[f64], b: &[f64], out: &mut [f64]) {
    #[inline(always)]
    fn of_shape([height, inner, width]: [usize; 3], a: &[f64], b: &[f64], out: &mut [f64]) {
        let (a, b, out) = (&a[..height * inner], &b[..inner * width], &mut out[..height * width]);
        for i in 0..height {
            for j in 0..width {
                out[i * width + j] += (0..inner).map(|k| a[i * inner + k] * b[k * width + j]).sum::<f64>();
            }
        }
    }
    // The common shapes are unrolled.
    match shape {
        [1, 1, 1] => out[0] += a[0] * b[0],
        [3, 3, 1] => of_shape([3, 3, 1], a, b, out),
        [3, 3, 3] => of_shape([3, 3, 3], a, b, out),
        [6, 6, 1] => of_shape([6, 6, 1], a, b, out),
        [6, 6, 6] => of_shape([6, 6, 6], a, b, out),
        _ => of_shape(shape, a, b, out),
    }
}

impl Sparse {
    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    /// The length of a product with a vector.
    pub fn unknowns(&self) -> usize {
        self.rows() * self.block[0]
    }

    pub fn block_len(&self) -> usize {
        self.block[0] * self.block[1]
    }

    pub fn row_columns(&self, row: usize) -> &[u32] {
        &self.columns[self.starts[row]..self.starts[row + 1]]
    }

    /// Each column, with its block.
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, &[f64])> + Clone {
        let blocks = self.values[self.starts[row] * self.block_len()..].chunks_exact(self.block_len());
        self.row_columns(row).iter().map(|&column| column as usize).zip(blocks)
    }

    pub fn get(&self, row: usize, column: usize) -> Option<&[f64]> {
        let entry = self.starts[row] + self.row_columns(row).binary_search(&(column as u32)).ok()?;
        Some(&self.values[entry * self.block_len()..][..self.block_len()])
    }

    /// Of a square matrix, entry by entry.
    pub fn diagonal(&self) -> Vec<f64> {
        let size = self.block[0];
        let entry = |i: usize| self.get(i / size, i / size).map_or(0.0, |block| block[i % size * (size + 1)]);
        (0..self.unknowns()).into_par_iter().with_min_len(self.rows_per_task()).map(entry).collect()
    }

    pub fn longest_row(&self) -> usize {
        self.starts.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(0)
    }

    pub fn rows_per_task(&self) -> usize {
        (VALUES_PER_TASK * self.rows() / self.values.len().max(1)).max(1)
    }

    /// y = A x.
    pub fn multiply(&self, x: &[f64], y: &mut [f64]) {
        let [height, width] = self.block;
        y.par_chunks_mut(height).with_min_len(self.rows_per_task()).enumerate().for_each(|(row, sum)| {
            if self.block == [1, 1] {
                let values = &self.values[self.starts[row]..];
                sum[0] =
                    self.row_columns(row).iter().zip(values).map(|(&column, value)| value * x[column as usize]).sum();
                return;
            }
            sum.fill(0.0);
            self.row(row).for_each(|(column, block)| add_product([height, width, 1], block, &x[column * width..], sum));
        });
    }

    /// r = b − A x.
    pub fn residual(&self, b: &[f64], x: &[f64], r: &mut [f64]) {
        self.multiply(x, r);
        super::vector::update(r, b, |image, b| b - image);
    }

    pub fn times(&self, x: &[f64]) -> Vec<f64> {
        let mut y = vec![0.0; self.unknowns()];
        self.multiply(x, &mut y);
        y
    }

    pub fn transposed(&self) -> Self {
        let (starts, entries) = group_by(self.width, self.columns.iter().map(|&column| column as usize));
        let rows: Vec<u32> =
            (0..self.rows()).flat_map(|row| self.row_columns(row).iter().map(move |_| row as u32)).collect();
        let ([height, width], len) = (self.block, self.block_len());
        let mut values = vec![0.0; self.values.len()];
        values.par_chunks_mut(len).zip(&entries).with_min_len(VALUES_PER_TASK / len).for_each(|(turned, &entry)| {
            let block = &self.values[entry as usize * len..][..len];
            for (j, line) in turned.chunks_mut(height).enumerate() {
                line.iter_mut().enumerate().for_each(|(i, value)| *value = block[i * width + j]);
            }
        });
        let columns = entries.iter().map(|&entry| rows[entry as usize]).collect();
        Self { block: [width, height], width: self.rows(), starts, columns, values }
    }

    /// `left` A `right`, without storing either product of two.
    pub fn between(&self, left: &Self, right: &Self) -> Self {
        let half = || Row::new([left.block[0], self.block[1]], self.width);
        Self::from_rows_with(left.rows(), right.width, [left.block[0], right.block[1]], half, |half, index, row| {
            half.clear();
            half.add_product(left.row(index), self);
            row.add_product(half.blocks(), right);
        })
    }
}

/// The positions of `keys`, which are below `count`, ordered by key; and where each key starts among them.
pub(crate) fn group_by(count: usize, keys: impl Iterator<Item = usize> + Clone) -> (Vec<usize>, Vec<u32>) {
    let mut starts = vec![0; count + 2];
    keys.clone().for_each(|key| starts[key + 2] += 1);
    (2..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
    let mut positions = vec![0; starts[count + 1]];
    for (position, key) in keys.enumerate() {
        positions[starts[key + 1]] = position as u32;
        starts[key + 1] += 1;
    }
    starts.pop();
    (starts, positions)
}
