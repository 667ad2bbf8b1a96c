//! Running the program as a user does.

use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;

/// A scratch folder, in which commands run.
pub struct Desk(tempfile::TempDir);

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn empty() -> Self {
        Self(tempfile::Builder::new().prefix("стол with spaces").tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wgphys"));
        command.current_dir(self.0.path());
        command
    }

    /// Runs the `words`, split at spaces, with a `--set` for each of `settings`.
    pub fn call(&self, words: &str, settings: &[&str]) -> Outcome {
        Outcome::of(self.command().args(words.split(' ')).args(settings.iter().flat_map(|setting| ["--set", setting])))
    }

    /// The same with `--json`; it must succeed.
    pub fn json(&self, words: &str, settings: &[&str]) -> Value {
        let outcome = self.call(&format!("{words} --json"), settings);
        assert_eq!(outcome.code, 0, "{}{}", outcome.stdout, outcome.stderr);
        serde_json::from_str(&outcome.stdout).unwrap()
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn ends(&self, code: i32, message: &str) {
        assert!(self.code == code && self.stderr.contains(message), "exit code {}: {}", self.code, self.stderr);
    }
}

pub fn read_npy(path: &Path) -> (Vec<u64>, Vec<f64>) {
    let file = npyz::NpyFile::new(std::fs::File::open(path).unwrap()).unwrap();
    (file.shape().to_vec(), file.into_vec().unwrap())
}
