//! The built-in ensembles.

use crate::solvers::{Benchmark, Example, Measure, Reference, Work, benchmark_scene, example, reference, scaled_count};

pub(super) const EXAMPLES: &[Example] =
    &[example!("tasep", "kpz_collapse"), example!("tasep", "tracy_widom"), example!("tasep", "slow_site")];

pub(super) const REFERENCES: &[Reference] = &[
    reference!("tasep", "backward_ring").quick_with(&["samples=1e5"]),
    reference!("tasep", "parallel_ring").quick_with(&["samples=1e5"]),
    reference!("tasep", "generalised_ring").quick_with(&["samples=1e5"]),
    reference!("tasep", "forward_ring").quick_with(&["samples=1e5"]),
    reference!("tasep", "random_ring").quick_with(&["samples=1e5"]),
    reference!("tasep", "open_chain").quick_with(&["samples=2e4"]),
    reference!("tasep", "crossover").quick_with(&["samples=2e4"]),
    reference!("tasep", "step_on_a_line").quick_with(&["samples=2e3"]),
    reference!("tasep", "long_ring").quick_with(&["samples=128"]),
];

/// A word holds 16 particles. Its sweep takes about 12 instructions, and each random word 10 more.
fn work(done: f64, random_words: f64) -> Work {
    Work::new(done, 0.0, (12.0 + 10.0 * random_words) / 16.0)
}

const HALF: Benchmark = Benchmark {
    name: "tasep.half",
    scene: benchmark_scene!("tasep.half"),
    unit: "particle updates/s",
    counted: "particle updates",
    scaled: |share| vec![scaled_count("samples", 1_048_576.0, 64.0, share)],
    measure: Measure::Advances(|_, done| work(done, 1.0)),
};

pub(super) const BENCHMARKS: &[Benchmark] = &[
    HALF,
    Benchmark {
        name: "tasep.any",
        scene: benchmark_scene!("tasep.any"),
        // So many decide 16 coins, on average.
        measure: Measure::Advances(|_, done| work(done, 5.4)),
        ..HALF
    },
];
