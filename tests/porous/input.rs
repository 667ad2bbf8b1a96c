//! Scenes, right and wrong, and the files of a run.

use super::*;

#[test]
fn mistakes_are_refused_with_their_place_and_cause() {
    for (changes, message) in [
        (json!({"bed": {"porosity": 1}}), "bed.porosity: must be from"),
        (json!({"bed": {"porosity": 0.99, "porosity_gain": 0.02}}), "bed.porosity_gain: the porosity once burnt"),
        (json!({"bed": {"ash_yield": 1.1}}), "bed.ash_yield: must be from 0 to 1"),
        (json!({"bed": {"permeability": 0}}), "bed.permeability: must be from"),
        (json!({"bed": {"inert_density": 0, "ash_yield": 0}}), "must have a heat capacity"),
        (json!({"bed": {"preset": null}}), "the key \"porosity\" is missing"),
        (json!({"bed": {"activation_energy": "80 kJ"}}), "wrong dimension"),
        (json!({"regions": [{"y": [0, 0.123], "bed": {}}]}), "not on a face"),
        (json!({"ambient": {"oxygen": 21}}), "ambient.oxygen: must be from 0 to 1"),
        (json!({"boundaries": [forced("y_min", 0.01)]}), "boundaries.0.inflow: a forced flow needs an outlet"),
        (json!({"boundaries": [open("y_min", -2e5)]}), "overpressure: must be from"),
        (json!({"boundaries": [open("y_min", 0.0), open("y_min", 1.0)]}), "overlaps y_min"),
        (
            json!({"boundaries": [{"side": "y_min", "open": {"oxygen": {"formula": "t / 5"}}}]}),
            "oxygen: must be from 0 to 1",
        ),
        (json!({"boundaries": [{"side": "y_min"}]}), "give one of open"),
        (json!({"initial": {"temperature": {"formula": "300 - 1000 * y"}}}), "K at y = 0.325 m"),
        (json!({"initial": {"conversion": {"formula": "sqrt(-y)"}}}), "initial.conversion"),
        (json!({"sources": [{"name": "y_min", "power": 1}]}), "this name is taken"),
        (json!({"grid": {"z": axis(1.0, 2)}}), "z needs r"),
        (json!({"front_conversion": 1}), "front_conversion: must be from"),
        (json!({"time": {"step": 1, "step_scale": 1}}), "not both"),
        (json!({"front": "x_max"}), "front: "),
        (json!({"expect": [{"result": "burnt", "at_least": 0}]}), "burnt"),
    ] {
        let error = load(with(column(10, json!({"end": 10})), changes))
            .err()
            .unwrap_or_else(|| panic!("{message}"))
            .to_string();
        assert!(error.starts_with("test.json:1: ") && error.contains(message), "{error}");
    }
}

#[test]
fn likely_slips_are_warned_of() {
    let plug = json!([{"y": [0.2, 0.25], "bed": {"permeability": 1e-20}}]);
    for (changes, code, is_warned) in [
        (json!({"bed": {"activation_energy": 80}}), "unusual_value", true),
        (json!({"bed": {"activation_energy": "80 J/mol"}}), "unusual_value", false),
        (json!({"ambient": {"temperature": 20}}), "unusual_value", true),
        (json!({"initial": {"temperature": 20}}), "unusual_value", true),
        (json!({"regions": [{"bed": {}}, {"y": [0, 0.1], "bed": {"activation_energy": 80}}]}), "unusual_value", true),
        (json!({}), "unusual_value", false),
        (json!({"regions": plug}), "blocked_flow", true),
        (json!({}), "blocked_flow", false),
    ] {
        let keys = json!({"boundaries": [forced("y_min", 0.01), open("y_max", 0.0)]});
        let summary = run(inert(with(with(column(10, json!({"end": 100, "step": 10})), keys), changes)), &cpu());
        assert_eq!(has_warning(&summary, code), is_warned, "{:?}", summary.warnings());
    }
}

#[test]
fn a_run_writes_its_series_and_pictures_and_no_nan() {
    let folder = tempfile::tempdir().unwrap();
    let (scene, out) = (concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/porous/baffle.json"), folder.path().join("out"));
    let settings =
        ["grid.x.count=10", "time.end=5", "time.step=0.1", "units={\"base\": \"SI\", \"pressure\": \"mbar\"}"];
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("wgphys");
    command
        .args(["run", scene, "--device", "cpu", "--out"])
        .arg(&out)
        .args(settings.iter().flat_map(|own| ["--set", own]))
        .assert()
        .success();
    for name in [
        "fields.pvd",
        "fields.0004.vtr",
        "fields.0004.oxygen.npy",
        "history.csv",
        "time.csv",
        "picture.mass_flux.4.png",
    ] {
        assert!(out.join(name).exists(), "{name}");
    }
    for path in std::fs::read_dir(&out).unwrap().map(|entry| entry.unwrap().path()) {
        let bytes = std::fs::read(&path).unwrap();
        match path.extension().unwrap().to_str().unwrap() {
            "npy" => {
                assert!(bytes[128..].as_chunks().0.iter().all(|&own| f64::from_le_bytes(own).is_finite()), "{path:?}")
            }
            "csv" | "json" => assert!(!String::from_utf8(bytes).unwrap().contains("NaN"), "{path:?}"),
            _ => {}
        }
    }
    let summary: Value = serde_json::from_slice(&std::fs::read(out.join("summary.json")).unwrap()).unwrap();
    assert_eq!(summary["scene"]["bed"]["activation_energy"], "80000.0 J/mol");
    assert_eq!(summary["scene"]["regions"][0]["bed"]["porosity"], 0.5);
    assert_eq!(summary["scene"]["ambient"]["temperature"], "300.0 K");
}
