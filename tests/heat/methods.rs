//! Precisions, fused steps, super-steps, and stopping and going on.

use super::*;

#[test]
fn a_fine_grid_keeps_cooling_unless_its_state_is_plain_f32() {
    let scene = |precision: &str, method: &str, step: f64| {
        load(json!({
            "grid": {"r": axis(0.0, 1.0, 2000), "z": axis(0.0, 0.002, 4)}, "materials": solid(1.0, 1.0),
            "boundaries": [{"side": "r_max", "temperature": 300}], "precision": precision,
            "initial": {"temperature": {"formula": "300 + 10*j0(2.404825557695773*r)"}},
            "time": {"end": 5e-4, "step": step, "method": method},
        }))
    };
    // From the mean over the innermost cell.
    let fall = |summary: &Summary| {
        300.0 + 10.0 * 2.0 * libm::j1(2.404825557695773 * 5e-4) / (2.404825557695773 * 5e-4)
            - one(summary, "field.temperature")
    };
    for (device, method, step) in [(gpu(), "euler", 5e-8), (gpu(), "rkl2", 2e-5), (&cpu(), "rkl2", 2e-5)] {
        let summary = finish(&scene("wide", method, step).unwrap(), device);
        assert_near(fall(&summary), 0.028874161, 5e-5, "f32_stagnation");
        assert!(summary.warnings().is_empty() && one(&summary, "steps") == (5e-4 / step).round());
    }
    let single = scene("f32", "euler", 5e-8).unwrap().run(gpu(), |_| ControlFlow::Continue(())).unwrap();
    assert!(fall(&single) < 0.01 && has_warning(&single, "stagnation") && single.status() == Status::Failed);
    // Heat has left through the wall, while the cells have kept theirs.
    assert!(one(&single, "imbalance.energy") > 0.1 && single.checks()[0].name() == "energy_balance");
    let refusal = scene("f64", "euler", 5e-8).unwrap().run(gpu(), |_| ControlFlow::Continue(()));
    assert!(refusal.err().unwrap().to_string().contains("has no f64"));
}

/// Awkward sizes, with plain and mixed tiles, and a number of steps that leaves some unfused.
fn skinned_cylinder(cells: [u64; 2], steps: f64) -> Value {
    let [radius, height] = cells.map(|count| 0.01 * count as f64);
    let (core, skin) =
        (json!({"to": radius, "count": cells[0], "growth": 1.0 + 0.4 / cells[0] as f64}), [radius, radius + 0.1]);
    json!({
        "grid": {"r": {"from": 0, "segments": [core, {"to": skin[1], "count": 10}]}, "z": axis(0.0, height, cells[1])},
        "materials": {"solid": {"conductivity": 1, "heat_capacity": 1}, "skin": {"conductivity": 0.3, "heat_capacity": 0.5}},
        "regions": [{"material": "solid"}, {"material": "skin", "r": skin}],
        "contacts": [{"between": ["solid", "skin"], "resistance": 0.01}],
        "boundaries": [
            {"side": "r_max", "z": [0.5, height], "convection": {"coefficient": 30, "ambient": 250}, "heat_flux": 100},
            {"name": "wall", "side": "z_min", "r": skin, "temperature": 400},
        ],
        "sources": [{"material": "skin", "power_density": 4e3, "time": {"pulses": {"duration": 0.4e-5 * steps}}}],
        "initial": {"temperature": {"formula": "300 + 50 * sin(20 * r) * cos(31 * z + r)"}},
        "time": {"end": 1e-5 * steps, "step": 1e-5, "history": 1},
    })
}

/// Each case is a device, a precision, and the tolerance of temperatures.
#[track_caller]
fn assert_agrees_with_the_host(mut scene: Value, cases: [(&Device, &str, f64); 5]) {
    let expected = run(scene.clone(), &cpu());
    // A plain tile looks at its peaks at least once in any 16 steps, such as these.
    let [early, late] = [0.0, 16e-5].map(|later| {
        let mut shorter = scene.clone();
        shorter["time"]["end"] = json!(0.6 * scene["time"]["end"].as_f64().unwrap() + later);
        values(&run(shorter, &cpu()), "field.temperature").to_vec()
    });
    let highest = values(&expected, "field.peak_temperature");
    for (device, precision, tolerance) in cases {
        scene["precision"] = json!(precision);
        let found = match load(scene.clone()).unwrap().run(device, |_| ControlFlow::Continue(())) {
            Err(error) if precision == "f64" && error.to_string().contains("has no f64") => continue,
            outcome => outcome.unwrap(),
        };
        let misses = |name: &str| {
            let pairs = values(&found, name).iter().zip(values(&expected, name));
            pairs.map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).unwrap()
        };
        assert_near(misses("field.temperature"), 0.0, tolerance, precision);
        assert_near(misses("peak_temperature"), 0.0, tolerance.max(5e-5), "peak");
        for (cell, &peak) in values(&found, "field.peak_temperature").iter().enumerate() {
            let (least, most) = (early[cell].min(late[cell]), highest[cell]);
            assert!(
                (least - tolerance.max(5e-5)..=most + tolerance.max(5e-5)).contains(&peak),
                "{least} {peak} {most}"
            );
        }
        for name in ["heat.r_max", "heat.wall", "heat.source"] {
            assert_within(one(&found, name), one(&expected, name), 1e-5, name);
        }
    }
}

/// With and without optional features.
fn precisions(wide: f64) -> [(&'static Device, &'static str, f64); 5] {
    let full = &gpus()[0];
    [(full, "wide", wide), (gpu(), "wide", wide), (full, "f32", 2e-3), (gpu(), "f32", 2e-3), (full, "f64", 1e-9)]
}

#[test]
fn fused_steps_agree_with_single_ones_on_the_host() {
    // The second has so few mixed tiles that more steps are fused, and the third is large enough for tuned windows.
    for cells in [[101, 181], [431, 143], [sized(261.0, 1601.0), sized(143.0, 1343.0)]] {
        assert_agrees_with_the_host(skinned_cylinder(cells, 75.0), precisions(5e-5));
    }
}

#[test]
fn fused_steps_follow_tables_and_radiation() {
    // A real GPU fuses these only on a large grid.
    let mut scene = skinned_cylinder([sized(241.0, 1601.0), sized(141.0, 1341.0)], 115.0);
    scene["materials"]["core"] = json!({
        "conductivity": {"formula": "(T / 300)^2", "range": [200, 400]},
        "heat_capacity": {"table": [[200, 1], [310, 1.5], [310, 3], [312, 3], [312, 1.5], [400, 2]]},
    });
    scene["regions"].as_array_mut().unwrap().push(json!({"material": "core", "z": [0.6, 1.41]}));
    scene["regions"].as_array_mut().unwrap().swap(1, 2);
    scene["boundaries"][0]["radiation"] = json!({"emissivity": 0.9, "ambient": 500});
    // Five last digits of f32, to which temperatures are rounded at interfaces.
    assert_agrees_with_the_host(scene, precisions(1.5e-4));
}

#[test]
fn fixed_super_steps_are_of_second_order_in_time() {
    // On its own grid, a cosine is an exact mode. The first cell starts with its mean.
    let rate = (2.0 * 20.0 * (PI / 40.0).sin()).powi(2);
    assert_second_order("RKL2", |longer| {
        let scene = json!({
            "grid": {"x": axis(0.0, 1.0, 20)}, "materials": solid(1.0, 1.0), "initial": {"temperature": {"formula": "2 + cos(pi*x)"}},
            "time": {"end": 0.32, "method": "rkl2", "step": 0.01 * longer as f64},
        });
        one(&run(scene, gpu()), "field.temperature") - 2.0 - (PI / 20.0).sin() / (PI / 20.0) * (-rate * 0.32).exp()
    });
}

#[test]
fn every_precision_and_method_agrees_on_a_nonlinear_body() {
    let short = ["time.end=0.004", "time.outputs=[]", "grid.r={\"from\": 0, \"to\": 2, \"count\": 10}"];
    let scene = |more: &str| Scene::parse(LASER_SPOT, "spot.json", &[&short[..], &[more]].concat()).unwrap();
    let expected = finish(&scene("time.tolerance=1e-4"), &cpu());
    for (device, setting, tolerance) in
        [(gpu(), "precision=wide", 1e-4), (gpu(), "precision=f32", 1e-4), (gpu(), "time.method=euler", 3e-3)]
    {
        let found = scene(setting).run(device, |_| ControlFlow::Continue(())).unwrap();
        for name in ["temperature.spot", "peak_temperature", "power.face", "stored_energy"] {
            assert_within(one(&found, name), one(&expected, name), 10.0 * tolerance, name);
        }
    }
}

#[test]
fn a_stopped_run_goes_on_on_another_device() {
    let settings = ["grid.r.count=15", "grid.z.count=8", "time.end=0.6", "time.outputs=[0.1, 0.3]"];
    let scene = Scene::parse(CRYOGENIC_CELL, "cell.json", &settings).unwrap();
    let first = scene.run(gpu(), |_| ControlFlow::Break(())).unwrap();
    assert!(first.status() == Status::Partial && values(&first, "stored_energy")[2].is_nan());
    let second = scene.resume(first.checkpoint().unwrap(), &cpu(), |_| ControlFlow::Break(())).unwrap();
    let (resumed, whole) = (
        scene.resume(second.checkpoint().unwrap(), gpu(), |_| ControlFlow::Continue(())).unwrap(),
        finish(&scene, gpu()),
    );
    assert_eq!(resumed.status(), Status::Complete);
    for name in ["temperature.heater", "heat.current", "stored_energy", "peak_temperature"] {
        values(&resumed, name)
            .iter()
            .zip(values(&whole, name))
            .for_each(|(ours, whole)| assert_within(*ours, *whole, 1e-4, name));
    }
}
