use super::*;

#[test]
fn every_example_is_written_checked_and_run() {
    let desk = Desk::new();
    let list = desk.call("new", &[]).stdout;
    let files = ["photon", "plate", "linear", "beam", "tasep", "heat", "porous"]
        .iter()
        .flat_map(|solver| std::fs::read_dir(format!("scenes/{solver}")).unwrap());
    assert_eq!(
        list.lines().count(),
        files.filter(|file| file.as_ref().unwrap().path().extension().unwrap() == "json").count()
    );
    for name in list.lines().map(|line| line.split(' ').next().unwrap()) {
        desk.call(&format!("new {name} --out examples"), &[]).ends(0, "next: wgphys run");
        let checked = desk.json(&format!("check examples/{name}.json"), &[]);
        let (drawing, smaller) = match checked["solver"].as_str().unwrap() {
            "photon" => ("setup_zx", &["histories=3e5"][..]),
            "plate" => ("mesh", &["geometry.element_size=40", "steps=2"][..]),
            "beam" if name == "buncher" => ("reference_side", &["bunch.particles=500", "space_charge.nodes=8"][..]),
            "beam" if name == "injection_chain" => {
                ("reference", &["bunch.particles=200", "tracking.turns=10", "space_charge.nodes=8"][..])
            }
            "beam" => ("reference", &["bunch.particles=500", "tracking.turns=2"][..]),
            "tasep" if name == "kpz_collapse" => {
                ("lattice", &["lattice.ring.sites=[20, 40]", "samples=2000", "expect=null"][..])
            }
            "tasep" => ("lattice", &["samples=200"][..]),
            "heat" if name == "chip" => ("body_xz", &[][..]),
            "heat" => ("body", &["time.end=\"0.01 ms\"", "time.outputs={\"count\": 2}"][..]),
            "porous" => ("bed", &["time.end=2", "time.step=0.5", "expect=[]"][..]),
            _ => ("matrix", &[][..]),
        };
        assert!(
            checked["memory"]["gpu_bytes"].as_u64().unwrap() > 0
                && desk.path(&format!("out/{name}.check/{drawing}.png")).exists()
        );
        assert_eq!(desk.json(&format!("run examples/{name}.json --device 0"), smaller)["status"], "complete");
    }
    desk.write("examples/nai_detector.json", "edited");
    desk.call("new nai_detector --out examples", &[]).ends(2, "is there already");
    desk.call("new nai", &[]).ends(2, r#"did you mean "nai_detector"?"#);
}

#[test]
fn the_sample_scenes_run_unchanged_on_every_kind_of_device() {
    let desk = Desk::new();
    for (solver, checks) in [("photon", 3), ("plate", 2), ("linear", 2)] {
        let Some(scene) = samples::sample(&format!("scenes/{solver}.json")) else { return };
        for device in [&["0"][..], &["0", "--portable"], &["cpu"]] {
            let outcome =
                Outcome::of(desk.command().arg("run").arg(&scene).args(["--overwrite", "--device"]).args(device));
            outcome.ends(0, "report");
            assert_eq!(outcome.stdout.matches("passed").count(), checks);
        }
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
    assert_eq!(desk.json("materials", &[]).as_array().unwrap().len(), 383);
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
    let direct = run("direct", r#"{"file": "tube.txt", "energy_unit": "keV", "intensity": "per_bin"}"#, "");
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
fn a_response_of_format_1_folds() {
    let desk = Desk::empty();
    for name in ["summary.json", "tally.G.npy", "tally.G.sigma.npy"] {
        desk.write(&format!("run/{name}"), std::fs::read(format!("{FIXTURES}/response/run/{name}")).unwrap());
    }
    desk.write("tube.txt", "40 1\n80 3\n");
    let folded = desk.json("fold run tube.txt --energy-unit keV --intensity per_bin", &[]);
    let (folded, (_, stored)) =
        (numbers(&folded["results"]["tally.G"]["value"]), read_npy(&desk.path("run/tally.G.npy")));
    assert_eq!(folded.len(), 3);
    for (value, row) in folded.iter().zip(stored.chunks(2)) {
        assert!((value / (0.25 * row[0] + 0.75 * row[1]) - 1.0).abs() < 1e-12);
    }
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

#[test]
fn a_matrix_is_solved_without_a_scene() {
    let desk = Desk::new();
    let matrix = "%%MatrixMarket matrix coordinate real symmetric\r\n2 2 3\r\n1 1 2\r\n2 1 1\r\n2 2 3\r\n";
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    std::io::Write::write_all(&mut packed, matrix.as_bytes()).unwrap();
    let packed = packed.finish().unwrap();
    desk.write("A.mtx.gz", &packed);
    desk.write("b.mtx", "%%MatrixMarket matrix array real general\n2 1\n0\n5\n");
    desk.json("solve A.mtx.gz --rhs b.mtx --tolerance 1e-12 --device 0", &[]);
    let written: Vec<f64> = desk.read("out/A/solution.mtx").lines().skip(2).map(|line| line.parse().unwrap()).collect();
    assert!((written[0] + 1.0).abs() < 1e-11 && (written[1] - 2.0).abs() < 1e-11);
    assert!(read_npy(&desk.path("out/A/solution.npy")).1 == written && desk.path("out/A/convergence.png").exists());

    desk.write("cut.mtx.gz", &packed[..packed.len() - 9]);
    desk.call("solve cut.mtx.gz", &[]).ends(2, "truncated");
    desk.write("cut.mtx", &matrix[..matrix.len() - 7]);
    desk.call("solve cut.mtx", &[]).ends(2, "cut.mtx:4: the file is truncated");
    desk.call("solve A.mtx.gz --tolerance 0", &[]).ends(2, "positive");
    assert!(!desk.path("out/cut").exists());
}

#[test]
fn a_plates_history_leaves_frames_tables_and_plots() {
    let desk = Desk::new();
    desk.call("new permanent_set", &[]).ends(0, "");
    let settings = [
        "geometry.element_size=40",
        "steps=2",
        "load.pressure.table=[[0, 3], [5, 3], [5, 0]]",
        r#"probes={"=<a>": [200, 200]}"#,
    ];
    let summary = desk.json("run permanent_set.json --device cpu --out run", &settings);
    assert_eq!(numbers(&summary["results"]["deflection.=<a>"]["value"]).len(), 3);
    assert_eq!((desk.read("run/time.csv").lines().count(), desk.read("run/step.csv").lines().count()), (4, 7));
    assert_eq!(desk.read("run/fields.pvd").matches(".vtu").count(), 3);
    assert!(
        desk.read("run/fields.0002.vtu").contains("plastic_depth") && !desk.read("run/report.html").contains("<a>")
    );
    assert!(
        ["load_deflection.png", "plastic_depth.png", "deflection_last.svg", "mesh.png"]
            .iter()
            .all(|name| desk.path("run").join(name).exists())
    );

    let collapse = desk.call(
        "run permanent_set.json --device cpu --out run --overwrite",
        &[settings[0], "material.hardening_modulus=0", "load.pressure=9"],
    );
    collapse.ends(1, "the last load carried");
    assert!(
        desk.read("run/summary.json").contains(r#""status": "collapsed""#) && !desk.path("run/fields.pvd").exists()
    );
}

#[test]
fn a_scene_may_point_its_editor_to_the_schema() {
    let desk = Desk::new();
    let schema: Value = serde_json::from_str(&desk.call("schema", &[]).stdout).unwrap();
    assert_eq!(schema["properties"]["solver"]["enum"].as_array().unwrap().len(), 7);
    desk.write("edited.json", SCENE.replacen('{', r#"{ "$schema": "wgphys.schema.json","#, 1));
    assert_eq!(desk.json("check edited.json", &[])["scene"], desk.json("check scene.json", &[])["scene"]);
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_commands_flags_and_examples() {
    let script = Desk::new().call("completions bash", &[]).stdout;
    for (typed, completed) in [("res", "resume"), ("run --overw", "--overwrite"), ("new tracy", "tracy_widom")] {
        let press_tab = r#"COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _wgphys wgphys "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
        let input = format!("{script}\nCOMP_WORDS=(wgphys {typed})\n{press_tab}");
        assert_eq!(Outcome::of(assert_cmd::Command::new("bash").write_stdin(input)).stdout.trim(), completed);
    }
}
