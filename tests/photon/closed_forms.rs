//! Geometry, tallies and precision against closed forms.

use std::f64::consts::PI;

use super::*;

/// The weighted estimator gives exp(-μ L) with no noise; the analog one must agree.
fn assert_uncollided(bodies: &Value, source: &Value, optical_depth: f64, label: &str) {
    for (estimator, small, full) in [("weighted", 64.0, 1e4), ("analog", 1e4, 1e8)] {
        for (device, histories) in both(small, full) {
            let keys = json!({"bodies": bodies, "source": source, "estimator": estimator, "histories": histories, "max_collisions": 1});
            assert_exact(
                one(&run(keys, &device), "uncollided"),
                (-optical_depth).exp(),
                1e-4,
                &format!("uncollided, {label}, {estimator}"),
            );
        }
    }
}

#[test]
fn every_shape_has_its_chord_when_turned_and_moved() {
    // In the body's frame the ray runs along x at y = 0.3 and z = 0.5, unless the case says otherwise.
    let across = |radius2: f64| 2.0 * (radius2 - 0.09).sqrt();
    let sideways = ([-9.0, 0.3, 0.5], [1.0, 0.0, 0.0]);
    let lengthways = ([1.0, 0.0, -9.0], [0.0, 0.0, 1.0]);
    for (shape, (start, direction), chord) in [
        (json!({"sphere": {"radius": 1}}), sideways, across(0.75)),
        (json!({"cylinder": {"radius": 1, "z": [0, 2]}}), sideways, across(1.0)),
        (json!({"cylinder": {"radius": 2, "z": [0, 2]}}), lengthways, 2.0),
        (json!({"ellipsoid": {"semi_axes": [2, 0.6, 1]}}), sideways, 4.0 * 0.5_f64.sqrt()),
        (json!({"cone": {"radius": [2, 0], "z": [0, 2]}}), sideways, across(2.25)),
        (json!({"cone": {"radius": [2, 0], "z": [0, 2]}}), lengthways, 1.0),
        (json!({"quadric": {"b": 2, "z": [-1, 3]}}), lengthways, 2.5),
        // A hyperboloid of one sheet, entered twice; and of two.
        (json!({"quadric": {"a": 0.75, "c": 1, "z": [-2, 2]}}), lengthways, 3.0),
        (json!({"quadric": {"a": -1.25, "c": 1, "z": [-2, 3]}}), lengthways, 2.0),
        (json!({"box": {"x": [0, 1], "y": [0, 2], "z": [0, 3]}}), ([-1.0, -1.0, 1.0], [1.0, 1.0, 0.0]), 2f64.sqrt()),
        (json!({"slab": {"z": [0, 1]}}), ([0.0, 0.0, -1.0], [2.0, 2.0, 1.0]), 3.0),
    ] {
        // A turn of 30 degrees about x, then a move.
        let (sin, cos) = (PI / 6.0).sin_cos();
        let turn = |[x, y, z]: [f64; 3]| [x, cos * y - sin * z, sin * y + cos * z];
        let position = [5.0, -7.0, 11.0];
        let body = json!({"name": "b", "material": "Al", "shape": shape, "position": position, "rotation": {"axis": [1, 0, 0], "angle": "30 deg"}});
        let source = pencil(std::array::from_fn(|i| turn(start)[i] + position[i]), turn(direction), 100.0);
        assert_uncollided(&json!([body]), &source, MU_AL * chord, &shape.to_string());
    }
}

#[test]
fn the_lowest_priority_wins_among_nested_bodies() {
    let sphere = |name: &str, material: &str, priority: i32, radius: f64| json!({"name": name, "material": material, "priority": priority, "shape": {"sphere": {"radius": radius}}});
    let bodies =
        json!([sphere("shell", "Al", 2, 2.0), sphere("core", "Pb", -1, 0.005), sphere("gap", "vacuum", 1, 1.0)]);
    assert_uncollided(&bodies, &pencil([-3.0, -3.0, -3.0], [1.0; 3], 100.0), 2.0 * MU_AL + 0.01 * MU_PB, "nested");
    assert_uncollided(&bodies, &pencil([0.0; 3], [1.0, 2.0, 3.0], 100.0), MU_AL + 0.005 * MU_PB, "from the centre");
}

#[test]
fn many_nested_bodies_of_which_a_ray_misses_some() {
    // Spheres of 0.1 to 2 cm, every other of vacuum. A stray one breaks their nesting halfway.
    let sphere = |i: u32| json!({"name": i.to_string(), "material": if i % 2 == 1 { "vacuum" } else { "Al" }, "priority": i, "shape": {"sphere": {"radius": 0.1 * f64::from(i)}}});
    let stray = json!({"name": "stray", "material": "Al", "priority": 10.5, "position": [3, 0.45, 0], "shape": {"sphere": {"radius": 0.25}}});
    for start in [-5.0_f64, -1.3, 0.0, 0.7] {
        let within = |i: u32| {
            let half = ((0.1 * f64::from(i)).powi(2) - 0.45 * 0.45).max(0.0).sqrt();
            (half - start.max(-half)).max(0.0)
        };
        let length: f64 = (1..=10).map(|i| within(2 * i) - within(2 * i - 1)).sum();
        let (mut bodies, source): (Vec<Value>, _) =
            ((1..=20).map(sphere).collect(), pencil([start, 0.45, 0.0], [1.0, 0.0, 0.0], 100.0));
        assert_uncollided(&json!(bodies), &source, MU_AL * length, "20 spheres");
        bodies.push(stray.clone());
        assert_uncollided(&json!(bodies), &source, MU_AL * (length + 0.5), "20 spheres and a stray one");
    }
}

#[test]
fn two_hundred_bodies_in_any_order() {
    // Layers of 0.01 cm, every third of vacuum, listed in a scrambled order.
    let layer = |i: u32| {
        let place = i * 73 % 200;
        let z = [f64::from(place) / 100.0, f64::from(place + 1) / 100.0];
        json!({"name": format!("layer{place}"), "material": if place.is_multiple_of(3) { "vacuum" } else { "Al" }, "shape": {"box": {"x": [-9, 9], "y": [-9, 9], "z": z}}})
    };
    let (bodies, source): (Value, _) =
        ((0..200).map(layer).collect(), pencil([0.0, 0.0, -1.0], [3.0, 0.0, 4.0], 100.0));
    assert_uncollided(&bodies, &source, MU_AL * 1.33 * 1.25, "200 layers");

    // Gaps do not matter to a slab, so it absorbs as a solid one does.
    let source = pencil([0.0, 0.0, -1.0], [0.0, 0.0, 1.0], 100.0);
    let wide: Value = serde_json::from_str(&bodies.to_string().replace("[-9,9]", "[-1e5,1e5]")).unwrap();
    let layered =
        run(json!({"bodies": wide, "source": source, "estimator": "weighted", "histories": sized(3e3, 1e7)}), gpu());
    let solid =
        run(json!({"bodies": slab("Al", 1.33), "source": source, "histories": sized(1e5, 1e8), "seed": 2}), gpu());
    assert_agrees(one(&layered, "absorbed_energy"), one(&solid, "absorbed_energy"), 0.0, "200 layers against one");
}

#[test]
fn a_foil_of_a_ten_millionth_of_a_mean_free_path() {
    // NIST, Al at 10 keV: μ/ρ = 26.23 and μ_en/ρ = 25.43 cm²/g.
    let thickness = 1e-7 / (26.23 * 2.6989);
    for (device, histories) in both(1e5, 1e8) {
        let source = pencil([0.0, 0.0, -100.0], [0.0, 0.0, 1.0], 10.0);
        let summary = run(
            json!({"bodies": slab("Al", thickness), "source": source, "estimator": "weighted", "histories": histories}),
            &device,
        );
        assert_exact(one(&summary, "absorbed_energy"), 1e-7 * 10.0 * 25.43 / 26.23, 0.001, "foil of T = 1e-7");
    }
}

#[test]
fn a_millimetre_sphere_ten_metres_from_the_source() {
    for (device, histories) in both(5e5, 1e9) {
        let keys = json!({
            "bodies": [{"name": "bead", "material": "Al", "position": [600, 480, 640], "shape": {"sphere": {"radius": 0.05}}}],
            "source": {"beam": {"isotropic": {"position": [0, 0, 0]}}, "spectrum": {"lines": [{"energy": 100}]}},
            "histories": histories,
        });
        let (share, depth) = ((0.05_f64 / 1000.0).powi(2) / 4.0, MU_AL * 0.1);
        let transmitted = 2.0 / (depth * depth) * (1.0 - (-depth).exp() * (1.0 + depth));
        let summary = run(keys, &device);
        assert_exact(one(&summary, "uncollided"), share * transmitted, 0.001, "a 1 mm sphere at 10 m");
        assert_exact(one(&summary, "missed"), 1.0 - share, 1e-15, "the photons that miss it");
    }
}

#[test]
fn many_histories_fill_one_bin_exactly() {
    // Nothing gets back out of so much hydrogen at 1.5 keV.
    let histories = sized(1e6, 1e10);
    for device in gpus() {
        let keys = json!({
            "bodies": [], "surroundings": {"name": "H", "density": 1}, "source": pencil([0.0; 3], [0.0, 0.0, 1.0], 1.5),
            "histories": histories, "tallies": {"all": {"score": "energy", "bins": {"x": bins(-1000.0, 9e6, 3000)}}},
        });
        let summary = run(keys, device);
        assert_eq!(one(&summary, "histories").0, histories as f64);
        assert_exact((one(&summary, "tally.all").0, 0.0), 1.5, 1e-6, "one bin");
    }
}

#[test]
fn a_broad_beam_gives_its_own_fluence_in_every_body_and_cell() {
    let body = |name: &str, priority: i32, position: [f64; 3], shape: Value| json!({"name": name, "material": "vacuum", "priority": priority, "position": position, "axis": [1, 2, 2], "shape": shape});
    let (z, radial) = (json!({"edges": [-2, -1.5, 0.5, 2]}), bins(0.5, 2.0, 3));
    for (estimator, (device, histories)) in
        ["weighted", "analog"].into_iter().flat_map(|estimator| both(5e4, 1e8).map(|way| (estimator, way)))
    {
        let keys = json!({
            "bodies": [
                body("egg", 0, [0.0; 3], json!({"ellipsoid": {"semi_axes": [1, 0.8, 1.2]}})),
                body("shell", 1, [0.0; 3], json!({"cylinder": {"radius": 1.5, "z": [-1.5, 1.5]}})),
                body("bitten", 2, [1.5, 0.0, 0.0], json!({"box": {"size": [2, 2, 2]}})),
                body("waisted", 3, [-1.5, 0.0, 0.0], json!({"quadric": {"a": 0.5, "c": 0.5, "z": [-1.5, 1.5]}})),
            ],
            "source": {"beam": {"disc": {"center": [-4, -6, -12], "radius": 4, "direction": [2, 3, 6]}}, "spectrum": {"lines": [{"energy": 60}]}},
            "estimator": estimator, "histories": histories,
            "tallies": {
                "bodies": {"score": "fluence", "by": "body"},
                "xyz": {"score": "fluence", "bins": {"x": bins(-2.0, 2.0, 2), "y": bins(-2.0, 2.0, 2), "z": z}},
                "rz": {"score": "fluence", "position": [0.5, 0, 0], "axis": [0, 1, 1], "bins": {"r": radial, "z": z}},
                "shells": {"score": "fluence", "position": [0, 1, 0], "bins": {"radius": radial}},
                "kerma": {"score": "air_kerma", "body": "egg"},
                "depth": {"score": "fluence", "bins": {"z": z}},
            },
        });
        let (summary, per_m2) = (run(keys, &device), 1e4 / (PI * 16.0));
        for name in ["tally.bodies", "tally.xyz", "tally.rz", "tally.shells"] {
            read(&summary, name).into_iter().for_each(|cell| assert_exact(cell, per_m2, 0.0, name));
        }
        // NIST: μ_en/ρ of air is 0.03041 cm²/g, to four digits.
        assert_exact(
            one(&summary, "tally.kerma"),
            per_m2 * 1e-4 * 60.0 * 0.03041 * 1.602_176_634e-13,
            5e-4,
            "air kerma",
        );
        read(&summary, "tally.depth")
            .into_iter()
            .for_each(|layer| assert_exact(layer, 7.0 / 6.0, 1e-5, "planar fluence"));
    }
}

#[test]
fn masses_allow_for_what_other_bodies_take() {
    let sphere = |name: &str, priority: i32, x: f64, radius: f64| json!({"name": name, "material": "water", "priority": priority, "position": [x, 0, 0], "shape": {"sphere": {"radius": radius}}});
    let bodies = [
        sphere("core", 0, 0.0, 1.0),
        sphere("skin", 1, 0.0, 1.001),
        sphere("hidden", 2, 0.0, 0.5),
        sphere("left", 0, 9.0, 1.0),
        sphere("right", 1, 10.0, 1.0),
    ];
    let summary =
        run(json!({"bodies": bodies, "source": pencil([0.0; 3], [1.0, 0.0, 0.0], 100.0), "histories": 1000}), &cpu());
    let ball = 4.0 / 3.0 * PI * 1e-3;
    assert_exact(one(&summary, "mass.skin"), ball * (1.001_f64.powi(3) - 1.0), 1e-10, "a thin shell");
    // Two unit spheres a radius apart share 5/16 of one.
    assert_exact(one(&summary, "mass.right"), ball * 11.0 / 16.0, 0.0, "a bitten sphere");
    assert!(one(&summary, "mass.right").1 < 2e-3 * ball);
    assert!(has_warning(&summary, "hidden_body") && one(&summary, "dose.hidden").0.is_nan());
    assert_exact(
        one(&summary, "dose.core"),
        one(&summary, "absorbed_energy.core").0 * 1.602_176_634e-16 / ball,
        1e-12,
        "dose",
    );
}

#[test]
fn a_peak_on_an_edge_stays_whole_and_broadens_to_a_gaussian() {
    for (device, histories) in both(5e4, 1e8) {
        // FWHM² = 3² + (5² - 3²) E / 25, so 73 at 100 keV.
        let sigma = (73.0 / (8.0 * 2f64.ln())).sqrt();
        let edges = [-2.0, -1.0, 0.0, 1.0, 2.0].map(|sigmas| 100.0 + sigmas * sigma);
        let keys = json!({
            "bodies": [{"name": "well", "material": "Sodium Iodide", "shape": {"sphere": {"radius": 100}}}],
            "source": pencil([0.0; 3], [0.0, 0.0, 1.0], 100.0), "histories": histories,
            "tallies": {
                "sharp": {"score": "pulse_height", "body": "well", "bins": {"energy": bins(0.0, 110.0, 11)}},
                "broad": {"score": "pulse_height", "body": "well", "bins": {"energy": {"edges": edges}}, "broadening": {"fwhm": "20 %", "at": 25, "noise": 3}},
            },
        });
        let summary = run(keys, &device);
        assert_eq!([read(&summary, "tally.sharp")[10].0, one(&summary, "full_energy_efficiency.broad").0], [1.0; 2]);
        for (bin, share) in
            read(&summary, "tally.broad").into_iter().zip([0.135_905_12, 0.341_344_75, 0.341_344_75, 0.135_905_12])
        {
            assert_exact(bin, share, 0.0, "a Gaussian peak");
        }
        assert_exact(one(&summary, "outside.broad"), 0.045_500_26, 0.0, "its tails");
    }
}
