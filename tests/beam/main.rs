//! The physics of the beam solver, through the library's public interface.

#[path = "../common/devices.rs"]
mod devices;
mod input;
mod losses;
mod maps;
mod psi_ring;
mod runs;
#[path = "../common/samples.rs"]
mod samples;
mod space_charge;
#[path = "../common/summaries.rs"]
mod summaries;
mod tracking;

use std::f64::consts::{PI, TAU};
use std::io::Write;
use std::ops::ControlFlow;

use devices::{gpus, sized};
use glam::DVec3;
use serde_json::{Value, json};
use summaries::{assert_near, assert_within, cpu, finish, has_warning, one, values};
use tempfile::NamedTempFile;
use wgphys::{Device, Error, Scene, Summary};

const LIGHT: f64 = 299_792_458.0;
/// In keV.
const PROTON: f64 = 938_272.088_2;
const CYCLOTRON: &str = include_str!("../../scenes/beam/cyclotron.json");
const CHAIN: &str = include_str!("../../scenes/beam/injection_chain.json");

// The columns of a list of particles, after position and momentum.
const TIME: usize = 6;
const ID: usize = 8;
const ENERGY: usize = 9;

/// With no optional feature.
fn gpu() -> &'static Device {
    &gpus()[1]
}

/// βγ of a proton of `energy` keV.
fn momentum(energy: f64) -> f64 {
    (energy / PROTON * (2.0 + energy / PROTON)).sqrt()
}

fn speed(energy: f64) -> f64 {
    LIGHT * momentum(energy) / momentum(energy).hypot(1.0)
}

/// Protons, in SI and keV.
fn load(keys: Value) -> Result<Scene, Error> {
    let mut scene =
        json!({"version": 1, "solver": "beam", "units": {"base": "SI", "energy": "keV"}, "species": "proton"});
    scene.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    Scene::parse(&scene.to_string(), "test.json", &[])
}

fn example(text: &str, settings: &[&str]) -> Scene {
    Scene::parse(text, "example.json", settings).unwrap()
}

#[track_caller]
fn run(keys: Value, device: &Device) -> Summary {
    finish(&load(keys).unwrap(), device)
}

fn rows<'a>(summary: &'a Summary, name: &str) -> Vec<&'a [f64]> {
    values(summary, name).chunks(summary.result(name).unwrap().shape()[1]).collect()
}

fn table<const N: usize>(header: &str, rows: impl IntoIterator<Item = [f64; N]>) -> NamedTempFile {
    let lines = rows.into_iter().map(|row| row.map(|value| format!("{value:e}")).join(",") + "\n");
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(format!("{header}\n{}", String::from_iter(lines)).as_bytes()).unwrap();
    file
}

/// A file of positions and momenta, and the `list` that reads it.
fn listed(ions: impl IntoIterator<Item = [DVec3; 2]>) -> (NamedTempFile, Value) {
    let file = table("x,y,z,ux,uy,uz", ions.into_iter().map(|[x, u]| [x.x, x.y, x.z, u.x, u.y, u.z]));
    let list = json!({"file": file.path(), "format": "csv", "units": {"length": "m", "momentum": "beta_gamma"}});
    (file, list)
}
