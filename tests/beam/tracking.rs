//! Single ions in analytic fields.

use super::*;

#[test]
fn a_gyro_orbit_closes_after_a_hundred_turns() {
    let (radius, frequency) = (0.3054369172, 22626627.6);
    // The reference has nine digits, and the angle needs ten.
    let period = TAU * momentum(1e4) * PROTON * 1e3 / (LIGHT * 1.5 * speed(1e4));
    assert_within(1.0 / period, frequency, 1e-8, "frequency");
    let scene = json!({
        "fields": [{"uniform": {"magnetic": [0, 0, -1.5]}}],
        "bunch": {"energy": 1e4, "position": [radius, 0, 0], "direction": [0, 1, 0]},
        "tracking": {"time": 100.0 * period, "steps": 50_000},
        "closed_orbits": {"energies": 1e4},
    });
    for (device, tolerance, angle) in [(gpu(), 1e-4, 1e-3), (&cpu(), 1e-7, 1e-6)] {
        let summary = run(scene.clone(), device);
        let end = DVec3::from_slice(values(&summary, "bunch.position"));
        assert_within(end.length(), radius, tolerance, "gyro-orbit radius");
        assert_near(end.y.atan2(end.x), 0.0, angle, "gyro-orbit azimuth");
        assert_within(one(&summary, "bunch.energy"), 1e4, tolerance, "gyro-orbit energy");
        assert_within(one(&summary, "orbit.frequency"), frequency, 1e-8, "closed orbit's frequency");
    }
}

#[test]
fn weak_focusing_has_its_tunes() {
    let (energy, frequency) = (11898.10233, 15054285.09);
    for (species, sense) in [("proton", 1.0), ("antiproton", -1.0)] {
        let summary = run(
            json!({
                "species": species,
                "fields": [{"power_law": {"field": -1, "radius": 0.5, "index": 0.36}}],
                "closed_orbits": {"energies": [energy]},
                "bunch": {"energy": energy, "position": [0.5001, 0, 1e-4], "direction": [0, sense, 0]},
                "tracking": {"turns": 20, "steps_per_turn": 300, "history": 400},
            }),
            gpu(),
        );
        assert_within(one(&summary, "orbit.mean_radius"), 0.5, 1e-8, "radius");
        assert_within(one(&summary, "orbit.frequency"), frequency, 1e-8, "frequency");
        let [x, y, z] = ["history.x", "history.y", "history.z"].map(|name| values(&summary, name));
        let radial = Vec::from_iter(x.iter().zip(y).map(|(x, y)| x.hypot(*y) - 0.5));
        for (offsets, name, tune) in [(&radial[..], "orbit.radial_tune", 0.8), (z, "orbit.vertical_tune", 0.6)] {
            assert_near(one(&summary, name), tune, 1e-5, name);
            let rising = (1..offsets.len()).filter(|&i| offsets[i - 1] < 0.0 && offsets[i] >= 0.0);
            let turns = Vec::from_iter(rising.map(|i| (i as f64 - offsets[i] / (offsets[i] - offsets[i - 1])) / 20.0));
            assert_near(
                (turns.len() - 1) as f64 / (turns[turns.len() - 1] - turns[0]),
                tune,
                1e-3,
                "tune from tracking",
            );
        }
        // It starts at the crest of its oscillation.
        values(&summary, "turn.centring")
            .iter()
            .for_each(|amplitude| assert!((amplitude - 1e-4).abs() < 1e-5, "{amplitude}"));
    }
}

#[test]
fn phase_slips_in_a_uniform_field_as_the_mass_grows() {
    let (frequency, gain) = (2.0 * LIGHT * LIGHT / (TAU * PROTON * 1e3), 200.0);
    let scene = json!({
        "fields": [{"uniform": {"magnetic": [0, 0, 1]}}], "rf_frequency": frequency,
        "closed_orbits": {"energies": [100, 2000, 5000], "energy_gain": gain},
    });
    let summary = run(scene, &cpu());
    assert_within(values(&summary, "orbit.phase_slip")[2], 2.0 * TAU * 5000.0 / PROTON, 1e-6, "slip");
    let integral = TAU * (5000f64.powi(2) - 100f64.powi(2)) / (PROTON * gain);
    assert_within(values(&summary, "orbit.integrated_phase_slip")[2], integral, 1e-6, "integrated slip");
}

#[test]
fn a_gap_gives_its_transit_time_factor() {
    let lead = 0.25 / speed(1e3);
    for (phase, gaussian, uniform, thin) in [
        (0.0, 7935.116758, 7991.958556, 7984.485447),
        (30.0, 6878.203077, 6928.543339, 6914.767233),
        (-60.0, 3965.995667, 3993.442564, 3992.242723),
    ] {
        let region = json!({"from": [-1, -0.05, -1], "to": [1, 0.05, 1]});
        for (mut source, steps, gain, tolerance) in [
            (json!({"buncher": {"voltage": 1e4, "gap_sigma": 0.03}, "axis": [0, 1, 0]}), 60, gaussian, 1.0),
            (json!({"uniform": {"electric": [0, 1e5, 0]}, "region": region}), 1001, uniform, 0.005 * uniform),
            (json!({"gap": {"voltage": 1e4, "width": 0.1}}), 3, thin, 1.0),
        ] {
            (source["frequency"], source["phase"]) = (json!(50e6), json!(format!("{phase} deg")));
            let bunch = json!({"energy": 1e3, "position": [0, -0.25, 0], "direction": [0, 1, 0], "start_time": -lead});
            let summary = run(
                json!({"fields": [source], "bunch": bunch, "tracking": {"time": 2.0 * lead, "steps": steps}}),
                gpu(),
            );
            assert_near(1e3 * (one(&summary, "bunch.energy") - 1e3), gain, tolerance, "gain of a gap in eV");
        }
    }
}

#[test]
fn a_gap_kicks_once_wherever_a_step_ends() {
    // Ions that meet two gaps in one place, within rounding of the end of a step.
    let (normal, origin) = (DVec3::new(-0.6, 0.8, 0.0), DVec3::new(1.7, 2.3, 0.0));
    let start =
        |i: i32| origin + normal * (-2e-3 + 2e-10 * f64::from(i)) + DVec3::new(0.8, 0.6, 0.0) * 1e-4 * f64::from(i);
    let (_file, list) = listed((-2000..2000).map(|i| [start(i), momentum(1e3) * normal]));
    let rotation = json!({"axis": [0, 0, 1], "angle": format!("{} rad", 0.75f64.atan())});
    let gap = json!({"gap": {"voltage": 1e4}, "frequency": 1, "position": origin.to_array(), "rotation": rotation});
    for (device, steps) in [(gpu(), 2), (gpu(), 4), (gpu(), 6), (gpu(), 8), (gpu(), 14), (&cpu(), 4)] {
        let tracking = json!({"time": 4e-3 / speed(1e3), "steps": steps});
        let summary = run(json!({"fields": [gap, gap], "bunch": {"list": list}, "tracking": tracking}), device);
        let kicked_twice = rows(&summary, "particles").into_iter().filter(|ion| (ion[ENERGY] - 1020.0).abs() < 0.01);
        assert_eq!(kicked_twice.count(), 4000, "in {steps} steps");
    }
}

#[test]
fn a_drift_bunches_a_modulated_beam() {
    let cases = [
        (1.0, [0.2342481555, 0.05464412404, 0.01432728107], 0.143915),
        (2.0, [0.4587657897, 0.2065318366, 0.1040883538], 0.198995),
        (4.0, [0.842360331, 0.6538029163, 0.5567556521], 0.395375),
        (7.8, [1.163713418, 0.8636804974, 0.5019696966], 0.310975),
    ];
    let planes = Vec::from_iter(
        cases
            .iter()
            .zip(0..)
            .map(|(case, i)| json!({"name": format!("{i}"), "position": [0, case.0, 0], "normal": [0, 1, 0]})),
    );
    let summary = run(
        json!({
            "rf_frequency": 18e6, "fields": [{"gap": {"voltage": 300}, "phase": "-90 deg"}], "planes": planes,
            "bunch": {
                "particles": 20_000, "continuous": true, "energy": 30, "position": [0, -0.1, 0], "direction": [0, 1, 0],
            },
            "tracking": {"time": 8.2 / speed(30.0), "steps": 10},
        }),
        gpu(),
    );
    for (number, (drift, harmonics, fraction)) in cases.into_iter().enumerate() {
        for (ours, exact) in values(&summary, &format!("plane.{number}.harmonics")).iter().zip(harmonics) {
            assert_near(*ours, exact, 1e-3, "harmonic of the current");
        }
        let ions = rows(&summary, &format!("plane.{number}.particles"));
        let near =
            ions.iter().filter(|ion| (TAU * 18e6 * (ion[TIME] - drift / speed(30.0))).cos() > 20f64.to_radians().cos());
        assert_near(near.count() as f64 / 2e4, fraction, 1e-3, "share within 20°");
    }
}

#[test]
fn the_example_machine_follows_its_reference_for_200_turns() {
    let (_file, list) = listed(
        [0.0, 1e-3]
            .map(|z| [DVec3::new(0.0, 0.02273, z), momentum(40.0) * DVec3::new(-0.424f64.cos(), 0.424f64.sin(), 0.0)]),
    );
    let single =
        ["bunch.particles=1", "parts=[]", "tracking.steps_per_turn=500", "closed_orbits.energies=[1, 5, 10, 20, 30]"];
    for (device, [millimetres, degrees, relative]) in [(gpu(), [0.1, 0.1, 2e-4]), (&cpu(), [0.005, 0.002, 3e-6])] {
        let summary = finish(&example(CYCLOTRON, &single), device);
        for (turn, radius, energy, phase) in [
            (1, 52.30199747, 195.7693482, -6.336144293),
            (2, 69.16943577, 350.5103204, 1.249665384),
            (10, 144.5493767, 1580.480711, 9.045810611),
            (50, 317.5752822, 7722.265675, 10.46231584),
            (100, 445.801597, 15405.76052, 10.27416243),
            (150, 542.6180811, 23101.00359, 9.760644145),
            (195, 615.42234, 30040.22591, 9.088928665),
            (200, 622.9014666, 30812.17237, 8.995952033),
        ] {
            let at = |name: &str| values(&summary, name)[turn - 1];
            assert_near(1e3 * at("turn.radius"), radius, millimetres, &format!("radius on turn {turn}"));
            assert_within(at("turn.energy"), energy, relative, &format!("energy on turn {turn}"));
            assert_near(at("turn.phase").to_degrees(), phase, degrees, &format!("phase on turn {turn}"));
        }
        for (name, expected) in [
            ("orbit.radius", [0.1152596407, 0.2561177783, 0.3607259618, 0.5061127652, 0.6150319663]),
            ("orbit.frequency", [18294659.93, 18294352.18, 18294350.93, 18294404.68, 18294478.15]),
            ("orbit.radial_tune", [1.026132574, 1.029632588, 1.035261802, 1.046614745, 1.058002971]),
            ("orbit.vertical_tune", [0.4125995225, 0.4208994244, 0.4089016523, 0.3823281434, 0.3533069837]),
        ] {
            values(&summary, name)
                .iter()
                .zip(expected)
                .for_each(|(ours, expected)| assert_within(*ours, expected, 1e-5, name));
        }
        // The probe lies along the counter.
        let probe = summary.result("probe.radial").unwrap();
        for radius in values(&summary, "turn.radius").iter().filter(|&&radius| radius < 0.25) {
            assert_eq!(probe.values()[probe.edges("radius").unwrap().partition_point(|edge| edge <= radius) - 1], 1.0);
        }
    }
    // Of two ions, one in the plane: the centroid has half the other's height.
    let settings =
        [&format!("bunch={}", json!({"list": list}))[..], "parts=[]", r#"tracking={"turns": 20, "history": 1000}"#];
    let highest = values(&finish(&example(CYCLOTRON, &settings), gpu()), "history.z")
        .iter()
        .fold(0.0, |highest, z| z.abs().max(highest));
    assert_near(2e3 * highest, 2.78, 0.01, "largest height in mm");
}

#[test]
fn an_inflector_follows_its_central_ray_and_does_no_work() {
    let (height, energy) = (0.04, 40.0);
    for (species, field) in
        [("proton", -1.2), ("antiproton", -1.2), ("proton", -momentum(energy) * PROTON * 1e3 / (LIGHT * height))]
    {
        let twist =
            -field * height * LIGHT / (2e3 * momentum(energy) * PROTON) * if species == "proton" { 1.0 } else { -1.0 };
        let scene = |bunch: Value, fringe: f64, path: f64, steps: u32| {
            json!({
                "species": species, "bunch": bunch, "tracking": {"time": path / speed(energy), "steps": steps},
                "fields": [
                    {"uniform": {"magnetic": [0, 0, field]}},
                    {"inflector": {"height": height, "gap": 0.006, "width": 0.012, "fringe": fringe}},
                ],
            })
        };
        let mut bunch = json!({"energy": energy, "position": [0, 0, height + 0.005], "direction": [0, 0, -1]});
        let summary = run(scene(bunch.clone(), 2e-4, 0.005 + height * PI / 2.0, 2000), gpu());
        let [x, y, z] = ["history.x", "history.y", "history.z"].map(|name| values(&summary, name));
        let miss = |i: usize| {
            let b = (i as f64 / 100.0 * (0.005 + height * PI / 2.0) - 0.005) / height;
            // The nudge keeps K = 1/2 finite.
            let (p, m) = (2.0 * twist + 1.0, 2.0 * twist - 1.0 + 1e-9);
            let ray = DVec3::new(
                (1.0 - (p * b).cos()) / p - (1.0 - (m * b).cos()) / m,
                (m * b).sin() / m - (p * b).sin() / p,
                2.0 - 2.0 * b.sin(),
            );
            DVec3::new(x[i], y[i], z[i]).distance(height / 2.0 * ray)
        };
        assert_near((10..=100).map(miss).fold(0.0, f64::max), 0.0, 2e-6, "largest distance from the central ray");

        (bunch["particles"], bunch["uniform"]) = (json!(64), json!({"radii": [8e-4, 8e-4, 0]}));
        let summary = run(scene(bunch, 4e-3, 0.015 + height * PI / 2.0, 500), gpu());
        assert_eq!(one(&summary, "live"), 64.0);
        assert!(rows(&summary, "particles").iter().all(|ion| (ion[ENERGY] / energy - 1.0).abs() < 1e-4));
    }
}

#[test]
fn a_long_drift_gains_no_error_from_many_short_steps() {
    let scene = json!({
        "fields": [{"uniform": {"electric": [0, 0, 1]}}], "tracking": {"time": 1.8e-6, "steps": 100_000},
        "bunch": {"energy": 30, "direction": [0, 0, 1]},
        "planes": [{"name": "end", "position": [0, 0, 4], "normal": [0, 0, 1]}],
    });
    let summary = run(scene, gpu());
    // Each step's gain is a hundredth of the rounding of f32.
    assert_near(1e3 * (one(&summary, "plane.end.energy") - 30.0), 4.0, 0.1, "gain in eV");
    assert_within(one(&summary, "plane.end.time"), 4.0 / speed(30.002), 2e-6, "time of flight");
    let end = values(&summary, "bunch.position")[2];
    assert_within(end, 1.8e-6 * speed(30.0 + end / 2e3), 2e-6, "length of the drift");
}
