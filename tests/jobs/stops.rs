//! Each solver is interrupted, killed and resumed, and compared with an unbroken run.

use super::*;

/// Of a result's largest value, between a GPU's f32 and the host's f64.
const F32: f64 = 1e-4;
/// Elsewhere, a run with no terminal takes itself to be under `nohup`.
const HANGUP: &str = if cfg!(target_os = "linux") { "HUP" } else { "TERM" };

struct Case {
    fixture: &'static str,
    settings: String,
    signal: &'static str,
    /// On one device. With none, all must be identical.
    tolerance: Option<f64>,
    /// What is compared between devices, and how closely.
    across: (&'static [&'static str], f64),
}

impl Case {
    fn new(fixture: &'static str, signal: &'static str, across: (&'static [&'static str], f64)) -> Self {
        Self { fixture, settings: String::new(), signal, tolerance: None, across }
    }

    fn test(self) {
        let (desk, gpu, (results, between_devices)) = (Desk::with(self.fixture), gpu(), self.across);
        let run = |folder: &str| format!("run scene.json {gpu} --out {folder}{}", self.settings);
        let finish = |folder: &str| {
            desk.json(&format!("resume {folder} {gpu}"), &[]);
            match self.tolerance {
                Some(tolerance) => desk.assert_close(folder, "whole", &[], tolerance),
                None => desk.assert_identical(folder, "whole"),
            }
            assert_eq!(desk.files(folder), desk.files("whole"));
        };
        desk.json(&run("whole"), &[]);

        desk.interrupt(&run("stopped"), "stopped", self.signal);
        desk.copy(&desk.path("stopped"), "moved");
        finish("stopped");
        // There and back again.
        desk.interrupt("resume moved --device cpu", "moved", self.signal);
        desk.json(&format!("resume moved {gpu}"), &[]);
        desk.assert_close("moved", "whole", results, between_devices);

        // Most of the time goes into saving, so most kills fall into that.
        let mut words = run("killed");
        for milliseconds in [0, 170, 60, 430] {
            let mut running = desk.begin(&format!("exec \"$0\" {words}"), "killed");
            std::thread::sleep(Duration::from_millis(milliseconds));
            running.0.kill().unwrap();
            let was_killed = running.code().is_none();
            assert!(was_killed || milliseconds > 0);
            words = format!("resume killed {gpu}");
            if !was_killed || !desk.path("killed/checkpoint").exists() {
                break;
            }
        }
        finish("killed");
    }
}

#[test]
fn photon() {
    // Devices follow the same histories, but round differently.
    Case::new("photon", "INT", (&["absorbed_energy", "histories"], 0.01)).test();
}

#[test]
fn tasep() {
    let settings = format!(" --set times.1={}", sized(3e4, 2e6));
    Case { settings, ..Case::new("tasep", "TERM", (&[], 0.0)) }.test();
}

#[test]
fn linear() {
    // The tolerance, times the condition number.
    Case::new("linear", HANGUP, (&["solution"], 1e-11 * 5e4)).test();
}

#[test]
fn plate_under_jacobi() {
    Case::new("plate", "USR1", (&["max_deflection", "max_stress"], F32)).test();
}

/// The coarse levels are made anew, so it agrees as closely as Newton's method is asked to.
#[test]
fn plate_under_multigrid() {
    let settings = " --set preconditioner=multigrid --set geometry.element_size=25".into();
    Case { settings, tolerance: Some(F32), ..Case::new("plate", "INT", (&["max_deflection"], F32)) }.test();
}

#[test]
fn beam() {
    Case::new("beam", "TERM", (&["bunch.energy", "bunch.position", "orbit.radial_tune", "lost"], 1e-3)).test();
}

#[test]
fn heat() {
    Case::new("heat", HANGUP, (&["field.temperature", "temperature.top"], F32)).test();
}

/// It stops at corrections of 1e-8 of the range of temperatures.
#[test]
fn steady_heat() {
    Case { tolerance: Some(1e-8), ..Case::new("heat_steady", "INT", (&["field.temperature"], 1e-8)) }.test();
}

#[test]
fn porous() {
    Case::new("porous", "TERM", (&["field.solid_temperature", "max_gas_temperature"], F32)).test();
}

#[test]
fn a_finished_monte_carlo_run_is_extended() {
    let (desk, gpu) = (Desk::with("tasep"), gpu());
    let shorter = ["times=[20, 200]"];
    desk.json(&format!("run scene.json {gpu} --out all --set samples=[500,400]"), &shorter);
    desk.json(&format!("run scene.json {gpu} --out more"), &shorter);
    desk.json("resume more --device cpu", &["samples=[500,400]"]);
    desk.assert_identical("more", "all");
    desk.call("resume more --device cpu", &["samples=450"]).ends(2, "already has 500 samples");

    let desk = Desk::with("photon");
    let all = desk.json(&format!("run scene.json {gpu} --out all"), &[]);
    desk.json(&format!("run scene.json {gpu} --out more"), &["histories=7001"]);
    let more = desk.json(&format!("resume more {gpu}"), &["histories=200003"]);
    desk.assert_close("more", "all", &[], 0.0);
    // Each error is from 64 batches or more, and so uncertain by 9 % at most.
    let [ours, theirs] = [&more, &all].map(|own| own["results"]["absorbed_energy"]["sigma"].as_f64().unwrap());
    assert!((ours / theirs - 1.0).abs() < 4.0 * 0.09 * 2f64.sqrt(), "{ours} against {theirs}");
    desk.call("resume more --device cpu", &["histories=9"]).ends(2, "already has 200003 histories");
    desk.call("resume more --device cpu", &["seed=2"]).ends(2, "seed is new; only histories, stop, expect may change");
    assert_eq!((desk.json("resume more --device cpu", &[]), desk.summary("more")), (more.clone(), more));
    let notes = desk.json("resume more --device cpu", &["histories=1e9", "stop.time=1ms"])["notes"].to_string();
    assert!(notes.contains(r#"has ended by its \"stop\""#) && notes.contains("and on cpu"), "{notes}");
}

/// These files never change: every later release must open them.
#[test]
fn the_checkpoints_and_summaries_of_format_1_open() {
    for (case, results, tolerance) in [
        ("photon", &[][..], 0.0),
        ("tasep", &[], 0.0),
        ("linear", &["solution"], 1e-11 * 5e4),
        ("plate", &["max_deflection", "max_stress"], 1e-6),
        ("beam", &["bunch.energy", "bunch.position", "orbit.radial_tune", "lost"], 1e-6),
        ("heat", &["field.temperature", "temperature.top"], 1e-6),
        ("heat_steady", &["field.temperature"], 1e-8),
        ("porous", &["field.solid_temperature", "max_gas_temperature"], 1e-6),
    ] {
        let desk = Desk::with(case);
        desk.copy(&Path::new(FIXTURES).join(case).join("run"), "run");
        assert_eq!((&desk.summary("run")["format"], &desk.summary("run")["status"]), (&1.into(), &"partial".into()));
        desk.call("run scene.json --out run", &[]).ends(2, "go on with `wgphys resume`");
        // Frames are not kept with the fixtures.
        let lacks_frames = desk.json("resume run --device cpu", &[])["warnings"].to_string().contains("missing_frames");
        assert_eq!(lacks_frames, ["plate", "beam", "heat", "porous"].contains(&case), "{case}");
        desk.json("run scene.json --device cpu --out whole", &[]);
        desk.assert_close("run", "whole", results, tolerance);
    }
}

#[test]
fn saving_changes_nothing_in_a_run_that_fails() {
    let (desk, gpu) = (Desk::with("heat"), gpu());
    let settings = ["materials.steel.conductivity.table.1.0=310", "time.outputs=[0.01, 0.02, 8]"];
    for (folder, interval) in [("whole", "1h"), ("saved", "0s")] {
        desk.call(&format!("run scene.json {gpu} --out {folder} --checkpoint-every {interval}"), &settings)
            .ends(1, "failed");
    }
    desk.assert_identical("saved", "whole");
    assert!(desk.summary("whole")["checks"].to_string().contains("by t = "));
    assert!(read_npy(&desk.path("whole/field.peak_temperature.npy")).1.iter().any(|&peak| peak > 305.0));
}
