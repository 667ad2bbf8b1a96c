//! Running the variants of a study, each in a folder of its own, and gathering their results.

use std::path::Path;

use serde_json::Value;

use super::sweep::{Choice, Sweep};
use super::{Job, Outcome, Scene, Source};
use crate::error::{Error, Result};
use crate::output::{Axis, CHECKPOINT, Quantity, Setting, Status, Stored, Study, Variant};
use crate::scene::units::{NONE, Units};
use crate::solvers::Share;

/// A history along one of these counts by its last value.
const HISTORIES: [&str; 2] = ["time", "turn"];

pub(crate) trait Runner {
    fn run(&mut self, job: Job) -> Result<Option<Outcome>>;

    fn is_stopped(&self) -> bool;

    fn begins(&mut self, number: usize, choice: &Choice);

    /// `was_done` before this study.
    fn ends(&mut self, variant: &Variant, was_done: bool);
}

/// The value at a dotted `path` of a scene as understood, with its unit.
fn number_at(scene: &Value, path: &str) -> Option<(f64, String)> {
    let value = path.split('.').try_fold(scene, |value, step| match value {
        Value::Array(items) => {
            items.iter().find(|item| item["name"] == step).or_else(|| items.get(step.parse::<usize>().ok()?))
        }
        _ => value.get(step),
    })?;
    let quantity =
        || value.as_str()?.split_once(' ').and_then(|(number, unit)| Some((number.parse().ok()?, unit.into())));
    value.as_f64().map(|number| (number, NONE.into())).or_else(quantity)
}

/// The single numbers that people want to see, and the ends of such histories.
fn numbers(scene: &Scene, stored: &Stored) -> Result<Vec<Quantity>> {
    let is_wanted = |own: &&Quantity| {
        own.shown && (own.axes.is_empty() || own.is_series() && HISTORIES.contains(&own.axes[0].name.as_str()))
    };
    let wanted = Vec::from_iter(scene.plan.results.iter().filter(is_wanted).map(Quantity::name));
    let last = |result: Quantity| {
        let Some(axis) = result.axes.first() else { return result };
        let (index, description) =
            (result.values.len() - 1, format!("{}, at the last {}", result.description, axis.name));
        let last = Quantity::exact(format!("{}.last", result.name), description, &result.unit, result.values[index]);
        Quantity { sigmas: result.sigma(index).map(|sigma| vec![sigma]), ..last }
    };
    let is_usable = |name: &str, shape: &[Axis]| wanted.contains(&name) && shape.iter().all(|axis| axis.len() > 0);
    Ok(stored.results(is_usable)?.into_iter().map(last).collect())
}

/// Goes on from a checkpoint of the same inputs, if there is one.
fn job<'a>(scene: &'a Scene, folder: &Path, overwrite: bool) -> Result<Job<'a>> {
    let stopped = || {
        let stopped = Job::stopped(folder, Share::WHOLE.ranks)?;
        stopped.checkpoint.check(scene).map(|()| stopped)
    };
    match folder.join(CHECKPOINT).exists().then(stopped) {
        Some(Ok(stopped)) => Job::resume(scene, stopped),
        Some(Err(cause)) if !overwrite => Err(Error::input(format!("{cause}. Replace that run with --overwrite"))),
        _ if !overwrite && Stored::read(folder).is_ok() => {
            Err(Error::within(folder, ": the run here has other inputs; replace it with --overwrite"))
        }
        _ => Job::new(scene, Share::WHOLE, folder, overwrite),
    }
}

/// Fills in `variant`, and returns whether it was done before.
fn settle(
    scene: &Scene,
    folder: &Path,
    overwrite: bool,
    runner: &mut dyn Runner,
    variant: &mut Variant,
) -> Result<bool> {
    let own = || Stored::read(folder).ok().filter(|stored| stored.inputs == scene.fingerprint());
    let was_done = own().is_some_and(|stored| stored.status != Status::Partial);
    if !was_done && !runner.is_stopped() {
        runner.run(job(scene, folder, overwrite)?)?.map(|outcome| outcome.written).transpose()?;
    }
    if let Some(stored) = own() {
        let failure = stored.checks.iter().find(|check| !check.passed).filter(|_| stored.status != Status::Partial);
        variant.fault = failure.map(|check| format!("{}: {}", check.name, check.detail));
        (variant.status, variant.passed) = (stored.status, stored.passed());
        if stored.status != Status::Failed {
            variant.results = numbers(scene, &stored)?;
        }
    }
    Ok(was_done)
}

/// It is an error only if no variant is a valid scene.
pub(crate) fn run(
    source: &Source,
    sweep: &Sweep,
    path: &Path,
    overwrite: bool,
    runner: &mut dyn Runner,
) -> Result<Study> {
    let load = |choice: &Choice| Scene::of(source.clone().with(&choice.settings));
    let mut study = Study {
        name: source.name.clone(),
        solver: "",
        units: Units::default(),
        parameters: sweep.paths.clone(),
        is_zipped: sweep.is_zipped,
        variants: Vec::new(),
    };
    let mut first_refusal = None;
    for (number, choice) in sweep.variants.iter().enumerate() {
        let values = choice.texts.iter().map(|text| Setting { text: text.clone(), number: None }).collect();
        let (folder, status) = (choice.folder.clone(), Status::Partial);
        let mut variant = Variant { folder, values, status, passed: false, fault: None, results: Vec::new() };
        let (folder, is_stopped) = (path.join(&choice.folder), runner.is_stopped());
        if is_stopped && !folder.exists() {
            study.variants.push(variant);
            continue;
        }
        runner.begins(number, choice);
        let settled =
            load(choice).inspect_err(|cause| _ = first_refusal.get_or_insert(cause.clone())).and_then(|scene| {
                (study.solver, study.units) = (scene.solver, scene.units.clone());
                variant
                    .values
                    .iter_mut()
                    .zip(&sweep.paths)
                    .for_each(|(own, path)| own.number = number_at(&scene.understood, path));
                settle(&scene, &folder, overwrite, runner, &mut variant)
            });
        if let Err(cause) = &settled {
            (variant.status, variant.passed, variant.fault) = (Status::Failed, false, Some(cause.to_string()));
        }
        runner.ends(&variant, settled.unwrap_or(false));
        study.variants.push(variant);
    }
    first_refusal.filter(|_| study.solver.is_empty()).map_or(Ok(study), Err)
}
