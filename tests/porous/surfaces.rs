//! Boundaries, heaters and baffles.

use super::*;

#[test]
fn heat_passes_through_a_bed_to_a_surface_that_loses_it() {
    // The bed is sealed, and its steps are 1e10 times what pressure takes to cross a cell.
    for (grid, place, area) in [
        (json!({"x": axis(0.1, 20)}), json!(0.04), 1.0),
        (json!({"x": axis(0.1, 20), "y": axis(0.02, 4)}), json!([0.04, 0.01]), 0.02),
    ] {
        let keys = json!({
            "grid": grid, "gas": {"conductivity": 0}, "time": {"end": 1e6, "step": 5e4}, "probes": {"inside": place},
            "boundaries": [{"side": "x_min", "heat_flux": 500}, {"side": "x_max", "convection": {"coefficient": 10, "ambient": 280}}],
        });
        let summary = run(inert(keys), gpu());
        let inside = 280.0 + 500.0 / 10.0 + 500.0 * 0.06 / 0.5;
        assert_near(one(&summary, "solid_temperature.inside"), inside, 1e-3, "inside");
        assert_within(one(&summary, "power.x_max"), -500.0 * area, 1e-5, "loss");
    }
}

#[test]
fn oxygen_diffuses_through_a_film_into_a_crust() {
    // So much fuel that its conversion, and with it the rate, stays as it is.
    let (sink, film, depth) = (1e5 * 1e-9 * 100.0, 2e-4, 0.1);
    let bed = json!({
        "fuel_density": 1e5, "rate_constant": 1e-9, "oxygen_demand": 100, "activation_energy": 0, "heat_of_reaction": 0, "ash_yield": 1,
    });
    let keys = json!({
        "grid": {"x": axis(depth, 200)}, "bed": bed, "time": {"end": 2000, "step": 10, "outputs": [1900]},
        "boundaries": [{"side": "x_max", "open": {"oxygen_transfer": film}}],
    });
    let conductivity = 0.5 * ATMOSPHERE / (GAS_CONSTANT * 300.0) * 1.8e-5 * (300.0f64 / 273.0).powf(1.75);
    let crust = (sink * conductivity).sqrt() * (depth * (sink / conductivity).sqrt()).tanh();
    let summary = run(keys, gpu());
    let taken = values(&summary, "oxygen_in.x_max");
    assert_within((taken[1] - taken[0]) / 100.0, 0.23 / (1.0 / film + 1.0 / crust), 1e-4, "uptake");
}

#[test]
fn an_open_face_switches_with_its_flow() {
    let swing = json!({"table": [[0, 100], [50, 100], [50, -100]]});
    let keys = json!({
        "grid": {"x": axis(0.1, 40)}, "time": {"end": 100, "outputs": [50]}, "probes": {"middle": 0.05},
        "boundaries": [{"side": "x_min", "open": {"overpressure": swing, "oxygen": 0.1}}, {"side": "x_max", "open": {"oxygen": 0.9}}],
    });
    let summary = run(inert(keys), gpu());
    for (output, [inlet, outlet], oxygen, drop) in
        [(0, ["x_min", "x_max"], 0.1, 100.0), (1, ["x_max", "x_min"], 0.9, -100.0)]
    {
        let of = |name: &str, side: &str| values(&summary, &format!("{name}.{side}"))[output];
        let flow = 1e-9 * 100.0 / 0.1 * (ATMOSPHERE + drop / 2.0) / (GAS_CONSTANT * 300.0 * viscosity(300.0));
        assert_within(of("inflow", inlet), flow, 1e-5, "in");
        assert_within(of("outlet_oxygen", outlet), oxygen, 1e-5, "out");
        assert_within(of("oxygen", "middle"), oxygen, 1e-5, "within");
        assert_eq!([of("outflow", inlet), of("inflow", outlet)], [0.0; 2]);
    }
}

#[test]
fn a_timed_heater_gives_its_energy_whatever_the_step() {
    let heater = json!({"name": "coil", "x": [0, 0.05], "y": [0.1, 0.15], "power": 100, "time": {"table": [[3, 0], [40, 2], [40, 0]]}});
    let keys = json!({"grid": {"x": axis(0.1, 4), "y": axis(0.2, 8)}, "sources": [heater], "gas": {"specific_heat": 1}, "time": {"end": 100, "step": 7}});
    let mut watched = inert(keys.clone());
    watched["time"]["outputs"] = json!([21.5, 40]);
    let watched = run(watched, gpu());
    assert_eq!(
        Vec::from_iter(values(&watched, "power.coil").iter().map(|watts| (watts * 1e9).round() / 1e9)),
        [100.0, 200.0, 0.0]
    );

    let summary = run(inert(keys), gpu());
    assert_within(one(&summary, "heat.coil"), 3700.0, 1e-12, "given");
    assert_within(one(&summary, "mean_solid_temperature") - 300.0, 3700.0 / (0.02 * 536e3), 1e-4, "kept");
    assert!(one(&summary, "hottest_place.x") < 0.05 && (0.1..0.15).contains(&one(&summary, "hottest_place.y")));
}

#[test]
fn all_the_gas_goes_round_a_baffle() {
    let baffle = json!({"x": [0, 0.15], "y": [0.105, 0.11], "bed": {"permeability": 1e-24, "diffusivity": 0, "fuel_density": 0}});
    let keys = json!({
        "grid": {"x": axis(0.2, 40), "y": axis(0.25, 50)}, "regions": [baffle], "time": {"end": 100, "step": 10},
        "boundaries": [forced("y_min", 0.01), open("y_max", 0.0)],
    });
    let summary = run(inert(keys), gpu());
    let across = Vec::from_iter(values(&summary, "field.mass_flux_y").chunks(50).map(|column| column[21]));
    assert!(across[..30].iter().all(|flux| flux.abs() < 1e-12));
    assert_within(across[30..].iter().sum::<f64>() * 0.005, 0.01 * 0.2, 1e-5, "through the gap");
}

#[test]
fn the_examples_are_the_same_on_every_device() {
    let is_full = sized(0.0, 1.0) == 1;
    for (name, text, smaller) in [
        (
            "coflow_front",
            include_str!("../../scenes/porous/coflow_front.json"),
            &["grid.y.count=100", "time.end=600", "time.step=2", "expect=null"][..],
        ),
        (
            "hot_spot",
            include_str!("../../scenes/porous/hot_spot.json"),
            &["grid.x.count=11", "grid.y.count=23", "time.end=400", "time.step=8"],
        ),
        (
            "baffle",
            include_str!("../../scenes/porous/baffle.json"),
            &["grid.x.count=10", "time.end=600", "time.step=5"],
        ),
    ] {
        let scene = Scene::parse(text, name, if is_full { &[] } else { smaller }).unwrap();
        let [on_gpu, on_host] = [&gpus()[0], &cpu()].map(|device| finish(&scene, device));
        assert!(on_gpu.passed() && values(&on_gpu, "burnt_fraction").last().unwrap() > &1e-3, "{name}");
        assert!(largest_difference(&on_gpu, &on_host, "burnt_fraction") < 1e-4, "{name}");
        assert!(largest_difference(&on_gpu, &on_host, "mean_solid_temperature") < 0.1, "{name}");
    }
}
