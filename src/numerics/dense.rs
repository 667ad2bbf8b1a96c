//! Inverses of small symmetric matrices that may be singular, as coarse levels are when some of
//! their shapes repeat others.

use rayon::prelude::*;

use super::vector::short_dot;

/// Writes the upper triangle U for which U Uᵀ is a generalised inverse of the `size` × `size`
/// `matrix`, which it overwrites. An unknown whose pivot has fallen below `threshold` times its
/// diagonal is left out.
pub(super) fn inverse_factor(matrix: &mut [f64], size: usize, threshold: f64, factor: &mut [f64]) {
    // Cholesky's L, with the reciprocals of its diagonal.
    for i in 0..size {
        let (above, rest) = matrix.split_at_mut(i * size);
        let row = &mut rest[..size];
        for (j, earlier) in above.chunks(size).enumerate() {
            row[j] = (row[j] - short_dot(&row[..j], &earlier[..j])) * earlier[j];
        }
        let pivot = row[i] - short_dot(&row[..i], &row[..i]);
        row[i] = if pivot > threshold * row[i].abs() { pivot.sqrt().recip() } else { 0.0 };
    }
    // A row of U is a column of L⁻¹.
    let solve = |(unit, x): (usize, &mut [f64])| {
        x.fill(0.0);
        x[unit] = 1.0;
        for (i, row) in matrix.chunks(size).enumerate().skip(unit) {
            x[i] = (x[i] - short_dot(&row[unit..i], &x[unit..i])) * row[i];
        }
    };
    if size > 32 {
        factor.par_chunks_mut(size).enumerate().for_each(solve);
    } else {
        factor.chunks_mut(size.max(1)).enumerate().for_each(solve);
    }
}

/// The generalised inverse itself, of a block of up to 6 × 6.
pub(super) fn invert(block: &[f64], size: usize, threshold: f64, inverse: &mut [f64]) {
    let [mut matrix, mut factor] = [[0.0; 36]; 2];
    matrix[..block.len()].copy_from_slice(block);
    inverse_factor(&mut matrix[..block.len()], size, threshold, &mut factor[..block.len()]);
    for (i, row) in inverse.chunks_mut(size).enumerate() {
        row.iter_mut()
            .zip(factor.chunks(size))
            .for_each(|(entry, other)| *entry = short_dot(&factor[i * size..][..size], other));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_unknown_that_repeats_another_is_left_out() {
        let mut inverse = [f64::NAN; 9];
        super::invert(&[2.0, 2.0, 1.0, 2.0, 2.0, 1.0, 1.0, 1.0, 1.0], 3, 1e-9, &mut inverse);
        let expected = [1.0, 0.0, -1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 2.0];
        assert!(inverse.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-14), "{inverse:?}");
    }
}
