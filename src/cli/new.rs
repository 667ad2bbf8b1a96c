//! `wgphys new`.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use super::terminal::{columns, note, say};
use crate::error::{Error, Result};
use crate::scene::unknown;
use crate::solvers::{self, Example};

pub(super) fn run(name: Option<&str>, folder: &Path) -> Result<ExitCode> {
    let examples: Vec<&Example> = solvers::examples().collect();
    let Some(name) = name else {
        let headline =
            |example: &Example| example.scene.lines().next().unwrap_or_default().trim_start_matches("// ").into();
        columns(examples.iter().map(|example| vec![example.name.into(), headline(example)]));
        return Ok(ExitCode::SUCCESS);
    };
    let names: Vec<&str> = examples.iter().map(|example| example.name).collect();
    let example = examples
        .iter()
        .find(|example| example.name == name)
        .ok_or_else(|| Error::input(unknown("example", name, &names)))?;
    let scene = format!("{name}.json");
    let files = example
        .files
        .iter()
        .copied()
        .chain([(scene.as_str(), example.scene)])
        .map(|(name, text)| (folder.join(name), text));
    let wanted: Vec<_> =
        files.filter(|(path, text)| std::fs::read(path).ok().as_deref() != Some(text.as_bytes())).collect();
    if let Some((path, _)) = wanted.iter().find(|(path, _)| path.exists()) {
        return Err(Error::input(format!(
            "{} is there already, and differs; move it, or choose another --out",
            path.display()
        )));
    }
    for (path, text) in wanted {
        let written =
            std::fs::create_dir_all(folder).and_then(|()| std::fs::File::create_new(&path)?.write_all(text.as_bytes()));
        written.map_err(|cause| Error::writing(&path, cause))?;
        say(path.display());
    }
    note(format!("next: wgphys run {}", folder.join(scene).display()));
    Ok(ExitCode::SUCCESS)
}
