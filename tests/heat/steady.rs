//! Steady states.

use super::*;

#[test]
fn nafems_t2_radiates() {
    let boundaries = json!([{"side": "x_min", "temperature": 1000}, {"side": "x_max", "radiation": {"emissivity": 0.98, "ambient": 300}}]);
    let mut scene = json!({"grid": {"x": axis(0.0, 0.1, 20)}, "materials": solid(55.6, 1.0), "boundaries": boundaries, "time": "steady", "probes": {"end": 0.1}});
    let summary = run(scene.clone(), gpu());
    assert_near(one(&summary, "temperature.end"), 927.00395, 0.01, "nafems_t2");
    assert_within(one(&summary, "power.x_min"), 556.0 * (1000.0 - 927.00395), 1e-6, "power");
    assert_eq!(summary.result("power.x_min").unwrap().unit(), "W/m2");
    // Marching comes to the same.
    (scene["time"], scene["initial"]) = (json!({"end": 2e-3}), json!({"temperature": 300}));
    assert_near(one(&run(scene, gpu()), "temperature.end"), 927.00395, 0.01, "nafems_t2, marched");
}

#[test]
fn nafems_t4_is_cooled_by_convection() {
    let error = assert_second_order("nafems_t4", |coarser| {
        let scene = json!({
            "grid": {"x": axis(0.0, 0.6, 60 / coarser), "y": axis(0.0, 1.0, 100 / coarser)}, "materials": solid(52.0, 1.0),
            "boundaries": [
                {"side": ["x_max", "y_max"], "convection": {"coefficient": 750, "ambient": "0 degC"}},
                {"side": "y_min", "temperature": "100 °C"},
            ],
            "time": "steady", "probes": {"e": [0.6, 0.2]},
        });
        one(&run(scene, gpu()), "temperature.e") - CELSIUS - 18.2537565
    });
    assert!(error < 0.015);
}

#[test]
fn the_nafems_hollow_cylinder_is_heated_over_a_band() {
    let error = assert_second_order("nafems_hollow_cylinder", |coarser| {
        let scene = json!({
            "grid": {"r": axis(0.02, 0.1, 80 / coarser), "z": axis(0.0, 0.14, 140 / coarser)}, "materials": solid(52.0, 1.0),
            "boundaries": [
                {"side": "r_min", "z": [0.04, 0.1], "heat_flux": 5e5},
                {"side": ["r_max", "z_min", "z_max"], "temperature": CELSIUS},
            ],
            "time": "steady", "probes": {"a": [0.04, 0.04]},
        });
        let summary = run(scene, gpu());
        assert_within(-one(&summary, "power.boundary"), 5e5 * 2.0 * PI * 0.02 * 0.06, 1e-6, "power of the full turn");
        one(&summary, "temperature.a") - 332.970514
    });
    assert!(error < 0.01);
}

#[test]
fn a_rod_follows_kirchhoffs_transform() {
    let error = |count: u64| {
        let scene = json!({
            "grid": {"r": axis(0.0, 0.005, count)}, "time": "steady", "probes": {"axis": 0, "half": 0.0025},
            "materials": {"solid": {"conductivity": {"formula": "3000/T", "range": [500, 1500]}}},
            "sources": [{"power_density": 4e8}], "boundaries": [{"side": "r_max", "temperature": 600}],
        });
        largest_error(&run(scene, gpu()), &[("temperature.axis", 0, 1380.58553), ("temperature.half", 0, 1120.94757)])
    };
    assert_near(error(100), 0.0, 0.1, "kirchhoff_rod");
    // On these, the second probe is always on a face.
    assert_second_order("kirchhoff_rod", |coarser| error(96 / coarser));
}

#[test]
fn layers_1e4_apart_add_their_resistances_on_a_graded_grid() {
    let graded = json!({"from": 0, "segments": [{"to": 0.01, "count": 9, "growth": 1.4}, {"to": 0.011, "count": 7}, {"to": 0.03, "count": 11, "growth": 0.8}]});
    for (device, coefficient) in [(gpu(), 500.0), (gpu(), 1e-2), (&cpu(), 500.0)] {
        let scene = json!({
            "grid": {"x": axis(0.0, 0.5, 13), "y": graded, "z": axis(0.0, 0.02, 17)}, "time": "steady",
            "materials": {"solid": {"conductivity": 400}, "foam": {"conductivity": 0.04}},
            "regions": [{"material": "solid"}, {"material": "foam", "y": [0.01, 0.011]}],
            "contacts": [{"between": ["foam", "solid"], "conductance": 100}],
            "sources": [{"side": "y_min", "power": 0.1}],
            "boundaries": [{"side": "y_max", "convection": {"coefficient": coefficient, "ambient": 300}}],
            "probes": {"cool": [0.1, 0.03, 0.02], "upper": [0.2, 0.011, 0], "foam": [0.3, 0.01, 0.013], "hot": [0, 0, 0]},
        });
        let (summary, mut temperature) = (run(scene, device), 300.0);
        for (probe, resistance) in [
            ("cool", 1.0 / coefficient),
            ("upper", 0.019 / 400.0),
            ("foam", 0.01 + 0.001 / 0.04),
            ("hot", 0.01 + 0.01 / 400.0),
        ] {
            temperature += 10.0 * resistance;
            assert_near(one(&summary, &format!("temperature.{probe}")), temperature, 1e-7, probe);
        }
        assert_near(one(&summary, "max_temperature"), temperature, 1e-7, "hottest surface");
        assert!(summary.warnings().is_empty() && one(&summary, "iterations") < 100.0);
    }
}

#[test]
fn a_steep_conductivity_and_radiation_to_space_converge() {
    // All the flux leaves by radiation, and ∫ k dT across the slab is the flux times its thickness.
    let scene = json!({
        "grid": {"z": axis(0.0, 1.0, 50)}, "time": "steady", "probes": {"cold": 1, "hot": 0},
        "materials": {"solid": {"conductivity": {"formula": "1e-8 * T^3", "range": [1, 2000]}}},
        "boundaries": [{"side": "z_min", "heat_flux": 100}, {"side": "z_max", "radiation": {"emissivity": 0.5, "ambient": 0}}],
    });
    let (summary, cold) = (run(scene, gpu()), (200.0 / 5.670374419e-8f64).powf(0.25));
    assert_within(one(&summary, "temperature.cold"), cold, 1e-6, "radiating face");
    assert_within(one(&summary, "temperature.hot"), (cold.powi(4) + 4e10).powf(0.25), 1e-3, "heated face");
}

#[test]
fn hot_electrons_hand_their_heat_to_the_lattice() {
    // The electrons of the film are even, and warmer than its lattice by q / g.
    let film = json!({"conductivity": 1e4, "electrons": {"conductivity": 100, "coupling": 1e6}});
    let mut scene = json!({
        "grid": {"x": axis(0.0, 0.02, 20)}, "time": "steady", "probes": {"film": 0.0195, "glass": 0.005},
        "materials": {"solid": {"conductivity": 1}, "film": film},
        "regions": [{"material": "solid"}, {"material": "film", "x": [0.019, 0.02]}],
        "sources": [{"material": "film", "power": 1e3}], "boundaries": [{"side": "x_min", "temperature": 300}],
    });
    let expected = [
        ("temperature.film", 0, 319.00005),
        ("electron_temperature.film", 0, 320.00005),
        ("electron_temperature.glass", 0, 305.0),
    ];
    assert_near(largest_error(&run(scene.clone(), gpu()), &expected), 0.0, 1e-6, "steady");
    for pointer in ["/materials/solid", "/materials/film", "/materials/film/electrons"] {
        scene.pointer_mut(pointer).unwrap()["heat_capacity"] = json!(1e3);
    }
    (scene["time"], scene["initial"]) = (json!({"end": 4}), json!({"temperature": 300}));
    assert_near(largest_error(&run(scene, gpu()), &expected), 0.0, 1e-4, "marched");
}

#[test]
fn what_falls_on_a_wall_leaves_through_it() {
    let scene = json!({
        "grid": {"x": axis(0.0, 1.0, 8), "y": axis(0.0, 1.0, 8)}, "materials": solid(1.0, 1.0), "time": "steady",
        "sources": [{"side": "y_max", "power": 10}], "probes": {"corner": [0, 1]},
        "boundaries": [
            {"name": "clamp", "side": ["y_max", "x_min"], "x": [0, 0.25], "y": [0.875, 1], "temperature": 300},
        ],
    });
    assert_within(one(&run(scene.clone(), gpu()), "power.clamp"), -10.0, 1e-6, "power");
    // At a corner with a heated face, a probe reads the wall.
    let mut scene = scene;
    scene["boundaries"][0]["side"] = json!("x_min");
    assert_near(one(&run(scene, gpu()), "temperature.corner"), 300.0, 1e-9, "corner");
}
