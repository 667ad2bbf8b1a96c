//! Transients, in the default precision and with the default control of the step.

use super::*;

/// By how much the dearest cases are coarsened unless the tests run at full size. Their errors grow with its square.
fn halved() -> u64 {
    sized(2.0, 1.0)
}

#[test]
fn nafems_t3_follows_a_sine_at_its_end() {
    let error = assert_second_order("nafems_t3", |coarser| {
        let scene = json!({
            "grid": {"x": axis(0.0, 0.1, 200 / coarser)}, "materials": solid(35.0, 3171600.0), "probes": {"p": 0.08},
            "boundaries": [
                {"side": "x_min", "temperature": CELSIUS},
                {"side": "x_max", "temperature": {"formula": "273.15 + 100*sin(pi*t/40)"}},
            ],
            "initial": {"temperature": "0 degC"}, "time": {"end": 32},
        });
        one(&run(scene, gpu()), "temperature.p") - CELSIUS - 36.603116
    });
    assert!(error < 0.01);
}

#[test]
fn a_cylinder_is_suddenly_heated() {
    let error = assert_second_order("finite_cylinder_transient", |coarser| {
        let scene = json!({
            "grid": {"r": axis(0.0, 0.3, 120 / coarser), "z": axis(0.0, 0.4, 160 / coarser)}, "materials": solid(52.0, 3611000.0),
            "boundaries": [{"side": "all", "temperature": 1000}], "initial": {"temperature": 0},
            "time": {"end": 1000, "outputs": [190], "history": 1}, "probes": {"a": [0, 0.2], "b": [0.1, 0.3], "c": [0.25, 0.2]},
        });
        let early =
            [("temperature.a", 0, 14.2312754), ("temperature.b", 0, 186.485279), ("temperature.c", 0, 555.271168)];
        let late =
            [("temperature.a", 1, 671.747221), ("temperature.b", 1, 802.008739), ("temperature.c", 1, 925.06558)];
        largest_error(&run(scene, gpu()), &[early, late].concat())
    });
    assert!(error < 0.1);
}

#[test]
fn a_box_cools_as_three_slabs() {
    let error = |count: u64| {
        let scene = json!({
            "grid": {"x": axis(0.0, 1.0, 5 * count), "y": axis(0.0, 0.8, 4 * count), "z": axis(0.0, 0.6, 3 * count)},
            "materials": solid(1.0, 1.0), "boundaries": [{"side": "all", "temperature": 0}], "initial": {"temperature": 1},
            "time": {"end": 0.02, "history": 1}, "probes": {"a": [0.5, 0.4, 0.3], "b": [0.25, 0.2, 0.15]},
        });
        largest_error(&run(scene, gpu()), &[("temperature.a", 0, 0.649555929), ("temperature.b", 0, 0.280144136)])
    };
    assert_near(error(10), 0.0, 0.002, "box_3d");
    assert_second_order("box_3d", |coarser| error(sized(8.0, 16.0) / coarser));
}

#[test]
fn a_heat_wave_runs_into_cold_material() {
    let exact = |r: f64| (1.0 - 3.0 * r * r / 16.0).max(0.0).cbrt();
    let places = |cell: u32| (0..400).map(move |i| 0.02 * (f64::from(cell) + (f64::from(i) + 0.5) / 400.0));
    let file = npy(
        "(200,)",
        (0..200).map(|cell| (places(cell).map(|r| r * exact(r)).sum::<f64>() / places(cell).sum::<f64>()).max(1e-3)),
    );
    for method in ["rkl2", "euler"] {
        let scene = json!({
            "grid": {"r": axis(0.0, 4.0, 200)}, "probes": {"axis": 0, "out": 2},
            "materials": {"solid": {"conductivity": {"formula": "T^3", "range": [5e-4, 2]}, "heat_capacity": 1}},
            "initial": {"temperature": {"file": file.path(), "unit": "K"}}, "time": {"start": 1, "end": 16, "method": method},
        });
        let summary = run(scene, gpu());
        assert_near(
            largest_error(&summary, &[("temperature.axis", 0, 0.5), ("temperature.out", 0, 0.427493987)]),
            0.0,
            1e-3,
            "heat_wave",
        );
        let front = values(&summary, "field.temperature").iter().rposition(|&temperature| temperature > 0.01).unwrap();
        assert_near(0.02 * (front + 1) as f64, 3.265986, 0.04, "its front");
    }
}

#[test]
fn a_gaussian_pulse_spreads_as_its_green_function() {
    let error = assert_second_order("gaussian_pulse", |coarser| {
        let scene = json!({
            "grid": {"r": axis(0.0, 0.006, 120 / coarser), "z": axis(0.0, 0.006, 120 / coarser)}, "materials": solid(20.0, 2e6),
            "sources": [{"gaussian": {"r": {"sigma": 5e-4}, "z": {"sigma": 5e-4}}, "power_density": 1e10, "time": {"pulses": {"duration": 0.01}}}],
            "initial": {"temperature": 300}, "time": {"end": 0.03, "outputs": [0.01], "history": 1},
            "probes": {"a": [0, 0], "b": [0.001, 0]},
        });
        let summary = run(scene, gpu());
        assert_within(
            values(&summary, "stored_energy")[1],
            1e8 * (2.0 * PI * 25e-8f64).powf(1.5) / 2.0,
            1e-5,
            "its energy, on any grid",
        );
        assert_near(one(&summary, "peak_temperature"), one(&summary, "temperature.a"), 1e-4, "its peak");
        let early = [("temperature.a", 0, 331.830501), ("temperature.b", 0, 307.091946)];
        largest_error(&summary, &[early, [("temperature.a", 1, 309.730941), ("temperature.b", 1, 304.952842)]].concat())
    });
    assert!(error < 0.15);
}

#[test]
fn a_thermal_spike_has_two_temperatures() {
    // The tolerance keeps the error in time well below that of the finest grid.
    let error = assert_second_order("two_temperature_spike", |coarser| {
        let electrons = json!({"conductivity": 100, "heat_capacity": 1e6, "coupling": 1e18});
        let scene = json!({
            "grid": {"r": axis(0.0, 1e-7, 1000 / coarser / halved())}, "probes": {"a": 0, "b": 5e-9},
            "materials": {"solid": {"conductivity": 2, "heat_capacity": 2e6, "electrons": electrons}},
            "initial": {"temperature": 300, "electron_temperature": {"formula": "300 + 1e4*exp(-r^2/(2*2e-9^2))"}},
            "time": {"end": 1e-12, "outputs": [1e-13], "tolerance": 1e-4},
        });
        let names = ["electron_temperature.a", "temperature.a", "electron_temperature.b", "temperature.b"];
        let exact = [[1813.948, 464.61081, 1198.3301, 348.9094], [416.39762, 502.96158, 404.7652, 425.03334]];
        largest_error(&run(scene, gpu()), &Vec::from_iter((0..8).map(|i| (names[i % 4], i / 4, exact[i / 4][i % 4]))))
    });
    assert!(error < 0.15 * halved().pow(2) as f64);
}

#[test]
fn electrons_that_lag_behind_their_lattice_have_their_own_peak() {
    // Their sum rises by 10 K a second, and their difference relaxes to 5 K at a rate of 2.
    let electrons = json!({"conductivity": 1, "heat_capacity": 1, "coupling": 1});
    let scene = json!({
        "grid": {"x": axis(0.0, 1.0, 2)}, "sources": [{"power_density": 10, "heats": "lattice"}],
        "materials": {"solid": {"conductivity": 1, "heat_capacity": 1, "electrons": electrons}},
        "initial": {"temperature": 300}, "time": {"end": 1},
    });
    let lag = 5.0 * (1.0 - (-2f64).exp());
    for device in [gpu(), &cpu()] {
        let summary = run(scene.clone(), device);
        assert_near(one(&summary, "peak_temperature"), 305.0 + lag / 2.0, 1e-3, "lattice");
        assert_near(one(&summary, "peak_electron_temperature"), 305.0 - lag / 2.0, 1e-3, "electrons");
    }
}

#[test]
fn the_cryogenic_cell_agrees_with_scikit_fem() {
    let (grid, wider) = (
        [format!("grid.r.count={}", 120 / halved()), format!("grid.z.count={}", 160 / halved())],
        halved().pow(2) as f64,
    );
    let summary =
        finish(&Scene::parse(CRYOGENIC_CELL, "cell.json", &["time.history=1", &grid[0], &grid[1]]).unwrap(), gpu());
    for (probe, peer) in [
        ("surface", [10.5886, 17.0924, 18.0238, 20.6261]),
        ("heater", [25.4488, 23.029, 28.9917, 27.212]),
        ("core", [4.6508, 6.9516, 7.4852, 8.651]),
        ("top", [4.443, 6.8442, 7.4707, 8.8488]),
    ] {
        values(&summary, &format!("temperature.{probe}"))
            .iter()
            .zip(peer)
            .for_each(|(ours, peer)| assert_near(*ours, peer, 0.1 * wider, "pulsed_cryogenic_cell"));
    }
    for (ours, peer) in values(&summary, "stored_energy").iter().zip([0.00816679, 0.00810337, 0.0162293, 0.0160545]) {
        assert_near(*ours, peer, 2e-6 * wider, "its stored energy");
    }
}

#[test]
fn a_lumped_body_follows_its_drives_however_brief() {
    // One cell of 1 J/K, which loses nothing. Each drive gives 2 J.
    for drive in [
        json!({"table": [[1, 0], [2, 2], [2, 1], [3, 1], [3, 0]]}),
        json!({"pulses": {"start": 0.3, "duration": 1e-3, "period": 0.7, "count": 10, "on": 200}}),
        json!({"gaussian": {"center": 50, "sigma": 0.01, "peak": 200.0 / (2.0 * PI).sqrt()}}),
        json!({"formula": "2 * exp(-((t - 77.7) / 0.02)^2) / (0.02 * sqrt(pi))"}),
    ] {
        let scene = json!({
            "grid": {"x": axis(0.0, 1.0, 1)}, "materials": solid(1.0, 1.0), "initial": {"temperature": 300},
            "sources": [{"power_density": {"formula": "3 * x^2"}, "time": drive}], "time": {"end": 100},
        });
        assert_near(one(&run(scene, gpu()), "max_temperature"), 302.0, 1e-3, "lumped body");
    }
}
