//! The built-in plates.

use crate::output::Summary;
use crate::solvers::{Benchmark, Example, Measure, Reference, Work, benchmark_scene, example, reference};

pub(super) const EXAMPLES: &[Example] = &[example!("plate", "perforated_plate"), example!("plate", "permanent_set")];

pub(super) const REFERENCES: &[Reference] = &[
    reference!("plate", "simple_square"),
    reference!("plate", "clamped_square").slow(),
    reference!("plate", "simple_disc").slow(),
    reference!("plate", "clamped_disc").slow().also_with(&["preconditioner=jacobi"]),
    reference!("plate", "annulus").slow(),
    reference!("plate", "one_hole").slow(),
    reference!("plate", "four_holes").slow(),
    reference!("plate", "twist"),
    reference!("plate", "creep_and_recovery"),
    reference!("plate", "plastic_sector").slow(),
    reference!("plate", "plastic_disc").slow(),
    reference!("plate", "creep_with_plasticity").slow(),
];

/// An iteration passes about eight times through a matrix of 21 values a row.
fn work(summary: &Summary) -> Work {
    let values = 8.0 * 21.0 * summary.number("unknowns") * summary.number("iterations");
    Work::new(summary.number("unknowns"), 4.0 * values, values)
}

/// From the element size in mm, and the result's tolerance in %, at the full size. The error goes as the size squared.
fn coarser(size: f64, tolerance: f64, share: f64) -> Vec<String> {
    // An element stays below a quarter of a hole's radius.
    let share = share.max((size / 27.2).powi(2));
    vec![
        format!("geometry.element_size={}mm", size / share.sqrt()),
        format!("expect.0.tolerance={}%", tolerance / share),
    ]
}

const ELASTIC: Benchmark = Benchmark {
    name: "plate.elastic",
    scene: benchmark_scene!("plate.elastic"),
    unit: "s",
    counted: "unknowns",
    scaled: |share| coarser(1.7, 0.003, share),
    measure: Measure::WholeRun(work),
};

pub(super) const BENCHMARKS: &[Benchmark] = &[
    ELASTIC,
    Benchmark {
        name: "plate.inelastic",
        scene: benchmark_scene!("plate.inelastic"),
        scaled: |share| coarser(3.4, 0.05, share),
        ..ELASTIC
    },
];
