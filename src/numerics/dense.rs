//! Inverses of small symmetric matrices that may be singular, as coarse levels are when some of
//! their shapes repeat others.

use rayon::prelude::*;

use super::vector::short_dot;

/// Writes a generalised inverse of the `size` × `size` `matrix`, which it overwrites. An unknown
/// whose pivot has fallen below `threshold` times its diagonal is left out.
pub(super) fn invert(matrix: &mut [f64], size: usize, threshold: f64, inverse: &mut [f64]) {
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
    let solve = |(unit, x): (usize, &mut [f64])| {
        x.fill(0.0);
        x[unit] = 1.0;
        for (i, row) in matrix.chunks(size).enumerate().skip(unit) {
            x[i] = (x[i] - short_dot(&row[unit..i], &x[unit..i])) * row[i];
        }
        // The entries before `unit` follow from symmetry.
        for (i, row) in matrix.chunks(size).enumerate().skip(unit).rev() {
            let value = x[i] * row[i];
            x[i] = value;
            x[unit..i].iter_mut().zip(&row[unit..i]).for_each(|(x, l)| *x -= l * value);
        }
    };
    if size > 32 {
        inverse.par_chunks_mut(size).enumerate().for_each(solve);
    } else {
        inverse.chunks_mut(size.max(1)).enumerate().for_each(solve);
    }
    for (i, j) in (0..size).flat_map(|i| (0..i).map(move |j| (i, j))) {
        inverse[i * size + j] = inverse[j * size + i];
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_unknown_that_repeats_another_is_left_out() {
        let mut inverse = [f64::NAN; 9];
        super::invert(&mut [2.0, 2.0, 1.0, 2.0, 2.0, 1.0, 1.0, 1.0, 1.0], 3, 1e-9, &mut inverse);
        let expected = [1.0, 0.0, -1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 2.0];
        assert!(inverse.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-14), "{inverse:?}");
    }
}
