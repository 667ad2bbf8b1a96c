//! The GPU layer and `shaders/common/`, with and without optional features.

mod faults;

use std::sync::Arc;
use std::time::Duration;

use super::buffer::UPLOAD_BYTES;
use super::device::choose;
use super::{DeviceInfo, Gpu, Pacer, Stream};

fn gpus() -> impl Iterator<Item = &'static Arc<Gpu>> {
    crate::testing::gpus().iter().map(|device| device.gpu().expect("WGPHYS_TEST_DEVICE must be an adapter"))
}

#[test]
fn a_device_is_chosen_by_index_kind_or_unambiguous_name() {
    let adapter = |name: &str, kind| DeviceInfo { name: name.into(), kind, ..DeviceInfo::cpu() };
    let adapters = [adapter("NVIDIA RTX 4090", "gpu"), adapter("NVIDIA H100", "gpu"), adapter("llvmpipe", "software")];
    for (choice, index) in [("1", 1), ("gpu", 0), ("software", 2), ("h100", 1), ("4090", 0)] {
        assert_eq!(choose(choice, &adapters).unwrap(), index);
    }
    assert!(choose("nvidia", &adapters).unwrap_err().to_string().contains("several devices match"));
    assert!(choose("3", &adapters).unwrap_err().to_string().contains("no such device"));
    assert!(choose("gpu", &adapters[2..]).unwrap_err().to_string().contains("driver"));
}

#[test]
fn a_portable_device_has_no_features_and_the_default_limits() {
    let portable = &gpus().nth(1).unwrap().device;
    assert_eq!(
        (portable.features(), portable.limits()),
        (wgpu::Features::CORE_FEATURES_AND_LIMITS, wgpu::Limits::default())
    );
}

#[test]
fn an_upload_of_several_pieces_arrives_whole() {
    let words = Vec::from_iter(1..=(2 * UPLOAD_BYTES / 4 + 7) as u32);
    for gpu in gpus() {
        let buffer = gpu.storage("the words", words.len() + 5).unwrap();
        gpu.write_from(&buffer, 3, &words);
        assert!(Stream::new(gpu).unwrap().read(&buffer).unwrap() == [&[0; 3], &words[..], &[0; 2]].concat());
    }
}

#[test]
fn pieces_settle_at_a_tenth_of_a_second() {
    let mut pacer = Pacer::new(1024, 1 << 28);
    for rate in [1e9, 50.0, 1e6] {
        for _ in 0..10 {
            let piece = pacer.next(1 << 50);
            pacer.record(piece, Duration::from_secs_f64(piece as f64 / rate));
        }
        assert!((pacer.next(1 << 50) as f64 - 0.1 * rate).abs() <= 1.0 + 1e-6 * rate);
    }
    assert_eq!(pacer.next(150_000), 75_000);
}
