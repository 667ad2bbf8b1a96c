//! Looking into summaries.

use std::ops::ControlFlow;

use wgphys::{Device, Scene, Status, Summary};

pub fn cpu() -> Device {
    Device::open(Some("cpu"), false).unwrap()
}

pub fn values<'a>(summary: &'a Summary, name: &str) -> &'a [f64] {
    summary.result(name).unwrap_or_else(|| panic!("no result {name}")).values()
}

pub fn one(summary: &Summary, name: &str) -> f64 {
    values(summary, name)[0]
}

#[track_caller]
pub fn assert_within(ours: f64, reference: f64, tolerance: f64, label: &str) {
    println!("{label}: {ours:.7e} against {reference:.7e}, {:+.1e}", ours / reference - 1.0);
    assert!((ours / reference - 1.0).abs() <= tolerance, "{label}: {ours:e} against {reference:e}");
}

pub fn has_warning(summary: &Summary, code: &str) -> bool {
    summary.warnings().iter().any(|warning| warning.code() == code)
}

/// Runs to the end; the solver's own checks must hold.
#[track_caller]
pub fn finish(scene: &Scene, device: &Device) -> Summary {
    let summary = scene.run(device, |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(summary.status(), Status::Complete, "{:?}", summary.checks());
    summary
}

#[allow(dead_code, reason = "not every solver's tests use it")]
#[track_caller]
pub fn assert_near(ours: f64, reference: f64, tolerance: f64, label: &str) {
    println!("{label}: {ours:.9e} against {reference:.9e}, off by {:+.1e}", ours - reference);
    assert!((ours - reference).abs() <= tolerance, "{label}: {ours:e} against {reference:e}");
}
