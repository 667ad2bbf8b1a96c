//! Meshing, load tables, warnings and refusals.

use proptest::prelude::*;

use super::*;

#[test]
fn faults_are_named() {
    let hole = |holes: &[Value]| json!({"geometry": square(holes, 0.1)});
    let with = |key: &str, value: Value| json!({"geometry": square(&[circle(0.5, 0.5, 0.2)], 0.1), key: value});
    let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [2.0, 0.0], [3.0, 0.0], [2.0, 1.0]];
    let [flat, folded, apart] = [[[0, 1, 2], [0, 1, 3]], [[0, 1, 2], [0, 1, 5]], [[0, 1, 2], [3, 4, 5]]]
        .map(|triangles| saved_mesh(&corners, &triangles));
    let props = |points: &[[f64; 2]]| {
        points.iter().enumerate().map(|(i, point)| (i.to_string(), json!({"position": point}))).collect::<Value>()
    };
    for (keys, cause) in [
        (with("supports", json!({})), "free to move"),
        (with("supports", json!({"left": "simple"})), "free to move"),
        (with("supports", json!({"outline": "symmetry"})), "free to move"),
        (with("supports", props(&[[0.0, 0.0], [0.2, 0.2], [1.0, 1.0]])), "free to move"),
        (
            json!({"geometry": imported(&apart), "supports": props(&corners[..3])}),
            "free to move (its piece at (2, 0) m)",
        ),
        (json!({"geometry": imported(&apart), "supports": props(&[[0.3, 0.3]])}), "the nearest is at (0, 0) m"),
        (with("supports", json!("clamped")), "supports by name"),
        (with("supports", json!({"lfet": "simple"})), "did you mean \"left\""),
        (hole(&[circle(0.4, 0.5, 0.1), circle(0.59, 0.5, 0.1)]), "hole2 overlaps or touches hole1"),
        (hole(&[circle(0.5, 0.5, 0.1), rectangle([0.2, 0.8], [0.2, 0.8])]), "hole2 overlaps"),
        (hole(&[circle(0.1, 0.5, 0.1)]), "not wholly inside"),
        (hole(&[circle(0.5, 0.5, 2.0)]), "not wholly inside"),
        (hole(&[polygon([[0.2, 0.2], [0.8, 0.8], [0.8, 0.2], [0.2, 0.8]])]), "crosses or touches itself"),
        (json!({"geometry": square(&[], 1e-6)}), "the limit is"),
        (json!({"geometry": imported(&flat)}), "is degenerate"),
        (json!({"geometry": imported(&folded)}), "overlap"),
        (with("probes", json!({"p": [0.5, 0.5]})), "probes.p: this point is not on the plate"),
        (
            with("load", json!({"patches": [{"shape": circle(0.5, 0.5, 0.1), "pressure": 1}]})),
            "this load is not on the plate",
        ),
        (with("load", json!({"pressure": {"table": [[1, 0], [0, 1]]}})), "rows must be in order"),
        (with("load", json!({"pressure": 1e30})), "check its unit"),
        (with("steps", json!([1, 2])), "0 intervals"),
    ] {
        let message = load(keys).err().unwrap_or_else(|| panic!("not refused: {cause}")).to_string();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn the_range_of_the_model_is_warned_of() {
    let ell = json!({"outline": polygon([[0.0, 0.0], [1.0, 0.0], [1.0, 0.5], [0.5, 0.5], [0.5, 1.0], [0.0, 1.0]]), "element_size": 0.05});
    for (keys, code) in [
        (json!({"geometry": square(&[], 0.1), "thickness": 0.11}), "thick_plate"),
        (json!({"geometry": square(&[], 0.1), "load": {"pressure": 25e3}}), "large_deflection"),
        (json!({"geometry": {"outline": rectangle([0.0, 1.0], [0.0, 0.1]), "element_size": 0.1}}), "coarse_mesh"),
        (
            json!({"geometry": {"outline": polygon([[0.0, 0.0], [1.0, 0.0], [1.866, 0.5], [0.866, 0.5]]), "element_size": 0.02}}),
            "singular_stress",
        ),
        (json!({"geometry": ell, "supports": {"outline": "clamped"}}), "singular_stress"),
    ] {
        assert!(run(keys, &cpu()).warnings().iter().map(|warning| warning.code()).eq([code]), "{code}");
    }
}

#[test]
fn doubtful_outlines_and_meshes_are_warned_of() {
    let rounded = polygon(
        (0..360).map(|i| <[f64; 2]>::from(f64::from(i).to_radians().sin_cos()).map(|x| (500.0 * x).round() / 1000.0)),
    );
    let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let unjoined = saved_mesh(&corners, &[[0, 1, 2], [3, 4, 5]]);
    for (keys, code) in [
        (json!({"geometry": {"outline": rounded, "element_size": 0.02}}), "kinked_support"),
        // A named group goes by its number too.
        (json!({"geometry": imported(&unjoined), "supports": {"1": "simple"}}), "separate_pieces"),
    ] {
        assert!(load(keys).unwrap().warnings().iter().any(|warning| warning.code() == code), "{code}");
    }
}

#[test]
fn a_free_edge_is_taken_out_of_a_support() {
    let deflection = |supports: Value| {
        one(&run(json!({"geometry": square(&[], 0.1), "supports": supports}), &cpu()), "max_deflection")
    };
    let three = deflection(json!({"left": "simple", "right": "simple", "bottom": "simple"}));
    assert_within(deflection(json!({"outline": "simple", "top": "free"})), three, 1e-9, "three edges");
}

#[test]
fn the_tables_of_several_loads_merge() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "t;F\r\n0,5;0\r\n1;0,25\r\n1;-1\r\n").unwrap();
    let table = json!({"table": {"file": file.path(), "units": ["min", "kN"]}});
    let loads = json!({"pressure": {"table": [[0, 0], [120, 1200]]}, "points": [{"position": [0.3, 0.3], "force": table}, {"position": [0.6, 0.6], "force": 1}]});
    let summary = run(json!({"geometry": square(&[], 0.1), "load": loads}), &cpu());
    assert_eq!(summary.result("load").unwrap().points("time").unwrap(), [0.0, 30.0, 60.0, 60.0, 120.0]);
    for (&ours, expected) in values(&summary, "reaction").iter().zip([1.0, 301.0, 851.0, -399.0, 201.0]) {
        assert_within(ours, expected, 1e-6, "merged loads");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 40, failure_persistence: None, ..Default::default() })]

    /// Holes from tiny to all but touching each other and the rim, in a disc or a star.
    #[test]
    fn any_layout_is_meshed_and_solved(gap in -4.0..-1.0_f64, small in -3.0..-1.0_f64, size in 0.04..0.5_f64, turn in 0.0..PI, spike in prop::option::of(1.2..4.0_f64)) {
        let (gap, small, (sin, cos)) = (10f64.powf(gap), 10f64.powf(small), turn.sin_cos());
        let along = |distance: f64, radius: f64| circle(distance * cos, distance * sin, radius);
        let holes = [along(0.7 - gap, 0.3), along(0.2 - 2.0 * gap, 0.2), along(-0.5, small)];
        let corner = |i: u32, spike: f64| {
            let (radius, angle) = (if i.is_multiple_of(2) { 1.1 } else { spike }, f64::from(i) * PI / 5.0);
            [radius * angle.cos(), radius * angle.sin()]
        };
        let outline = spike.map_or(circle(0.0, 0.0, 1.0), |spike| polygon((0..10).map(|i| corner(i, spike))));
        let summary = run(json!({"geometry": {"outline": outline, "holes": holes, "element_size": size}}), &cpu());
        let area = spike.map_or(PI, |spike| 5.5 * spike * (PI / 5.0).sin()) - PI * (0.13 + small * small);
        // A circle has 32 sides at least.
        prop_assert!((one(&summary, "load") / 1000.0 / area - 1.0).abs() < 0.0075 && one(&summary, "peak_iterations") <= 60.0);
    }
}
