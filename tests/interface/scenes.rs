use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use wgphys::{ErrorKind, Scene};

use super::*;

#[track_caller]
fn refusal(text: &str, settings: &[&str]) -> String {
    let error = Scene::parse(text, "my.json", settings).err().unwrap_or_else(|| panic!("accepted: {settings:?}"));
    assert_eq!(error.kind(), ErrorKind::Input);
    error.to_string()
}

#[test]
fn errors_name_file_line_key_and_cause() {
    for (old, new, message) in [
        (r#""Al""#, r#""Watr""#, r#"my.json:7: bodies.disc.material: unknown material "Watr"; did you mean "water"?"#),
        (
            r#""0.1 MeV""#,
            r#""21 MeV""#,
            "my.json:11: source.spectrum.lines.0: 21000 keV is outside the range of the model",
        ),
        (r#""0.1 MeV""#, "0.5", "my.json:11: source.spectrum.lines.0: 0.5 keV is outside"),
        (r#""length": "mm", "#, "", r#"my.json:7: bodies.disc.shape.cylinder.radius: 20 has no unit; write "20 cm""#),
        (r#""1 cm""#, r#""1 keV""#, r#"my.json:7: bodies.disc.shape.cylinder.z.1: "keV" has the wrong dimension"#),
        ("[0, 0, 1]", "[0, 0, -1]", "my.json:10: source.beam: the beam misses every body"),
        (
            r#""histories""#,
            r#""histores""#,
            r#"my.json:13: histores: unknown key "histores"; did you mean "histories"?"#,
        ),
        (
            r#""histories": 2e3,"#,
            r#""histories": 1, "histories": 2,"#,
            r#"my.json:13: the key "histories" is repeated"#,
        ),
        ("2e3,", "2.5,", "my.json:13: histories: expected a whole number"),
        ("2e3,", "2e3", "my.json:13:19: not valid JSON"),
        (r#""version": 1"#, r#""version": 2"#, "my.json:3: version: this release reads scenes of version 1"),
        (r#""disc""#, r#""a.b""#, r#"my.json:7: bodies.0.name: "a.b" is no valid name"#),
        (
            "} } },\n  ],",
            "} } },\n{ \"name\": \"ball\", \"material\": \"Pb\", \"shape\": { \"sphere\": { \"radius\": 0.001 } } }],",
            r#"my.json:8: bodies.ball: "ball" overlaps "disc", and both have priority 0"#,
        ),
    ] {
        let found = refusal(&SCENE.replacen(old, new, 1), &[]);
        assert!(found.starts_with(message), "{found}");
    }
}

#[test]
fn what_cannot_be_computed_is_refused() {
    let cases: &[(&[&str], &str)] = &[
        (&["bodies.dsic.material=Pb"], r#"unknown item "dsic"; did you mean "disc"?"#),
        (&["bodies.1.material=Pb"], "no item 1 in a list of 1"),
        (&["histories"], "expected PATH=VALUE"),
        (&["histories=null"], "say when to stop"),
        (
            &["bodies.disc.material=NaI"],
            r#"my.json, as changed by --set: bodies.disc.material: unknown material "NaI""#,
        ),
        (&["bodies.disc.material=At"], r#"needs a "density""#),
        (&[r#"materials.m={"mass_fractions": {"H": 0.5, "O": 0.4}, "density": "1 g/cm3"}"#], "add up to 0.9"),
        (&[r#"bodies.0.rotation={"axis": [1, 0, 0], "angle": 30}"#, "units=SI"], r#"30 has no unit; write "30 deg""#),
        (&["units=SI", "source.spectrum.lines.0.energy=100"], "100 has no unit"),
        (&["units.dose_rate=µSv/h"], "doses are absorbed ones, in Gy"),
        (&["source.activity=1 MBq"], "only a point source has an activity"),
        (&["source.fluence=1 /cm2"], "only a disc or a rectangle has a fluence"),
        (&[r#"source.spectrum={"file": "s.csv", "energy_unit": "keV"}"#], "say what the second column holds"),
        (
            &["estimator=weighted", r#"tallies.p={"score": "pulse_height", "body": "disc"}"#],
            r#"needs "estimator": "analog""#,
        ),
        (&["surroundings=air", "tallies.e.score=escape"], "nothing escapes from endless surroundings"),
        (&["tallies.e.score=escape", "tallies.e.face=x_min"], "choose from z_min, z_max, side"),
        (&["tallies.f.score=fluence"], "a mean over a volume"),
        (&[r#"tallies.depth.bins.radius={"edges": [0, 1]}"#], "radius cannot go with z"),
        (&["tallies.depth.bins.z.to=0"], "edges must increase"),
        (
            &["tallies.depth.bins.z.count=1e6", r#"tallies.depth.bins.x={"from": 0, "to": 1, "count": 1e6}"#],
            "too many bins",
        ),
        (&[r#"stop.uncertainty={"result": "dose.dsic", "relative": "1 %"}"#], r#"did you mean "dose.disc"?"#),
        (&[r#"expect=[{"result": "absorbed", "value": 1}]"#], r#"did you mean "absorbed_energy"?"#),
        (&[r#"expect=[{"result": "tally.depth", "index": 4, "value": 1}]"#], "there is no tally.depth[4]"),
        (&[r#"expect=[{"result": "tally.depth", "value": [1, 2]}]"#], "has 4 values, but this list has 2"),
    ];
    for (settings, message) in cases {
        let found = refusal(SCENE, settings);
        assert!(found.contains(message), "{found}");
    }
}

#[test]
fn bodies_of_one_priority_may_touch_but_slabs_may_not_cross() {
    let with = |shape: &str, placement: &str| {
        format!(
            r#"bodies=[{{"name": "a", "material": "Al", "shape": {{"slab": {{"z": [0, 0.1]}}}}}}, {{"name": "b", "material": "Al", {placement} "shape": {shape}}}]"#
        )
    };
    assert!(
        Scene::parse(
            SCENE,
            "my.json",
            &[&with(r#"{"cylinder": {"radius": 1, "z": [0, 2]}}"#, r#""position": [0, 0, 0.1],"#)]
        )
        .is_ok()
    );
    assert!(refusal(SCENE, &[&with(r#"{"slab": {"z": [50, 51]}}"#, r#""axis": [0, 1e-6, 1],"#)]).contains("overlaps"));
}

#[test]
fn leaving_the_range_of_the_model_is_warned_of() {
    let codes = |settings: &[&str]| -> Vec<String> {
        Scene::parse(SCENE, "my.json", settings)
            .unwrap()
            .warnings()
            .iter()
            .map(|warning| warning.code().into())
            .collect()
    };
    assert!(codes(&[]).is_empty());
    assert_eq!(codes(&["tallies=null", "bodies.0.shape.cylinder.z.1=10 um"]), ["electron_range"]);
    assert_eq!(codes(&["tallies.depth.bins.z.count=1000"]), ["electron_range"]);
    // Cells in air are too thin, whatever lies outside their mesh.
    let in_air = |z: &str| codes(&["surroundings=air", &format!("tallies.depth.bins.z={{\"edges\": {z}}}")]);
    assert!(in_air("[0, 1]").is_empty());
    assert_eq!([in_air("[50, 51]"), in_air("[-51, -50]")], [["electron_range"]; 2]);
    let tube = [
        r#"source.beam={"isotropic": {"position": [0, 0, -1]}}"#,
        r#"source.spectrum={"groups": [{"from": 20, "to": 80, "intensity": 1e6}]}"#,
    ];
    assert_eq!(codes(&[tube[0], tube[1], "source.activity=1 GBq"]), ["unusual_value"]);
    assert!(codes(&[tube[0], tube[1], "source.photon_rate=1e9 1/s"]).is_empty());
    assert_eq!(codes(&["bodies.0.material=Pb", "source.spectrum.lines.0.energy=1000"]), ["bremsstrahlung"]);
    assert_eq!(codes(&["surroundings=air", "source.beam.pencil.direction.2=-1"]), ["beam_misses"]);
    let foils = [0, 1000].map(|z| json!({"name": format!("at{z}"), "material": "Al", "position": [0, 0, z], "shape": {"slab": {"z": [0, 0.001]}}}));
    assert_eq!(codes(&["source.spectrum.lines.0.energy=5", &format!("bodies={}", json!(foils))]), ["single_precision"]);
}

#[test]
fn the_scene_as_understood_is_in_si_and_is_itself_a_scene() {
    let desk = Desk::new();
    let graded =
        r#"tallies.depth.bins.z={"from": 0, "segments": [{"to": 7, "count": 3, "growth": 2}, {"to": 10, "count": 1}]}"#;
    let first = desk.json("run scene.json --device cpu", &[graded]);
    assert_eq!(first["scene"]["bodies"][0]["shape"]["cylinder"], json!({"radius": "0.02 m", "z": ["0.0 m", "0.01 m"]}));
    assert_eq!((&first["scene"]["estimator"], &first["scene"]["seed"]), (&json!("analog"), &json!(1)));
    assert_eq!(numbers(&first["results"]["tally.depth"]["axes"][0]["edges"]), [0.0, 0.001, 0.003, 0.007, 0.01]);
    desk.write("again.json", first["scene"].to_string());
    assert_eq!(desk.json("run again.json --device cpu", &[])["results"], first["results"]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 400, failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_scene_is_read_or_refused_by_name(
        at in 0..SCENE.len(),
        cut in 0..4_usize,
        insert in r#"|-|0|e9|e-9|e300|null|\[\]|\{\}|"|,|é"#,
    ) {
        let text = format!("{}{insert}{}", &SCENE[..at], &SCENE[(at + cut).min(SCENE.len())..]);
        if let Err(error) = Scene::parse(&text, "my.json", &[]) {
            prop_assert!(error.to_string().starts_with("my.json:"), "{error}");
        }
    }
}
