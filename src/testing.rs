//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

use crate::Device;

#[path = "../tests/common/devices.rs"]
mod devices;
#[path = "../tests/common/samples.rs"]
mod samples;
pub(crate) use devices::{choice, gpus, sized};
pub(crate) use samples::sample;

/// Property tests draw the same cases in every run.
pub(crate) fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), cases: 1000, failure_persistence: None, ..Config::default() }
}

/// A device for a test to lose; in software if possible, since some drivers mind devices that come and go.
pub(crate) fn spare_device() -> &'static Device {
    gpus();
    let choice = if crate::gpu::adapters().iter().any(|adapter| adapter.kind == "software") { "software" } else { "0" };
    Box::leak(Box::new(Device::open(Some(choice), true).unwrap()))
}
