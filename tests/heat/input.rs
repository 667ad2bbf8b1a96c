//! Scenes that are wrong, and runs that leave their range.

use super::*;

#[test]
fn mistakes_are_refused_with_their_place_and_cause() {
    for (setting, message) in [
        ("time.step=1", "it is unstable: the limit is"),
        ("materials.ceramic.conductivity=0", "must be positive"),
        ("materials.steel.conductivity.table=[[0, 14], [100, -1]]", "must be positive, but is -1 W/m/K at 373.15 K"),
        (r#"materials.ceramic.density={"formula": "400 - T", "range": [0, 500], "units": "SI"}"#, "must be positive"),
        (r#"materials.ceramic.density={"formula": "T", "range": [0, 500]}"#, "a formula is in SI"),
        (r#"materials.ceramic.density={"formula": "T", "units": "SI"}"#, "\"range\""),
        (r#"materials.ceramic.electrons={"conductivity": 1, "coupling": 1}"#, "\"heat_capacity\" is missing"),
        ("regions.0.z=[-3, -1]", "is not on a face of the grid; the nearest are"),
        ("regions.0.r=[0, 2]", "has no material"),
        ("probes.spot=[0, 0.3]", "outside the grid"),
        ("probes.spot=[0]", "[r, z]"),
        ("boundaries.holder.side=\"all\"", "overlaps face on z_max"),
        ("boundaries.holder.side=\"r_min\"", "the axis"),
        ("boundaries.holder.temperature=20", "not both"),
        ("boundaries.face.radiation.ambient=-300", "must not be negative"),
        ("initial.temperature=-20", "the properties of steel hold from 273.15 to 1473.15 K"),
        ("sources.laser.power=\"15 W/m\"", "wrong dimension"),
        ("sources.laser.gaussian.r.center=500", "heats no cell"),
        ("sources.laser.heats=electrons", "no material has \"electrons\""),
        (r#"sources=[{"heat_flux": 5}]"#, "this needs a \"side\""),
        ("time=\"steady\"", "must be a constant"),
        ("time.outputs=[1]", "the run lasts from"),
    ] {
        let error = Scene::parse(LASER_SPOT, "spot.json", &[setting]).expect_err(setting).to_string();
        assert!(error.starts_with("spot.json") && error.contains(message), "{setting}: {error}");
    }
    let scene = json!({"grid": {"x": axis(0.0, 1.0, 4)}, "materials": solid(1.0, 1.0), "time": "steady", "boundaries": [{"side": "x_min", "heat_flux": 1}]});
    assert!(load(scene).err().unwrap().to_string().contains("heat has nowhere to go"));
}

#[test]
fn the_stable_step_is_that_of_the_uniform_grid() {
    let scene = |step: f64| {
        let grid = json!({"r": axis(0.0, 1.0, 10), "z": axis(0.0, 2.0, 10)});
        load(
            json!({"grid": grid, "materials": solid(2.0, 8.0), "initial": {"temperature": 1}, "time": {"end": 1, "step": step}}),
        )
    };
    assert!(scene(0.01601).err().unwrap().to_string().contains("the limit is 0.01599 s"));
    assert_within(one(&finish(&scene(0.01599).unwrap(), gpu()), "stable_step"), 0.016, 1e-6, "limit");
}

#[test]
fn leaving_a_table_stops_the_run_and_keeps_the_results_so_far() {
    // The heated cell is as good as insulated, and reaches 400 K after 10 s.
    let scene = |time: Value| {
        json!({
            "grid": {"x": axis(0.0, 1.0, 4)}, "sources": [{"x": [0.5, 0.75], "power_density": 10}],
            "materials": {"solid": {"conductivity": {"table": [[200, 1e-9], [400, 1e-9]]}, "heat_capacity": 1}},
            "initial": {"temperature": 300}, "time": time, "probes": {"hot": 0.625},
        })
    };
    let [stepped, controlled] = [json!({"end": 20, "outputs": [5], "step": 0.01}), json!({"end": 20, "outputs": [5]})];
    for (device, time, when) in
        [(gpu(), &stepped, "by t = 10.01 s"), (&cpu(), &stepped, "by t = 10.01 s"), (gpu(), &controlled, "by t = 10.")]
    {
        let summary = load(scene(time.clone())).unwrap().run(device, |_| ControlFlow::Continue(())).unwrap();
        let failed =
            Vec::from_iter(summary.checks().iter().filter(|check| !check.passed()).map(|check| check.detail()));
        assert!(
            failed.len() == 1
                && failed[0].starts_with(when)
                && failed[0].contains("solid at x = 0.625 m left the range"),
            "{failed:?}"
        );
        assert!(
            (one(&summary, "temperature.hot") - 350.0).abs() < 1e-3 && values(&summary, "temperature.hot")[1].is_nan()
        );
    }
}

#[test]
fn celsius_is_an_offset_for_temperatures_only() {
    let scene = |tolerance: f64| {
        json!({
            "units": {"base": "SI", "temperature": "degC"}, "grid": {"x": axis(0.0, 1.0, 4)}, "time": "steady", "probes": {"middle": 0.5},
            "materials": {"solid": {"conductivity": "1 W/m/degC"}},
            "boundaries": [{"side": "x_min", "temperature": 0}, {"side": "x_max", "temperature": "212 degF"}],
            "expect": [{"result": "temperature.middle", "value": 50.5, "tolerance": tolerance}],
        })
    };
    for (tolerance, holds) in [(0.6, true), (0.4, false)] {
        let summary = load(scene(tolerance)).unwrap().run(&cpu(), |_| ControlFlow::Continue(())).unwrap();
        assert_near(one(&summary, "power.x_max"), 100.0, 1e-6, "power");
        let check = summary.checks().last().unwrap();
        assert!(
            check.passed() == holds && check.detail().contains(&format!("50.5 degC within {tolerance} degC")),
            "{check:?}"
        );
    }
}

/// A bar of 4 cells whose conductivity is known from 300 to 400 K, with `more` keys.
fn bar(more: Value) -> Value {
    let mut scene = json!({
        "grid": {"x": axis(0.0, 1.0, 4)}, "initial": {"temperature": 300}, "time": {"end": 10},
        "materials": {"solid": {"conductivity": {"table": [[300, 1], [400, 1]]}, "heat_capacity": 1}},
    });
    scene.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    scene
}

#[test]
fn walls_and_surfaces_are_held_to_the_range_of_their_material() {
    let wall = |temperature: Value| load(bar(json!({"boundaries": [{"side": "x_min", "temperature": temperature}]})));
    let bell = json!({"center": 5, "sigma": 1, "peak": 390});
    for (temperature, message) in [
        (json!(77), "it is 77 K, but the properties of solid hold from 300 to 400 K"),
        (json!({"table": [[0, 300], [20, 700]]}), "it is 500 K"),
        (json!({"pulses": {"start": 3, "duration": 1e-3, "period": 1, "on": 450, "off": 300}}), "it is 450 K"),
        (json!({"gaussian": bell}), "\"off\""),
    ] {
        let error = wall(temperature).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
    // These leave the range only after the end, or by rounding.
    assert!(wall(json!({"table": [[0, 300], [10, 400], [10, 900]]})).is_ok());
    assert!(load(bar(json!({"initial": {"temperature": {"formula": "300 - 1e-12 * x"}}}))).is_ok());
    let bell = wall(json!({"gaussian": {"center": 10, "sigma": 1, "peak": 390, "off": 300}})).unwrap();
    assert_near(one(&finish(&bell, &cpu()), "max_temperature"), 390.0, 1e-9, "the bell's peak");
    // The last centre is at 392 K, and the surface at 405 K.
    let ends = json!([{"side": "x_min", "temperature": 300}, {"side": "x_max", "heat_flux": 105}]);
    assert!(has_warning(&run(bar(json!({"boundaries": ends})), &cpu()), "surface_beyond_range"));
}

#[test]
fn what_has_no_effect_or_an_unlikely_one_is_pointed_out() {
    let plain = solid(1.0, 1.0)["solid"].take();
    let mut scene = bar(json!({
        "materials": {"solid": plain, "glue": plain, "foil": plain},
        "regions": [{"material": "foil", "x": [0, 0.5]}, {"material": "solid"}, {"material": "glue", "x": [0.5, 1]}],
        "contacts": [{"between": ["solid", "foil"], "resistance": 1}],
        "sources": [{"gaussian": {"x": {"sigma": 0.1}}, "x": [0.5, 1], "power": 1}],
    }));
    let codes = |scene: &Value| {
        Vec::from_iter(run(scene.clone(), &cpu()).warnings().iter().map(|warning| warning.code().to_string()))
    };
    assert_eq!(codes(&scene), ["hidden_region", "idle_contact", "gaussian_outside"]);
    scene["regions"].as_array_mut().unwrap().swap(0, 1);
    scene["contacts"][0]["between"] = json!(["glue", "foil"]);
    scene["regions"][1]["x"] = json!([0.25, 0.5]);
    scene["sources"][0]["gaussian"]["x"]["center"] = json!(0.5);
    assert!(codes(&scene).is_empty());
}

#[test]
fn a_table_takes_two_named_columns_of_a_wider_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "Copper\nk [W/m/K];note;t;T [degC]\n2,5;cold;1;0\n2,5;;2;200\n").unwrap();
    let scene = |columns: Value| {
        let table = json!({"file": file.path(), "units": ["degC", "W/m/K"], "columns": columns});
        load(bar(json!({
            "materials": {"solid": {"conductivity": {"table": table}, "heat_capacity": 1}},
            "boundaries": [{"side": "x_min", "temperature": 300}, {"side": "x_max", "temperature": 400}],
        })))
    };
    assert_within(one(&finish(&scene(json!(["T", "k"])).unwrap(), &cpu()), "power.x_max"), 250.0, 1e-5, "power");
    assert!(scene(json!(["T", "rho"])).err().unwrap().to_string().contains("found no column rho among \"k\""));
}
