use std::ops::ControlFlow;

use wgphys::{Device, Scene};

use super::*;

/// Whether `expectation` holds for a slab, whose `uncollided` is exp(-0.46) = 0.631 ± 0.011.
fn holds(expectation: &str, flow: ControlFlow<()>) -> bool {
    let settings = [r#"bodies.0.shape={"slab": {"z": [0, 10]}}"#, &format!("expect=[{expectation}]")];
    let summary = Scene::parse(SCENE, "my.json", &settings)
        .unwrap()
        .run(&Device::open(Some("cpu"), false).unwrap(), |_| flow)
        .unwrap();
    summary.checks()[1].passed()
}

#[test]
fn tolerances_errors_and_bounds_decide() {
    for (keys, expected) in [
        (r#""result": "uncollided", "value": 0.631"#, true),
        (r#""result": "uncollided", "value": 0.75"#, false),
        (r#""result": "uncollided", "value": 0.75, "tolerance": "16 %""#, true),
        (r#""result": "uncollided", "value": 0.75, "tolerance": 0.12"#, true),
        (r#""result": "uncollided", "value": 0.75, "sigma": 0.05"#, true),
        (r#""result": "uncollided", "value": 0.631, "max_sigma": "0.5 %""#, false),
        (r#""result": "uncollided", "at_least": 0.5, "at_most": 0.8"#, true),
        (r#""result": "uncollided", "at_most": 0.5"#, false),
        (r#""result": "source_energy", "value": "0.1 MeV""#, true),
        (r#""result": "source_energy", "value": 100.001"#, false),
        (r#""result": "tally.depth", "at_least": [0, 0, 0, 50]"#, false),
        // No photon misses the slab.
        (r#""result": "missed", "at_most": 0.1"#, true),
        (r#""result": "missed", "at_most": 0.1, "max_sigma": "10 %""#, false),
        // A slab has no mass, and so no dose.
        (r#""result": "dose.disc", "at_least": "0 Gy""#, false),
    ] {
        assert_eq!(holds(&format!("{{{keys}}}"), ControlFlow::Continue(())), expected, "{keys}");
    }
}

#[test]
fn a_partial_result_never_passes() {
    assert!(!holds(r#"{"result": "uncollided", "at_least": 0}"#, ControlFlow::Break(())));
}

#[test]
fn a_failed_expectation_fails_the_command_but_keeps_the_results() {
    let desk = Desk::new();
    let outcome = desk.call(
        "run scene.json --device cpu",
        &[r#"expect=[{"result": "absorbed_energy", "value": 99, "source": "a guess"}]"#],
    );
    outcome.ends(1, "an expectation was not met");
    assert!(
        outcome.stdout.contains("FAILED  absorbed_energy") && desk.read("out/scene/report.html").contains("a guess")
    );
}
