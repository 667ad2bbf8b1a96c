//! Properties, sources and drives that are much finer than the grid or the step.

use super::*;

/// One cell, a metre wide, that loses nothing.
fn lump(material: Value, start: f64, source: Value, time: Value) -> Value {
    json!({
        "grid": {"x": axis(0.0, 1.0, 1)}, "materials": {"solid": material}, "initial": {"temperature": start},
        "sources": [source], "time": time,
    })
}

#[test]
fn a_narrow_peak_keeps_its_latent_heat() {
    // 200 K at 600 J/kg/K, and 270 kJ/kg within 0.02 K.
    let table = json!([[300, 600], [1699.99, 600], [1700, 2.70006e7], [1700.01, 600], [3000, 600]]);
    let steel = json!({"conductivity": 30, "density": 7800, "specific_heat": {"table": table}});
    let scene = lump(steel, 1600.0, json!({"power_density": 7800.0 * 3.9e5}), json!({"end": 1}));
    assert_near(one(&run(scene, gpu()), "max_temperature"), 1800.0, 1e-3, "after melting");
}

#[test]
fn the_tolerance_is_in_kelvin_where_the_heat_capacity_is_small() {
    // 0.3 T³ dT/dt = -h (T - 2), with the cell's own resistance in h.
    let time = |t: f64| {
        let u = t - 2.0;
        -0.3 * (0.1 + 5e-6) * (u.powi(3) / 3.0 + 3.0 * u * u + 12.0 * u + 8.0 * u.ln())
    };
    let scene = json!({
        "grid": {"x": axis(0.0, 0.01, 1)}, "initial": {"temperature": 4},
        "materials": {"solid": {"conductivity": 1000, "heat_capacity": {"formula": "30 * T^3", "range": [1, 300]}}},
        "boundaries": [{"side": "x_min", "convection": {"coefficient": 10, "ambient": 2}}],
        "time": {"end": time(2.05) - time(4.0), "tolerance": 1e-5, "history": 1},
    });
    for device in [gpu(), &cpu()] {
        assert_near(one(&run(scene.clone(), device), "field.temperature"), 2.05, 1e-4, "cold end");
    }
}

#[test]
fn a_source_much_thinner_than_its_cell_has_its_power() {
    let power = |grid: Value, formula: &str| {
        let scene = json!({
            "grid": grid, "materials": solid(1.0, 1.0), "sources": [{"power_density": {"formula": formula}}],
            "boundaries": [{"side": "z_max", "temperature": 300}], "time": "steady",
        });
        one(&run(scene, &cpu()), "power.source")
    };
    let depth = axis(0.0, 1e-3, 10);
    assert_within(power(json!({"z": depth}), "1e4 / 1e-6 * exp(-z / 1e-6)"), 1e4, 1e-5, "Beer and Lambert");
    assert_within(power(json!({"z": depth}), "1e6 * step(z - 0.237e-3)"), 763.0, 1e-5, "a step within a cell");
    let spot = power(json!({"r": depth, "z": depth}), "1e15 * exp(-(r / 2e-5)^2 - z / 1e-5)");
    assert_within(spot, 1e10 * PI * 4e-10, 1e-4, "a spot in a corner");
}

#[test]
fn a_small_feature_of_a_formula_is_not_stepped_over() {
    let source = json!({"power_density": 1, "time": {"formula": "t + 0.4 * step(t - 3.3) * step(3.6 - t)"}});
    let scene = lump(solid(1.0, 1.0)["solid"].take(), 300.0, source, json!({"end": 10, "history": 1}));
    assert_near(one(&run(scene, gpu()), "heat.source"), 50.12, 1e-3, "heat");
}

#[test]
fn a_wall_that_conducts_well_passes_the_right_power() {
    // The last digit of 300 K in f32 would be worth 240 W/m².
    let table = json!({"conductivity": {"table": [[200, 410], [400, 390]]}, "heat_capacity": 3.4e6});
    for material in ["solid", "tabled"] {
        let scene = json!({
            "grid": {"x": axis(0.0, 0.002, 20)}, "regions": [{"material": material}], "initial": {"temperature": 300},
            "materials": {"solid": {"conductivity": 400, "heat_capacity": 3.4e6}, "tabled": table},
            "boundaries": [{"side": "x_min", "temperature": 300}, {"side": "x_max", "heat_flux": 1000}],
            "time": {"end": 0.3},
        });
        assert_within(one(&run(scene, gpu()), "power.x_min"), -1000.0, 1e-3, material);
    }
}

#[test]
fn eulers_own_step_stays_stable_when_melting_ends() {
    let capacity = json!([[250, 2e6], [273, 2e6], [273, 3e8], [274, 3e8], [274, 2e6], [400, 2e6]]);
    let hottest = |method: &str| {
        let scene = json!({
            "grid": {"x": axis(0.0, 0.05, 25)}, "boundaries": [{"side": "x_min", "heat_flux": 500}],
            "materials": {"solid": {"conductivity": 2, "heat_capacity": {"table": capacity}}},
            "initial": {"temperature": 273.2}, "time": {"end": 5000, "method": method},
        });
        one(&run(scene, gpu()), "max_temperature")
    };
    assert_near(hottest("euler"), hottest("rkl2"), 0.01, "melted surface");
}

#[test]
fn a_steady_state_is_found_across_a_peak_of_conductivity() {
    let sapphire = json!([[4, 230], [10, 2900], [20, 15000], [30, 20000], [50, 5000], [100, 450], [300, 40]]);
    let scene = json!({
        "grid": {"x": axis(0.0, 0.1, 50)}, "time": "steady", "probes": {"last": 0.099},
        "materials": {"solid": {"conductivity": {"table": sapphire}}},
        "boundaries": [{"side": "x_min", "temperature": 4}, {"side": "x_max", "heat_flux": 7e6}],
    });
    // ∫ k dT is 660,140 W/m up to 100 K, and 693,000 W/m up to the last centre.
    let expected = 100.0 + (450.0 - (450.0f64.powi(2) - 4.1 * 32_860.0).sqrt()) / 2.05;
    assert_near(one(&run(scene, gpu()), "temperature.last"), expected, 0.01, "sapphire");
}
