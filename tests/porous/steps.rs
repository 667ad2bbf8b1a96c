//! What must not depend on the length of the steps, or on the last digits of f32.

use std::f64::consts::PI;

use super::*;

#[test]
fn a_steady_state_is_the_same_with_steps_far_longer_than_the_exchange_of_heat() {
    // Heat is conducted against the flow, and falls as exp(−s x), where λ s (1 + s m c / α) = m c.
    let (conductivity, carried, flux, length) = (0.5, 50.0, 1e4, 0.15);
    let lag: f64 = carried / 2e4;
    let decay = ((1.0 + 4.0 * lag * carried / conductivity).sqrt() - 1.0) / (2.0 * lag);
    for (end, device) in [(1e4, gpu()), (1e6, gpu()), (1e6, &cpu())] {
        let keys = json!({
            "grid": {"x": axis(length, 600)}, "gas": {"conductivity": 0}, "time": {"end": end},
            "boundaries": [forced("x_min", 0.05), with(open("x_max", 0.0), json!({"heat_flux": flux}))],
        });
        let rise = one(&run(inert(keys), device), "mean_solid_temperature") - 300.0;
        assert_within(rise, flux / (conductivity * decay * decay * length), 2e-3, "mean rise");
    }
}

#[test]
fn a_bed_breathes_with_the_pressure_outside() {
    let sine = json!({"formula": "1000 * sin(2 * pi * t / 43200)"});
    for (grid, width) in [(json!({"y": axis(0.2, 100)}), 1.0), (json!({"x": axis(0.02, 4), "y": axis(0.2, 30)}), 0.02)]
    {
        for (pressure, time, rises) in
            [(&sine, json!({"end": 32_400, "step": 108}), 1e3), (&json!(1e4), json!({"end": 100, "step": 10}), 1e4)]
        {
            let keys = json!({
                "grid": grid, "bed": {"permeability": 1e-8}, "time": time,
                "boundaries": [{"side": "y_max", "open": {"overpressure": pressure}}],
            });
            let taken = one(&run(inert(keys), gpu()), "mass_in.y_max");
            assert_within(taken, 0.5 * 0.2 * width * rises / (GAS_CONSTANT * 300.0), 1e-3, "breathed in");
        }
    }
}

#[test]
fn a_drop_far_below_the_pressure_of_a_vessel_drives_its_flow() {
    let (vessel, drop) = (1e6, 0.3);
    let keys = json!({
        "grid": {"x": axis(0.2, 100)}, "initial": {"overpressure": vessel}, "time": {"end": 100, "step": 10},
        "boundaries": [open("x_min", vessel + drop), open("x_max", vessel)],
    });
    let flux = 1e-9 * drop / 0.2 * (ATMOSPHERE + vessel) / (GAS_CONSTANT * 300.0 * viscosity(300.0));
    assert_within(one(&run(inert(keys), gpu()), "inflow.x_min"), flux, 1e-5, "flux");
}

#[test]
fn each_pulse_of_a_train_is_resolved() {
    let (length, period, height) = (2.0, 10.0, 100.0);
    let pulses = json!({"pulses": {"duration": period / 2.0, "period": period, "on": height}});
    let keys = json!({
        "grid": {"x": axis(length, 50)}, "bed": {"permeability": 1e-10}, "time": {"end": 1000, "outputs": [500]},
        "boundaries": [{"side": "x_min", "open": {"overpressure": pulses}}],
    });
    let spread = 1e-10 * ATMOSPHERE / (0.5 * viscosity(300.0));
    let mode = |n: f64| 8.0 / (n * PI).powi(2) * (spread * (n * PI / (2.0 * length)).powi(2) * period / 4.0).tanh();
    let swing: f64 = (0..10_000).map(|k| mode(f64::from(2 * k + 1))).sum();
    let summary = run(inert(keys), gpu());
    let taken = values(&summary, "mass_in.x_min");
    // Backward Euler in 20 steps, each of a sixth of the slowest mode's time.
    assert_within(
        (taken[1] - taken[0]) / 50.0,
        0.5 * length * height * swing / (GAS_CONSTANT * 300.0),
        0.03,
        "a breath",
    );
}

#[test]
fn an_output_just_after_another_sees_the_same_flow() {
    for time in [json!({"step": 4}), json!({})] {
        let keys = column(125, with(time, json!({"end": 600.1, "outputs": [600]})));
        let summary = run(keys, gpu());
        let outflow = values(&summary, "outflow.y_max");
        assert_within(outflow[1], outflow[0], 2e-3, "outflow");
    }
}

#[test]
fn no_row_of_the_history_shows_a_change_of_step_as_one_of_flow() {
    let keys = json!({
        "grid": {"r": {"from": 0.02, "to": 0.2, "count": 90}}, "boundaries": [forced("r_min", 0.05), open("r_max", 0.0)],
        "initial": {"temperature": {"formula": "300 + 600 * step(0.04 - r)"}}, "time": {"end": 300, "history": 2000},
    });
    let summary = run(keys, &cpu());
    let [inflow, outflow, release] = ["inflow.r_min", "outflow.r_max", "heat_release"]
        .map(|name| values(&summary, &format!("history.{name}")).to_vec());
    // Once the fire has settled, what leaves beyond the inflow is the fuel's gas, and a little that expands.
    for row in inflow.len() / 4..inflow.len() {
        assert_within(outflow[row] - inflow[row], 0.9 * release[row] / 1e7, 0.1, "released gas");
    }
}
