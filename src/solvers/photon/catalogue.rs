//! The built-in photon scenes.

use crate::solvers::{Benchmark, Example, Measure, Reference, Work, benchmark_scene, example, reference, scaled_count};

pub(super) const EXAMPLES: &[Example] = &[
    example!("photon", "nai_detector"),
    example!("photon", "aluminium_slab"),
    example!("photon", "aluminium_slab_45deg"),
    example!("photon", "aluminium_response", "tube_100kV.csv"),
    example!("photon", "silicon_chip", "tube_100kV.csv"),
    example!("photon", "tg195_case2"),
];

pub(super) const REFERENCES: &[Reference] = &[
    reference!("photon", "al_slab_100keV_normal")
        .quick_with(&["histories=2e5"])
        .also_with(&["estimator=weighted", "kernels=staged"]),
    reference!("photon", "al_slab_100keV_45deg").slow(),
    reference!("photon", "water_cyl_60keV").slow().also_with(&["estimator=weighted"]),
    reference!("photon", "pb_foil_100keV").quick_with(&["histories=2e5"]),
    reference!("photon", "fe_slab_5MeV").quick_with(&["histories=1e5"]),
    reference!("photon", "nai_3x3_662keV").quick_with(&["histories=3e5"]),
    reference!("photon", "water_sphere_1MeV").slow(),
    reference!("photon", "tg195_case2_56keV").slow(),
    reference!("photon", "buildup_in_water").slow(),
    reference!("photon", "thin_foil_kerma").slow(),
    reference!("photon", "broad_beam").quick_with(&["histories=2e5"]),
    reference!("photon", "chords"),
    reference!("photon", "nested_spheres"),
    reference!("photon", "distant_bead").slow(),
];

/// A birth takes about 150 instructions, and a flight with its collision 200 and `more`.
fn work(histories: f64, collisions: f64, bytes_each: f64, more: f64) -> Work {
    Work::new(histories, collisions * bytes_each, 150.0 + collisions * (200.0 + more))
}

const MESH: Benchmark = Benchmark {
    name: "photon.mesh",
    scene: benchmark_scene!("photon.mesh"),
    unit: "histories/s",
    counted: "histories",
    scaled: |share| vec![scaled_count("histories", 4e9, 1e4, share)],
    // Each collision changes a sum of 8 bytes.
    measure: Measure::Advances(|_, done| work(done, 4.2, 16.0, 0.0)),
};

pub(super) const BENCHMARKS: &[Benchmark] = &[
    MESH,
    Benchmark {
        name: "photon.total",
        scene: benchmark_scene!("photon.total"),
        measure: Measure::Advances(|_, done| work(done, 4.2, 0.0, 0.0)),
        ..MESH
    },
    Benchmark {
        name: "photon.nested",
        scene: benchmark_scene!("photon.nested"),
        scaled: |share| vec![scaled_count("histories", 4e8, 1e4, share)],
        // The collisions are those of an analog history. A flight meets 32 cylinders, in 40 instructions each.
        measure: Measure::Advances(|_, done| work(done, 3.3, 0.0, 32.0 * 40.0)),
        ..MESH
    },
];
