//! The physics of the plate solver, through the library's public interface. It runs the shaders
//! with no optional feature, and so without f64.

#[path = "../common/devices.rs"]
mod devices;
mod direct;
mod elastic;
mod inelastic;
mod input;
#[path = "../common/samples.rs"]
mod samples;
#[path = "../common/summaries.rs"]
mod summaries;

use std::f64::consts::PI;
use std::ops::ControlFlow;

use devices::{gpus, sized};
use serde_json::{Value, json};
use summaries::{assert_within, cpu, finish, has_warning, one, values};
use wgphys::{Device, Error, Scene, Status, Summary};

/// In N m: of steel 10 mm thick.
const RIGIDITY: f64 = 200e9 * 1e-6 / (12.0 * (1.0 - 0.09));
/// A deflection coefficient w D / (q a⁴) in metres, at 1 kPa and a = 1 m.
const UNIT: f64 = 1000.0 / RIGIDITY;

fn gpu() -> &'static Device {
    &gpus()[1]
}

fn circle(x: f64, y: f64, radius: f64) -> Value {
    json!({"circle": {"center": [x, y], "radius": radius}})
}

fn rectangle(x: [f64; 2], y: [f64; 2]) -> Value {
    json!({"rectangle": {"x": x, "y": y}})
}

fn polygon(points: impl IntoIterator<Item = [f64; 2]>) -> Value {
    json!({"polygon": {"points": points.into_iter().collect::<Vec<_>>()}})
}

fn square(holes: &[Value], size: f64) -> Value {
    json!({"outline": rectangle([0.0, 1.0], [0.0, 1.0]), "holes": holes, "element_size": size})
}

fn four_holes(size: f64) -> Value {
    square(&[(0.3, 0.3), (0.7, 0.3), (0.3, 0.7), (0.7, 0.7)].map(|(x, y)| circle(x, y, 0.1)), size)
}

/// By default a steel plate 10 mm thick, simply supported under 1 kPa.
fn load(keys: Value) -> Result<Scene, Error> {
    let mut scene = json!({
        "version": 1, "solver": "plate", "units": "SI", "thickness": 0.01, "supports": {"outline": "simple"},
        "material": {"young_modulus": 200e9, "poisson_ratio": 0.3}, "load": {"pressure": 1000},
    });
    scene.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    Scene::parse(&scene.to_string(), "test.json", &[])
}

/// Runs to the end; reactions must balance the load.
#[track_caller]
fn run(keys: Value, device: &Device) -> Summary {
    finish(&load(keys).unwrap(), device)
}

/// A Gmsh file, in which the sides that only one triangle has form the group `outline`.
fn saved_mesh(nodes: &[[f64; 2]], triangles: &[[usize; 3]]) -> tempfile::NamedTempFile {
    let sides: std::collections::BTreeSet<[usize; 2]> =
        triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    let lines =
        sides.iter().filter(|&&[a, b]| !sides.contains(&[b, a])).map(|[a, b]| format!("1 2 1 1 {} {}", a + 1, b + 1));
    let elements = lines.chain(triangles.iter().map(|[a, b, c]| format!("2 2 2 1 {} {} {}", a + 1, b + 1, c + 1)));
    let section = |name: &str, lines: Vec<String>| {
        let numbered: String = (1..).zip(&lines).map(|(tag, line)| format!("{tag} {line}\n")).collect();
        format!("${name}\n{}\n{numbered}$End{name}\n", lines.len())
    };
    let (nodes, elements) = (
        section("Nodes", nodes.iter().map(|[x, y]| format!("{x} {y} 0")).collect()),
        section("Elements", elements.collect()),
    );
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n1\n1 1 \"outline\"\n$EndPhysicalNames\n{nodes}{elements}")).unwrap();
    file
}

fn imported(file: &impl AsRef<std::path::Path>) -> Value {
    json!({"mesh": {"file": file.as_ref(), "unit": "m"}})
}

fn mesh_of(summary: &Summary) -> (&[[f64; 2]], Vec<[usize; 3]>) {
    let triangles =
        values(summary, "mesh.triangles").as_chunks::<3>().0.iter().map(|triangle| triangle.map(|node| node as usize));
    (values(summary, "mesh.nodes").as_chunks().0, triangles.collect())
}
