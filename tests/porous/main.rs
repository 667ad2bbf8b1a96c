//! The physics of the porous solver, through the library's public interface.

mod closed_forms;
#[path = "../common/devices.rs"]
mod devices;
mod fronts;
mod input;
mod schemes;
mod steps;
#[path = "../common/summaries.rs"]
mod summaries;
mod surfaces;

use std::ops::ControlFlow;

use devices::{gpus, sized};
use serde_json::{Value, json};
use summaries::{assert_near, assert_within, cpu, finish, has_warning, one, values};
use wgphys::{Device, Error, Scene, Status, Summary};

const GAS_CONSTANT: f64 = 8.314_462_618 / 0.029;
const ATMOSPHERE: f64 = 101_325.0;

/// With no optional feature.
fn gpu() -> &'static Device {
    &gpus()[1]
}

fn viscosity(temperature: f64) -> f64 {
    1.458e-6 * temperature.powf(1.5) / (temperature + 110.4)
}

fn axis(to: f64, count: u64) -> Value {
    json!({"from": 0, "to": to, "count": count})
}

fn open(side: &str, overpressure: f64) -> Value {
    json!({"side": side, "open": {"overpressure": overpressure}})
}

fn forced(side: &str, mass_flux: f64) -> Value {
    json!({"side": side, "inflow": {"mass_flux": mass_flux}})
}

/// So much above 300 K, up to a height.
fn hot_foot(rise: f64, height: f64) -> Value {
    json!({"formula": format!("300 + {rise} * 0.5 * (1 - tanh((y - {height}) / 0.01))")})
}

/// Objects are merged key by key.
fn with(mut base: Value, changes: Value) -> Value {
    for (key, value) in changes.as_object().unwrap().clone() {
        base[&key] = if base[&key].is_object() && value.is_object() { with(base[&key].take(), value) } else { value };
    }
    base.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    base
}

/// In SI, and of the preset.
fn load(keys: Value) -> Result<Scene, Error> {
    let scene = json!({"version": 1, "solver": "porous", "units": "SI", "bed": {"preset": "dry_bed"}});
    Scene::parse(&with(scene, keys).to_string(), "test.json", &[])
}

/// Its balances must hold: within 1e-5 on a line, or 1e-10 on the host, and otherwise within 1e-3.
#[track_caller]
fn run(keys: Value, device: &Device) -> Summary {
    let summary = finish(&load(keys).unwrap(), device);
    println!("{:?}", Vec::from_iter(summary.checks().iter().map(|check| check.detail())));
    summary
}

/// With no reaction and no gravity.
fn inert(keys: Value) -> Value {
    with(json!({"bed": {"rate_constant": 0}, "ambient": {"gravity": 0}}), keys)
}

/// A field along y, linear between the centres of cells.
fn at_height(summary: &Summary, name: &str, y: f64) -> f64 {
    let field = summary.result(&format!("field.{name}")).unwrap();
    let centres = Vec::from_iter(field.edges("y").unwrap().windows(2).map(|ends| ends[0].midpoint(ends[1])));
    let above = centres.partition_point(|&centre| centre < y).clamp(1, centres.len() - 1);
    let [low, high] = [above - 1, above].map(|cell| field.values()[cell]);
    low + (high - low) * (y - centres[above - 1]) / (centres[above] - centres[above - 1])
}

fn largest_difference(a: &Summary, b: &Summary, name: &str) -> f64 {
    values(a, name).iter().zip(values(b, name)).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

/// A forced front in a column.
fn column(cells: u64, time: Value) -> Value {
    json!({
        "grid": {"y": axis(0.5, cells)}, "boundaries": [open("y_min", 200.0), open("y_max", 0.0)],
        "initial": {"temperature": hot_foot(500.0, 0.05)}, "time": time,
    })
}

/// Half of a hot spot under natural draught.
fn hot_spot(across: u64, time: Value) -> Value {
    json!({
        "grid": {"x": axis(0.25, across), "y": axis(0.5, 2 * across)}, "bed": {"permeability": 5e-8},
        "boundaries": [open("y_min", 0.0), open("y_max", 0.0)], "time": time,
        "initial": {"temperature": {"formula": "300 + 250 * (1 - tanh((sqrt(x^2 + (y - 0.125)^2) - 0.06) / 0.01))"}},
    })
}
