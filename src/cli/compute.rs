//! The commands that work on scenes and results.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::{Value, json};

use super::arguments::{Bench, Check, DeviceChoice, Fold, Run, Running, Solve};
use super::progress::Meter;
use super::terminal::{self, note, say};
use super::{FAILED, INTERRUPTED, catch_interrupts, go_on};
use crate::error::{Error, Result};
use crate::formats::number::bytes;
use crate::gpu::{Device, DeviceInfo};
use crate::output::{self, Folder, Status, Summary, Writer};
use crate::run::{self, Scene};
use crate::scene::units;
use crate::solvers::photon::fold::{self, RESPONSE_AXIS};
use crate::solvers::photon::spectrum::Spectrum;

fn open(choice: &DeviceChoice) -> Result<Device> {
    let device = Device::open(choice.device.as_deref(), choice.portable)?;
    if let Some(notice) = device.notice() {
        note(format!("note: {notice}"));
    }
    Ok(device)
}

fn folder_or(given: Option<&PathBuf>, default_name: &str) -> PathBuf {
    given.cloned().unwrap_or_else(|| Path::new("out").join(default_name))
}

/// Prints a summary, whose file holds `written` if it has one, and gives the exit code.
fn conclude(summary: &Summary, written: Option<(Value, &Folder)>, as_json: bool) -> ExitCode {
    let (json, folder) = written.unzip();
    if as_json {
        say(format!("{:#}", json.unwrap_or_else(|| summary.to_json(|_| None))));
    } else {
        terminal::results(summary, folder.is_some());
    }
    if let Some(folder) = folder {
        note(format!("report: {}", folder.path().join("report.html").display()));
    }
    let (code, verdict) = match summary.status {
        Status::Complete if summary.passed() => return ExitCode::SUCCESS,
        Status::Complete => (FAILED, "failed: an expectation was not met"),
        Status::Failed => (FAILED, "failed: a check does not hold, so the results must not be used"),
        Status::Collapsed => (FAILED, "collapsed: the results end at the last load carried"),
        Status::Partial => (INTERRUPTED, "interrupted: the results are partial"),
    };
    note(verdict);
    ExitCode::from(code)
}

pub(super) fn run(options: &Run) -> Result<ExitCode> {
    run_scene(&Scene::load(&options.scene, &options.running.settings.list())?, &options.running)
}

pub(super) fn solve(options: &Solve) -> Result<ExitCode> {
    let mut scene = json!({ "version": 1, "solver": "linear", "matrix": options.matrix });
    options.rhs.iter().for_each(|rhs| scene["rhs"] = json!(rhs));
    options.tolerance.iter().for_each(|tolerance| scene["tolerance"] = json!(tolerance));
    let mut scene = Scene::parse(&scene.to_string(), "solve", &options.running.settings.list())?;
    let file = Path::new(&options.matrix).file_name().unwrap_or_default().to_string_lossy();
    let name = file.trim_end_matches(".gz").trim_end_matches(".mtx").trim_matches('.');
    if !name.is_empty() {
        scene.name = name.into();
    }
    run_scene(&scene, &options.running)
}

fn run_scene(scene: &Scene, options: &Running) -> Result<ExitCode> {
    let folder =
        Folder::for_results(&folder_or(options.out.as_ref(), &scene.name), options.overwrite, &scene.plan.results)?;
    let device = open(&options.choice)?;
    note(format!("{}: {} on {}", scene.name, scene.solver, device.name()));
    terminal::warnings(scene.warnings());
    catch_interrupts();
    let mut meter = Meter::new();
    let mut writer = Writer::new(&folder);
    let observer = |progress: &_| {
        meter.show(progress);
        go_on()
    };
    let summary = scene.run_from(None, &device, observer, |export| writer.export(export));
    meter.finish();
    let summary = summary?;
    terminal::warnings(&summary.warnings[scene.warnings().len()..]);
    // If the disk fails, the numbers are at least on the screen.
    let written = output::write_run(writer, &summary, &scene.problem.draw()).inspect_err(|_| {
        conclude(&summary, None, options.json);
    })?;
    Ok(conclude(&summary, Some((written, &folder)), options.json))
}

pub(super) fn check(options: &Check) -> Result<ExitCode> {
    let scene = Scene::load(&options.scene, &options.settings.list())?;
    let (plan, figures) = (&scene.plan, scene.problem.draw());
    let stems: Vec<String> = figures.iter().map(|figure| figure.name.clone()).collect();
    let folder = Folder::claim(&folder_or(options.out.as_ref(), &format!("{}.check", scene.name)), false, &stems)?;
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
    let written = output::write_check(&folder, findings, &figures, &scene.units)?;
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
    let (stored, inherited) = output::read_results(&options.run, RESPONSE_AXIS)?;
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
        warnings: [inherited, warnings].concat(),
        results,
        ..Summary::new(&name, "photon", DeviceInfo::cpu())
    };
    terminal::warnings(&summary.warnings);
    let Some(path) = &options.out else { return Ok(conclude(&summary, None, options.json)) };
    if path.canonicalize().ok() == options.run.canonicalize().ok() {
        return Err(Error::input(format!("{}: this holds the response itself; choose another --out", path.display())));
    }
    let folder = Folder::for_results(path, options.overwrite, &summary.results)?;
    Ok(conclude(&summary, Some((output::write_run(Writer::new(&folder), &summary, &[])?, &folder)), options.json))
}

pub(super) fn bench(options: &Bench) -> Result<ExitCode> {
    let cases = run::bench::select(&options.names)?;
    let (device, settings) = (open(&options.choice)?, options.settings.list());
    let mut report = Summary { scene: json!({ "set": settings }), ..Summary::new("bench", "bench", device.info()) };
    catch_interrupts();
    for case in cases.into_iter().take_while(|_| go_on().is_continue()) {
        note(format!("timing {} on {}", case.name, device.name()));
        run::bench::measure(case, &device, &settings, &mut report, go_on)?;
    }
    Ok(conclude(&report, None, options.json))
}
