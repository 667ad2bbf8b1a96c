//! The bunch's own field, from the ions to their motion.

use super::*;

/// k q, in V m per coulomb.
const COULOMB: f64 = 1.0 / (4.0 * PI * 8.854187813e-12);

/// Evenly spaced quantiles of a Gaussian of unit variance: a sample without noise.
fn quantiles(count: usize) -> Vec<f64> {
    let edge = |i: usize| {
        let below = |x: f64| 0.5 * libm::erfc(-x / 2f64.sqrt()) < i as f64 / count as f64;
        (0..50).fold([-9.0, 9.0], |[low, high]: [f64; 2], _| {
            if below((low + high) / 2.0) { [(low + high) / 2.0, high] } else { [low, (low + high) / 2.0] }
        })[0]
    };
    let density = |i: usize| (-0.5 * edge(i).powi(2)).exp() / TAU.sqrt();
    (0..count).map(|i| count as f64 * (density(i) - density(i + 1))).collect()
}

/// The force per charge at `probes` in a Gaussian bunch of 10 pC, from their change of momentum. Lengths are in mm.
fn force_on(probes: &[[f64; 3]], center: [f64; 3], sigma: [f64; 3], u: DVec3, grid: Value) -> Vec<DVec3> {
    let (n, seconds, boost) = (48, 1e-10, 1e3);
    let points = quantiles(n);
    let lattice = (0..n * n * n).map(|i| {
        DVec3::from(center) + DVec3::from(sigma) * DVec3::from([i % n, i / n % n, i / (n * n)].map(|i| points[i]))
    });
    let (_file, list) =
        listed(probes.iter().map(|&probe| probe.into()).chain(lattice).map(|place: DVec3| [1e-3 * place, u]));
    // A larger charge, so that f32 resolves the kick.
    let bunch = json!({"list": list, "charge": boost * 1e-11});
    let summary = run(json!({"bunch": bunch, "tracking": {"time": seconds, "steps": 1}, "space_charge": grid}), gpu());
    let force = |ion: &&[f64]| (DVec3::from_slice(&ion[3..]) - u) * PROTON * 1e3 / (LIGHT * seconds * boost);
    rows(&summary, "particles")[..probes.len()].iter().map(force).collect()
}

#[test]
fn ions_feel_the_field_of_a_gaussian_at_rest_moving_and_in_a_box() {
    let check = |label: &str, found: Vec<DVec3>, exact: &[[f64; 3]]| {
        let peak = exact.iter().map(|&field| DVec3::from(field).length()).fold(0.0, f64::max);
        found
            .iter()
            .zip(exact)
            .for_each(|(found, &exact)| assert_near(found.distance(exact.into()) / peak, 0.0, 0.03, label));
    };
    let (open, origin) = (json!({"nodes": 64, "reach": 4}), [0.0; 3]);
    // The last lies beyond the grid.
    let found = force_on(
        &[[0.5, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 2.0], [5.0, 0.0, 0.0]],
        origin,
        [1.0; 3],
        DVec3::ZERO,
        open.clone(),
    );
    assert_within(found[3].x, 3594.965208, 1e-3, "beyond the grid");
    check("round", found, &[[11094.08862, 0.0, 0.0], [0.0, -17862.58331, 0.0], [0.0, 0.0, 16594.07346]]);

    let found = force_on(
        &[[1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 4.0], [1.0, 2.0, 4.0]],
        origin,
        [1.0, 2.0, 4.0],
        DVec3::ZERO,
        open.clone(),
    );
    check(
        "triaxial",
        found,
        &[
            [4301.076842, 0.0, 0.0],
            [0.0, 3803.867229, 0.0],
            [0.0, 0.0, 2813.434924],
            [2061.004222, 2229.781187, 2003.890299],
        ],
    );

    let (along, across) = (DVec3::new(0.6, 0.8, 0.0), DVec3::Z);
    let found = force_on(&[across.into(), along.into()], origin, [1.0; 3], 1.25f64.sqrt() * along, open);
    check("moving", found, &[(20832.98035 / 2.25 * across).into(), (12136.85152 * along).into()]);

    let walls = json!({"nodes": 128, "boundary": "grounded", "box": {"from": [0, 0, 0], "to": [0.04, 0.03, 0.02]}});
    let found = force_on(
        &[[15.0, 15.0, 8.0], [17.5, 15.0, 8.0], [30.0, 22.5, 10.0]],
        [15.0, 15.0, 8.0],
        [1.5; 3],
        DVec3::ZERO,
        walls,
    );
    assert_within(found[0].z, -193.046476, 0.03, "the images' field");
    check(
        "in a box",
        found,
        &[[-11.70173, 0.0, -193.046476], [8164.530938, 0.0, -184.299973], [139.079194, 91.894601, 8.93773]],
    );
}

#[test]
fn a_uniform_sphere_explodes() {
    for (time, size, energy) in
        [(3.286106669e-8, 0.001341640786, 8.987551792), (1.03056915e-7, 0.003577708764, 20.22199153)]
    {
        let bunch = json!({"particles": 1e5, "energy": 0, "uniform": {"radii": [2e-3, 2e-3, 2e-3]}, "charge": 1e-11});
        let summary = run(
            json!({
                "bunch": bunch, "tracking": {"time": time, "steps": (time / 3e-9) as u32},
                "space_charge": {"nodes": 64},
            }),
            gpu(),
        );
        values(&summary, "bunch.rms_size")
            .iter()
            .for_each(|ours| assert_within(*ours, size, 0.01, "size of the sphere"));
        assert_within(1e3 * one(&summary, "bunch.energy"), energy, 0.02, "energy of the sphere");
    }
}

#[test]
fn a_gaussian_bunch_expands_as_in_xsuite() {
    for (device, nodes, tolerance) in [(gpu(), 64, 0.01), (&cpu(), 32, 0.025)] {
        let bunch = json!({
            "particles": sized(1e5, 1e6), "energy": 1e3, "direction": [0, 0, 1],
            "gaussian": {"sigma": [1e-3, 2e-3, 4e-3]}, "charge": 2e-11,
        });
        let summary = run(
            json!({
                "bunch": bunch, "tracking": {"time": 1.0 / speed(1e3), "steps": 16}, "space_charge": {"nodes": nodes},
            }),
            device,
        );
        for (ours, peer) in values(&summary, "bunch.rms_size").iter().zip([1.8736e-3, 2.8111e-3, 4.6411e-3]) {
            assert_within(*ours, peer, tolerance, "size of the Gaussian bunch");
        }
    }
}

#[test]
fn a_continuous_beam_spreads_as_an_endless_cylinder() {
    // r'' = K / r, so a cold beam doubles its radius within z = r √(2/K) ∫ exp(t²) dt, from 0 to √(ln 2).
    let (radius, current, energy) = (5e-3, 2e-3, 30.0);
    let perveance = 2.0 * COULOMB * current / (PROTON * 1e3 * LIGHT * momentum(energy).powi(3));
    let integral: f64 =
        (0..1000).map(|i| (2f64.ln() * ((f64::from(i) + 0.5) / 1e3).powi(2)).exp() * 2f64.ln().sqrt() / 1e3).sum();
    let time = radius * (2.0 / perveance).sqrt() * integral / speed(energy);
    let walls = json!({"nodes": [128, 128, 8], "boundary": "grounded", "size": [0.05, 0.05]});
    for (device, grid) in
        [(gpu(), json!({"nodes": [64, 64, 8]})), (gpu(), walls), (&cpu(), json!({"nodes": [64, 64, 8]}))]
    {
        let bunch = json!({
            "particles": 5e4, "continuous": true, "energy": energy, "direction": [1, 1, 1],
            "uniform": {"radii": [radius, radius]}, "current": current,
        });
        let summary = run(
            json!({"rf_frequency": 2e8, "bunch": bunch, "tracking": {"time": time, "steps": 20}, "space_charge": grid}),
            device,
        );
        assert_within(one(&summary, "bunch.horizontal_size"), radius, 0.01, "size of the cylinder");
        // One period on its own would burst at its ends.
        assert_within(one(&summary, "bunch.length"), speed(energy) / 2e8 / 12f64.sqrt(), 0.01, "length of a period");
    }
}

#[test]
fn the_example_bunch_winds_itself_up() {
    for (current, sizes, tolerance, energy) in
        [(0, [1.6442, 0.6726, 1.4386], 0.02, 809.86), (1, [0.7399, 0.9064, 2.0109], 0.08, 809.51)]
    {
        let bunch = [format!("bunch.current=\"{current} mA\""), format!("bunch.particles={}", sized(8e3, 1e5))];
        let settings = [
            "parts=[]",
            "probes={}",
            r#"tracking={"turns": 5, "steps_per_turn": 200}"#,
            r#"space_charge={"every": 5}"#,
            &bunch[0],
            &bunch[1],
        ];
        let summary = finish(&example(include_str!("../../scenes/beam/cyclotron_space_charge.json"), &settings), gpu());
        for (ours, reference) in values(&summary, "bunch.rms_size").iter().zip(sizes) {
            assert_within(1e3 * ours, reference, tolerance, &format!("size at {current} mA"));
        }
        assert_near(one(&summary, "bunch.energy"), energy, 0.5, "energy in keV");
    }
}

#[test]
fn flat_thin_lonely_and_lost_bunches_keep_running() {
    for (count, sigma) in
        [(500, [1e-3, 1e-3, 0.0]), (500, [0.0, 0.0, 1e-3]), (500, [0.0; 3]), (2, [1e-3; 3]), (1, [0.0; 3])]
    {
        for (device, boundary) in [(gpu(), "open"), (gpu(), "grounded"), (&cpu(), "open")] {
            let summary = run(
                json!({
                    "bunch": {
                        "particles": count, "energy": 100, "direction": [0, 0, 1], "gaussian": {"sigma": sigma},
                        "charge": 1e-15,
                    },
                    "tracking": {"time": 0.2 / speed(100.0), "steps": 8, "history": 2},
                    "space_charge": {"nodes": 8, "boundary": boundary},
                    "parts": [{"name": "dump", "disc": {"radius": 1}, "position": [0, 0, 0.11]}],
                }),
                device,
            );
            assert_eq!((one(&summary, "loss.dump"), one(&summary, "transmission")), (f64::from(count), 0.0));
            assert_within(one(&summary, "loss.dump.energy"), 100.0, 1e-3, "energy at the dump");
            assert!(one(&summary, "bunch.energy").is_nan());
        }
    }
}
