//! Scenes that are wrong, or doubtful.

use super::*;

#[test]
fn mistakes_are_refused_with_their_place_and_cause() {
    for (setting, message) in [
        ("bunch.energy=-1", "bunch.energy: must not be negative"),
        ("bunch.gaussian.sigma=[1, 1]", "expected a list of 3"),
        ("bunch.position=[0, 0, 1e9]", "must not exceed"),
        ("bunch.continuous=true", "expected a list of 2"),
        ("fields.dees.dee.angle=\"200 deg\"", "2 dees must each span less than 180°"),
        ("fields.magnet.phase=\"1 deg\"", "needs a \"frequency\""),
        ("fields.magnet.sector.feld=1", "did you mean \"field\""),
        ("fields=[]", "closed orbits need a static magnetic field"),
        ("closed_orbits.energies=[2, 1]", "rising order"),
        ("space_charge={\"nodes\": 48}", "power of two"),
        ("space_charge={\"periodic_until\": 1}", "\"continuous\" beam"),
        ("closed_orbits.symmetry=8", "the field of two such sectors differs"),
        ("bunch.position=[0, 800, 0]", "beyond the magnet"),
        ("tracking.turns=0", "a run has from 1 to"),
        ("snapshots=[100]", "the run lasts from 0 to"),
        ("snapshots=true", "say when"),
        ("space_charge=32", "expected true, false or keys"),
        ("parts.0.name=\"left_field\"", "taken by a kind of loss"),
        ("probes.radial.radius.from=-1", "must not be negative"),
    ] {
        let error =
            Scene::parse(CYCLOTRON, "machine.json", &["tracking.turns=1", setting]).expect_err(setting).to_string();
        assert!(error.starts_with("machine.json") && error.contains(message), "{setting}: {error}");
    }
    let error = |keys: Value| load(keys).err().unwrap().to_string();
    assert!(error(json!({})).contains("give \"closed_orbits\", a \"bunch\" to track, or both"));
    let bunch = json!({"energy": 1, "direction": [0, 0, 1]});
    assert!(error(json!({"bunch": bunch, "tracking": {"turns": 1}})).contains("the time of a turn is unknown"));
    assert!(
        error(json!({"bunch": bunch, "tracking": {"time": 1, "steps": 1}, "space_charge": {}}))
            .contains("\"current\" or a \"charge\"")
    );
}

#[test]
fn doubtful_scenes_run_with_a_warning() {
    let small = ["bunch.particles=20", "tracking.turns=1.5", "closed_orbits.energies=1"];
    assert!(finish(&example(CYCLOTRON, &small), &cpu()).warnings().is_empty());
    for (setting, code, message) in [
        ("tracking.steps_per_turn=200", "step_too_long", "half the σ of the gaps of dees"),
        (r#"probes.radial.radius={"from": 800, "to": 900, "count": 2}"#, "nothing_crosses", "beyond the magnet"),
        (r#"probes.radial.radius={"from": 400, "to": 500, "count": 2}"#, "nothing_crosses", "were below its radii"),
        ("turn_counter.inner_radius=500", "nothing_crosses", "turn counter"),
        ("fields.magnet.sector.outer_radius=25", "nothing_crosses", "all ions left a magnet"),
        ("harmonic=3", "wrong_harmonic", "takes 4"),
        (r#"space_charge={"nodes": 8, "every": 400}"#, "rare_solves", "between two solves"),
        (r#"fields.magnet.region={"from": [-30, -99, -9], "to": [99, 99, 9]}"#, "step_too_long", "hard edge of magnet"),
        ("closed_orbits.energies=[1, 200]", "no_closed_orbit", "at 200 MeV there is no closed orbit, because"),
        ("fields.magnet.sector.flutter=0", "unstable_orbit", "the vertical motion is unstable"),
        (r#"space_charge={"nodes": 8, "boundary": "grounded"}"#, "fitted_walls", "not open space"),
        (r#"space_charge={"nodes": 8, "size": [1, 1, 1]}"#, "outside_grid", "% of the ions"),
        (r#"space_charge={"nodes": 16, "every": 200}"#, "few_particles", "20 ions"),
    ] {
        let summary = finish(&example(CYCLOTRON, &[&small[..], &[setting]].concat()), &cpu());
        assert!(
            summary.warnings().iter().any(|warning| warning.code() == code && warning.message().contains(message)),
            "{setting}: {:?}",
            summary.warnings()
        );
    }
}

fn lacks_fringe(scene: &Scene) -> bool {
    scene.warnings().iter().any(|warning| warning.code() == "no_fringe")
}

/// An ion that flies along z from the origin.
fn through(fields: Value) -> Scene {
    let (bunch, tracking) = (json!({"energy": 1, "direction": [0, 0, 1]}), json!({"time": 1e-8, "steps": 10}));
    load(json!({"fields": fields, "bunch": bunch, "tracking": tracking})).unwrap()
}

#[test]
fn a_solenoid_without_ends_is_warned_of_but_a_dipole_is_not() {
    let is_warned = |magnetic: [f64; 3]| {
        let magnet = json!({"uniform": {"magnetic": magnetic}, "region": {"from": [-1, -1, 0.1], "to": [1, 1, 0.3]}});
        lacks_fringe(&through(json!([magnet])))
    };
    assert!(is_warned([0.0, 0.0, 0.3]) && !is_warned([0.0, 0.3, 0.0]));
}

#[test]
fn a_field_around_a_solenoid_does_not_hide_its_end() {
    let steady = json!({"uniform": {"magnetic": [0, 0, 0.1]}, "region": {"from": [-1, -1, -1], "to": [1, 1, 0.1]}});
    let mut alternating = steady.clone();
    alternating["frequency"] = json!("1 kHz");
    for (solenoid, around) in [(steady, 1.5), (alternating, 1e-4)] {
        assert!(lacks_fringe(&through(json!([solenoid, {"uniform": {"magnetic": [0, 0, around]}}]))), "{around} T");
    }
}

#[test]
fn a_solenoid_that_runs_into_the_magnet_has_no_end() {
    let is_warned = |settings: &[&str]| lacks_fringe(&example(CHAIN, settings));
    assert!(!is_warned(&[]));
    assert!(is_warned(&["fields.solenoid.region.from.2=60"]) && is_warned(&["fields.solenoid.scale=0.5"]));
}

#[test]
fn the_seed_draws_a_bunch_and_is_refused_beside_a_list() {
    let position = |seed: &str| {
        let small = ["bunch.particles=3", "tracking.turns=0.1", "closed_orbits=null", seed];
        values(&finish(&example(CYCLOTRON, &small), &cpu()), "bunch.position").to_vec()
    };
    assert!(position("seed=2") == position("seed=2") && position("seed=2") != position("seed=3"));

    let (_file, list) = listed([[DVec3::ZERO, 0.01 * DVec3::Y]]);
    let scene = json!({"seed": 2, "bunch": {"list": list}, "tracking": {"time": 1e-9, "steps": 1}});
    let message = load(scene).err().unwrap().to_string();
    assert!(message.contains("seed: the list of particles settles this"), "{message}");
}

#[test]
fn a_spectrometer_has_its_focus_and_no_warning() {
    // p / qB in a field of 1 T.
    let radius = momentum(30.0) * PROTON * 1e3 / LIGHT;
    let scene = |turns: f64| {
        json!({
            "fields": [{"uniform": {"magnetic": [0, 0, -1]}}], "bunch": {"energy": 30, "direction": [0, 1, 0], "position": [0.1, 0, 0]},
            "tracking": {"turns": turns, "steps_per_turn": 100},
            "planes": [{"name": "focus", "position": [0, 0, 0], "normal": [0, -1, 0]}],
        })
    };
    let summary = run(scene(0.6), &cpu());
    assert!(summary.warnings().is_empty(), "{:?}", summary.warnings());
    assert_within(values(&summary, "plane.focus.position")[0], 0.1 - 2.0 * radius, 1e-6, "the focus");
    // Whole circles that miss the axis are worth a word.
    assert!(has_warning(&run(scene(2.5), &cpu()), "nothing_crosses"));
}

#[test]
fn an_expectation_of_a_turn_that_no_ion_reaches_fails_the_run() {
    let wall = r#"parts=[{"name": "wall", "tube": {"radius": 45, "length": 100}}]"#;
    let expect = r#"expect=[{"result": "turn.energy", "index": [1], "at_least": 0}]"#;
    let scene =
        example(CYCLOTRON, &["bunch.particles=20", "tracking.turns=2.5", "closed_orbits.energies=1", wall, expect]);
    let summary = scene.run(&cpu(), |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(one(&summary, "loss.wall"), 20.0);
    assert_eq!(Vec::from_iter(summary.checks().iter().map(|check| check.passed())), [true, false]);
}

#[test]
fn what_a_list_or_a_plane_leaves_open_is_refused() {
    let (_file, list) = listed([[DVec3::ZERO, 0.01 * DVec3::Y]]);
    let error = Scene::parse(
        CHAIN,
        "chain.json",
        &[
            "fields.inflector.inflector={\"height\": 25, \"gap\": 5, \"width\": 10}",
            &format!("bunch={}", json!({"list": list})),
        ],
    );
    assert!(error.err().unwrap().to_string().contains("give the \"energy\" that it is made for"));
    let scene = json!({
        "fields": [{"gap": {"voltage": 1, "offset": 1}, "frequency": 1}], "bunch": {"list": list},
        "tracking": {"time": 1e-6, "steps": 1}, "planes": [{"name": "on", "position": [0, 1, 0], "normal": [0, 1, 0]}],
    });
    assert!(load(scene).err().unwrap().to_string().contains("it lies on gap"));
}

#[test]
fn strays_that_coarsen_the_grid_are_reported() {
    let even = |i: u32| DVec3::new(0.618034, 0.754878, 0.569840).map(|step| (step * f64::from(i)).fract()) * 2e-3;
    for (device, height) in [(gpu(), 0.5), (&cpu(), 0.5), (gpu(), 0.0)] {
        let (_file, list) =
            listed((0..2001).map(|i| [even(i) + f64::from(i % 49 == 0) * height * DVec3::Z, 0.01 * DVec3::X]));
        let scene = json!({"bunch": {"list": list, "charge": 1e-15}, "tracking": {"time": 1e-9, "steps": 1}, "space_charge": true});
        assert_eq!(has_warning(&run(scene, device), "coarse_grid"), height > 0.0);
    }
}
