//! Batches against the moments of a die, however its throws are divided.

use super::*;
use crate::numerics::random::Random;
use crate::numerics::shard::Shard;

fn dice(samples: Range<u64>, first_size: u64, piece: u64) -> Batches {
    let mut batches = Batches::new(1, first_size, Vec::new(), samples.start);
    while batches.next < samples.end {
        let (start, count) = (batches.next, piece.min(batches.room()).min(samples.end - batches.next));
        batches.add(count, |_| (start..start + count).map(|i| u128::from(Random::new(1, i).word() % 6)).sum());
    }
    batches
}

fn saved(batches: &Batches) -> Vec<u64> {
    let mut counts = Vec::new();
    batches.save(&mut |count| counts.push(count));
    counts
}

fn joined(shards: impl Iterator<Item = Shard>, samples: u64, first_size: u64) -> Batches {
    let mut all = dice(0..0, first_size, 1);
    for shard in shards {
        all.join(&all.restored(&mut saved(&dice(shard.of(0..samples), first_size, 7)).into_iter()).unwrap());
    }
    all
}

#[test]
fn shards_do_not_matter() {
    for (first_size, count) in [(156, 1), (156, 2), (156, 7), (156, 500), (156, 10_007), (3, 5), (3, 64)] {
        let all = joined((0..count).map(|index| Shard { index, count }), 10_007, first_size);
        assert_eq!(saved(&all), saved(&dice(0..10_007, first_size, 1000)), "{count} shards");
    }
}

#[test]
fn missing_shards_leave_the_error_of_the_samples_that_are_there() {
    let some = joined((0..300).step_by(3).map(|index| Shard { index, count: 300 }), 300_000, 300_000 / 64);
    let (estimate, sigma) = (some.estimate(0), (35.0 / 12.0 / 100_000_f64).sqrt());
    assert!(some.samples() == 100_000 && (estimate.mean - 2.5).abs() < 4.0 * sigma);
    assert!((estimate.sigma / sigma - 1.0).abs() < 4.0 / (2.0 * some.closed as f64).sqrt());
}

#[test]
fn growing_batches_give_the_error_of_a_die() {
    let batches = dice(0..100_003, 1, u64::MAX);
    let (estimate, sigma) = (batches.estimate(0), (35.0 / 12.0 / 100_003_f64).sqrt());
    assert!((estimate.mean - 2.5).abs() < 4.0 * sigma);
    assert!((estimate.sigma / sigma - 1.0).abs() < 4.0 / (2.0 * batches.closed as f64).sqrt());
}

#[test]
fn pieces_do_not_matter() {
    assert_eq!(saved(&dice(0..10_000, 150, 7)), saved(&dice(0..10_000, 150, 1000)));
}

#[test]
fn few_batches_give_no_error() {
    assert!(dice(0..31, 1, 1).estimate(0).sigma.is_nan());
    assert!(dice(0..32, 1, 1).estimate(0).sigma > 0.0);
}

#[test]
fn sums_go_past_64_bits() {
    let mut batches = Batches::new(1, 1 << 34, Vec::new(), 0);
    for _ in 0..64 * 64 {
        batches.add(1 << 28, |_| 3 << 60);
    }
    assert_eq!(batches.estimate(0), Estimate { mean: 3.0 * 2f64.powi(32), sigma: 0.0 });
}
