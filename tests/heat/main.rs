//! The physics of the heat solver, through the library's public interface.

#[path = "../common/devices.rs"]
mod devices;
mod extremes;
mod input;
mod methods;
mod steady;
#[path = "../common/summaries.rs"]
mod summaries;
mod transient;

use std::f64::consts::PI;
use std::ops::ControlFlow;

use devices::{gpus, sized};
use serde_json::{Value, json};
use summaries::{assert_near, assert_within, cpu, finish, has_warning, one, values};
use wgphys::{Device, Error, Scene, Status, Summary};

const CRYOGENIC_CELL: &str = include_str!("../../scenes/heat/cryogenic_cell.json");
const LASER_SPOT: &str = include_str!("../../scenes/heat/laser_spot.json");
const CELSIUS: f64 = 273.15;

/// With no optional feature.
fn gpu() -> &'static Device {
    &gpus()[1]
}

fn axis(from: f64, to: f64, count: u64) -> Value {
    json!({"from": from, "to": to, "count": count})
}

fn solid(conductivity: f64, capacity: f64) -> Value {
    json!({"solid": {"conductivity": conductivity, "heat_capacity": capacity}})
}

/// In SI, and by default all of the material `solid`.
fn load(keys: Value) -> Result<Scene, Error> {
    let mut scene = json!({"version": 1, "solver": "heat", "units": "SI", "regions": [{"material": "solid"}]});
    scene.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    Scene::parse(&scene.to_string(), "test.json", &[])
}

#[track_caller]
fn run(keys: Value, device: &Device) -> Summary {
    finish(&load(keys).unwrap(), device)
}

/// `error` takes the cells' width over that of the finest grid.
#[track_caller]
fn assert_second_order(label: &str, error: impl Fn(u64) -> f64) -> f64 {
    let [coarse, middle, fine] = [4, 2, 1].map(error);
    println!(
        "{label}: errors {coarse:.2e}, {middle:.2e}, {fine:.2e}; ratios {:.2}, {:.2}",
        coarse / middle,
        middle / fine
    );
    assert!([coarse / middle, middle / fine].iter().all(|ratio| (3.3..4.9).contains(ratio)), "{label}");
    fine.abs()
}

/// The largest error of some results, each at an output.
fn largest_error(summary: &Summary, expected: &[(&str, usize, f64)]) -> f64 {
    let errors = expected.iter().map(|&(name, output, value)| (values(summary, name)[output] - value).abs());
    errors.max_by(f64::total_cmp).unwrap()
}

/// Of float64 in C order.
fn npy(shape: &str, values: impl Iterator<Item = f64>) -> tempfile::NamedTempFile {
    let header = format!("{:117}\n", format!("{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}, }}"));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &Vec::from_iter(values.flat_map(f64::to_le_bytes))].concat(),
    )
    .unwrap();
    file
}
