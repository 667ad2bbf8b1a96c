//! The built-in photon scenes.

use crate::solvers::{Benchmark, Example};

macro_rules! example {
    ($name:literal $(, $file:literal)*) => {
        Example {
            name: $name,
            scene: include_str!(concat!("../../../scenes/photon/", $name, ".json")),
            files: &[$(($file, include_str!(concat!("../../../scenes/photon/", $file)))),*],
        }
    };
}

macro_rules! benchmark {
    ($name:literal) => {
        Benchmark {
            name: $name,
            scene: include_str!(concat!("../../../benches/scenes/", $name, ".json")),
            work: "histories",
        }
    };
}

pub(super) const EXAMPLES: &[Example] = &[
    example!("nai_detector"),
    example!("aluminium_slab"),
    example!("aluminium_slab_45deg"),
    example!("aluminium_response", "tube_100kV.csv"),
    example!("silicon_chip", "tube_100kV.csv"),
    example!("tg195_case2"),
];

pub(super) const BENCHMARKS: &[Benchmark] =
    &[benchmark!("photon.mesh"), benchmark!("photon.total"), benchmark!("photon.nested")];
