//! Plasticity, creep and collapse.

use super::*;

fn steel(keys: Value) -> Value {
    let mut material = json!({"young_modulus": 200e9, "poisson_ratio": 0.3});
    material.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    material
}

fn prony() -> Value {
    json!([{"fraction": 0.3, "time": 10}, {"fraction": 0.2, "time": 100}])
}

/// A simply supported disc of 1 m, in elements of 25 mm: whole at full size, and else a sector of 15°.
fn disc(material: Value, table: &[[f64; 2]], steps: u32) -> Value {
    let mut keys = json!({
        "geometry": {"outline": circle(0.0, 0.0, 1.0), "element_size": 0.025},
        "material": material, "load": {"pressure": {"table": table}}, "steps": steps, "probes": {"c": [0, 0]},
    });
    if sized(0.0, 1.0) == 0 {
        let rim = (0..=11).map(|i| (f64::from(i) * PI / 132.0).sin_cos().into());
        keys["geometry"]["outline"] = polygon([[0.0; 2]].into_iter().chain(rim));
        keys["supports"] = (1..=13)
            .map(|side| (format!("side{side}"), json!(if side % 12 == 1 { "symmetry" } else { "simple" })))
            .collect();
    }
    keys
}

/// CalculiX 2.20, axisymmetric solids.
#[test]
fn a_plastic_disc_is_loaded_and_unloaded() {
    let pressures = [0.0, 20e3, 30e3, 35e3, 40e3, 42.5e3, 45e3, 20e3, 0.0];
    let deflections = [0.069_567, 0.117_26, 0.169_31, 0.345_66, 0.704_64, 1.2995, 1.2126, 1.143];
    let table: Vec<[f64; 2]> = (0..).zip(pressures).map(|(time, pressure)| [f64::from(time), pressure]).collect();
    let summary = run(disc(steel(json!({"yield_stress": 250e6, "hardening_modulus": 2e9})), &table, 5), gpu());
    for (&ours, reference) in values(&summary, "deflection.c")[1..].iter().zip(deflections) {
        assert_within(ours, reference, 0.015, "plastic disc");
    }
    // The middle yields at 20.2 kPa, and the whole surface before the end.
    let zone = values(&summary, "plastic_share");
    assert!(zone[1] == 0.0 && zone[2] > 0.0 && zone[6] > 0.999 && has_warning(&summary, "large_deflection"));
}

#[test]
fn creep_and_recovery_follow_the_correspondence_principle() {
    let times = [0.0, 5.0, 20.0, 100.0, 500.0, 500.0, 520.0, 600.0, 1000.0];
    let creep = |t: f64| {
        2.0 - 0.390_464_429_813_228_8 * (-t / 14.093_818_765_318_169).exp()
            - 0.609_535_570_186_769_8 * (-t / 141.906_181_234_681_75).exp()
    };
    let table: Vec<[f64; 2]> =
        times.iter().enumerate().map(|(row, &time)| [time, if row < 5 { 1000.0 } else { 0.0 }]).collect();
    let geometry = square(&[circle(0.5, 0.5, 0.15)], 1.0 / sized(10.0, 100.0) as f64);
    for device in [gpu().clone(), cpu()].into_iter().take(sized(2.0, 1.0) as usize) {
        let summary = run(
            json!({"geometry": geometry, "material": steel(json!({"prony": prony()})), "load": {"pressure": {"table": table}}, "steps": 20}),
            &device,
        );
        let (ours, moments) = (values(&summary, "max_deflection"), values(&summary, "max_moment"));
        for (row, time) in times.into_iter().enumerate() {
            let error = ours[row] / ours[0] - creep(time) + if row < 5 { 0.0 } else { creep(time - 500.0) };
            println!("creep at {time} s: {error:+.1e}");
            // Creep leaves the moments as they are.
            assert!(error.abs() <= 2e-4 && (moments[row] / moments[0] - table[row][1] / 1000.0).abs() < 1e-4);
        }
    }
}

/// The reference is an axisymmetric prototype of this model, and so no independent check.
#[test]
fn creep_with_plasticity() {
    let table = [
        [0.0, 0.0],
        [5.0, 20e3],
        [10.0, 40e3],
        [20.0, 40e3],
        [50.0, 40e3],
        [200.0, 40e3],
        [210.0, 0.0],
        [300.0, 0.0],
        [1000.0, 0.0],
    ];
    let summary =
        run(disc(steel(json!({"yield_stress": 250e6, "hardening_modulus": 2e9, "prony": prony()})), &table, 20), gpu());
    for (&ours, reference) in
        values(&summary, "deflection.c")[1..].iter().zip([74.6, 367.3, 426.4, 493.6, 574.5, 418.5, 350.6, 318.0])
    {
        assert_within(1000.0 * ours, reference, 0.01, "creep with plasticity");
    }
}

/// Half of a simply supported span of 1 m, in cylindrical bending.
fn strip(pressure: Value) -> Value {
    json!({
        "geometry": {"outline": rectangle([0.0, 0.5], [0.0, 0.03]), "element_size": 0.01},
        "supports": {"left": "simple", "right": "symmetry", "top": "symmetry", "bottom": "symmetry"},
        "material": steel(json!({"yield_stress": 250e6})), "load": {"pressure": pressure},
    })
}

#[test]
fn a_strip_collapses_at_its_limit_load() {
    // q L² / 8 reaches the plastic moment of plane strain.
    let limit = 8.0 * 2.0 / 3f64.sqrt() * 250e6 * 1e-4 / 4.0;
    for device in [gpu().clone(), cpu()] {
        let scene = load(strip(json!({"table": [[0, 0], [1, 0.9 * limit], [2, 1.5 * limit], [3, 0]]}))).unwrap();
        let summary = scene.run(&device, |_| ControlFlow::Continue(())).unwrap();
        assert!(
            summary.status() == Status::Collapsed && !summary.passed() && has_warning(&summary, "collapse"),
            "{:?}",
            summary.checks()
        );
        assert_within(one(&summary, "last.pressure"), limit, 0.005, "limit load");
        assert!(
            values(&summary, "max_deflection").iter().map(|value| value.is_finite()).eq([true, true, false, false])
        );
    }
}

#[test]
fn the_limit_load_is_found_under_any_overload_and_token_hardening() {
    let mut keys = strip(json!(1e9));
    keys["material"]["hardening_modulus"] = json!(1e3);
    let summary = load(keys).unwrap().run(&cpu(), |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(summary.status(), Status::Collapsed);
    assert_within(one(&summary, "last.pressure"), 4.0 / 3f64.sqrt() * 250e6 * 1e-4, 0.005, "limit load");
}

#[test]
fn default_steps_follow_fast_creep_in_a_long_hold() {
    let material = steel(json!({"prony": [{"fraction": 0.9, "time": 1}]}));
    let summary = run(
        json!({"geometry": square(&[], 0.12), "material": material, "load": {"pressure": {"table": [[0, 10], [200, 10]]}}}),
        gpu(),
    );
    let deflections = values(&summary, "history.max_deflection");
    for (deflection, time) in deflections.iter().zip(values(&summary, "history.time")) {
        assert_within(deflection / deflections[0], 10.0 - 9.0 * (-time / 10.0).exp(), 0.01, "fast creep");
    }
}

#[test]
fn a_history_resumes_on_another_device() {
    let mut keys = strip(json!({"table": [[0, 0], [10, 55e3], [20, 0]]}));
    (keys["material"]["prony"], keys["steps"]) = (prony(), json!(4));
    let (whole, scene) = (run(keys.clone(), gpu()), load(keys).unwrap());
    for (first, second) in [(gpu().clone(), cpu()), (cpu(), gpu().clone())] {
        let partial = scene
            .run(&first, |progress| if progress.done < 6 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            .unwrap();
        assert!(partial.status() == Status::Partial && values(&partial, "max_deflection")[2].is_nan());
        let resumed = scene.resume(partial.checkpoint().unwrap(), &second, |_| ControlFlow::Continue(())).unwrap();
        for name in ["last.max_deflection", "peak_deflection", "peak_stress"] {
            assert_within(one(&resumed, name), one(&whole, name), 1e-5, name);
        }
    }
}
