//! Chebyshev smoothing of degree two, as two weighted block-Jacobi sweeps.

use std::f64::consts::FRAC_1_SQRT_2;

use rayon::prelude::*;

use crate::numerics::dense;
use crate::numerics::random::Random;
use crate::numerics::sparse::Sparse;
use crate::numerics::vector::{dot, update};

/// The reciprocals of the Chebyshev roots on [1/10, 1] of the largest eigenvalue.
pub(super) const WEIGHTS: [f64; 2] = [1.0 / (0.55 + 0.45 * FRAC_1_SQRT_2), 1.0 / (0.55 - 0.45 * FRAC_1_SQRT_2)];
const LANCZOS_STEPS: usize = 10;
/// Lanczos comes from below.
const SAFETY: f64 = 1.1;
/// Of its diagonal: a smaller pivot of a block would not survive f32.
const PIVOT: f64 = 1e-6;

pub(super) struct Smoother {
    /// D⁻¹/λ, where D is the block diagonal and λ bounds the eigenvalues of D⁻¹A.
    pub inverses: Sparse,
}

impl Smoother {
    pub fn new(matrix: &Sparse) -> Self {
        let (rows, len) = (matrix.rows(), matrix.block_len());
        let mut values = vec![0.0; rows * len];
        values.par_chunks_mut(len).enumerate().with_min_len(1024).for_each(|(row, inverse)| {
            if let Some(block) = matrix.get(row, row) {
                dense::invert(block, matrix.block[0], PIVOT, inverse);
            }
        });
        let (starts, columns) = ((0..=rows).collect(), (0..rows as u32).collect());
        let mut inverses = Sparse { block: matrix.block, width: rows, starts, columns, values };
        let bound = SAFETY * largest_eigenvalue(matrix, &inverses);
        inverses.values.par_iter_mut().with_min_len(1 << 16).for_each(|value| *value /= bound);
        Self { inverses }
    }
}

/// Of D⁻¹A, by Lanczos, which finds a lone high one far sooner than the power method does.
fn largest_eigenvalue(matrix: &Sparse, inverses: &Sparse) -> f64 {
    let (mut random, mut v) = (Random::new(0, 0), matrix.diagonal());
    v.iter_mut().for_each(|value| *value = value.abs().sqrt() * (random.uniform() - 0.5));
    let (mut previous, mut z, mut image) = (vec![0.0; v.len()], inverses.times(&v), vec![0.0; v.len()]);
    // The vectors keep their lengths, which are divided out as they are used.
    let (mut length, mut previous_length) = (dot(&v, &z).sqrt(), f64::INFINITY);
    let mut tridiagonal = Vec::new();
    while tridiagonal.len() < LANCZOS_STEPS && length > 1e-7 {
        matrix.multiply(&z, &mut image);
        let alpha = dot(&z, &image) / (length * length);
        tridiagonal.push((alpha, if tridiagonal.is_empty() { 0.0 } else { length }));
        update(&mut image, &v, |image, v| (image - alpha * v) / length);
        update(&mut previous, &image, |previous, image| image - length / previous_length * previous);
        std::mem::swap(&mut v, &mut previous);
        inverses.multiply(&v, &mut z);
        (previous_length, length) = (length, dot(&v, &z).sqrt());
    }
    // Above the largest eigenvalue, all pivots of (bound - T) are positive.
    let is_above = |bound: f64| {
        let next = |pivot: f64, &(alpha, beta): &(f64, f64)| {
            Some(bound - alpha - beta * beta / pivot).filter(|next| *next > 0.0)
        };
        tridiagonal.iter().try_fold(1.0, next).is_some()
    };
    (0..2000).map(|step| 1.01_f64.powi(step)).find(|&bound| is_above(bound)).unwrap_or(1.0)
}
