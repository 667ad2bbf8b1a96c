//! The built-in photon scenes.

use crate::solvers::{Benchmark, Example, Measure, benchmark, example};

const RATE: Measure = Measure::Rate { work: "histories" };

pub(super) const EXAMPLES: &[Example] = &[
    example!("photon", "nai_detector"),
    example!("photon", "aluminium_slab"),
    example!("photon", "aluminium_slab_45deg"),
    example!("photon", "aluminium_response", "tube_100kV.csv"),
    example!("photon", "silicon_chip", "tube_100kV.csv"),
    example!("photon", "tg195_case2"),
];

pub(super) const BENCHMARKS: &[Benchmark] =
    &[benchmark!("photon.mesh", RATE), benchmark!("photon.total", RATE), benchmark!("photon.nested", RATE)];
