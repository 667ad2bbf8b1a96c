//! The commands that check a scene or fold a spectrum; and how all commands end.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::{Value, json};

use super::arguments::{Check, DeviceChoice, Fold};
use super::terminal::{self, note, say};
use super::{FAILED, INTERRUPTED};
use crate::error::{Error, Result};
use crate::formats::number::bytes;
use crate::gpu::{Device, DeviceInfo};
use crate::output::{self, Folder, Status, Stored, Summary, Writer};
use crate::run::Scene;
use crate::scene::units;
use crate::solvers::photon::fold::{self, RESPONSE_AXIS};
use crate::solvers::photon::spectrum::Spectrum;

pub(super) fn open(choice: &DeviceChoice, local_rank: usize) -> Result<Device> {
    let device = Device::for_rank(choice.device.as_deref(), choice.portable, local_rank)?;
    if let Some(notice) = device.notice() {
        note(format!("note: {notice}"));
    }
    Ok(device)
}

pub(super) fn folder_or(given: Option<&PathBuf>, default_name: &str) -> PathBuf {
    given.cloned().unwrap_or_else(|| Path::new("out").join(default_name))
}

/// Prints a summary, whose file holds `written` if it has one, and gives the exit code.
pub(super) fn conclude(summary: &Summary, written: Option<(Value, &Path)>, as_json: bool) -> ExitCode {
    let (json, folder) = written.unzip();
    if as_json {
        say(format!("{:#}", json.unwrap_or_else(|| summary.to_json(|_| None))));
    } else {
        terminal::results(summary, folder.is_some());
    }
    if let Some(folder) = folder {
        note(format!("report: {}", folder.join("report.html").display()));
    }
    verdict(summary)
}

/// Says what is wrong, if anything is, and gives the exit code.
pub(super) fn verdict(summary: &Summary) -> ExitCode {
    let (code, verdict) = match summary.status {
        Status::Complete if summary.passed() => return ExitCode::SUCCESS,
        Status::Complete => (FAILED, "failed: an expectation was not met"),
        Status::Failed => (FAILED, "failed: a check does not hold, so the results must not be used"),
        Status::Collapsed => (FAILED, "collapsed: the results end at the last load carried"),
        Status::Partial => (INTERRUPTED, "partial: these are only the results so far"),
    };
    note(verdict);
    ExitCode::from(code)
}

pub(super) fn check(options: &Check) -> Result<ExitCode> {
    let scene = Scene::load(&options.scene, &options.settings.list())?;
    let (plan, figures) = (&scene.plan, scene.problem.draw());
    let stems: Vec<String> = figures.iter().map(|figure| figure.name.clone()).collect();
    let mut folder =
        Folder::claim(&folder_or(options.out.as_ref(), &format!("{}.check", scene.source.name)), false, &stems)?;
    let results = plan
        .results
        .iter()
        .map(|result| (result.name.clone(), json!({ "unit": result.unit, "shape": result.shape() })));
    let findings = json!({
        "solver": scene.solver,
        "memory": { "gpu_bytes": plan.gpu_bytes, "host_bytes": plan.host_bytes },
        "notes": plan.notes,
        "warnings": plan.warnings,
        "results": Value::from_iter(results),
        "scene": scene.understood,
    });
    let written = output::write_check(&mut folder, findings, &figures, &scene.units)?;
    terminal::warnings(&plan.warnings);
    if options.json {
        say(format!("{written:#}"));
        return Ok(ExitCode::SUCCESS);
    }
    say(format!("The scene as understood:\n{}\n\nIts results:", terminal::compact(&scene.understood, 0)));
    terminal::columns(plan.results.iter().map(|result| {
        let shape = if result.axes.is_empty() { String::new() } else { format!(" {:?}", result.shape()) };
        vec![format!("{}{shape}", result.name), result.unit.clone(), result.description.clone()]
    }));
    say(format!("\n{}", plan.notes.join("\n")));
    say(format!("Memory: about {} on a GPU, and {} on the host.", bytes(plan.gpu_bytes), bytes(plan.host_bytes)));
    say(format!("{} is valid. Its drawings are in {}.", options.scene.display(), folder.path().display()));
    Ok(ExitCode::SUCCESS)
}

pub(super) fn fold(options: &Fold) -> Result<ExitCode> {
    let unit = units::factor(&options.energy_unit, units::ENERGY)
        .map_err(|cause| Error::input(format!("--energy-unit: {cause}")))?;
    let spectrum = Spectrum::read(&options.spectrum, unit, options.intensity)?;
    let run = Stored::read(&options.run)?;
    let stored = run.results(|_, axes| axes.iter().any(|axis| axis.name == RESPONSE_AXIS))?;
    let (results, warnings) =
        fold::fold(&stored, &spectrum).map_err(|cause| Error::input(format!("{}: {cause}", options.run.display())))?;
    let name = options.spectrum.file_stem().unwrap_or_default().to_string_lossy();
    let summary = Summary {
        scene: json!({ "fold": options.run.to_string_lossy(), "spectrum": options.spectrum.to_string_lossy() }),
        notes: vec![format!(
            "The responses of {}, per photon of {}.",
            options.run.display(),
            options.spectrum.display()
        )],
        warnings: [run.warnings, warnings].concat(),
        results,
        ..Summary::new(&name, "photon", DeviceInfo::cpu())
    };
    terminal::warnings(&summary.warnings);
    let Some(path) = &options.out else { return Ok(conclude(&summary, None, options.json)) };
    if path.canonicalize().ok() == options.run.canonicalize().ok() {
        return Err(Error::input(format!("{}: this holds the response itself; choose another --out", path.display())));
    }
    let written = Writer::new(path, options.overwrite, &summary.results)?.results(&summary, &[], false)?;
    Ok(conclude(&summary, Some((written, path)), options.json))
}
