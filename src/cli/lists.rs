//! The commands that show what is built in, and what the machine has.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use serde_json::{Value, json};

use super::arguments::Command;
use super::terminal::{columns, note, say};
use crate::error::{Error, Result};
use crate::formats::number::significant;
use crate::gpu::{self, DeviceInfo};
use crate::run::schema;
use crate::scene::unknown;
use crate::solvers::photon::physics::material::{built_in, built_in_names};
use crate::solvers::{Example, SOLVERS};

pub(super) fn new(name: Option<&str>, folder: &Path) -> Result<ExitCode> {
    let examples: Vec<&Example> = SOLVERS.iter().flat_map(|solver| solver.examples).collect();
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

pub(super) fn schema() -> ExitCode {
    say(format!("{:#}", schema::document()));
    ExitCode::SUCCESS
}

pub(super) fn completions(shell: Shell) -> ExitCode {
    // Only here, since `new` itself suggests the nearest name.
    let examples = PossibleValuesParser::new(SOLVERS.iter().flat_map(|solver| solver.examples).map(|own| own.name));
    let mut command =
        Command::command().mut_subcommand("new", |new| new.mut_arg("example", |name| name.value_parser(examples)));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "wgphys", &mut script);
    say(String::from_utf8_lossy(&script).trim_end());
    ExitCode::SUCCESS
}

pub(super) fn devices(as_json: bool) -> ExitCode {
    let adapters = gpu::adapters().into_iter().enumerate().map(|(index, adapter)| (index.to_string(), adapter));
    let devices: Vec<(String, DeviceInfo)> = adapters.chain([("cpu".into(), DeviceInfo::cpu())]).collect();
    let default = devices.iter().position(|(_, device)| device.kind != "software");
    let described =
        devices.into_iter().enumerate().map(|(position, (choice, device))| (choice, device, Some(position) == default));
    if as_json {
        let entry = |(choice, DeviceInfo { name, kind, backend, driver, .. }, default)| json!({ "device": choice, "name": name, "kind": kind, "backend": backend, "driver": driver, "default": default });
        say(format!("{:#}", Value::from_iter(described.map(entry))));
    } else {
        columns(described.map(|(choice, device, default)| {
            vec![
                choice,
                device.name,
                device.kind.into(),
                device.backend,
                device.driver,
                if default { "(default)" } else { "" }.into(),
            ]
        }));
    }
    ExitCode::SUCCESS
}

pub(super) fn materials(filter: Option<&str>, as_json: bool) -> Result<ExitCode> {
    let names = built_in_names();
    // "C" means carbon, not every name with a c in it.
    let exact = filter.filter(|filter| filter.len() <= 2 && names.contains(filter));
    let matches = |name: &str| {
        exact.map_or(name.to_lowercase().contains(&filter.unwrap_or_default().to_lowercase()), |exact| exact == name)
    };
    let materials: Vec<_> =
        names.iter().filter(|name| matches(name)).filter_map(|name| Some((*name, built_in(name)?))).collect();
    if materials.is_empty() {
        return Err(Error::input(unknown("material", filter.unwrap_or_default(), &names)));
    }
    let described = materials.iter().map(|(name, (composition, density))| {
        let fractions = composition.fractions().map(|(element, share)| (element.record.symbol.as_str(), share));
        (name, density.map(|density| format!("{density} g/cm3")), fractions)
    });
    if as_json {
        let entries = described.map(|(name, density, fractions)| json!({ "name": name, "density": density, "mass_fractions": Value::from_iter(fractions) }));
        say(format!("{:#}", Value::from_iter(entries)));
    } else {
        columns(described.map(|(name, density, fractions)| {
            let fractions = fractions
                .filter(|_| filter.is_some())
                .map(|(symbol, share)| format!("{symbol} {}", significant(share, 6)));
            vec![name.to_string(), density.unwrap_or("no density".into()), fractions.collect::<Vec<_>>().join(", ")]
        }));
    }
    Ok(ExitCode::SUCCESS)
}
