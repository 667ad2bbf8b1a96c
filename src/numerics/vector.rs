//! Long vectors on the host. Sums do not depend on the number of threads.

use rayon::prelude::*;

/// Fewer values than this are not worth a thread.
const CHUNK: usize = 1 << 14;

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let sums: Vec<f64> = a.par_chunks(CHUNK).zip(b.par_chunks(CHUNK)).map(|(a, b)| short_dot(a, b)).collect();
    sums.iter().sum()
}

/// On one thread, in eight sums that do not wait for each other.
pub(super) fn short_dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|i| sums[i] += a[i] * b[i]);
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

pub(crate) fn norm(a: &[f64]) -> f64 {
    dot(a, a).sqrt()
}

/// The largest magnitude; infinite if any value is not finite.
pub(crate) fn largest(a: &[f64]) -> f64 {
    let size = |&value: &f64| if value.is_nan() { f64::INFINITY } else { value.abs() };
    a.par_iter().with_min_len(CHUNK).map(size).reduce(|| 0.0, f64::max)
}

/// a = `rule`(a, b), entry by entry.
pub(crate) fn update(a: &mut [f64], b: &[f64], rule: impl Fn(f64, f64) -> f64 + Sync) {
    a.par_iter_mut().zip(b).with_min_len(CHUNK).for_each(|(a, &b)| *a = rule(*a, b));
}

pub(crate) fn scaled(a: &[f64], factor: f64) -> Vec<f64> {
    a.par_iter().with_min_len(CHUNK).map(|value| value * factor).collect()
}
