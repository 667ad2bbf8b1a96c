//! The built-in machines.

use super::benchmarks::{deposit, poisson, track};
use crate::output::Summary;
use crate::solvers::{Benchmark, Example, Measure, Reference, Work, benchmark_scene, example, reference, scaled_count};

pub(super) const EXAMPLES: &[Example] = &[
    example!("beam", "cyclotron"),
    example!("beam", "cyclotron_space_charge"),
    example!("beam", "buncher"),
    example!("beam", "injection_chain"),
];

pub(super) const REFERENCES: &[Reference] = &[
    reference!("beam", "gyro_orbit").slow(),
    reference!("beam", "weak_focusing"),
    reference!("beam", "axisymmetric_map", "magnet_rz.csv").slow(),
    reference!("beam", "median_plane_map", "magnet_polar.csv"),
    reference!("beam", "harmonic_well", "well.csv"),
    reference!("beam", "gaussian_gap"),
    reference!("beam", "thin_gap"),
    reference!("beam", "gap_profile", "rising_voltage.txt"),
    reference!("beam", "sector_focusing"),
    reference!("beam", "ballistic_bunching").slow(),
    reference!("beam", "spiral_inflector"),
    reference!("beam", "long_drift").slow(),
    reference!("beam", "round_aperture"),
    reference!("beam", "coulomb_explosion").slow(),
    reference!("beam", "gaussian_expansion").slow(),
    reference!("beam", "continuous_beam"),
    reference!("beam", "beam_in_a_pipe").slow(),
    reference!("beam", "cyclotron").slow(),
    reference!("beam", "cyclotron_bunch").slow(),
    reference!("beam", "cyclotron_space_charge").slow(),
];

/// A step with space charge reads an ion four times and writes it once.
fn step(summary: &Summary, nodes: f64) -> Work {
    let (ions, grid) = (summary.number("injected"), poisson::work(nodes));
    Work::new(ions, 5.0 * 32.0 * ions + grid.bytes, 400.0 * ions + grid.operations)
}

/// Along each axis, for about this `share` of a cube's nodes.
fn side(full: f64, share: f64) -> f64 {
    (full * share.cbrt()).log2().round().exp2().max(64.0)
}

/// The same for the grounded box.
fn box_side(share: f64) -> f64 {
    if share > 0.125 { 32.0 } else { 16.0 }
}

fn large(share: f64) -> Vec<String> {
    // The error of the sizes goes as the cell's square.
    let (side, ions) = (side(256.0, share), scaled_count("bunch.particles", 1e7, 1e5, share));
    let tolerance = (0.25_f64).max((64.0 / side).powi(2));
    vec![ions, format!("space_charge.nodes={side}"), format!("expect.0.tolerance={tolerance}%")]
}

pub(super) const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "beam.track",
        scene: benchmark_scene!("beam.track"),
        unit: "particle-steps/s",
        counted: "particles",
        scaled: |share| vec![scaled_count("bunch.particles", 1e6, 64.0, share)],
        measure: Measure::Operation(track::prepare),
    },
    Benchmark {
        name: "beam.deposit",
        scene: benchmark_scene!("beam.deposit"),
        unit: "particles/s",
        counted: "particles",
        scaled: |share| vec![scaled_count("bunch.particles", 1e7, 1e4, share)],
        measure: Measure::Operation(deposit::prepare),
    },
    Benchmark {
        name: "beam.poisson",
        scene: benchmark_scene!("beam.poisson"),
        unit: "us",
        counted: "nodes",
        scaled: |share| vec![format!("nodes={}", side(128.0, share))],
        measure: Measure::Operation(poisson::prepare),
    },
    Benchmark {
        name: "beam.step",
        scene: benchmark_scene!("beam.step"),
        unit: "us/step",
        counted: "particles",
        scaled: |share| {
            vec![scaled_count("bunch.particles", 1e5, 1500.0, share), format!("space_charge.nodes={}", box_side(share))]
        },
        measure: Measure::Advances(|summary, _| step(summary, box_side(summary.number("injected") / 1e5).powi(3))),
    },
    Benchmark {
        name: "beam.large",
        scene: benchmark_scene!("beam.large"),
        unit: "ms/step",
        counted: "particles",
        scaled: large,
        measure: Measure::Advances(|summary, _| step(summary, side(256.0, summary.number("injected") / 1e7).powi(3))),
    },
];
