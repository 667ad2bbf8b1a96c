//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

use crate::Device;

#[path = "../tests/common/devices.rs"]
mod devices;
pub(crate) use devices::{gpus, sized};

/// Property tests draw the same cases in every run.
pub(crate) fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), cases: 1000, failure_persistence: None, ..Config::default() }
}
