use super::*;

#[test]
fn every_example_is_written_checked_and_run() {
    let desk = Desk::new();
    let list = desk.call("new", &[]).stdout;
    assert_eq!(list.lines().count(), std::fs::read_dir("scenes/photon").unwrap().count() - 1);
    for name in list.lines().map(|line| line.split(' ').next().unwrap()) {
        desk.call(&format!("new {name} --out examples"), &[]).ends(0, "next: wgphys run");
        assert!(desk.json(&format!("check examples/{name}.json"), &[])["memory"]["gpu_bytes"].as_u64().unwrap() > 0);
        assert!(desk.path(&format!("out/{name}.check/setup_zx.png")).exists());
        assert_eq!(
            desk.json(&format!("run examples/{name}.json --device 0"), &["histories=3e5"])["status"],
            "complete"
        );
    }
    desk.write("examples/nai_detector.json", "edited");
    desk.call("new nai_detector --out examples", &[]).ends(2, "is there already");
    desk.call("new nai", &[]).ends(2, r#"did you mean "nai_detector"?"#);
}

#[test]
fn the_sample_scene_runs_unchanged_on_every_kind_of_device() {
    let Some(samples) = std::env::var_os("WGPHYS_SAMPLES") else {
        return eprintln!("skipped: WGPHYS_SAMPLES is not set");
    };
    let desk = Desk::new();
    desk.write("photon.json", std::fs::read(Path::new(&samples).join("scenes/photon.json")).unwrap());
    for device in ["0", "0 --portable", "cpu"] {
        assert_eq!(
            desk.json(&format!("run photon.json --overwrite --device {device}"), &[])["checks"]
                .as_array()
                .unwrap()
                .len(),
            3
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_driver_the_default_is_cpu_but_a_choice_never_falls_back() {
    let desk = Desk::new();
    let without_driver = |words: &str| {
        Outcome::of(
            desk.command()
                .args(words.split(' '))
                .envs(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|key| (key, desk.path("none.json")))),
        )
    };
    without_driver("run scene.json --device gpu").ends(2, "no such device");
    without_driver("run scene.json").ends(0, "no GPU was found, so this runs on `cpu`");
}

#[test]
fn devices_and_materials_are_listed() {
    let desk = Desk::new();
    let devices = desk.json("devices", &[]);
    assert_eq!(
        (&devices[0]["device"], &devices.as_array().unwrap().last().unwrap()["device"]),
        (&"0".into(), &"cpu".into())
    );
    assert_eq!(desk.json("materials", &[]).as_array().unwrap().len(), 382);
    assert_eq!(desk.json("materials Pb", &[])[0]["density"], "11.35 g/cm3");
    assert!(desk.call("materials iodide", &[]).stdout.contains("Sodium Iodide"));
}

#[test]
fn a_folded_response_agrees_with_a_direct_run() {
    let desk = Desk::new();
    let histories = if std::env::var_os("WGPHYS_TEST_FULL").is_some() { "histories=1e9" } else { "histories=3e5" };
    let deposits = r#"{"edges": [0, 5, 15, 40, 101]}"#;
    let run = |out: &str, spectrum: &str, columns: &str| {
        let tally = format!(r#"tallies={{"G": {{"score": "energy", "bins": {{"energy": {deposits}{columns}}}}}}}"#);
        desk.json(
            &format!("run scene.json --device 0 --out {out}"),
            &[histories, &format!("source.spectrum={spectrum}"), &tally, &format!("seed={}", out.len())],
        )
    };
    run(
        "response",
        r#"{"groups": [{"from": 20, "to": 60, "intensity": 1}, {"from": 60, "to": 100, "intensity": 3}]}"#,
        r#", "source_energy": {"from": 20, "to": 100, "count": 4}"#,
    );
    desk.write("tube.txt", "30 5\n50 0\n70 2\n90 1\n");
    let direct = run("direct", r#"{"file": {"path": "tube.txt", "energy_unit": "keV", "intensity": "per_bin"}}"#, "");
    let folded = desk.json("fold response tube.txt --energy-unit keV --intensity per_bin --out folded", &[]);
    let [ours, theirs] =
        [&folded, &direct].map(|summary| ["value", "sigma"].map(|key| numbers(&summary["results"]["tally.G"][key])));
    for bin in 0..4 {
        assert!(
            (ours[0][bin] - theirs[0][bin]).abs() <= 4.0 * ours[1][bin].hypot(theirs[1][bin]),
            "{ours:?} against {theirs:?}"
        );
    }
    assert!(folded["warnings"].as_array().unwrap().is_empty() && desk.path("folded/report.html").exists());

    desk.write("line.txt", "22 1\n");
    desk.call("fold response line.txt --energy-unit keV --intensity lines", &[]).ends(0, "coarse_response");
    // At the middle of its bin, a line has the same mean energy as the run had.
    desk.write("line.txt", "30 1\n");
    desk.call("fold response line.txt --energy-unit keV --intensity lines", &[]).ends(0, "coarse_response");
    desk.call("fold response line.txt --energy-unit eV --intensity lines", &[])
        .ends(2, "line.txt:1: 0.03 keV is outside");
    desk.write("line.txt", "50 3\n120 1\n");
    desk.call("fold response line.txt --energy-unit keV --intensity lines", &[])
        .ends(2, "25 % of the spectrum lies where tally.G is unknown");
    desk.call("fold direct line.txt --energy-unit keV --intensity lines", &[]).ends(2, "no response to fold");
}

#[test]
fn benchmarks_check_their_answers() {
    let desk = Desk::new();
    let report = desk.json("bench --device 0", &["histories=2e3"]);
    for name in ["photon.mesh", "photon.total", "photon.nested"] {
        assert_eq!(report["results"][name]["unit"], "histories/s");
        assert!(report["results"][name]["value"].is_f64());
    }
    let wrong = desk.call("bench photon.total --device cpu --json", &["histories=1e4", "bodies.block.material=Pb"]);
    wrong.ends(1, "a check does not hold");
    assert!(serde_json::from_str::<Value>(&wrong.stdout).unwrap()["results"]["photon.total"]["value"].is_null());
    desk.call("bench photon.mehs", &[]).ends(2, r#"did you mean "photon.mesh"?"#);
}

#[test]
fn tracks_far_outside_a_tiny_body_are_drawn() {
    let desk = Desk::new();
    let seed = r#"bodies=[{"name": "seed", "material": "iridium", "shape": {"sphere": {"radius": "0.1 mm"}}}]"#;
    let source = r#"source={"beam": {"isotropic": {"position": ["0 m", "0 m", "0 m"]}}, "spectrum": {"lines": [{"energy": "662 keV"}]}}"#;
    let summary =
        desk.json("run scene.json --device cpu", &[seed, source, "surroundings=air", "tallies={}", "histories=100"]);
    // Nothing escapes from endless air, so no share of it is reported.
    assert!(summary["results"]["uncollided"].is_null() && desk.path("out/scene/setup_zx.png").exists());
}
