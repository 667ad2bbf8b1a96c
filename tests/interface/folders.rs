use base64::Engine;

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

#[test]
fn names_stay_text() {
    let desk = Desk::new();
    let tally = r#"={"score": "energy", "by": "body", "bins": {"z": {"edges": [0, 5, 10]}}}"#;
    let summary = desk.json(
        "run scene.json --device cpu",
        &[r#"bodies.0.name="=1+<b>&""#, &format!("tallies.a/<b>{tally}"), &format!("tallies.A:<B>{tally}")],
    );
    assert_eq!(summary["results"]["tally.A:<B>"]["file"], "tally.A__B__.npy");
    assert!(desk.read("out/scene/tally.a__b_.csv").contains("\n'=1+<b>&,"));
    for file in ["report.html", "setup_zx.svg", "tally.a__b_.svg"] {
        let text = desk.read(&format!("out/scene/{file}"));
        assert!(!text.contains("<b>") && text.contains("=1+&#60;b&#62;&#38;"), "{file}");
    }
}
