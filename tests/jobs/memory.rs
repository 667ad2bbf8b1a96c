//! The host's memory, as Linux counts it.

use crate::{Desk, gpu, wait_until};

/// The most that a run of the `case` holds, in MiB.
fn peak(case: &str, setting: &str) -> u64 {
    let desk = Desk::with(case);
    // With Mesa's cache, only the first of two runs might compile, which takes 20 MiB.
    let run = format!("MESA_SHADER_CACHE_DISABLE=true exec \"$0\" run scene.json {} --set {setting}", gpu());
    let mut running = desk.spawn(&run);
    let (status, mut kib) = (format!("/proc/{}/status", running.0.id()), 0);
    wait_until(|| {
        let text = std::fs::read_to_string(&status).unwrap();
        let line = text.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        kib = line.map_or(kib, |line| line.trim_end_matches("kB").trim().parse().unwrap());
        running.0.try_wait().unwrap().is_some()
    });
    assert_eq!(running.code(), Some(0), "{}", desk.read("log"));
    kib / 1024
}

/// lavapipe compiles a shader anew, and keeps it, whenever a uniform that the shader branches on is written.
#[test]
fn it_does_not_grow_with_the_steps() {
    for (case, few, many) in [
        ("plate", "steps=2", "steps=40"),
        ("beam", "tracking.steps_per_turn=400", "tracking.steps_per_turn=4000"),
        ("heat", "time.end=8", "time.end=80"),
    ] {
        let (short, long) = (peak(case, few), peak(case, many));
        assert!(short > 0 && long < short + short / 4, "{case}: from {short} to {long} MiB");
    }
}
