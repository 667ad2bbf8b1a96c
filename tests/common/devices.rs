//! The devices and sizes that tests run on, shared by the unit and the integration tests.
//!
//! `WGPHYS_TEST_DEVICE` chooses the adapter as `--device` does; the default is the first.
//! With `WGPHYS_TEST_FULL` set, statistical tests run at the full size, which wants a real GPU.

use std::sync::LazyLock;

use super::Device;

pub fn choice() -> String {
    std::env::var("WGPHYS_TEST_DEVICE").unwrap_or("0".into())
}

/// The adapter with its optional features, and without. A missing adapter fails the test.
pub fn gpus() -> &'static [Device; 2] {
    static DEVICES: LazyLock<[Device; 2]> = LazyLock::new(|| {
        [false, true]
            .map(|portable| Device::open(Some(&choice()), portable).expect("tests need an adapter: run ./test.sh"))
    });
    &DEVICES
}

pub fn sized(small: f64, full: f64) -> u64 {
    (if std::env::var_os("WGPHYS_TEST_FULL").is_some() { full } else { small }) as u64
}
