//! Field maps, against the closed forms of fields that interpolation holds exactly.

use super::*;

fn cube(header: &str, field: impl Fn(DVec3) -> [f64; 6]) -> NamedTempFile {
    let node = |i: u32| DVec3::new(f64::from(i % 5) / 2.0, f64::from(i / 5 % 9) / 4.0, f64::from(i / 45)) - 1.0;
    table(header, (0..135).map(node).map(|p| <[f64; 9]>::try_from([&p.to_array()[..], &field(p)].concat()).unwrap()))
}

fn end(fields: Value, time: f64, start: [f64; 3], device: &Device) -> DVec3 {
    let scene =
        json!({"fields": fields, "bunch": {"energy": 0, "position": start}, "tracking": {"time": time, "steps": 400}});
    DVec3::from_slice(values(&run(scene, device), "bunch.position"))
}

/// q / m
const SPECIFIC: f64 = LIGHT * LIGHT / (PROTON * 1e3);

#[test]
fn a_placed_map_holds_an_ion_in_a_harmonic_well() {
    let stiffness = DVec3::new(100.0, 400.0, 900.0);
    let file = cube("x [m],y [m],z [m],Ex [V/m],Ey [V/m],Ez [V/m],a,b,c", |p| {
        [-stiffness.x * p.x, -stiffness.y * p.y, -stiffness.z * p.z, 0.0, 0.0, 0.0]
    });
    let map = json!({
        "map": {"file": file.path(), "format": "csv", "field": "electric"}, "scale": 2, "position": [2, 0, 0],
        "azimuth": "90 deg",
    });
    // Its x lies along the machine's y.
    let (offset, rates) =
        (DVec3::new(0.7, 0.6, -0.5), (2.0 * SPECIFIC * DVec3::new(400.0, 100.0, 900.0)).map(f64::sqrt));
    for device in [gpu(), &cpu()] {
        let found = end(json!([map]), 2e-5, (offset + 2.0 * DVec3::Y).into(), device) - 2.0 * DVec3::Y;
        assert_near(found.distance(offset * (2e-5 * rates).map(f64::cos)), 0.0, 2e-5, "place in the well");
    }
}

#[test]
fn a_complex_map_oscillates_as_its_real_part() {
    let header = "x [m],y [m],z [m],ExRe [V/m],ExIm [V/m],EyRe [V/m],EyIm [V/m],EzRe [V/m],EzIm [V/m]";
    let file = cube(header, |_| [100.0, 0.0, 0.0, 100.0, 0.0, 0.0]);
    let (omega, time, phase) = (TAU * 1e5, 7e-6, 0.5f64);
    let map = json!({
        "map": {"file": file.path(), "format": "csv", "field": "electric"}, "frequency": 1e5, "phase": "0.5 rad",
    });
    // Twice integrated from rest: Ex = 100 cos ψ, and Ey = -100 sin ψ.
    let moved = |phase: f64| {
        100.0 * SPECIFIC / omega.powi(2) * (phase.cos() - (omega * time + phase).cos() - omega * time * phase.sin())
    };
    for device in [gpu(), &cpu()] {
        let found = end(json!([map]), time, [0.0; 3], device);
        assert_near(
            found.distance(DVec3::new(moved(phase), moved(phase + PI / 2.0), 0.0)),
            0.0,
            1e-6,
            "place in an RF field",
        );
    }
}

#[test]
fn an_axisymmetric_map_replaces_other_sources_where_it_has_points() {
    let nodes = (0..25).map(|i| [f64::from(i % 5) / 4.0, f64::from(i / 5) - 2.0]);
    let file = table(
        "r [m],z [m],Er [V/m],Ez [V/m]",
        nodes.filter(|&[r, z]| [r, z] != [1.0, 1.0]).map(|[r, z]| [r, z, -100.0 * r, 0.0]),
    );
    let fields = |precedence: u32| {
        json!([
            {"map": {"file": file.path(), "format": "csv", "field": "electric", "precedence": precedence}},
            {"uniform": {"electric": [0, 0, 10]}},
        ])
    };
    let (swing, fall) = (((100.0 * SPECIFIC).sqrt() * 2e-5).cos(), 5.0 * SPECIFIC * 4e-10);
    for device in [gpu(), &cpu()] {
        for (precedence, start, expected) in [
            (0, [0.3, 0.4, 0.0], [0.3 * swing, 0.4 * swing, fall]),
            (1, [0.3, 0.4, 0.0], [0.3 * swing, 0.4 * swing, 0.0]),
            // In the cell that lacks a corner.
            (1, [0.0, 0.9, 1.5], [0.0, 0.9, 1.5 + fall]),
        ] {
            assert_near(
                end(fields(precedence), 2e-5, start, device).distance(expected.into()),
                0.0,
                1e-5,
                "place in an r-z map",
            );
        }
    }
    assert!(has_warning(
        &run(json!({"fields": fields(0), "bunch": {"energy": 0}, "tracking": {"time": 1e-9, "steps": 1}}), &cpu()),
        "missing_points"
    ));
}

#[test]
fn orbits_and_tracks_agree_in_maps_of_a_magnet() {
    // Bz = -(1.36 - 0.72 r) T has 1 T and the index 0.36 at 0.5 m.
    let grid = (0..11 * 3).map(|i| [f64::from(i % 11) / 10.0, f64::from(i / 11) - 1.0]);
    let r_z = table("r [m],z [m],Br [T],Bz [T]", grid.map(|[r, z]| [r, z, 0.72 * z, 0.72 * r - 1.36]));
    let polar = table(
        "r [m],theta [deg],Bz [T]",
        (0..11 * 6).map(|i| [f64::from(i / 6) / 10.0, f64::from(i % 6) * 15.0, 0.072 * f64::from(i / 6) - 1.36]),
    );
    for source in [
        json!({"map": {"file": r_z.path(), "format": "csv", "field": "magnetic"}}),
        json!({"median_plane": {"file": polar.path(), "format": "csv", "symmetry": 4}}),
    ] {
        let bunch = json!({"energy": 11898.10233, "position": [0.5, 0, 1e-4], "direction": [0, 1, 0]});
        let summary = run(
            json!({
                "fields": [source], "closed_orbits": {"energies": [11898.10233, 1e5]}, "bunch": bunch,
                "tracking": {"turns": 2},
            }),
            gpu(),
        );
        assert_near(one(&summary, "orbit.radial_tune"), 0.8, 1e-5, "radial tune");
        assert_near(one(&summary, "orbit.vertical_tune"), 0.6, 1e-5, "vertical tune");
        assert!(values(&summary, "orbit.radial_tune")[1].is_nan() && has_warning(&summary, "no_closed_orbit"));
        let end = DVec3::from_slice(values(&summary, "bunch.position"));
        assert_near(end.truncate().distance([0.5, 0.0].into()), 0.0, 1e-5, "return to the start");
        assert_near(end.z, 1e-4 * (2.0 * TAU * 0.6).cos(), 1e-8, "height");
    }
}
