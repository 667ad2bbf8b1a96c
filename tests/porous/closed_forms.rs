//! Flow, heat and reaction, each by itself.

use super::*;

const HEIGHTS: [f64; 3] = [0.1025, 0.2525, 0.4025];

#[test]
fn the_square_of_the_pressure_falls_linearly_in_a_compressible_flow() {
    let graded = json!({"from": 0, "segments": [{"to": 0.2, "count": 30, "growth": 1.1}, {"to": 0.5, "count": 11}]});
    for (along, is_even) in [(axis(0.5, 100), true), (graded, false)] {
        let keys = json!({
            "grid": {"y": along}, "bed": {"permeability": 1e-12}, "time": {"end": 500, "step": 1},
            "boundaries": [open("y_min", ATMOSPHERE), open("y_max", 0.0)],
        });
        let summary = run(inert(keys), gpu());
        assert_within(one(&summary, "inflow.y_min"), 0.019_398_359, 1e-5, "flux");
        for (y, pressure) in HEIGHTS.into_iter().zip([85_096.479, 58_402.542, 26_239.915]).filter(|_| is_even) {
            assert_within(at_height(&summary, "overpressure", y), pressure, 1e-5, "pressure");
        }
    }
}

#[test]
fn still_air_stays_still() {
    let keys = json!({"bed": {"rate_constant": 0}, "initial": null});
    let summary = run(with(hot_spot(32, json!({"end": 800, "step": 8})), keys), gpu());
    for (name, most) in [("mass_flux_x", 1e-9), ("mass_flux_y", 1e-9), ("overpressure", 1e-7)] {
        assert!(values(&summary, &format!("field.{name}")).iter().all(|value| value.abs() <= most), "{name}");
    }
    assert_eq!(one(&summary, "mass_in.y_min") + one(&summary, "mass_in.y_max"), 0.0);
}

#[test]
fn a_hot_chimney_draws() {
    let keys = json!({
        "grid": {"y": axis(0.5, 100)}, "bed": {"permeability": 5e-8, "rate_constant": 0}, "initial": {"temperature": 600},
        "boundaries": [{"side": "y_min", "open": {"temperature": 600}}, open("y_max", 0.0)], "time": {"end": 20, "step": 1},
    });
    assert_within(one(&run(keys, gpu()), "inflow.y_min"), 0.005_641_455_3, 1e-4, "draught");
}

#[test]
fn a_step_of_pressure_spreads_as_its_fourier_series() {
    for time in [json!({"end": 5, "step": 0.005}), json!({"end": 5})] {
        let keys = json!({"grid": {"y": axis(0.5, 100)}, "bed": {"permeability": 1e-12}, "boundaries": [open("y_min", 1.0)], "time": time});
        let summary = run(inert(keys), gpu());
        for (y, pressure) in HEIGHTS.into_iter().zip([0.762_922_83, 0.469_917_55, 0.295_746_68]) {
            assert_near(at_height(&summary, "overpressure", y), pressure, 5e-4, "pressure");
        }
    }
}

fn runaway(time: Value) -> Summary {
    let bed = json!({"oxygen_demand": 0, "ash_yield": 1, "porosity_gain": 0});
    run(json!({"grid": {"x": axis(0.5, 1)}, "bed": bed, "initial": {"temperature": 500}, "time": time}), gpu())
}

#[test]
fn an_adiabatic_cell_runs_away_on_time() {
    // The scheme is of first order.
    let coarseness = sized(10.0, 1.0) as f64;
    for (time, tolerance) in
        [(json!({"end": 400, "step": 0.01 * coarseness}), 1e-3 * coarseness), (json!({"end": 400}), 1e-2)]
    {
        let summary = runaway(time);
        assert_within(one(&summary, "ignition_time"), 82.920_244, tolerance, "half burnt");
        assert_near(one(&summary, "max_solid_temperature"), 890.503_83, 0.01, "temperature");
        assert_within(one(&summary, "max_overpressure"), 79_135.601, 1e-4, "pressure");
        // By the same quadrature of dη / W, to where W is 1 % of its peak.
        assert_within(one(&summary, "extinction_time"), 85.951_784, tolerance, "out");
    }
}

#[test]
fn a_sealed_vessel_burns_until_its_oxygen_is_gone() {
    let planar = (json!({"x": axis(0.3, 7), "y": axis(0.5, 11)}), 0.1);
    for (grid, step) in [(json!({"y": axis(0.5, 1)}), 0.01), (json!({"y": axis(0.5, 300)}), 0.1), planar] {
        let keys = json!({"grid": grid, "ambient": {"gravity": 0}, "initial": {"temperature": 700}, "time": {"end": 20, "step": step}});
        let summary = run(keys, gpu());
        assert_within(one(&summary, "burnt_fraction"), 0.002_419_184_5, 1e-4, "burnt");
        assert_near(one(&summary, "max_solid_temperature"), 700.9312, 0.01, "temperature");
        assert_within(one(&summary, "max_overpressure"), 17_627.971, 1e-4, "pressure");
    }
}

#[test]
fn a_heat_wave_follows_schumann() {
    for time in [json!({"end": 2500, "step": 2}), json!({"end": 2500, "step_scale": 0.5})] {
        let keys = json!({
            "grid": {"y": axis(0.5, 200)}, "gas": {"conductivity": 0}, "time": time,
            "bed": {"conductivity": 0, "heat_exchange": 2000, "permeability": 5e-8},
            "boundaries": [{"side": "y_min", "inflow": {"mass_flux": 0.05, "temperature": 301}}, open("y_max", 0.0)],
        });
        let summary = run(inert(keys), gpu());
        let references = [
            ("solid", [0.910_845_75, 0.577_628_08, 0.244_391_79, 0.074_481_677]),
            ("gas", [0.948_873_65, 0.669_599_14, 0.318_047_33, 0.107_485_01]),
        ];
        for (phase, rises) in references {
            for (y, rise) in [0.1, 0.2, 0.3, 0.4].into_iter().zip(rises) {
                assert_near(at_height(&summary, &format!("{phase}_temperature"), y) - 300.0, rise, 2e-3, phase);
            }
        }
        assert!(has_warning(&summary, "beyond_darcy"));
    }
}

#[test]
fn a_rise_far_below_the_last_digit_of_the_temperature_adds_up() {
    let keys = json!({
        "grid": {"x": axis(1.0, 1)}, "sources": [{"power_density": 0.536}], "initial": {"temperature": 900},
        "gas": {"specific_heat": 1}, "time": {"end": 1000, "step": 1},
    });
    assert_within(one(&run(inert(keys), gpu()), "mean_solid_temperature") - 900.0, 1e-3, 1e-5, "1000 steps of 1e-6 K");
}

#[test]
fn layers_resist_in_series_and_conduct_side_by_side() {
    let (fine, coarse, drop) = (1e-9, 3e-8, 10.0);
    let per_permeability = drop * (ATMOSPHERE + drop / 2.0) / (GAS_CONSTANT * 300.0 * viscosity(300.0));
    let series = 0.3 / (0.2 / fine + 0.3 / coarse);
    for (limits, conductance) in
        [(json!({"y": [0.2, 0.5]}), series), (json!({"x": [0.1, 0.3]}), (0.1 * fine + 0.2 * coarse) / 0.5)]
    {
        let keys = json!({
            "grid": {"x": axis(0.3, 21), "y": axis(0.5, 35)}, "regions": [with(limits, json!({"bed": {"permeability": coarse}}))],
            "boundaries": [open("y_min", drop), open("y_max", 0.0)], "time": {"end": 100, "step": 10},
        });
        assert_within(one(&run(inert(keys), gpu()), "outflow.y_max"), conductance * per_permeability, 1e-5, "flow");
    }
}

#[test]
fn a_radial_flow_has_a_logarithmic_pressure() {
    let error = |cells: u64| {
        let keys = json!({
            "grid": {"r": {"from": 0.02, "to": 0.2, "count": cells}, "z": axis(0.03, 3)}, "time": {"end": 100, "step": 10},
            "boundaries": [open("r_min", 100.0), open("r_max", 0.0)],
        });
        let mobility = 1e-9 * (ATMOSPHERE + 50.0) / (GAS_CONSTANT * 300.0 * viscosity(300.0));
        one(&run(inert(keys), gpu()), "outflow.r_max") / (std::f64::consts::TAU * 0.03 * mobility * 100.0 / 10f64.ln())
            - 1.0
    };
    let [coarse, fine] = [45, 90].map(error);
    assert!((3.8..4.2).contains(&(coarse / fine)) && fine.abs() < 1e-3, "{coarse:e}, {fine:e}");
}
