//! The physics of the photon solver, through the library's public interface.

mod closed_forms;
mod consistency;
#[path = "../common/devices.rs"]
mod devices;
mod references;
mod sources;
mod stopping;

use std::ops::ControlFlow;

use devices::{gpus, sized};
use serde_json::{Value, json};
use wgphys::{Device, Scene, Status, Summary};

/// μ/ρ at 100 keV in XCOM, times the built-in density: 1/cm.
const MU_AL: f64 = 0.17042 * 2.6989;
const MU_PB: f64 = 5.5491 * 11.35;

fn gpu() -> &'static Device {
    &gpus()[0]
}

fn cpu() -> Device {
    Device::open(Some("cpu"), false).unwrap()
}

/// The shaders and their oracle, each with the size of a run: a host gets no more than a hundredth of a full one.
fn both(small: f64, full: f64) -> [(Device, u64); 2] {
    [(gpu().clone(), sized(small, full)), (cpu(), sized(small, small.max(full / 100.0)))]
}

fn pencil(position: [f64; 3], direction: [f64; 3], energy: f64) -> Value {
    json!({"beam": {"pencil": {"position": position, "direction": direction}}, "spectrum": {"lines": [{"energy": energy}]}})
}

fn slab(material: &str, thickness: f64) -> Value {
    json!([{"name": "slab", "material": material, "shape": {"slab": {"z": [0, thickness]}}}])
}

fn bins(from: f64, to: f64, count: usize) -> Value {
    json!({"from": from, "to": to, "count": count})
}

/// Completes `keys` to a scene in cm, keV and g/cm³.
fn scene(mut keys: Value) -> Scene {
    keys["version"] = json!(1);
    keys["solver"] = json!("photon");
    keys["units"] = json!({"length": "cm", "area": "cm2", "energy": "keV", "density": "g/cm3"});
    Scene::parse(&keys.to_string(), "test.json", &[]).unwrap()
}

/// Runs to the end; the energy must balance.
fn finish(scene: &Scene, device: &Device) -> Summary {
    let summary = scene.run(device, |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(summary.status(), Status::Complete, "{:?}", summary.checks());
    summary
}

fn run(keys: Value, device: &Device) -> Summary {
    finish(&scene(keys), device)
}

/// A result's values, each with its error.
fn read(summary: &Summary, name: &str) -> Vec<(f64, f64)> {
    let result = summary.result(name).unwrap_or_else(|| panic!("no result {name}"));
    result
        .values()
        .iter()
        .enumerate()
        .map(|(i, &value)| (value, result.sigmas().map_or(0.0, |sigmas| sigmas[i])))
        .collect()
}

fn one(summary: &Summary, name: &str) -> (f64, f64) {
    read(summary, name)[0]
}

/// |ours - reference| ≤ 4 σ + `tolerance` × reference, with both errors in σ.
#[track_caller]
fn assert_agrees(ours: (f64, f64), reference: (f64, f64), tolerance: f64, label: &str) {
    let allowed = 4.0 * ours.1.hypot(reference.1) + tolerance * reference.0.abs();
    println!(
        "{label}: {:.7e} ± {:.1e} against {:.7e}, {:+.4} %",
        ours.0,
        ours.1,
        reference.0,
        100.0 * (ours.0 / reference.0 - 1.0)
    );
    assert!((ours.0 - reference.0).abs() <= allowed, "{label}: {ours:?} against {reference:?}");
}

#[track_caller]
fn assert_exact(ours: (f64, f64), exact: f64, tolerance: f64, label: &str) {
    assert_agrees(ours, (exact, 0.0), tolerance, label);
}

fn has_warning(summary: &Summary, code: &str) -> bool {
    summary.warnings().iter().any(|warning| warning.code() == code)
}
