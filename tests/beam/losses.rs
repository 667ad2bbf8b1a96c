//! What ions hit.

use super::*;

#[test]
fn a_round_aperture_passes_its_share() {
    for (device, (hole, expected)) in gpus().iter().cycle().zip([
        (1e-3, 0.1167953093),
        (2e-3, 0.3915207103),
        (4e-3, 0.8629154436),
        (6e-3, 0.9885647906),
    ]) {
        let summary = run(
            json!({
                "rf_frequency": 1e7, "tracking": {"time": 1.0 / speed(1e3), "steps": 3}, "save_particles": false,
                "bunch": {
                    "particles": sized(2e5, 4e6), "energy": 1e3, "direction": [0, 0, 1],
                    "gaussian": {"sigma": [2e-3, 2e-3, 0]}, "current": 1e-3,
                },
                "parts": [{
                    "name": "plate", "disc": {"inner_radius": hole, "radius": 0.05, "sides": 32},
                    "position": [0, 0, 0.5],
                }],
            }),
            device,
        );
        let (passed, injected) = (one(&summary, "transmission"), one(&summary, "injected"));
        assert_near(
            passed,
            expected,
            4.0 * (expected * (1.0 - expected) / injected).sqrt(),
            "transmission of the aperture",
        );
        assert_eq!(one(&summary, "loss.plate") + one(&summary, "live"), injected);
        assert_within(one(&summary, "loss.plate.power"), 1e3 * (1.0 - passed), 1e-6, "power on the plate");
    }
}

#[test]
fn no_ion_slips_through_a_sphere_of_1e5_triangles() {
    let (center, radius, rings, sides) = (DVec3::new(1.3, -0.7, 0.4), 0.05, 200, 256);
    let polar = |ring: f64| (PI * ring / f64::from(rings)).sin_cos();
    let outline = Vec::from_iter(
        (0..=rings).map(|ring| polar(ring.into())).map(|(sin, cos)| [(radius * sin).max(0.0), radius * cos]),
    );
    // At corners, and at the middles of edges and diagonals.
    let aim = |i: u32| {
        let ((sin, cos), around) =
            (polar(f64::from(i % 401) / 2.0), TAU * f64::from(i / 401 * 7) / f64::from(2 * sides));
        [center, momentum(100.0) * DVec3::new(sin * around.cos(), sin * around.sin(), cos)]
    };
    let (_file, list) = listed((0..401 * 50).map(aim));
    // With 10 steps to the wall, they also end on it.
    for (device, steps) in [(gpu(), 20), (gpu(), 47), (&cpu(), 20)] {
        let parts = json!([
            {"name": "outer", "box": {"size": [0.1001, 0.1001, 0.1001]}, "position": center.to_array()},
            {"name": "sphere", "revolved": {"points": outline, "sides": sides}, "position": center.to_array()},
        ]);
        let summary = run(
            json!({
                "bunch": {"list": list}, "tracking": {"time": 2.0 * radius / speed(100.0), "steps": steps},
                "parts": parts,
            }),
            device,
        );
        assert_eq!(one(&summary, "loss.sphere"), 401.0 * 50.0);
        for ion in rows(&summary, "losses") {
            let errors = [DVec3::from_slice(ion).distance(center), ion[TIME] * speed(100.0)]
                .map(|reach| (reach / radius - 1.0).abs());
            assert!(errors.iter().all(|&error| error < 2e-4), "{ion:?}");
        }
    }
}

#[test]
fn each_kind_of_loss_has_its_own_count() {
    let u = momentum(100.0);
    let (_file, list) = listed(
        [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::Y, DVec3::NEG_Y].map(|heading| [DVec3::splat(1e-3), u * heading]),
    );
    let scene = json!({
        "fields": [
            {"power_law": {"field": 1e-6, "radius": 1, "index": 0, "outer_radius": 0.5}},
            {"gap": {"voltage": -2e5, "offset": 0.1, "from": -0.1, "to": 0.1}, "frequency": 1,
             "region": {"from": [-1, 0.05, -1], "to": [1, 0.15, 1]}},
        ],
        "bunch": {"list": list}, "tracking": {"time": 2.0 / speed(100.0), "steps": 50},
        "bounds": {"from": [-1, -1, -1], "to": [1, 1, 1]},
        "parts": [{
            "name": "post", "cylinder": {"radius": 0.01, "length": 0.1}, "position": [0.215, 0, 0],
            "azimuth": "180 deg",
        }],
        "planes": [
            {"name": "cup", "position": [0, -0.3, 0], "normal": [0, -1, 0], "radius": 0.05, "stop": true},
            {"name": "behind", "position": [-0.21, 0, 0], "normal": [-1, 0, 0]},
        ],
    });
    for device in [gpu(), &cpu()] {
        let summary = run(scene.clone(), device);
        let fates = Vec::from_iter(rows(&summary, "losses").iter().map(|ion| ion[11]));
        assert_eq!(fates, [0.0, 3.0, 1.0, 2.0, 4.0]);
        for name in ["left_field", "post", "out_of_bounds", "stopped_in_gap", "cup"] {
            assert_eq!(one(&summary, &format!("loss.{name}")), 1.0, "{name}");
        }
        assert_eq!([one(&summary, "plane.cup.transmission"), one(&summary, "plane.behind.transmission")], [0.2, 0.0]);
        assert!(has_warning(&summary, "nothing_crosses"));
    }
}
