//! The physics of the TASEP solver, through the library's public interface.

mod chains;
#[path = "../common/devices.rs"]
mod devices;
mod input;
mod master_equation;
mod rings;
mod scaling;
#[path = "../common/summaries.rs"]
mod summaries;
mod theory;

use std::ops::ControlFlow;

use devices::{gpus, sized};
use serde_json::{Value, json};
use summaries::{assert_near, assert_within, cpu, finish, has_warning, one, values};
use wgphys::{Device, Error, Scene, Status, Summary};

/// The standard errors that chance is allowed, in some thousand comparisons.
const SIGMAS: f64 = 5.0;

/// With no optional feature.
fn gpu() -> &'static Device {
    &gpus()[1]
}

fn references(kind: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(include_str!("references.json")).unwrap()[kind]["cases"].as_array().unwrap().clone()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn ring(sites: impl Into<Value>, particles: impl Into<Value>) -> Value {
    json!({"ring": {"sites": sites.into(), "particles": particles.into()}})
}

/// Keys that are null are left out.
fn load(keys: Value) -> Result<Scene, Error> {
    let mut scene = json!({"version": 1, "solver": "tasep", "picture_steps": 0});
    scene.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone().into_iter().filter(|key| !key.1.is_null()));
    Scene::parse(&scene.to_string(), "test.json", &[])
}

#[track_caller]
fn run(keys: Value) -> Summary {
    finish(&load(keys).unwrap(), gpu())
}

/// By how many standard errors a result misses a reference that has its own.
fn miss(summary: &Summary, name: &str, index: usize, [reference, error]: [f64; 2]) -> f64 {
    let result = summary.result(name).unwrap();
    // The references have ten digits.
    let sigma = result.sigmas().unwrap()[index].hypot(error).hypot(1e-9 * reference.abs().max(1.0));
    println!("{name}[{index}]: {:.7e} against {reference:.7e} ± {sigma:.1e}", result.values()[index]);
    (result.values()[index] - reference).abs() / sigma
}

#[track_caller]
fn assert_agrees(summary: &Summary, name: &str, index: usize, reference: f64) {
    assert!(miss(summary, name, index, [reference, 0.0]) <= SIGMAS, "{name}[{index}]");
}

/// `references` and their `errors`, if any, have four cumulants for each time.
#[track_caller]
fn assert_cumulants(summary: &Summary, prefix: &str, references: &Value, errors: &Value) {
    for (time, row) in references.as_array().unwrap().iter().enumerate() {
        for order in 0..4 {
            let (name, error) =
                (format!("{prefix}.cumulant{}", order + 1), errors[time][order].as_f64().unwrap_or(0.0));
            assert!(miss(summary, &name, time, [number(&row[order]), error]) <= SIGMAS, "{name}[{time}]");
        }
    }
}
