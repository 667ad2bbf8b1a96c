//! `verify`, `bench` and `compare`.

use super::*;

const RESULTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/results");

#[test]
fn verify_prints_each_value_beside_its_reference() {
    let desk = Desk::new();
    let printed = desk.call("verify device.loops heat.nafems_t4 --device 0 --quick", &[]);
    printed.ends(0, "verified");
    for words in ["verdict", "reference", "tolerance", "source", "a series", "turns made", "2 of 2 cases passed"] {
        assert!(printed.stdout.contains(words), "{words}: {}", printed.stdout);
    }
    let report = desk.json("verify linear --device cpu", &[]);
    let first = &report["cases"][0]["comparisons"][0];
    assert_eq!(
        (&report["status"], &first["reference"], &first["passed"]),
        (&"complete".into(), &100.0.into(), &true.into())
    );
    desk.call("verify heat.nafems", &[]).ends(2, "heat.nafems_t");
    desk.call("verify device --device cpu", &[]).ends(2, "nothing to probe");
}

/// `plate.inelastic`, `beam.step` and `beam.large` would take minutes even so.
#[test]
fn benchmarks_pass_their_checks_at_the_smallest_size() {
    let cases = "photon plate.elastic linear.small beam.track beam.deposit beam.poisson tasep heat porous";
    let report = Desk::new().json(&format!("bench {cases} --device 0 --size 1e-9"), &[]);
    let results = report["results"].as_object().unwrap();
    assert!(results.values().all(|result| result["value"].as_f64() > Some(0.0)), "{results:#?}");
    // Three ceilings; and each case's speed, size and share.
    assert_eq!(results.len(), 3 + 3 * 15);
    assert_eq!([&results["photon.mesh"]["unit"], &results["linear.small"]["unit"]], ["histories/s", "us/iteration"]);
    assert_eq!([&results["photon.mesh.size"]["value"], &results["linear.small.size"]["value"]], [1e4, 15123.0]);
}

#[test]
fn a_wrong_answer_has_no_speed() {
    let desk = Desk::new();
    for (case, settings) in [
        ("heat.nonlinear", &["time.end=4e-6"][..]),
        ("beam.large", &["bunch.particles=1000", "space_charge.nodes=8", "tracking.steps=4"]),
        ("plate.elastic", &["thickness=12mm"]),
        ("photon.total", &["bodies.block.material=Pb"]),
    ] {
        let wrong = desk.call(&format!("bench {case} --device cpu --size 1e-9 --json"), settings);
        wrong.ends(1, "a check does not hold");
        assert!(serde_json::from_str::<Value>(&wrong.stdout).unwrap()["results"][case]["value"].is_null());
    }
    desk.call("bench photon.mehs", &[]).ends(2, r#"did you mean "photon.mesh"?"#);
    desk.call("bench --size 2", &[]).ends(2, "up to 1");
}

#[test]
fn a_setting_that_a_later_case_refuses_loses_no_figure() {
    let printed = Desk::new().call("bench photon.total tasep.half --device cpu --size 1e-9", &["histories=2e4"]);
    printed.ends(1, "");
    assert!(printed.stdout.contains("histories/s") && printed.stdout.contains("FAILED  tasep.half"));
}

#[test]
fn compare_marks_unlike_sizes() {
    let desk = Desk::new();
    let speed = |(name, size): (&str, &str)| {
        let report = desk.json(&format!("bench porous.tridiagonal --device cpu --size {size}"), &[]);
        desk.write(name, report.to_string());
        report["results"]["porous.tridiagonal"]["value"].as_f64().unwrap()
    };
    let [a, b, c] = [("a.json", "1/32"), ("=b.json", "1/32"), ("c.json", "1/16")].map(speed);
    assert_eq!(desk.json("compare a.json =b.json", &[])["warnings"], serde_json::json!([]));
    let compared = desk.json("compare a.json =b.json c.json", &[]);
    let entries = &compared["cases"]["porous.tridiagonal"]["entries"];
    for (index, ratio, is_alike) in [(0, 1.0, true), (1, a / b, true), (2, 2.0 * a / c, false)] {
        assert!((entries[index]["ratio"].as_f64().unwrap() / ratio - 1.0).abs() < 1e-12);
        assert_eq!(entries[index]["alike"], is_alike);
    }
    assert!(desk.read("out/compare/compare.csv").contains(",'=b,") && desk.path("out/compare/compare.png").exists());
    let printed = desk.call("compare a.json c.json", &[]);
    printed.ends(0, "warning [unlike_sizes]");
    assert!(printed.stdout.contains("(~"));
    let mut odd: Value = serde_json::from_str(&desk.read("a.json")).unwrap();
    odd["program"]["version"] = "0.0.1".into();
    odd["results"]["porous.tridiagonal"]["unit"] = "ms".into();
    desk.write("odd.json", odd.to_string());
    let warnings = desk.json("compare a.json odd.json", &[])["warnings"].take();
    assert_eq!([&warnings[0]["code"], &warnings[1]["code"]], ["left_out", "unlike_versions"]);
    desk.write("cut.json", &desk.read("a.json")[..99]);
    desk.call("compare a.json cut.json", &[]).ends(2, "cut.json");
    desk.json("run scene.json --device cpu", &["histories=100"]);
    desk.call("compare a.json out/scene/summary.json", &[]).ends(2, "no bench file");
    desk.call("compare a.json c.json --out out/scene", &[]).ends(2, "here; choose another --out");
}

#[test]
fn the_bench_files_of_format_1_open() {
    let (desk, names) = (Desk::new(), ["h100", "h100-portable", "lavapipe", "cpu"].map(|name| format!("{name}.json")));
    desk.write("stored.json", std::fs::read(format!("{FIXTURES}/bench.json")).unwrap());
    names.iter().for_each(|name| desk.write(name, std::fs::read(format!("{RESULTS}/{name}")).unwrap()));
    let compared = desk.json(&format!("compare {} stored.json", names.join(" ")), &[]);
    let cases = compared["cases"].as_object().unwrap();
    let is_whole = |case: &Value| case["entries"].as_array().unwrap().iter().all(Value::is_object);
    assert_eq!(cases.values().filter(|case| is_whole(case)).count(), 19);
    assert_eq!(cases["ceiling.dispatch"]["entries"][1]["alike"], true);
}
