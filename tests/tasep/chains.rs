//! Open chains.

use super::*;

fn chain(case: &Value, sites: u32, times: [u32; 2], samples: u64) -> Summary {
    println!("{case}");
    run(json!({
        "lattice": {"open": {"sites": sites, "entry": case["entry"], "exit": case["exit"]}}, "update": case["update"],
        "hop_probability": 0.75, "times": times, "samples": samples,
    }))
}

#[test]
fn a_short_chain_follows_its_transfer_matrix() {
    for case in references("short_chains") {
        let summary = chain(&case, 8, [200, 400], sized(3e4, 1e6));
        (0..2).for_each(|order| {
            assert_agrees(&summary, &format!("bond.rate{}", order + 1), 0, number(&case["rates"][order]))
        });
        (0..8).for_each(|site| assert_agrees(&summary, "density", 8 + site, number(&case["density"][site])));
    }
}

#[test]
fn a_long_chain_is_in_its_phase() {
    let others = [
        json!({"update": "forward", "entry": 0.7, "exit": 0.2, "current": 0.18333333, "density": 0.73333333}),
        json!({"update": "random", "entry": 0.15, "exit": 0.6, "current": 0.12, "density": 0.2}),
    ];
    for case in references("long_chains").iter().chain(&others) {
        let (sites, steps) = if case["update"] == "random" { (100, 500) } else { (400, 20_000) };
        let summary = chain(case, sites, [steps, 2 * steps], sized(256.0, 4096.0));
        assert_near(one(&summary, "theory.current"), number(&case["current"]), 1e-8, "its current");
        assert_near(one(&summary, "theory.bulk_density"), number(&case["density"]), 1e-8, "its density");
        assert_near(one(&summary, "bond.rate1"), number(&case["current"]), 0.004, "current");
        assert_near(values(&summary, "bulk_density")[1], number(&case["density"]), 0.02, "density");
    }
}

#[test]
fn a_stationary_chain_is_made_by_marching() {
    let case = &references("short_chains")[2];
    let summary = run(json!({
        "lattice": {"open": {"sites": 8, "entry": 0.8, "exit": 0.8}}, "hop_probability": 0.75, "start": "stationary",
        "times": [0, 3], "samples": 3e4,
    }));
    assert!(has_warning(&summary, "approximate_start") && one(&summary, "jumps.cumulant1") == 0.0);
    assert_agrees(&summary, "bond.cumulant1", 1, 3.0 * number(&case["rates"][0]));
    (0..8).for_each(|site| assert_agrees(&summary, "density", site, number(&case["density"][site])));
}
