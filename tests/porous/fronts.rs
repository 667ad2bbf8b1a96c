//! Smoulder fronts, against closed forms and an independent prototype's converged values.

use super::*;

/// In a column of 2 m, with the steps and cells so many times as long as at the full size.
fn wave(keys: Value, [cells, step, end]: [f64; 3], coarseness: f64) -> Summary {
    let base = json!({"grid": {"y": axis(2.0, (cells / coarseness) as u64)}, "ambient": {"gravity": 0}, "time": {"end": end, "step": step * coarseness}});
    run(with(base, keys), gpu())
}

#[test]
fn a_reaction_leading_wave_has_its_speed_and_temperature() {
    let keys = json!({"boundaries": [forced("y_min", 0.01), open("y_max", 0.0)], "initial": {"temperature": hot_foot(500.0, 0.05)}});
    let summary = wave(keys, [2000.0, 1.0, 18_000.0], sized(2.0, 1.0) as f64);
    assert_within(one(&summary, "front_speed"), 9.583_333_3e-5, 0.01, "speed");
    assert_near(
        at_height(&summary, "solid_temperature", one(&summary, "front_position") - 0.1),
        802.952_11,
        3.0,
        "behind",
    );
}

#[test]
fn a_reaction_trailing_wave_has_its_speed_and_temperature() {
    let keys = json!({
        "boundaries": [forced("y_min", 0.05), open("y_max", 0.0)], "ambient": {"oxygen": 0.03},
        "initial": {"temperature": hot_foot(700.0, 0.1)},
    });
    let summary = wave(keys, [1000.0, 4.0, 20_000.0], sized(2.0, 1.0) as f64);
    assert_within(one(&summary, "front_speed"), 6.25e-5, 0.01, "speed");
    assert_near(
        at_height(&summary, "solid_temperature", one(&summary, "front_position") + 0.03),
        1009.2199,
        4.0,
        "ahead",
    );
}

#[test]
fn a_forced_front_agrees_with_two_other_codes() {
    let (fixed, adaptive) = (json!({"end": 3000, "step": 1}), json!({"end": 3000}));
    for (time, device) in [(&fixed, gpu()), (&fixed, &cpu()), (&adaptive, gpu())] {
        let summary = run(column(500, time.clone()), device);
        for (name, value, tolerance) in [
            ("front_position", 0.287_715, 5e-4),
            ("max_solid_temperature", 832.83, 1.0),
            ("mean_solid_temperature", 581.522, 0.3),
        ] {
            assert_near(one(&summary, name), value, tolerance, name);
        }
        for (name, value) in
            [("burnt_fraction", 0.575_663), ("inflow.y_min", 0.007_526_04), ("oxygen_in.y_min", 6.922_33)]
        {
            assert_within(one(&summary, name), value, 1e-3, name);
        }
        for (y, temperature) in [(0.05, 668.82), (0.1, 792.08), (0.2, 819.05)] {
            assert_near(at_height(&summary, "solid_temperature", y), temperature, 1.0, "temperature");
        }
        assert!(summary.warnings().is_empty(), "{:?}", summary.warnings());
        // So many would burn 288 cells one after another, by 0.05 a step.
        assert!(one(&summary, "steps") < 288.0 * 20.0, "{}", one(&summary, "steps"));
    }
}

/// Its tolerances are so many times those of the full size.
fn assert_hot_spot(summary: &Summary, leeway: f64) {
    let [inflow, oxygen] = ["inflow", "oxygen_in"]
        .map(|name| (one(summary, &format!("{name}.y_min")) + one(summary, &format!("{name}.y_max"))) / 0.25);
    for (ours, value, name) in [
        (one(summary, "burnt_fraction"), 0.105_02, "burnt"),
        (inflow, 0.002_703_4, "inflow"),
        (oxygen, 1.596, "oxygen"),
        (one(summary, "max_overpressure"), 0.2024, "pressure"),
    ] {
        assert_within(ours, value, 5e-3 * leeway, name);
    }
    assert_near(one(summary, "max_solid_temperature"), 746.3, 6.0 * leeway, "hottest");
    assert_near(one(summary, "mean_solid_temperature"), 364.18, 0.3 * leeway, "mean");
    let field = summary.result("field.conversion").unwrap();
    let [x, y] = ["x", "y"].map(|name| field.edges(name).unwrap());
    let cells = x.windows(2).flat_map(|x| {
        y.windows(2).map(move |y| ([x, y].map(|ends| ends[0].midpoint(ends[1])), (x[1] - x[0]) * (y[1] - y[0])))
    });
    let burnt =
        Vec::from_iter(cells.zip(field.values()).map(|((centre, area), conversion)| (centre, area * conversion)));
    for (axis, centroid) in [0.045_63, 0.1086].into_iter().enumerate() {
        let moment: f64 = burnt.iter().map(|(centre, amount)| centre[axis] * amount).sum();
        assert_near(moment / burnt.iter().map(|own| own.1).sum::<f64>(), centroid, 2e-3 * leeway, "centroid");
    }
}

#[test]
fn a_hot_spot_smoulders_by_its_own_draught() {
    // Cells and steps twice as long; the errors are of first to second order.
    let coarseness = sized(2.0, 1.0);
    let summary = run(hot_spot(64 / coarseness, json!({"end": 3600, "step": 4 * coarseness})), gpu());
    assert_hot_spot(&summary, coarseness as f64);
    let tip = values(&summary, "front_contour").as_chunks::<2>().0.iter().map(|point| point[1]).fold(0.0, f64::max);
    assert_near(one(&summary, "front_position"), tip, 1e-6, "the contour's tip");
}

#[test]
fn so_it_does_on_stretched_cells_of_any_number() {
    let coarseness = sized(2.0, 1.0);
    let graded = |near: f64, count: u64, far: f64| {
        let outer = json!({"to": far, "count": 15 / coarseness, "growth": 1.2f64.powi(coarseness as i32)});
        json!({"to": null, "count": null, "segments": [{"to": near, "count": count / coarseness}, outer]})
    };
    let grid = json!({"grid": {"x": graded(0.13, 39, 0.25), "y": graded(0.3, 86, 0.5)}});
    let summary = run(with(hot_spot(1, json!({"end": 3600, "step": 4 * coarseness})), grid), gpu());
    assert_hot_spot(&summary, coarseness as f64);
}

#[test]
fn a_front_is_the_same_along_any_axis_and_either_way() {
    let front = |grid: Value, along: &str, is_forward: bool| {
        let (depth, [inlet, outlet]) =
            if is_forward { (along.into(), ["min", "max"]) } else { (format!("0.2 - {along}"), ["max", "min"]) };
        let keys = json!({
            "grid": grid, "ambient": {"gravity": 0}, "time": {"end": 600, "step": 4},
            "boundaries": [forced(&format!("{along}_{inlet}"), 0.01), open(&format!("{along}_{outlet}"), 0.0)],
            "initial": {"temperature": {"formula": format!("550 - 250 * tanh(({depth} - 0.05) / 0.01)")}},
        });
        let summary = run(keys, gpu());
        let position = one(&summary, "front_position");
        [
            if is_forward { position } else { 0.2 - position },
            one(&summary, "front_speed"),
            one(&summary, "burnt_fraction"),
        ]
    };
    let (long, short) = (axis(0.2, 50), axis(0.012, 3));
    let line = front(json!({"y": long}), "y", true);
    for (grid, along, is_forward) in
        [(json!({"x": long, "y": short}), "x", false), (json!({"r": short, "z": long}), "z", true)]
    {
        front(grid, along, is_forward)
            .into_iter()
            .zip(line)
            .for_each(|(ours, line)| assert_within(ours, line, 1e-3, along));
    }
}

#[test]
fn coarse_cells_and_steps_are_warned_of() {
    let summary = run(column(25, json!({"end": 3000, "step": 100})), gpu());
    assert!(has_warning(&summary, "coarse_front") && has_warning(&summary, "coarse_step"), "{:?}", summary.warnings());
}

#[test]
fn a_front_against_the_flow_that_leaves_most_fuel_is_warned_of_until_it_is_named() {
    let (flux, fuel) = (0.02, 100.0);
    let keys = json!({
        "grid": {"x": axis(0.25, 200)}, "bed": {"fuel_density": fuel}, "time": {"end": 1200},
        "boundaries": [forced("x_min", flux), open("x_max", 0.0)],
        "sources": [{"x": [0.225, 0.25], "power": 4e4, "time": {"pulses": {"duration": 240}}}],
    });
    let missed = run(keys.clone(), &cpu());
    let warning = missed.warnings().iter().find(|own| own.code() == "missed_front").unwrap().message();
    assert!(warning.contains("towards x_min") && warning.contains("front_conversion"), "{warning}");
    let summary = run(with(keys, json!({"front": "x_min", "front_conversion": 0.15})), gpu());
    assert!(!has_warning(&summary, "missed_front") && one(&summary, "ignition_time") > 0.0);
    // All oxygen is used, on the share of the fuel that the front leaves burnt.
    let behind = values(&summary, "field.conversion")[(one(&summary, "front_position") / 0.00125) as usize + 16];
    assert_within(one(&summary, "front_speed"), flux * 0.23 / (1.2 * fuel * behind), 0.01, "speed");
}
