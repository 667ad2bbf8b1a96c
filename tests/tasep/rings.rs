//! Small rings against transfer matrices, and runs against each other.

use super::*;

fn small_ring(case: &Value, start: &str, samples: u64) -> Value {
    json!({
        "lattice": ring(case["sites"].clone(), case["particles"].clone()), "update": case["update"], "start": start,
        "hop_probability": case["p"], "follow_probability": case["mu"], "times": [1, 4, 16, 64], "samples": samples,
    })
}

#[test]
fn every_update_and_start_follows_its_transfer_matrix() {
    for case in references("small_rings") {
        for (start, cumulants) in case["starts"].as_object().unwrap() {
            println!("{} from {start}", case["update"]);
            assert_cumulants(&run(small_ring(&case, start, sized(2e5, 1e6))), "jumps", cumulants, &Value::Null);
        }
    }
}

/// Between two late times.
fn rates_of(case: &Value) -> Summary {
    let mut scene = small_ring(case, "step", sized(2e5, 1e6));
    scene["times"] = json!({"scaled": [0.6, 2, 4]});
    run(scene)
}

#[test]
fn rates_are_those_of_the_bethe_ansatz() {
    for case in references("small_rings") {
        let summary = rates_of(&case);
        for (order, rate) in (1..).zip(case["rates"].as_array().unwrap()) {
            assert_agrees(&summary, &format!("jumps.rate{order}"), 0, number(rate));
            assert_agrees(&summary, &format!("bond.rate{order}"), 0, number(rate) / number(&case["sites"]).powi(order));
        }
    }
}

#[test]
fn rates_that_would_mislead_are_left_out() {
    let has = |more: Value, name: &str| {
        let mut scene = json!({"lattice": ring(20, 10), "hop_probability": 0.5, "start": "step", "times": [80, 160], "samples": 64});
        scene.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        finish(&load(scene).unwrap(), &cpu()).result(name).is_some()
    };
    // τ is 1/2 at 75 steps.
    assert!(
        has(json!({}), "jumps.rate4") && !has(json!({}), "bond.rate1") && has(json!({"rates_from": 80}), "bond.rate1")
    );
    assert!(has(json!({"start": "bernoulli"}), "jumps.rate1") && !has(json!({"start": "bernoulli"}), "jumps.rate2"));
    assert!(!has(json!({"hop_probability": 1}), "jumps.rate1"));
    // At τ = 0.01, a fixed number of particles has already shifted Baik and Rains's mean by 0.03.
    let at_the_peak =
        |start: &str| json!({"lattice": ring(384, 256), "hop_probability": 0.75, "start": start, "times": 54});
    assert!(has(at_the_peak("bernoulli"), "fluctuation.mean") && !has(at_the_peak("stationary"), "fluctuation.mean"));
}

#[test]
fn a_fair_coin_has_honest_errors() {
    for seed in 0..100 {
        let scene = json!({"lattice": ring(4, 1), "hop_probability": 0.5, "times": 1, "samples": 1e4, "seed": seed});
        let summary = finish(&load(scene).unwrap(), &cpu());
        assert_agrees(&summary, "jumps.cumulant2", 0, 0.25);
        assert_agrees(&summary, "jumps.cumulant4", 0, -0.125);
    }
}

#[test]
fn other_rules_for_the_wrap_around_and_continuous_time_are_told_apart() {
    let cases = references("small_rings");
    let (early, late) = (run(small_ring(&cases[0], "step", sized(2e5, 1e6))), rates_of(&cases[0]));
    // A fixed order of the bonds, and one of the particles.
    for (mean, rate) in [(22.7064119319, 1.52380952381), (22.1010978384, 1.45454545455)] {
        assert!(miss(&early, "jumps.cumulant1", 2, [mean, 0.0]) > 3.0 * SIGMAS);
        assert!(miss(&late, "jumps.rate1", 0, [rate, 0.0]) > 3.0 * SIGMAS);
    }
    assert!(miss(&rates_of(&cases[5]), "jumps.rate2", 0, [4.25345035133, 0.0]) > 3.0 * SIGMAS);
}

#[test]
fn errors_are_the_scatter_between_seeds() {
    let (case, mut squares) = (&references("small_rings")[1], [0.0; 4]);
    for seed in 0..200 {
        let mut scene = small_ring(case, "step", 5000);
        (scene["seed"], scene["times"]) = (json!(seed), json!(16));
        let summary = finish(&load(scene).unwrap(), &cpu());
        for (order, sum) in squares.iter_mut().enumerate() {
            let exact = number(&case["starts"]["step"][2][order]);
            *sum += miss(&summary, &format!("jumps.cumulant{}", order + 1), 0, [exact, 0.0]).powi(2);
        }
    }
    // χ² of 200 degrees has a deviation of 20.
    assert!(squares.iter().all(|sum| (sum - 200.0f64).abs() < 4.0 * 20.0), "{squares:?}");
}

#[test]
fn a_ring_of_65536_sites_has_the_exact_mean() {
    let scene = json!({"lattice": ring(65_536, 20_000), "hop_probability": 0.3, "times": [20], "samples": 128, "profiles": false});
    let summary = run(scene);
    // c₁ = N Σ p^k C(L−1−k, N−k)/C(L−1, N−1)
    let terms = (1..100).scan(1.0 / 0.3, |term, k| {
        *term *= 0.3
            * if k == 1 { 0.3 * 45_536.0 / 65_535.0 } else { (20_001.0 - f64::from(k)) / (65_536.0 - f64::from(k)) };
        Some(*term)
    });
    let rate = 20_000.0 * terms.sum::<f64>();
    assert_within(one(&summary, "theory.rate1"), rate, 1e-9, "Bethe");
    assert_agrees(&summary, "jumps.cumulant1", 0, 20.0 * rate);
}

#[test]
fn jumps_are_counted_past_32_bits() {
    let scene =
        json!({"lattice": ring(2048, 2047), "hop_probability": 1, "start": "step", "times": [2_100_000], "samples": 1});
    let summary = run(scene);
    assert_eq!([one(&summary, "jumps.cumulant1"), one(&summary, "jumps.histogram_start")], [2047.0 * 2.1e6; 2]);
}

#[track_caller]
fn assert_identical(a: &Summary, b: &Summary) {
    let bits = |summary: &Summary| {
        let all = summary.results().iter().flat_map(|own| own.values().iter().chain(own.sigmas().unwrap_or_default()));
        Vec::from_iter(all.map(|value| value.to_bits()))
    };
    assert!(b.status() == Status::Complete && bits(a) == bits(b));
}

#[test]
fn results_are_identical_on_every_device_and_after_any_stop() {
    let scene = load(json!({
        "lattice": {"ring": {"sites": [12, 70], "density": 0.5}}, "update": "generalised", "hop_probability": 0.3,
        "follow_probability": 0.6, "warm_up": 30, "times": {"scaled": [0, 0.1, 0.5, 0.6]}, "samples": [70_001, 33_333], "profiles": true,
    }))
    .unwrap();
    let expected = finish(&scene, &cpu());
    gpus().iter().for_each(|gpu| assert_identical(&expected, &finish(&scene, gpu)));
    let (host, stop) = (cpu(), |_: &wgphys::Progress| ControlFlow::Break(()));
    let mut summary = scene.run(&host, stop).unwrap();
    assert_eq!(summary.status(), Status::Partial);
    for device in [gpu(), &host, &gpus()[0]].into_iter().cycle() {
        let Some(checkpoint) = summary.checkpoint().filter(|_| summary.status() == Status::Partial) else { break };
        summary = scene.resume(checkpoint, device, stop).unwrap();
    }
    assert_identical(&expected, &summary);
}

#[test]
fn a_size_has_the_same_samples_in_any_list() {
    let mean = |sites: Value| {
        let scene = json!({"lattice": {"ring": {"sites": sites, "density": 0.5}}, "hop_probability": 0.5, "times": 9, "samples": 100});
        *values(&finish(&load(scene).unwrap(), &cpu()), "jumps.cumulant1").last().unwrap()
    };
    assert_eq!(mean(json!([8, 12, 40])), mean(json!(40)));
}
