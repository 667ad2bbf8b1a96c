//! Ending, interrupting and resuming runs.

use super::*;

fn slab_with(extra: Value) -> Scene {
    let mut keys = json!({
        "bodies": slab("Al", 2.0), "source": pencil([0.0; 3], [0.0, 0.0, 1.0], 100.0),
        "tallies": {"depth": {"score": "energy", "bins": {"z": bins(0.0, 3.0, 3)}}},
    });
    keys.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    scene(keys)
}

/// Stops after a few pieces of work.
fn interrupt(scene: &Scene, device: &Device) -> Summary {
    let mut pieces = 0;
    let observer = |_: &_| {
        pieces += 1;
        if pieces < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    scene.run(device, observer).unwrap()
}

#[test]
fn a_resumed_run_equals_an_unbroken_one_bit_for_bit() {
    for device in [gpu().clone(), gpus()[1].clone(), cpu()] {
        let scene = slab_with(json!({"histories": 200_003, "estimator": "weighted"}));
        let partial = interrupt(&scene, &device);
        assert_eq!((partial.status(), partial.passed()), (Status::Partial, false));
        let resumed = scene.resume(partial.checkpoint().unwrap(), &device, |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(format!("{:?}", resumed.results()), format!("{:?}", finish(&scene, &device).results()));
    }
}

#[test]
fn a_checkpoint_goes_on_on_another_device_but_not_damaged_or_with_another_scene() {
    let scene = slab_with(json!({"histories": 1e5}));
    let checkpoint = interrupt(&scene, gpu()).checkpoint().unwrap().to_vec();
    let resume = |scene: &Scene, bytes: &[u8]| scene.resume(bytes, &cpu(), |_| ControlFlow::Continue(()));
    assert_exact(
        one(&resume(&scene, &checkpoint).unwrap(), "uncollided"),
        (-2.0 * MU_AL).exp(),
        1e-4,
        "resumed on the host",
    );

    let refusal = |scene: &Scene, bytes: &[u8]| resume(scene, bytes).unwrap_err().to_string();
    assert!(refusal(&scene, &checkpoint[..checkpoint.len() - 9]).contains("damaged or cut short"));
    assert!(refusal(&scene, b"{}").contains("no checkpoint"));
    assert!(refusal(&slab_with(json!({"histories": 1e5, "seed": 2})), &checkpoint).contains("another scene"));
}

#[test]
fn a_run_stops_at_its_target_uncertainty() {
    let target = json!({"stop": {"uncertainty": {"result": "tally.depth", "index": 1, "relative": "1 %"}}});
    let summary = finish(&slab_with(target), gpu());
    let (value, sigma) = read(&summary, "tally.depth")[1];
    assert!((0.008..=0.01).contains(&(sigma / value)), "{value} ± {sigma}");
    assert!(!has_warning(&summary, "uncertainty_not_reached"));
}

#[test]
fn a_bin_with_no_score_never_meets_a_target() {
    // The last bin lies behind the slab.
    let target = json!({"histories": 5e4, "stop": {"uncertainty": {"result": "tally.depth", "relative": "50 %"}}});
    let summary = finish(&slab_with(target), gpu());
    assert_eq!(one(&summary, "histories").0, 5e4);
    assert!(has_warning(&summary, "uncertainty_not_reached"));
}

#[test]
fn a_run_stops_at_its_time() {
    let mut times = Vec::new();
    let observer = |progress: &wgphys::Progress| {
        times.push(progress.elapsed.as_secs_f64());
        ControlFlow::Continue(())
    };
    let summary = slab_with(json!({"stop": {"time": "300 ms"}})).run(gpu(), observer).unwrap();
    // Whatever the speed, only the last piece of work reaches the limit.
    assert_eq!(times.iter().position(|&seconds| seconds >= 0.3), Some(times.len() - 1));
    assert_eq!(summary.status(), Status::Complete);
}

#[test]
fn a_few_histories_give_values_without_errors() {
    for histories in [1, 31] {
        let summary = finish(&slab_with(json!({"histories": histories})), gpu());
        assert_eq!(one(&summary, "histories").0, f64::from(histories));
        assert!(one(&summary, "absorbed_energy").1.is_nan() && has_warning(&summary, "few_samples"));
    }
}
