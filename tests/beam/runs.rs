//! Whole runs: sources, diagnostics, stopping and going on, and devices against each other.

use super::*;

const SMALL_CHAIN: [&str; 4] =
    ["bunch.particles=256", "tracking.turns=10", "space_charge.nodes=8", "space_charge.every=25"];

#[test]
fn a_twiss_bunch_has_its_moments_and_drifts_to_its_waist() {
    let twiss =
        json!({"alpha": [2, -1], "beta": [5, 2], "normalised_emittance": ["1 mm*mrad", "2 mm*mrad"], "length": 3e-3});
    let bunch =
        json!({"particles": 5000, "energy": "2 MeV/u", "direction": [1, 0, 0], "twiss": twiss, "energy_spread": 4});
    let (energy, planes) = (2e3 * 1.007276467, json!([{"name": "waist", "position": [2, 0, 0], "normal": [1, 0, 0]}]));
    let summary =
        run(json!({"bunch": bunch, "tracking": {"time": 2.5 / speed(energy), "steps": 7}, "planes": planes}), gpu());
    let geometric = 1e-6 / momentum(energy);
    for (name, expected) in [
        ("history.energy", energy),
        ("history.energy_spread", 4.0),
        ("history.length", 3e-3),
        ("history.horizontal_size", (5.0 * geometric).sqrt()),
        ("history.vertical_emittance", 2e-6),
        // β = β0 - 2 α z + γ z²
        ("plane.waist.horizontal_size", geometric.sqrt()),
        ("plane.waist.vertical_size", (10.0 * 2.0 * geometric).sqrt()),
        ("plane.waist.horizontal_emittance", 1e-6),
        ("plane.waist.time", 2.0 / speed(energy)),
    ] {
        assert_within(one(&summary, name), expected, 1e-3, name);
    }
}

#[test]
fn the_turn_counter_agrees_with_the_ions_at_a_plane_along_it() {
    let plane =
        r#"planes=[{"name": "along", "position": [0, 100, 0], "normal": [-1, 0, 0], "radius": 90, "after_turns": 2}]"#;
    for device in gpus() {
        let summary = finish(
            &example(CYCLOTRON, &["bunch.particles=700", "tracking.turns=3.3", "closed_orbits.energies=1", plane]),
            device,
        );
        let (ions, turn) =
            (rows(&summary, "plane.along.particles"), |name: &str| values(&summary, &format!("turn.{name}"))[2]);
        let mean = |of: &dyn Fn(&[f64]) -> f64| ions.iter().map(|ion| of(ion)).sum::<f64>() / ions.len() as f64;
        let covariance = |a: usize, b: usize| mean(&|ion| ion[a] * ion[b]) - mean(&|ion| ion[a]) * mean(&|ion| ion[b]);
        let area = |a: usize, b: usize| (covariance(a, a) * covariance(b, b) - covariance(a, b).powi(2)).sqrt();
        assert!(ions.len() < 700 && turn("transmission") == ions.len() as f64 / 700.0);
        for (name, expected, tolerance) in [
            ("radius", mean(&|ion| ion[1]), 1e-6),
            ("time", mean(&|ion| ion[TIME]), 1e-6),
            ("energy", mean(&|ion| ion[ENERGY]), 1e-6),
            ("energy_spread", covariance(ENERGY, ENERGY).sqrt(), 1e-4),
            ("radial_size", covariance(1, 1).sqrt(), 1e-4),
            ("radial_emittance", area(1, 4), 1e-4),
            ("vertical_emittance", area(2, 5), 1e-3),
            // Circular statistics differ from plain ones in the square of the spread.
            ("phase_spread", TAU * 73.177e6 * covariance(TIME, TIME).sqrt(), 1e-2),
            ("longitudinal_emittance", LIGHT * area(TIME, ENERGY) / PROTON, 3e-2),
        ] {
            assert_within(turn(name), expected, tolerance, name);
        }
    }
}

#[test]
fn the_chain_delivers_its_beam_on_every_device() {
    let scene = example(CHAIN, &SMALL_CHAIN);
    let [found, expected] = [gpu(), &cpu()].map(|device| finish(&scene, device));
    assert!(
        one(&found, "transmission") > 0.5
            && one(&found, "plane.entrance.harmonics") > 1.0
            && !has_warning(&found, "step_too_long")
    );
    for name in [
        "transmission",
        "plane.entrance.horizontal_size",
        "plane.entrance.time_spread",
        "turn.energy",
        "turn.radial_size",
    ] {
        assert_within(one(&found, name), one(&expected, name), 0.02, name);
    }
}

#[test]
fn a_stopped_run_goes_on_bit_for_bit() {
    // However fast the device, a run pauses at each snapshot.
    let scene = example(CHAIN, &[&SMALL_CHAIN[..], &["tracking.turns=8", r#"snapshots={"count": 6}"#]].concat());
    for device in [gpu(), &cpu()] {
        let mut summary = scene.run(device, |_| ControlFlow::Break(())).unwrap();
        for _ in 0..4 {
            summary = scene.resume(summary.checkpoint().unwrap(), device, |_| ControlFlow::Break(())).unwrap();
        }
        let resumed = scene.resume(summary.checkpoint().unwrap(), device, |_| ControlFlow::Continue(())).unwrap();
        for whole in finish(&scene, device).results() {
            let bits = |values: &[f64]| Vec::from_iter(values.iter().map(|value| value.to_bits()));
            assert_eq!(bits(values(&resumed, whole.name())), bits(whole.values()), "{}", whole.name());
        }
    }
}

#[test]
fn written_particles_restart_a_run() {
    let folder = tempfile::tempdir().unwrap();
    let plane = r#"planes=[{"name": "cut", "position": [0, -50, 0], "normal": [1, 0, 0], "radius": 45}]"#;
    let common = ["closed_orbits.energies=1", "parts=[]", plane];
    let first = ["bunch.particles=50", r#"tracking={"time": 0.05, "steps": 400}"#, r#"snapshots={"count": 2}"#];
    std::fs::write(folder.path().join("first.json"), CYCLOTRON).unwrap();
    let settings = common.iter().chain(&first).flat_map(|setting| ["--set", setting]);
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("wgphys");
    command
        .current_dir(&folder)
        .args(["run", "first.json", "--out", "first", "--device", "cpu"])
        .args(settings)
        .assert()
        .success();
    assert!(
        ["fields.0001.vtu", "fields.pvd", "phase_space_vertical.png"].iter().all(|name| folder
            .path()
            .join("first")
            .join(name)
            .exists())
    );

    let ending = |bunch: &str, time: f64| {
        let last = r#"planes=[{"name": "end", "position": [0, -75, 0], "normal": [1, 0, 0], "radius": 25}]"#;
        let tracking = format!(r#"tracking={{"time": {time}, "steps": 1000}}"#);
        finish(&example(CYCLOTRON, &[common[0], common[1], last, bunch, &tracking]), gpu())
    };
    let whole = ending(first[0], 0.11);
    let units = json!({"length": "m", "momentum": "beta_gamma", "time": "s", "charge": "C"});
    for (file, format) in [("particles.csv", "csv"), ("particles.npy", "npy"), ("plane.cut.particles.csv", "csv")] {
        let list = json!({"file": folder.path().join("first").join(file), "format": format, "units": units});
        let restarted = ending(&format!("bunch={}", json!({"list": list})), 0.085);
        let (ours, theirs) = (rows(&restarted, "plane.end.particles"), rows(&whole, "plane.end.particles"));
        assert_eq!((ours.len(), theirs.len()), (50, 50), "{file}");
        for (a, b) in ours.iter().zip(theirs) {
            let misses = [DVec3::from_slice(a).distance(DVec3::from_slice(b)), (a[TIME] - b[TIME]) * speed(b[ENERGY])];
            assert!(
                misses.iter().all(|miss| miss.abs() < 5e-6) && a[ID] == b[ID] && (a[7] / b[7] - 1.0).abs() < 1e-9,
                "{file}: {misses:?}"
            );
        }
    }
}

#[test]
fn a_steered_beam_keeps_its_axes() {
    let bunch = json!({"particles": 100, "energy": 30, "direction": [0, 0, 1], "gaussian": {"sigma": [5e-3, 1e-3, 0]}});
    let fields = json!([{"uniform": {"electric": [6e3, 0, 0]}}]);
    let summary =
        run(json!({"fields": fields, "bunch": bunch, "tracking": {"time": 1.0 / speed(30.0), "steps": 10}}), gpu());
    assert!(values(&summary, "history.horizontal_size").iter().all(|size| (size / 5e-3 - 1.0).abs() < 0.01));
}

#[test]
fn a_continuous_beam_that_starts_in_a_magnet_lies_on_its_orbit() {
    let radius = momentum(40.0) * PROTON * 1e3 / (1.2 * LIGHT);
    let scene = json!({
        "rf_frequency": 73.177e6, "fields": [{"uniform": {"magnetic": [0, 0, -1.2]}}], "tracking": {"turns": 1.5},
        "bunch": {"particles": 100, "continuous": true, "energy": 40, "position": [radius, 0, 0], "direction": [0, 1, 0]},
    });
    for device in [gpu(), &cpu()] {
        let summary = run(scene.clone(), device);
        assert!(one(&summary, "turn.radial_size") < 1e-7 && one(&summary, "turn.transmission") == 1.0);
        assert_within(one(&summary, "turn.time"), TAU * radius / speed(40.0), 1e-5, "mean time of a turn");
    }
}

#[test]
fn listed_ions_start_where_they_were_meant_to() {
    let (point, normal) = (DVec3::new(0.3, 0.7, 1.1), DVec3::new(0.6, 0.0, 0.8));
    let on_plane = |i: u32| (point + 1e-4 * f64::from(i) * DVec3::new(0.8, 1.0, -0.6)).as_vec3().as_dvec3();
    let (_file, list) = listed((0..100).map(|i| [on_plane(i), momentum(30.0) * normal]));
    let planes = json!([{"name": "cut", "position": point.to_array(), "normal": normal.to_array(), "stop": true}]);
    let tracking = json!({"time": 1e-15, "steps": 1});
    for device in [gpu(), &cpu()] {
        let scene = json!({"bunch": {"list": list}, "planes": planes, "tracking": {"time": 1e-9, "steps": 2}});
        assert_eq!(one(&run(scene, device), "live"), 100.0);
    }
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(b"1\n0.005 0 0 0 0 0\n").unwrap();
    for sense in [1, -1] {
        let list = json!({"file": file.path(), "format": "opal", "units": {"momentum": "beta_gamma"}});
        let bunch = json!({"list": list, "energy": 1e3, "position": [0.1, 0, 0], "direction": [0, sense, 0]});
        assert_within(
            one(&run(json!({"bunch": bunch, "tracking": tracking}), &cpu()), "bunch.position"),
            0.105,
            1e-9,
            "radius",
        );
    }
}
