//! Elastic plates against closed forms and scikit-fem.

use super::*;

/// Navier's series for the middle of a simply supported unit square, under a unit pressure on a
/// centred square of `side`: w D, and Mx.
fn navier(side: f64) -> [f64; 2] {
    let odd = || (0..400).map(|i| f64::from(2 * i + 1));
    odd().flat_map(|m| odd().map(move |n| (m, n))).fold([0.0; 2], |[w, moment], (m, n)| {
        let load = 16.0 / (PI * PI * m * n) * (m * PI * side / 2.0).sin() * (n * PI * side / 2.0).sin();
        let term = load / (PI * PI * (m * m + n * n)).powi(2);
        [w + term, moment + term * PI * PI * (m * m + 0.3 * n * n)]
    })
}

#[test]
fn squares_of_71_by_71_nodes() {
    let nodes: Vec<[f64; 2]> = (0..71 * 71).map(|i| [f64::from(i % 71) / 70.0, f64::from(i / 71) / 70.0]).collect();
    let cells = (0..70 * 71).filter(|i| i % 71 < 70);
    let file = saved_mesh(&nodes, &cells.flat_map(|i| [[i, i + 1, i + 72], [i, i + 72, i + 71]]).collect::<Vec<_>>());
    let centre = |support: &str, load: Value| {
        run(
            json!({"geometry": imported(&file), "supports": {"outline": support}, "load": load, "probes": {"c": [0.5, 0.5]}}),
            gpu(),
        )
    };
    let simple = centre("simple", json!({"pressure": 1000}));
    assert_within(one(&simple, "deflection.c"), navier(1.0)[0] * UNIT, 1e-3, "simply supported square");
    assert_within(one(&simple, "moment_x.c"), navier(1.0)[1] * 1000.0, 2e-3, "its moment");
    assert_within(one(&simple, "stress.c"), 6.0 * navier(1.0)[1] * 1000.0 / 1e-4, 2e-3, "its stress");
    assert!(simple.warnings().is_empty());
    // Taylor and Govindjee's series.
    assert_within(
        one(&centre("clamped", json!({"pressure": 1000})), "deflection.c"),
        0.001_265_319 * UNIT,
        1e-3,
        "clamped square",
    );

    let point = centre("simple", json!({"points": [{"position": [0.5, 0.5], "force": 1000}]}));
    assert_within(one(&point, "deflection.c"), 0.011_600_8 * UNIT, 1e-3, "point load");
    assert!(has_warning(&point, "singular_stress"));
    // Its edges cut through elements.
    let patch =
        centre("simple", json!({"patches": [{"shape": rectangle([0.335, 0.665], [0.335, 0.665]), "pressure": 1000}]}));
    assert_within(one(&patch, "deflection.c"), navier(0.33)[0] * UNIT, 1e-3, "patch load");
    assert_within(one(&patch, "reaction"), 108.9, 1e-5, "its reaction");
}

#[test]
fn discs_and_an_annulus() {
    let disc = |support: &str, holes: &[Value], x: f64| {
        let geometry = json!({"outline": circle(0.0, 0.0, 1.0), "holes": holes, "element_size": 0.025});
        run(
            json!({"geometry": geometry, "supports": {"rim": support}, "probes": {"p": [x, 0], "q": [0, -0.65]}}),
            gpu(),
        )
    };
    let (clamped, simple, annulus) =
        (disc("clamped", &[], 0.0), disc("simple", &[], 0.0), disc("simple", &[circle(0.0, 0.0, 0.3)], 0.3));
    assert_within(one(&clamped, "deflection.p"), UNIT / 64.0, 2e-3, "clamped disc");
    assert_within(one(&simple, "deflection.p"), UNIT * 5.3 / (64.0 * 1.3), 2e-3, "simply supported disc");
    assert_within(one(&annulus, "deflection.p"), 0.076_128_48 * UNIT, 2e-3, "annulus, at its hole");
    assert_within(one(&annulus, "deflection.q"), 0.039_406_43 * UNIT, 2e-3, "annulus, halfway");

    // A true polygon would bend a quarter less, however many its sides.
    let (nodes, triangles) = mesh_of(&simple);
    let file = saved_mesh(nodes, &triangles);
    assert_within(
        one(&run(json!({"geometry": imported(&file)}), gpu()), "max_deflection"),
        UNIT * 5.3 / (64.0 * 1.3),
        2e-3,
        "imported disc",
    );
    let outline = polygon((0..36).map(|i| (f64::from(i) * PI / 18.0).sin_cos().into()));
    let drawn = run(json!({"geometry": {"outline": outline, "element_size": 0.025}}), gpu());
    assert_within(one(&drawn, "max_deflection"), UNIT * 5.3 / (64.0 * 1.3), 2e-3, "a polygon for a disc");
    assert!(has_warning(&drawn, "polygon_as_curve"));
}

#[test]
fn supports_on_a_hole() {
    // Axisymmetric: w D / q = r⁴/64 + c₀ + c₁ r² + c₂ ln r + c₃ r² ln r, clamped at 0.3 m and free at 1 m.
    let (a, nu, c3) = (0.3_f64, 0.3, -1.0 / 8.0);
    let slope = -(a.powi(3) / 16.0 + c3 * a * (2.0 * a.ln() + 1.0));
    let moment = -((3.0 + nu) / 16.0 + c3 * (3.0 + nu));
    let c1 = (moment + (1.0 - nu) * a * slope) / (2.0 * (1.0 + nu) + 2.0 * (1.0 - nu) * a * a);
    let w = |r: f64| r.powi(4) / 64.0 + c1 * r * r + a * (slope - 2.0 * a * c1) * r.ln() + c3 * r * r * r.ln();
    let geometry = json!({"outline": circle(0.0, 0.0, 1.0), "holes": [circle(0.0, 0.0, a)], "element_size": 0.025});
    let summary = run(json!({"geometry": geometry, "supports": {"hole1": "clamped", "rim": "free"}}), gpu());
    assert_within(one(&summary, "max_deflection"), (w(1.0) - w(a)) * UNIT, 2e-3, "a disc held by its hole");
}

/// The references are from scikit-fem 12.0.2: Morley triangles, extrapolated.
#[test]
fn plates_with_holes_converge_as_the_square_of_the_size() {
    let hole = [circle(0.5, 0.5, 0.15)];
    for (label, support, largest, (probe, there)) in [
        ("one hole", "simple", 0.004_461_4, ([0.65, 0.5], 0.004_449_78)),
        ("one hole, clamped", "clamped", 0.001_121_45, ([0.65, 0.5], 0.001_115_05)),
        ("four holes", "simple", 0.004_518_12, ([0.4, 0.3], 0.003_746_92)),
    ] {
        let [coarse, fine] = [0.02, 0.01].map(|size| {
            let geometry = if label == "four holes" { four_holes(size) } else { square(&hole, size) };
            run(json!({"geometry": geometry, "supports": {"outline": support}, "probes": {"p": probe}}), gpu())
        });
        assert_within(one(&fine, "max_deflection"), largest * UNIT, 1e-3, label);
        assert_within(one(&fine, "deflection.p"), there * UNIT, 1e-3, label);
        let error = |summary: &Summary| one(summary, "deflection.p") - there * UNIT;
        assert_within(error(&coarse) / error(&fine), 4.0, 0.25, "fall of the error");
    }
}

#[test]
fn iterations_hardly_grow_with_the_mesh() {
    for size in [0.013, 1.0 / sized(140.0, 590.0) as f64] {
        let summary = run(json!({"geometry": four_holes(size)}), &gpus()[0]);
        println!("{} unknowns: {} iterations", one(&summary, "unknowns"), one(&summary, "peak_iterations"));
        assert!(one(&summary, "peak_iterations") <= 20.0);
    }
}

#[test]
fn a_quarter_with_symmetry_at_any_angle_and_scale() {
    for (angle, scale, device) in [(0.0_f64, 1e-5, gpu().clone()), (0.5, 1.0, gpu().clone()), (1e-4, 1e3, cpu())] {
        let (sin, cos) = angle.sin_cos();
        let place = |[x, y]: [f64; 2]| [scale * (40.0 + cos * x - sin * y), scale * (sin * x + cos * y)];
        let keys = json!({
            "geometry": {"outline": polygon([[0.0, 0.0], [0.0, 0.5], [0.5, 0.5], [0.5, 0.0]].map(place)), "element_size": scale / 70.0},
            "supports": {"side1": "simple", "side2": "symmetry", "side3": "symmetry", "side4": "simple"}, "thickness": 0.01 * scale,
        });
        let summary = run(keys, &device);
        assert_within(one(&summary, "max_deflection"), scale * navier(1.0)[0] * UNIT, 1e-3, "a quarter");
        assert_within(one(&summary, "reaction.side1"), 125.0 * scale * scale, 1e-3, "its reaction");
    }
}

#[test]
fn three_corners_held_and_one_pushed_give_a_pure_twist() {
    for (preconditioner, device) in [("multigrid", gpu().clone()), ("jacobi", gpu().clone()), ("jacobi", cpu())] {
        let keys = json!({
            "geometry": square(&[], 0.045), "supports": {"a": {"position": [0, 0]}, "b": {"position": [1, 0]}, "c": {"position": [0, 1]}},
            "load": {"points": [{"position": [1, 1], "force": 1000}]}, "probes": {"p": [0.37, 0.81]}, "preconditioner": preconditioner,
        });
        let summary = run(keys, &device);
        assert_within(one(&summary, "deflection.p"), 0.37 * 0.81 * UNIT / 1.4, 1e-5, "twist");
        assert_within(one(&summary, "moment_xy.p"), -500.0, 1e-4, "twisting moment");
        assert_within(one(&summary, "reaction.a"), -1000.0, 1e-4, "the far corner pulls");
    }
}

#[test]
fn sample_meshes_give_their_deflections() {
    for (name, coefficient) in [
        ("one_hole_tri_22_ascii", 0.004_438_131_79),
        ("one_hole_tri_41_ascii", 0.004_438_131_79),
        ("one_hole_tri_41_binary", 0.004_438_131_79),
        ("four_holes_quad_41_binary", 0.004_485_238_72),
    ] {
        let Some(path) = samples::sample(&format!("plate/meshes/{name}.msh")) else { return };
        let mut keys = json!({"geometry": imported(&path), "supports": {"left": "simple", "right": "simple", "top": "simple", "bottom": "simple"}});
        for device in [gpu().clone(), cpu()] {
            assert_within(one(&run(keys.clone(), &device), "max_deflection"), coefficient * UNIT, 1e-6, name);
        }
        if name.starts_with("four") {
            // By reciprocity, a prop bears the deflection that it prevents over the compliance there.
            keys["probes"] = json!({"c": [0.5, 0.5]});
            let (mut pushed, mut propped) = (keys.clone(), keys.clone());
            (pushed["load"], propped["supports"]["centre"]) =
                (json!({"points": [{"position": [0.5, 0.5], "force": 1}]}), json!("simple"));
            let [free, compliance] = [keys, pushed].map(|keys| one(&run(keys, gpu()), "deflection.c"));
            assert_within(one(&run(propped, gpu()), "reaction.centre"), free / compliance, 1e-5, "a named point");
        }
    }
}
