//! Different ways to one answer.

use super::*;

/// Every interaction, in several materials, with every tally that both estimators have.
fn housing(estimator: &str, histories: u64, seed: u64) -> Value {
    json!({
        "bodies": [
            {"name": "core", "material": "Ge", "priority": 0, "shape": {"cone": {"radius": [1.5, 1], "z": [-1, 1]}}},
            {"name": "liner", "material": "Pb", "priority": 1, "axis": [0, 1, 4], "shape": {"cylinder": {"radius": 1.7, "z": [-1.4, 1.4]}}},
            {"name": "case", "material": "Bone, Compact (ICRU)", "priority": 2, "shape": {"box": {"size": [5, 5, 5]}}},
        ],
        "source": {
            "beam": {"disc": {"center": [0, 0, -5], "radius": 2, "direction": [0.2, 0, 1]}},
            "spectrum": {"lines": [{"energy": 95, "intensity": 2}, {"energy": 4000, "intensity": 1}]},
        },
        "estimator": estimator, "histories": histories, "seed": seed,
        "tallies": {
            "events": {"score": "events", "by": ["body", "process"]},
            "photo": {"score": "energy", "body": "liner", "bins": {"energy": {"edges": [0, 12, 30, 90, 4001]}}},
            "dose": {"score": "dose", "bins": {"r": bins(0.0, 2.0, 2), "z": bins(-2.0, 2.0, 2)}},
            "fluence": {"score": "fluence", "body": "liner", "bins": {"energy": {"edges": [1, 20, 80, 500, 520, 4001]}}},
            "shells": {"score": "air_kerma", "bins": {"radius": bins(0.0, 6.0, 3)}},
            "back": {"score": "escape_energy", "face": "z_min", "bins": {"source_energy": {"edges": [1, 100, 4001]}}},
        },
    })
}

fn assert_alike(a: &Summary, b: &Summary, label: &str) {
    for name in a.results().iter().map(|result| result.name()).filter(|name| *name != "histories") {
        for (ours, other) in read(a, name).into_iter().zip(read(b, name)) {
            assert_agrees(ours, other, 0.0, &format!("{label}: {name}"));
        }
    }
}

#[test]
fn estimators_and_devices_agree() {
    let analog = run(housing("analog", sized(3e5, 1e9), 1), gpu());
    assert_alike(&analog, &run(housing("weighted", sized(1e5, 3e8), 2), gpu()), "weighted against analog");
    assert_alike(&analog, &run(housing("analog", sized(5e5, 5e7), 3), &cpu()), "GPU against CPU");
    assert_alike(&analog, &run(housing("weighted", sized(2e5, 1e7), 4), &cpu()), "GPU against CPU, weighted");
    assert!(!has_warning(&analog, "stack_overflow") && !has_warning(&analog, "collision_cap"));
}

#[test]
fn staged_kernels_agree_with_the_fused_one() {
    for estimator in ["analog", "weighted"] {
        let mut staged = housing(estimator, sized(1e5, 1e8), 5);
        staged["kernels"] = json!("staged");
        assert_alike(
            &run(staged, &gpus()[1]),
            &run(housing(estimator, sized(1e5, 1e8), 6), gpu()),
            "staged against fused",
        );
    }
}

#[test]
fn weighted_energy_balances_in_the_mean() {
    let summary = run(housing("weighted", sized(1e5, 1e9), 7), gpu());
    let (absorbed, escaped) = (one(&summary, "absorbed_energy"), one(&summary, "escaped_energy"));
    // Whatever the correlation, the error of a sum is no more than the sum of the errors.
    assert_exact(
        (absorbed.0 + escaped.0, absorbed.1 + escaped.1),
        (2.0 * 95.0 + 4000.0) / 3.0,
        1e-5,
        "weighted balance",
    );
}

#[test]
fn a_body_split_in_two_absorbs_the_same() {
    let part =
        |name: &str, z: [f64; 2]| json!({"name": name, "material": "Fe", "shape": {"cylinder": {"radius": 2, "z": z}}});
    let absorbed = |bodies: Value, seed: u64| {
        let keys = json!({"bodies": bodies, "source": pencil([0.0, 0.0, -1.0], [0.3, 0.0, 1.0], 200.0), "histories": sized(3e5, 2e9), "seed": seed});
        one(&run(keys, gpu()), "absorbed_energy")
    };
    let (whole, split) =
        (json!([part("whole", [0.0, 3.0])]), json!([part("front", [0.0, 0.7]), part("back", [0.7, 3.0])]));
    assert_agrees(absorbed(split, 1), absorbed(whole, 2), 0.0, "split in two");
}

#[test]
fn endless_surroundings_act_as_a_large_body() {
    let bead = json!({"name": "bead", "material": "Al", "shape": {"sphere": {"radius": 2}}});
    let tank = json!({"name": "tank", "material": "water", "priority": 1, "shape": {"sphere": {"radius": 500}}});
    let source = json!({"beam": {"isotropic": {"position": [0, 0, -3]}}, "spectrum": {"lines": [{"energy": 50}]}});
    let bounded =
        run(json!({"bodies": [bead, tank], "source": source, "histories": sized(1e5, 1e9), "seed": 2}), gpu());
    for estimator in ["analog", "weighted"] {
        let keys = json!({"bodies": [bead], "surroundings": "water", "source": source, "histories": sized(5e4, 2e8), "estimator": estimator});
        let endless = run(keys, gpu());
        assert_agrees(one(&endless, "absorbed_energy"), one(&bounded, "absorbed_energy.bead"), 0.0, "a bead in water");
        assert_agrees(
            one(&endless, "absorbed_energy.surroundings"),
            one(&bounded, "absorbed_energy.tank"),
            0.0,
            "the water",
        );
    }
}

#[test]
fn fixed_length_histories_are_labelled_and_lose_what_is_left_over() {
    let absorbed = |estimator: &str, limit: Option<u32>, device: &Device| {
        let mut keys = json!({"bodies": slab("Fe", 8.0), "source": pencil([0.0; 3], [0.0, 0.0, 1.0], 5000.0), "estimator": estimator, "histories": sized(1e5, 1e7)});
        limit.inspect(|limit| keys["max_collisions"] = json!(limit));
        let summary = run(keys, device);
        assert_eq!(has_warning(&summary, "biased"), limit.is_some());
        (one(&summary, "absorbed_energy"), limit.map(|_| one(&summary, "left_over_energy")))
    };
    let (whole, (cut, left)) = (absorbed("analog", None, gpu()).0, absorbed("analog", Some(3), &cpu()));
    assert!(cut.0 < 0.96 * whole.0 && cut.0 + left.unwrap().0 > whole.0);
    for estimator in ["analog", "weighted"] {
        let (ours, ours_left) = absorbed(estimator, Some(3), gpu());
        assert_agrees(ours, cut, 0.0, "three collisions");
        assert_agrees(ours_left.unwrap(), left.unwrap(), 0.0, "left over");
    }
}

#[test]
fn reported_errors_match_the_scatter_of_a_hundred_seeds() {
    let keys = |seed: u64| {
        json!({
            "bodies": slab("water", 5.0), "source": pencil([0.0; 3], [0.0, 0.0, 1.0], 20.0), "estimator": "weighted",
            "histories": sized(2e3, 1e6), "seed": seed, "tallies": {"depth": {"score": "energy", "bins": {"z": bins(0.0, 2.0, 1)}}},
        })
    };
    let summaries: Vec<Summary> = (0..100).map(|seed| run(keys(seed), gpu())).collect();
    for name in ["absorbed_energy", "escaped_energy", "tally.depth"] {
        let runs: Vec<(f64, f64)> = summaries.iter().map(|summary| one(summary, name)).collect();
        let mean = runs.iter().map(|run| run.0).sum::<f64>() / 100.0;
        let scatter = runs.iter().map(|run| (run.0 - mean).powi(2)).sum::<f64>() / 99.0;
        let reported = runs.iter().map(|run| run.1 * run.1).sum::<f64>() / 100.0;
        assert_exact(((reported / scatter).sqrt(), 0.0), 1.0, 0.25, &format!("reported error over scatter, {name}"));
    }
}

#[test]
fn a_response_is_per_photon_drawn_from_each_column() {
    for (device, histories) in both(2e4, 1e7) {
        let mut source = pencil([0.0; 3], [0.0, 0.0, 1.0], 1.0);
        source["spectrum"] =
            json!({"groups": [{"from": 20, "to": 40, "intensity": 1}, {"from": 40, "to": 80, "intensity": 9}]});
        let keys = json!({
            "bodies": [{"name": "well", "material": "germanium", "shape": {"sphere": {"radius": 100}}}],
            "source": source, "histories": histories,
            "tallies": {
                "pulses": {"score": "pulse_height", "body": "well", "bins": {"source_energy": bins(20.0, 100.0, 4)}},
                "energy": {"score": "energy", "bins": {"source_energy": bins(20.0, 40.0, 1)}},
            },
        });
        let summary = run(keys, &device);
        // Every photon gives a pulse, however many of its energy were drawn.
        let pulses = read(&summary, "tally.pulses");
        assert!(
            pulses[..3].iter().all(|column| column.0 == 1.0 && column.1 < 1e-7) && pulses[3].0.is_nan(),
            "{pulses:?}"
        );
        // All is absorbed, so the only scatter is that of a flat group. 64 batches know it to 9 %.
        let (energy, sigma) = (one(&summary, "tally.energy"), 20.0 / (12.0 * 0.1 * histories as f64).sqrt());
        assert_exact(energy, 30.0, 0.0, "a column's mean");
        assert_agrees((energy.1, 0.09 * sigma), (sigma, 0.0), 0.0, "a column's error");
    }
}

#[test]
fn easy_mistakes_are_warned_of() {
    let far = json!({"name": "far", "material": "W", "position": [0, 0, 1e4], "shape": {"box": {"size": [5, 5, 5]}}});
    let near = json!({"name": "near", "material": "air", "shape": {"sphere": {"radius": 0.1}}});
    let mut source = json!({"beam": {"isotropic": {"position": [0, 0, 0]}}, "spectrum": {"lines": [{"energy": 12.5, "intensity": 85}]}});
    source["activity"] = json!("1 Bq");
    let tallies = json!({"pulses": {"score": "pulse_height", "body": "far", "bins": {"energy": bins(0.0, 12.5, 5)}}});
    let scene = scene(json!({"bodies": [near, far], "source": source, "histories": 1, "tallies": tallies}));
    for code in ["single_precision", "line_outside_bins", "unusual_value"] {
        assert!(scene.warnings().iter().any(|warning| warning.code() == code), "{code}");
    }
}
