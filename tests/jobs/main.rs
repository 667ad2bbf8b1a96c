//! Runs that are stopped, killed, extended, swept or divided, through the command line. The scenes are those of the
//! stored checkpoints.

#![cfg(unix)]

#[path = "../common/desk.rs"]
mod desk;
#[path = "../common/devices.rs"]
#[allow(dead_code, reason = "the program opens the devices here")]
mod devices;
mod faults;
#[cfg(target_os = "linux")]
mod memory;
#[cfg(feature = "mpi")]
mod ranks;
mod shards;
mod stops;
mod sweeps;

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use desk::{Desk, Outcome, read_npy};
use devices::sized;
use serde_json::Value;
use wgphys::Device;

const PROGRAM: &str = env!("CARGO_BIN_EXE_wgphys");
const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format1");
/// Only a hang takes so long.
const PATIENCE: Duration = Duration::from_secs(300);
/// What counts work or measures rounding, and so differs between two ways to the same solution.
const EFFORTS: [&str; 7] = ["iterations", "solves", "rounds", "corrections", "residual", "error", "balance"];

fn gpu() -> String {
    format!("--device {}", devices::choice())
}

#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "it hangs");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn signal(process: u32, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {process}")]).status().unwrap().success());
}

/// A process that does not outlive its test.
struct Running(Child);

impl Running {
    fn code(&mut self) -> Option<i32> {
        wait_until(|| self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }

    fn stop(&mut self, name: &str) -> Option<i32> {
        signal(self.0.id(), name);
        self.code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

impl Desk {
    /// With the scene of a fixture, and its files.
    fn with(case: &str) -> Self {
        let desk = Self::empty();
        desk.copy(&Path::new(FIXTURES).join(case), "");
        desk
    }

    fn copy(&self, folder: &Path, to: &str) {
        for file in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
            self.write(Path::new(to).join(file.file_name().unwrap()).to_str().unwrap(), std::fs::read(file).unwrap());
        }
    }

    /// `$0` is the program.
    fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.current_dir(self.path("")).args(["-c", script, PROGRAM]);
        command
    }

    fn spawn(&self, script: &str) -> Running {
        // If the tests run under `nohup`, the program must not: a signal that is handled here is not ignored there.
        signal_hook::flag::register(signal_hook::consts::SIGHUP, std::sync::Arc::default()).unwrap();
        let log = std::fs::File::create(self.path("log")).unwrap();
        Running(self.shell(script).stdout(Stdio::null()).stderr(log).spawn().unwrap())
    }

    /// Starts a `script` that ends in a run, which then saves after each piece of work. Waits for a new checkpoint,
    /// or for its end.
    fn begin(&self, script: &str, folder: &str) -> Running {
        let stamp = || self.path(folder).join("checkpoint").metadata().and_then(|own| own.modified()).ok();
        let (before, mut running) = (stamp(), self.spawn(&format!("{script} --checkpoint-every 0s")));
        wait_until(|| {
            let status = running.0.try_wait().unwrap();
            assert!(status.is_none_or(|status| status.success()), "{}", self.read("log"));
            status.is_some() || stamp().is_some_and(|now| Some(now) != before)
        });
        running
    }

    /// Leaves a partial run in `folder`.
    #[track_caller]
    fn interrupt(&self, words: &str, folder: &str, signal: &str) {
        assert_eq!(self.begin(&format!("exec \"$0\" {words}"), folder).stop(signal), Some(130), "{}", self.read("log"));
        assert_eq!(self.summary(folder)["status"], "partial");
    }

    fn summary(&self, folder: &str) -> Value {
        serde_json::from_str(&self.read(&format!("{folder}/summary.json"))).unwrap()
    }

    fn files(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().unwrap();
        let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    /// Every result, table, frame and plot, bit for bit.
    #[track_caller]
    fn assert_identical(&self, folder: &str, reference: &str) {
        let [ours, theirs] = [folder, reference].map(|own| self.summary(own));
        for (name, result) in theirs["results"].as_object().unwrap() {
            assert_eq!(&ours["results"][name], result, "{name}");
        }
        assert_eq!([&ours["status"], &ours["checks"]], [&theirs["status"], &theirs["checks"]]);
        assert_eq!(self.files(folder), self.files(reference));
        for name in self.files(reference) {
            let [ours, theirs] = [folder, reference].map(|own| std::fs::read(self.path(own).join(&name)).unwrap());
            assert!(ours == theirs || ["summary.json", "report.html", "checkpoint"].contains(&&*name), "{name}");
        }
    }

    /// Each of the `results`, or all but the efforts, within `tolerance` of its largest value.
    #[track_caller]
    fn assert_close(&self, folder: &str, reference: &str, results: &[&str], tolerance: f64) {
        let [ours, theirs] = [folder, reference].map(|own| self.summary(own));
        assert_eq!(ours["status"], "complete");
        let values = |folder: &str, result: &Value| match (&result["file"], &result["value"]) {
            (Value::String(file), _) => read_npy(&self.path(folder).join(file)).1,
            (_, Value::Array(list)) => list.iter().map(|value| value.as_f64().unwrap_or(f64::NAN)).collect(),
            (_, value) => vec![value.as_f64().unwrap_or(f64::NAN)],
        };
        let all = theirs["results"].as_object().unwrap().keys().map(String::as_str);
        let all = Vec::from_iter(all.filter(|name| !EFFORTS.iter().any(|effort| name.contains(effort))));
        let mut worst = (0.0, "");
        for &name in if results.is_empty() { &all } else { results } {
            let (ours, theirs) = (values(folder, &ours["results"][name]), values(reference, &theirs["results"][name]));
            let largest = theirs.iter().fold(f64::MIN_POSITIVE, |most, value| value.abs().max(most));
            assert!(ours.len() == theirs.len() && (results.is_empty() || theirs[0].is_finite()), "{name}");
            for (ours, theirs) in ours.iter().zip(theirs).filter(|(ours, theirs)| !ours.is_nan() || !theirs.is_nan()) {
                let error = (ours - theirs).abs() / largest;
                assert!(error <= tolerance, "{name}: {ours:e} against {theirs:e}, off by {error:.1e}");
                worst = if error > worst.0 { (error, name) } else { worst };
            }
        }
        println!("{folder} against {reference}: {:.1e} in {}", worst.0, worst.1);
    }
}
