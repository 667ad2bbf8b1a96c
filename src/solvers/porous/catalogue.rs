//! The built-in beds.

use crate::output::Summary;
use crate::solvers::{Benchmark, Example, Measure, Reference, Work, benchmark_scene, example, reference, scaled_count};

pub(super) const EXAMPLES: &[Example] =
    &[example!("porous", "coflow_front"), example!("porous", "hot_spot"), example!("porous", "baffle")];

pub(super) const REFERENCES: &[Reference] = &[
    reference!("porous", "darcy_flow").slow(),
    reference!("porous", "still_air").slow(),
    reference!("porous", "chimney"),
    reference!("porous", "pressure_step").slow(),
    reference!("porous", "adiabatic_runaway").slow(),
    reference!("porous", "sealed_vessel"),
    reference!("porous", "schumann_wave"),
    reference!("porous", "leading_wave").slow(),
    reference!("porous", "trailing_wave").slow(),
    reference!("porous", "forced_front").slow(),
    reference!("porous", "hot_spot").slow(),
];

/// For each cell: nine stages of about 80 bytes, and eleven cycles of about 200.
fn step(summary: &Summary, _: f64) -> Work {
    let cells = summary.result("field.conversion").map_or(f64::NAN, |field| field.values.len() as f64);
    Work::new(cells, (9.0 * 80.0 + 11.0 * 200.0) * cells, 3000.0 * cells)
}

pub(super) const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "porous.tridiagonal",
        scene: benchmark_scene!("porous.tridiagonal"),
        unit: "us",
        counted: "unknowns",
        scaled: |share| vec![scaled_count("systems", 1024.0, 16.0, share)],
        measure: Measure::Operation(super::benchmarks::prepare),
    },
    Benchmark {
        name: "porous.step",
        scene: benchmark_scene!("porous.step"),
        unit: "ms/step",
        counted: "cells",
        scaled: |share| {
            ["grid.x.count", "grid.y.count"].map(|key| scaled_count(key, 1024.0, 32.0, share.sqrt())).into()
        },
        measure: Measure::Advances(step),
    },
];
