//! The built-in systems.

use crate::solvers::{Benchmark, Example, Measure, Reference, example, reference, scaled_count};

pub(super) const EXAMPLES: &[Example] = &[example!("linear", "poisson", "poisson.mtx")];

pub(super) const REFERENCES: &[Reference] = &[reference!("linear", "parabola", "chain.mtx", "ones.mtx")
    .without_warnings()
    .also_with(&["storage=csr", "preconditioner=multigrid"])];

const SMALL: Benchmark = Benchmark {
    name: "linear.small",
    scene: r#"{"rows": 15123}"#,
    unit: "us/iteration",
    counted: "rows",
    scaled: |_| Vec::new(),
    measure: Measure::Operation(super::benchmarks::prepare),
};

pub(super) const BENCHMARKS: &[Benchmark] = &[
    SMALL,
    Benchmark {
        name: "linear.large",
        scene: r#"{"rows": 4e6}"#,
        scaled: |share| vec![scaled_count("rows", 4e6, 15_625.0, share)],
        ..SMALL
    },
];
