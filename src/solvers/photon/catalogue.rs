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
    reference!("photon", "water_cyl_60keV").quick_with(&["histories=1e5"]).also_with(&["estimator=weighted"]),
    reference!("photon", "pb_foil_100keV").quick_with(&["histories=2e5"]),
    reference!("photon", "fe_slab_5MeV").quick_with(&["histories=1e5"]),
    reference!("photon", "nai_3x3_662keV").quick_with(&["histories=3e5"]),
    reference!("photon", "water_sphere_1MeV").slow(),
    reference!("photon", "tg195_case2_56keV").slow(),
    reference!("photon", "buildup_in_water").slow(),
    reference!("photon", "thin_foil_kerma").quick_with(&["histories=2e5"]),
    reference!("photon", "broad_beam").quick_with(&["histories=5e4"]),
    reference!("photon", "chords"),
    reference!("photon", "nested_spheres"),
    reference!("photon", "distant_bead").slow(),
];

/// Of a birth, and of a flight with its collision: estimates from the shaders.
const OPERATIONS: [f64; 2] = [150.0, 200.0];

const MESH: Benchmark = Benchmark {
    name: "photon.mesh",
    scene: benchmark_scene!("photon.mesh"),
    unit: "histories/s",
    counted: "histories",
    scaled: |share| vec![scaled_count("histories", 4e9, 1e4, share)],
    // A history has about COLLISIONS collisions, and each changes a sum of 8 bytes.
    measure: Measure::Advances(|_, done| Work::new(done, 16.0 * 5.0, OPERATIONS[0] + 5.0 * OPERATIONS[1])),
};

pub(super) const BENCHMARKS: &[Benchmark] = &[
    MESH,
    Benchmark {
        name: "photon.total",
        scene: benchmark_scene!("photon.total"),
        measure: Measure::Advances(|_, done| Work::new(done, 0.0, OPERATIONS[0] + 5.0 * OPERATIONS[1])),
        ..MESH
    },
    Benchmark {
        name: "photon.nested",
        scene: benchmark_scene!("photon.nested"),
        scaled: |share| vec![scaled_count("histories", 4e8, 1e4, share)],
        measure: Measure::Advances(|_, done| Work::new(done, 0.0, OPERATIONS[0] + 5.0 * OPERATIONS[1])),
        ..MESH
    },
];
