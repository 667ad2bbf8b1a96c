//! The approach to the universal laws.

use super::*;

#[test]
fn the_crossover_agrees_with_another_code() {
    for case in references("crossover") {
        let sites = case["sites"].as_u64().unwrap();
        let summary = run(json!({
            "lattice": ring(sites, sites / 2), "hop_probability": case["p"], "start": case["start"], "times": case["times"],
            "samples": sized(if sites == 64 { 1e5 } else { 6e3 }, 1e6), "profiles": false,
        }));
        assert_near(values(&summary, "scaled.time")[4], 1.0, 1e-3, "τ");
        assert_cumulants(&summary, "scaled", &case["scaled"], &case["errors"]);
    }
}

#[test]
fn large_deviations_are_those_of_the_finite_ring() {
    let summary = run(json!({
        "lattice": ring(32, 16), "hop_probability": 0.5, "times": {"scaled": [0.75, 6]}, "samples": sized(1e5, 1e6),
    }));
    let result = summary.result("scaled.large_deviation").unwrap();
    let index = |argument: f64| result.points("argument").unwrap().iter().position(|&own| own == argument).unwrap();
    for (argument, exact) in [(-0.5, -0.46387782), (0.5, 0.55608076)] {
        assert_agrees(&summary, "scaled.large_deviation", index(argument), exact);
        assert!(result.sigmas().unwrap()[index(argument)] < 0.01 * exact.abs());
    }
    // There a handful of samples would carry the mean.
    assert!(result.values()[index(6.0)].is_nan());
}

#[test]
fn a_step_follows_the_meixner_determinant_towards_tracy_and_widom() {
    let exact = [
        [4.541527, 0.7717164, -0.07289393, -0.01902382],
        [36.34023, 3.208959, -1.091767, 0.632],
        [340.2974, 14.46512, -11.89366, 18.03255],
        [1344.657, 36.26473, -48.24454, 119.1018],
    ];
    for (times, exact, samples) in
        [(&[10, 100, 1000][..], &exact[..3], sized(6e3, 1e6)), (&[4000], &exact[3..], sized(300.0, 1e5))]
    {
        let half = times[times.len() - 1] + 1;
        let summary = run(
            json!({"lattice": ring(2 * half, half), "hop_probability": 0.75, "start": "step", "times": times, "samples": samples}),
        );
        let errors = Vec::from_iter(exact.iter().map(|row| row.map(|own: f64| 1e-5 * own.abs())));
        assert_cumulants(&summary, "bond", &json!(exact), &json!(errors));
        let (last, time) = (times.len() - 1, f64::from(half - 1));
        let scaled = (time / 3.0 - 0.5 - exact[last][0]) / (2.0 / 27.0 * time).cbrt();
        assert!(miss(&summary, "fluctuation.mean", last, [scaled, 1e-5 * time / 10.0]) < SIGMAS);
        assert_within(one(&summary, "theory.fluctuation.mean"), scaled, 0.005, "the limit");
    }
}

#[test]
fn flat_and_stationary_lines_agree_with_another_code() {
    for (case, variance) in references("lines").iter().zip([1.607781, 1.1503945]) {
        let summary = run(json!({
            "lattice": {"ring": {"sites": 2048, "density": case["density"]}}, "hop_probability": 0.75, "start": case["start"],
            "times": [100, 1000], "samples": sized(6e3, 1e6),
        }));
        assert_cumulants(&summary, "bond", &case["cumulants"], &case["errors"]);
        assert_eq!(one(&summary, "theory.fluctuation.variance"), variance);
        // The other code is 2 % from the limits at 1000 steps.
        assert!(miss(&summary, "fluctuation.variance", 1, [variance, 0.01 * variance]) < SIGMAS);
        let mean = one(&summary, "theory.fluctuation.mean");
        assert!(miss(&summary, "fluctuation.mean", 1, [mean, 0.005]) < SIGMAS);
    }
}
