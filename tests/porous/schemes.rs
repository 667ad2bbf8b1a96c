//! The explicit scheme, retries, stops and checkpoints.

use super::*;

fn explicit(keys: Value) -> Value {
    with(keys, json!({"transport": "explicit"}))
}

#[test]
fn the_explicit_scheme_agrees_with_the_implicit_one() {
    let is_full = sized(0.0, 1.0) == 1;
    let cases = [
        if is_full { column(125, json!({"end": 3000})) } else { column(40, json!({"end": 300})) },
        if is_full { hot_spot(32, json!({"end": 1800})) } else { hot_spot(8, json!({"end": 400})) },
    ];
    for keys in cases {
        let (ours, default) =
            (run(explicit(keys.clone()), gpu()), run(with(keys, json!({"time": {"step_scale": 0.5}})), gpu()));
        for name in ["burnt_fraction", "oxygen_in.y_min", "mass_out.y_max"] {
            assert_within(one(&ours, name), one(&default, name), 5e-3, name);
        }
        assert_near(largest_difference(&ours, &default, "field.solid_temperature"), 0.0, 6.0, "temperatures");
    }
}

#[test]
fn its_kernels_agree_with_the_hosts() {
    let walls = json!([open("y_min", 0.5), open("x_max", 0.0), {"side": "y_max", "convection": {"coefficient": 20}}]);
    let keys = explicit(with(
        hot_spot(7, json!({"end": 5, "step": 0.05})),
        json!({"boundaries": walls, "bed": {"permeability": 1e-6}}),
    ));
    let [ours, on_host] = [gpu(), &cpu()].map(|device| run(keys.clone(), device));
    for (name, tolerance) in [("gas_temperature", 1e-2), ("oxygen", 1e-5), ("mass_flux_x", 1e-5), ("mass_flux_y", 1e-5)]
    {
        assert_near(largest_difference(&ours, &on_host, &format!("field.{name}")), 0.0, tolerance, name);
    }
}

#[test]
fn it_keeps_the_momentum_that_the_default_drops() {
    // With next to no drag, gas released at S per volume flows from a wall at v = S x / ρ. It dilutes the oxygen, so
    // that ∂v/∂t = −v·∇v. In units of S² L² / (2 a ρ), the pressure at the wall is 1 from S v, 1 + χ (1 − a) from v·∇v,
    // and as much less from ∂v/∂t.
    let bed = json!({
        "permeability": 1e3, "fuel_density": 1e5, "rate_constant": 1e-5 / 0.23, "activation_energy": 0, "ash_yield": 0,
        "oxygen_demand": 0, "heat_of_reaction": 0, "porosity_gain": 0,
    });
    let time = json!({"end": 0.2, "step": 1e-3});
    let keys = json!({"grid": {"x": axis(0.1, 40)}, "bed": bed, "boundaries": [open("x_max", 0.0)], "time": time});
    for (keys, units) in [(explicit(keys.clone()), 1.0), (keys, -1.25)] {
        let summary = run(keys, gpu());
        let (outflow, density) = (one(&summary, "outflow.x_max"), 0.5 * ATMOSPHERE / (GAS_CONSTANT * 300.0));
        let unit = outflow * outflow / (2.0 * 0.5 * density);
        assert_within(values(&summary, "field.overpressure")[0], units * unit, 0.02, "pressure");
    }
}

fn stopped(keys: Value, device: &Device) -> (Summary, String) {
    let summary = load(keys).unwrap().run(device, |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(summary.status(), Status::Failed);
    let failed = Vec::from_iter(summary.checks().iter().filter(|check| !check.passed()));
    assert!(failed.len() == 1 && failed[0].name() == "step", "{failed:?}");
    let detail = failed[0].detail().into();
    (summary, detail)
}

#[test]
fn a_run_that_cannot_go_on_says_where_when_and_why_and_keeps_its_results() {
    for device in [gpu(), &cpu()] {
        // It cools by 1 K a second, and so reaches 1 K at 299 s.
        let keys = json!({
            "grid": {"x": axis(1.0, 4)}, "bed": {"conductivity": 0}, "gas": {"conductivity": 0, "specific_heat": 1},
            "sources": [{"x": [0.5, 0.75], "power_density": -536e3}], "time": {"end": 1000, "step": 50, "outputs": [100]},
        });
        let (summary, detail) = stopped(inert(keys), device);
        assert!(["t = 299", "x = 0.625 m", "temperature"].iter().all(|part| detail.contains(part)), "{detail}");
        assert!(values(&summary, "mean_solid_temperature")[1].is_nan() && has_warning(&summary, "shortened_steps"));
        assert_near(values(&summary, "mean_solid_temperature")[0], 275.0, 1e-3, "the first output");
        let last_row = summary.result("history.burnt_fraction").unwrap().points("history").unwrap().last().copied();
        assert_near(last_row.unwrap(), 299.0, 0.01, "the history's end");
        assert_near(values(&summary, "field.solid_temperature")[2], 1.0, 0.01, "the last state");

        let keys = json!({
            "grid": {"x": axis(1.0, 10)}, "bed": {"permeability": 1e-13}, "time": {"end": 100},
            "boundaries": [forced("x_min", -0.1), open("x_max", 0.0)],
        });
        let (_, detail) = stopped(inert(keys), device);
        assert!(["x = 0.05 m", "the pressure"].iter().all(|part| detail.contains(part)), "{detail}");
    }
}

#[test]
fn a_failed_step_is_taken_again_shorter() {
    // Through gas that is not yet compressed, the first step's suction would need less than a vacuum.
    let (inlet, outlet, permeability) = (10.0 * ATMOSPHERE, 5.0 * ATMOSPHERE, 1e-12);
    let flux = permeability * (inlet.powi(2) - outlet.powi(2)) / (2.0 * viscosity(300.0) * GAS_CONSTANT * 300.0 * 0.5);
    let suction = json!({"side": "y_max", "inflow": {"mass_flux": {"table": [[0, 0], [1000, -flux]]}}});
    let keys = inert(json!({
        "grid": {"y": axis(0.5, 100)}, "bed": {"permeability": permeability}, "time": {"end": 3e4, "step": 1000},
        "boundaries": [open("y_min", inlet - ATMOSPHERE), suction],
    }));
    for device in [gpu(), &cpu()] {
        let summary = run(keys.clone(), device);
        assert!(one(&summary, "rejected_steps") > 0.0 && has_warning(&summary, "shortened_steps"));
        let pressure = (inlet.powi(2) - (inlet.powi(2) - outlet.powi(2)) * 0.2525 / 0.5).sqrt();
        assert_within(at_height(&summary, "overpressure", 0.2525) + ATMOSPHERE, pressure, 1e-5, "steady");
    }
}

#[test]
fn an_unstable_step_is_taken_again_shorter() {
    // An explicit step of this length would take the solid below zero.
    let keys = json!({
        "grid": {"x": axis(0.01, 1)}, "sources": [{"power_density": -1e6}], "bed": {"heat_exchange": 1e5},
        "boundaries": [{"side": "x_min", "convection": {"coefficient": 1e3}}], "time": {"end": 2000, "step": 1000},
    });
    let summary = run(with(inert(keys), json!({"transport": "explicit"})), gpu());
    assert!(one(&summary, "rejected_steps") > 0.0);
    assert_near(one(&summary, "mean_solid_temperature"), 300.0 - 1e4 * (1e-3 + 0.005 / 0.5), 1e-2, "steady");
}

#[test]
fn a_stopped_run_goes_on_to_the_same_results_on_any_device() {
    let keys = json!({"probes": {"centre": [0, 0.125]}, "sources": [{"power": 100}]});
    let scene = load(with(hot_spot(9, json!({"end": 600, "outputs": {"count": 6}, "step_scale": 4})), keys)).unwrap();
    let whole = finish(&scene, gpu());
    let part = scene
        .run(
            gpu(),
            |progress| if progress.fraction > Some(0.3) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) },
        )
        .unwrap();
    assert_eq!(part.status(), Status::Partial);
    for (device, tolerance) in [(gpu(), 1e-5), (&cpu(), 1e-3)] {
        let resumed = scene.resume(part.checkpoint().unwrap(), device, |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(resumed.status(), Status::Complete);
        for name in
            ["burnt_fraction", "oxygen_in.y_min", "heat.source", "solid_temperature.centre", "peak_solid_temperature"]
        {
            values(&resumed, name)
                .iter()
                .zip(values(&whole, name))
                .for_each(|(&ours, &whole)| assert_within(ours, whole, tolerance, name));
        }
    }
}

/// In such short steps the oxygen changes by less than an f64 can hold, but not by less than its fixed point can.
#[test]
fn a_run_that_is_resumed_at_every_output_keeps_every_bit() {
    let scene = load(hot_spot(9, json!({"end": 0.04, "step": 1e-3, "outputs": {"count": 4}}))).unwrap();
    let mut resumed = scene.run(gpu(), |_| ControlFlow::Break(())).unwrap();
    assert_eq!(resumed.status(), Status::Partial);
    while let Some(checkpoint) = resumed.checkpoint() {
        resumed = scene.resume(checkpoint, gpu(), |_| ControlFlow::Break(())).unwrap();
    }
    for (ours, unbroken) in resumed.results().iter().zip(finish(&scene, gpu()).results()) {
        assert_eq!(format!("{ours:?}"), format!("{unbroken:?}"));
    }
}
