//! What users meet: scenes and their errors, the commands, and a run's folder.

mod commands;
mod expectations;
mod folders;
#[path = "../common/samples.rs"]
mod samples;
mod scenes;

use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;

const SCENE: &str = r#"// A comment.
{
  "version": 1,
  "solver": "photon",
  "units": { "length": "mm", "energy": "keV" },
  "bodies": [
    { "name": "disc", "material": "Al", "shape": { "cylinder": { "radius": 20, "z": [0, "1 cm"] } } },
  ],
  "source": {
    "beam": { "pencil": { "position": [0, 0, -5], "direction": [0, 0, 1] } },
    "spectrum": { "lines": [{ "energy": "0.1 MeV" }] }
  },
  "histories": 2e3,
  "tallies": { "depth": { "score": "energy", "bins": { "z": { "from": 0, "to": 10, "count": 4 } } } }
}"#;

/// A scratch folder with `scene.json` in it, in which commands run.
struct Desk(tempfile::TempDir);

struct Outcome {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::Builder::new().prefix("стол with spaces").tempdir().unwrap());
        desk.write("scene.json", SCENE);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wgphys"));
        command.current_dir(self.0.path());
        command
    }

    /// Runs the `words`, split at spaces, with a `--set` for each of `settings`.
    fn call(&self, words: &str, settings: &[&str]) -> Outcome {
        Outcome::of(self.command().args(words.split(' ')).args(settings.iter().flat_map(|setting| ["--set", setting])))
    }

    /// The same with `--json`; it must succeed.
    fn json(&self, words: &str, settings: &[&str]) -> Value {
        let outcome = self.call(&format!("{words} --json"), settings);
        assert_eq!(outcome.code, 0, "{}{}", outcome.stdout, outcome.stderr);
        serde_json::from_str(&outcome.stdout).unwrap()
    }
}

impl Outcome {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    fn ends(&self, code: i32, message: &str) {
        assert!(self.code == code && self.stderr.contains(message), "exit code {}: {}", self.code, self.stderr);
    }
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

fn read_npy(path: &Path) -> (Vec<u64>, Vec<f64>) {
    let file = npyz::NpyFile::new(std::fs::File::open(path).unwrap()).unwrap();
    (file.shape().to_vec(), file.into_vec().unwrap())
}
