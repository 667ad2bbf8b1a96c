//! The theory that is reported beside the data.

use super::*;

fn theory(lattice: Value, update: &str, hop: &Value, follow: &Value) -> Summary {
    let scene = json!({
        "lattice": lattice, "update": update, "hop_probability": hop, "follow_probability": follow, "start": "flat",
        "times": 0, "samples": 1, "profiles": false,
    });
    finish(&load(scene).unwrap(), &cpu())
}

fn rates(summary: &Summary) -> [f64; 4] {
    [1, 2, 3, 4].map(|order| one(summary, &format!("theory.rate{order}")))
}

#[test]
fn rates_agree_with_transfer_matrices_and_with_sixty_digits() {
    for case in [references("small_rings"), references("large_rings")].concat() {
        let update = case["update"].as_str().unwrap_or("generalised");
        let summary = theory(ring(case["sites"].clone(), case["particles"].clone()), update, &case["p"], &case["mu"]);
        // 0.3 and 0.8 are rounded by 2e-10.
        for (order, rate) in rates(&summary).into_iter().enumerate() {
            assert_within(rate, number(&case["rates"][order]), 3e-9, &format!("{update}, {} sites", case["sites"]));
        }
        case["ratio"].as_f64().inspect(|&ratio| assert_near(one(&summary, "theory.ratio"), ratio, 3e-9, "ratio"));
    }
}

#[test]
fn rates_tend_to_the_limit_of_derrida_and_lebowitz() {
    for (particles, hop, follow) in [(32_768, 0.5, 0.5), (10_000, 0.99, 0.0), (60_000, 0.1, 0.9)] {
        let summary = theory(ring(65_536, particles), "generalised", &json!(hop), &json!(follow));
        let [curvature, compressibility] =
            ["theory.curvature", "theory.compressibility"].map(|name| one(&summary, name));
        let second = std::f64::consts::PI.sqrt() / 4.0 * curvature * (compressibility * 65_536.0).powf(1.5);
        assert_within(rates(&summary)[1], second, 1e-3, "c2");
        assert_within(one(&summary, "theory.ratio"), 0.415170374174, 5e-3, "ratio");
        assert_near(one(&summary, "theory.limit_ratio"), 0.415170374174, 1e-11, "its limit");
    }
}

#[test]
fn a_lone_particle_or_hole_is_a_coin() {
    for (sites, particles, update) in
        [(2, 1, "backward"), (5000, 1, "parallel"), (300, 299, "parallel"), (7, 6, "forward")]
    {
        let found = rates(&theory(ring(sites, particles), update, &json!(0.75), &Value::Null));
        found
            .into_iter()
            .zip([0.75, 0.1875, -0.09375, -0.0234375])
            .for_each(|(found, exact)| assert_near(found, exact, 1e-8, update));
    }
}

#[test]
fn the_constants_and_the_universal_function_have_their_known_values() {
    for case in references("constants") {
        let summary = theory(ring(10, 5), "generalised", &case["p"], &case["mu"]);
        for name in ["current", "curvature", "compressibility"] {
            assert_near(one(&summary, &format!("theory.{name}")), number(&case[name]), 1e-9, name);
        }
    }
    let summary = theory(ring(10, 5), "backward", &json!(0.5), &Value::Null);
    let function = |argument: f64| values(&summary, "theory.large_deviation")[(24.0 + 4.0 * argument) as usize];
    let known =
        [-1.26459343094, -0.819808330931, -0.455386251162, 0.543788512596, 1.1735844677, 2.68237893317, 6.64242024347];
    [-2.0, -1.0, -0.5, 0.5, 1.0, 2.0, 4.0]
        .into_iter()
        .zip(known)
        .for_each(|(x, g)| assert_near(function(x), g, 1e-9, "G"));
    // It is analytic across the branch point at −2.61, so its fourth differences are as small there as at 0.
    for window in values(&summary, "theory.large_deviation").windows(5) {
        let difference: f64 =
            window.iter().zip([1.0, -4.0, 6.0, -4.0, 1.0]).map(|(value, weight)| value * weight).sum();
        assert!(difference.abs() < 0.01 * 0.25f64.powi(4), "{window:?}");
    }
}

#[test]
fn rates_are_right_or_undefined_as_followers_become_certain() {
    // They tend to those of one cluster of ten, which hops with 1/2.
    for follow in [0.99999, 0.999999, 0.9999999, 0.999999999] {
        let found = rates(&theory(ring(20, 10), "generalised", &json!(0.5), &json!(follow)));
        assert_within(found[0], 5.0, 1e-3, "c1");
        assert!(found[3].is_nan() || (found[3] + 1250.0).abs() < 5e6 * (1.0 - follow), "{follow}: {found:?}");
    }
}
