use std::collections::HashSet;

use base64::Engine;
use serde_json::json;

use super::*;

const MESH: &str = r#"tallies.mesh={"score": "energy", "bins": {"x": {"edges": [-9, 1, 9]}, "y": {"edges": [-9, 9]}, "z": {"from": 0, "to": 10, "count": 3}}}"#;

#[test]
fn every_file_holds_the_same_numbers() {
    let desk = Desk::new();
    let summary = desk.json("run scene.json --device cpu", &[MESH]);
    assert_eq!(summary, serde_json::from_str::<Value>(&desk.read("out/scene/summary.json")).unwrap());
    let mut listed: Vec<&str> =
        summary["files"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
    let mut present: Vec<_> = desk
        .path("out/scene")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    listed.sort();
    present.sort();
    assert_eq!(listed, present);

    let depth = numbers(&summary["results"]["tally.depth"]["value"]);
    assert!(
        (depth.iter().sum::<f64>() / summary["results"]["absorbed_energy"]["value"].as_f64().unwrap() - 1.0).abs()
            < 1e-12
    );
    let table = desk.read("out/scene/tally.depth.csv");
    assert!(table.starts_with(&format!("z_low [m],z_high [m],value [keV],sigma [keV]\n0.0,0.0025,{},", depth[0])));

    assert_eq!(summary["results"]["tally.mesh"]["file"], "tally.mesh.npy");
    let (shape, mesh) = read_npy(&desk.path("out/scene/tally.mesh.npy"));
    assert_eq!(shape, [2, 1, 3]);
    // The beam runs through the first bin in x.
    assert!(mesh[..3].iter().zip(&mesh[3..]).all(|(lit, dark)| lit > dark));
    let cells = [0, 3, 1, 4, 2, 5].map(|index| mesh[index].to_le_bytes()).concat();
    let encoded = base64::engine::general_purpose::STANDARD.encode([&48_u64.to_le_bytes()[..], &cells].concat());
    assert!(desk.read("out/scene/tally.mesh.vtr").contains(&encoded));

    let report = desk.read("out/scene/report.html");
    assert_eq!((report.matches("src=").count(), report.matches("src=\"data:").count()), (4, 4));
    assert!(std::fs::read(desk.path("out/scene/tally.mesh.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_run_replaces_another_only_when_told_and_only_its_own_files() {
    let desk = Desk::new();
    let first = desk.json("run scene.json --device cpu", &[MESH]);
    desk.write("out/scene/notes.txt", "mine");
    desk.call("run scene.json --device cpu", &[]).ends(2, "--overwrite");
    desk.call("check scene.json --out out/scene", &[]).ends(2, "there is a run here already");
    desk.call("run scene.json --device cpu --overwrite", &["bodies.0.material=Xx"]).ends(2, "unknown material");
    assert_eq!(serde_json::from_str::<Value>(&desk.read("out/scene/summary.json")).unwrap(), first);

    assert_eq!(desk.json("run scene.json --device cpu --overwrite", &["seed=2"])["seed"], 2);
    assert!(!desk.path("out/scene/tally.mesh.npy").exists());
    assert_eq!(desk.read("out/scene/notes.txt"), "mine");

    desk.write("other/report.html", "mine");
    desk.call("run scene.json --device cpu --out other --overwrite", &[]).ends(2, "report.html is in the way");
    assert_eq!(desk.read("other/report.html"), "mine");
}

#[test]
fn bad_input_leaves_nothing() {
    let desk = Desk::new();
    desk.call("run scene.json", &["source.beam.pencil.direction.2=-1"]).ends(2, "misses every body");
    desk.call("run scene.json --device nonesuch", &[]).ends(2, "no such device");
    desk.call("run absent.json", &[]).ends(2, "cannot read absent.json");
    desk.call("run scene.json --device cpu --out scene.json", &[]).ends(2, "cannot write here");
    assert!(!desk.path("out").exists());
}

/// A hard link stands in for the second name that a disk which ignores case gives each file.
#[test]
fn a_tally_may_change_its_case_on_a_disk_that_ignores_it() {
    let desk = Desk::new();
    desk.json("run scene.json --device cpu", &[]);
    let [old, new] = ["depth", "Depth"].map(|name| desk.path(&format!("out/scene/tally.{name}.npy")));
    assert!(new.exists() || std::fs::hard_link(old, &new).is_ok());
    desk.write("scene.json", SCENE.replace("depth", "Depth").replace("\"count\": 4", "\"count\": 5"));
    desk.json("run scene.json --device cpu --overwrite", &[]);
    assert_eq!(read_npy(&new).0, [5]);
}

/// Each is markup, a formula and no file name; and all become the same stem, but for case and length.
fn awkward_name(index: usize) -> String {
    let name = [r#"=a<b>&"'/\:*?|;=1 "#, r#"@A<b>&'"\/|?*:;+1 "#, r#"-a<b>&"'/\:*?|;=1 "#][index % 3];
    format!("{name}{}", "𠀀".repeat(index * 7))
}

fn assert_names_are_text(desk: &Desk, folder: &str) {
    let mut seen = HashSet::new();
    for entry in desk.path(folder).read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let path = format!("{folder}/{name}");
        assert!(!name.contains(['/', '\\', ':', '*', '?', '"', '<', '>', '|', ' ']) && name.len() < 200, "{path}");
        assert!(seen.insert(name.to_lowercase()), "{path}");
        match name.rsplit('.').next() {
            _ if desk.path(&path).is_dir() => assert_names_are_text(desk, &path),
            Some("html" | "svg" | "vtr" | "vtu" | "pvd") => assert!(!desk.read(&path).contains("<b>"), "{path}"),
            Some("csv") => {
                let mut table = csv::ReaderBuilder::new().has_headers(false).from_path(desk.path(&path)).unwrap();
                let is_formula = |cell: &str| cell.starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
                for row in table.records().map(Result::unwrap) {
                    assert!(!row.iter().flat_map(|cell| cell.split(';')).any(is_formula), "{path}: {row:?}");
                }
            }
            _ => {}
        }
    }
}

#[test]
fn names_stay_text_in_every_solver() {
    let desk = Desk::new();
    desk.write("chain.mtx", std::fs::read(format!("{FIXTURES}/linear/chain.mtx")).unwrap());
    let scene = if cfg!(windows) { "=a&'.json" } else { "=a<b>&'.json" };
    for (solver, result, names) in [
        ("photon", "absorbed_energy", &["disc", "depth", "response"][..]),
        ("plate", "peak_deflection", &[]),
        ("linear", "iterations", &[]),
        ("beam", "transmission", &["magnet", "dees", "post", "radial"]),
        ("tasep", "samples", &[]),
        ("heat", "peak_temperature", &["steel", "coil", "top"]),
        ("porous", "peak_solid_temperature", &["inlet", "outlet", "casing", "low"]),
    ] {
        let mut text = std::fs::read_to_string(format!("{FIXTURES}/{solver}/scene.json")).unwrap();
        for (index, name) in names.iter().enumerate() {
            text = text.replace(&json!(name).to_string(), &json!(awkward_name(index + 3)).to_string());
        }
        desk.write(scene, text);
        let expect = format!("expect={}", json!([{ "result": result, "at_least": 0, "source": awkward_name(0) }]));
        let own = match solver {
            "photon" => format!("tallies.bodies={}", json!({ "score": "energy", "by": "body" })),
            "plate" => format!("probes={}", json!({ awkward_name(1): [0, 0] })),
            "tasep" => "times=[20, 60]".into(),
            _ => "version=1".into(),
        };
        desk.json(&format!("run {scene} --device cpu --out {solver}"), &[&expect, &own]);
        assert_names_are_text(&desk, solver);
        assert!(desk.read(&format!("{solver}/report.html")).contains("=a&#60;b&#62;&#38;&#34;&#39;/"), "{solver}");
    }

    let sweep = format!("bodies.0.name={}", json!([0, 1, 2].map(awkward_name)));
    let words = "run scene.json --device cpu --out study --zip --sweep".split(' ');
    Outcome::of(desk.command().args(words).args([&sweep, "--sweep", "seed=1,2,3"])).ends(0, "report");
    assert_names_are_text(&desk, "study");
}

#[test]
fn a_history_has_a_column_of_times_and_a_study_plots_no_bookkeeping() {
    let desk = Desk::new();
    desk.write("heat.json", std::fs::read(format!("{FIXTURES}/heat/scene.json")).unwrap());
    let summary = desk.json("run heat.json --device cpu --sweep time.end=1,4", &["time.outputs.count=1"]);
    let variants = summary["study"]["variants"].as_array().unwrap();
    assert_ne!(variants[0]["results"]["passes"], variants[1]["results"]["passes"]);
    let is_plotted = |name: &str| desk.path(&format!("out/heat/sweep.{name}.png")).exists();
    assert!(is_plotted("peak_temperature") && !is_plotted("passes"));
    assert!(desk.read("out/heat/time.end=1/history.csv").starts_with("time [s],history.temperature.top [K]\n"));
}
