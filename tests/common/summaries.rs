//! Looking into summaries.

use wgphys::{Device, Summary};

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
