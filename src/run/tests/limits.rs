//! Problems that are too large for one buffer, on a device whose buffers are small.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use crate::error::Result;
use crate::testing::{choice, gpus};
use crate::{Device, Scene, Summary};

/// In bytes: 65,536 cells of heat's wide state, or 16,384 ions.
const BINDING: u64 = 1 << 19;

static CRAMPED: LazyLock<Device> = LazyLock::new(|| Device::cramped(&choice(), true, BINDING));

const COATED_DISC: &str = r#"{
    "version": 1, "solver": "heat", "units": "SI",
    "grid": {"r": {"from": 0, "to": 0.331, "count": 331}, "z": {"from": 0, "to": 0.402, "count": 402}},
    "materials": {"a": {"conductivity": 1, "heat_capacity": 1}, "b": {"conductivity": 2, "heat_capacity": 3}},
    "regions": [{"material": "a"}, {"material": "b", "z": [0.39, 0.402]}],
    "contacts": [{"between": ["a", "b"], "resistance": 1e-3}],
    "sources": [{"z": [0.38, 0.402], "power_density": {"formula": "1e6 * (1 + sin(90 * r * z))"}}],
    "boundaries": [{"side": "z_max", "convection": {"coefficient": 500, "ambient": 300}}],
    "initial": {"temperature": {"formula": "330 + 20 * cos(400 * r + 90 * z)"}},
    "time": {"end": 3.7e-6, "step": 1e-7, "history": 1},
    "probes": {"low": [0.01, 0.2], "between": [0.24, 0.1], "high": [0.33, 0.4]}
}"#;

const HOT_ELECTRONS: &str = r#"{
    "version": 1, "solver": "heat", "units": "SI",
    "grid": {
        "x": {"from": 0, "to": 1, "count": 29}, "y": {"from": 0, "to": 1, "count": 50}, "z": {"from": 0, "to": 1, "count": 47}
    },
    "materials": {
        "a": {"conductivity": 1, "heat_capacity": 2, "electrons": {"conductivity": 2, "heat_capacity": 1, "coupling": 900}}
    },
    "regions": [{"material": "a"}],
    "sources": [{"power_density": {"formula": "1e4 * (1 + sin(30 * x + 9 * y * z))"}}],
    "boundaries": [{"side": "all", "temperature": 300}],
    "initial": {"temperature": 300, "electron_temperature": {"formula": "400 + 50 * cos(20 * x + y)"}},
    "time": {"end": 4e-4, "step": 2e-4, "method": "rkl2", "history": 1},
    "probes": {"low": [0.1, 0.5, 0.5], "high": [0.9, 0.5, 0.5]}
}"#;

fn run(scene: &Scene, device: &Device) -> Result<Summary> {
    scene.run(device, |_| ControlFlow::Continue(()))
}

fn split_and_whole(scene: &Scene) -> [Summary; 2] {
    [&gpus()[1], &CRAMPED].map(|device| run(scene, device).unwrap())
}

#[test]
fn heat_in_slabs_equals_heat_in_one_buffer() {
    let tabled = r#"materials.a.conductivity={"table": [[256, 0.8], [512, 1.2]]}"#;
    let tuned = [&gpus()[0], &Device::cramped(&choice(), false, BINDING)];
    let portable = [&gpus()[1], &*CRAMPED];
    for (devices, scene, settings) in [
        (tuned, COATED_DISC, &[][..]),
        (tuned, COATED_DISC, &["precision=f32"]),
        (portable, COATED_DISC, &[]),
        (portable, COATED_DISC, &["precision=f32"]),
        (portable, COATED_DISC, &[tabled]),
        (portable, COATED_DISC, &["time.method=rkl2", "time.step=2e-6"]),
        (portable, HOT_ELECTRONS, &[]),
        (portable, HOT_ELECTRONS, &["time.method=euler", "time.step=2e-5"]),
    ] {
        let scene = Scene::parse(scene, "scene.json", settings).unwrap();
        let [whole, split] = devices.map(|device| run(&scene, device).unwrap());
        assert!(split.passed() && 8 * split.result("field.temperature").unwrap().values().len() as u64 > BINDING);
        for (whole, split) in whole.results().iter().zip(split.results()) {
            let is_same = whole.values().iter().zip(split.values()).all(|(a, b)| a.total_cmp(b).is_eq());
            assert!(is_same, "{} with {settings:?}", whole.name());
        }
    }
}

#[test]
fn a_thin_body_is_refused_with_the_faces_that_fit() {
    let settings = ["grid.x.count=300", "grid.y.count=300", "grid.z.count=1"];
    let error = run(&Scene::parse(HOT_ELECTRONS, "scene.json", &settings).unwrap(), &CRAMPED).unwrap_err().to_string();
    assert!(error.contains("181200 faces on the boundary") && error.contains("would fit"), "{error}");
}

#[test]
fn a_bunch_in_chunks_equals_one_in_one_buffer() {
    let settings = ["bunch.particles=40003", "space_charge.nodes=16", "tracking.steps=6", "expect=[]"];
    let bunch = Scene::load("scenes/verification/beam/gaussian_expansion.json", &settings).unwrap();
    let with_planes = Scene::load(
        "scenes/beam/buncher.json",
        &["bunch.particles=20011", "tracking.steps=160", "space_charge.nodes=16"],
    )
    .unwrap();
    for [whole, split] in [&bunch, &with_planes].map(split_and_whole) {
        assert!(split.passed());
        // The sums of f32 are taken in another order. A result near zero is judged by its kind's largest.
        for (ours, theirs) in split.results().iter().zip(whole.results()) {
            let kind = whole.results().iter().filter(|own| own.unit() == ours.unit()).flat_map(|own| own.values());
            let scale = kind.fold(0.0, |most, value| value.abs().max(most));
            let mut pairs = ours.values().iter().zip(theirs.values());
            assert!(pairs.all(|(a, b)| (a - b).abs() <= 1e-5 * scale || (a.is_nan() && b.is_nan())), "{}", ours.name());
        }
    }
}

fn poisson(folder: &std::path::Path, rows: usize) -> String {
    let entries = String::from_iter((2..=rows).map(|row| format!("{row} {row} 2\n{row} {} -1\n", row - 1)));
    let header = format!("%%MatrixMarket matrix coordinate real symmetric\n{rows} {rows} {}\n1 1 2\n", 2 * rows - 1);
    std::fs::write(folder.join("chain.mtx"), header + &entries).unwrap();
    format!("matrix={}", folder.join("chain.mtx").display())
}

#[test]
fn other_problems_are_refused_with_a_size_that_fits() {
    let folder = tempfile::tempdir().unwrap();
    let square = |count: f64| ["x", "y"].map(|axis| format!("grid.{axis}.count={}", count.sqrt().floor())).into();
    let depths = |count: f64| {
        let bins = format!(r#"{{"from": "0 cm", "to": "1 cm", "count": {}}}"#, (0.99 * count).floor());
        vec![format!(r#"tallies={{"depth": {{"score": "energy", "bins": {{"z": {bins}}}}}}}"#), "histories=100".into()]
    };
    type Settings<'a> = &'a dyn Fn(f64) -> Vec<String>;
    let cases: [(&str, Settings); 5] = [
        ("photon/al_slab_100keV_normal", &depths),
        ("plate/simple_square", &|count| vec![format!("geometry.element_size={} m", (3.0 / count).sqrt())]),
        ("linear/parabola", &|count| vec![poisson(folder.path(), count as usize), "rhs=null".into()]),
        ("heat/nafems_t4", &square),
        ("porous/still_air", &square),
    ];
    for (name, settings) in cases {
        let start = |count: f64| {
            let settings = [settings(count), vec!["expect=[]".into()]].concat();
            let scene = Scene::load(
                format!("scenes/verification/{name}.json"),
                &Vec::from_iter(settings.iter().map(String::as_str)),
            );
            scene.unwrap().problem.start(&CRAMPED, crate::solvers::Share::WHOLE).map(drop)
        };
        let message = start(1e5).unwrap_err().to_string();
        let most = message.strip_suffix(" would fit").and_then(|own| own.rsplit(' ').next()?.parse::<f64>().ok());
        let most = most.unwrap_or_else(|| panic!("{name}: {message}"));
        start(0.9 * most).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(start(1.5 * most).is_err(), "{name}: {message}");
    }
}

#[test]
fn conjugate_gradients_go_on_without_a_multigrid_that_does_not_fit() {
    let folder = tempfile::tempdir().unwrap();
    let scene = r#"{"version": 1, "solver": "linear", "max_iterations": 2100}"#;
    let summary =
        run(&Scene::parse(scene, "scene.json", &[&poisson(folder.path(), 40_000)]).unwrap(), &CRAMPED).unwrap();
    assert!(summary.warnings().iter().any(|warning| warning.code() == "too_large"));
    assert_eq!(summary.number("iterations"), 2100.0);
}
