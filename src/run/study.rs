//! Running the variants of a study, each in a folder of its own, and gathering their results.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use super::sweep::{Choice, Sweep};
use super::{Job, Outcome, Scene, Source};
use crate::error::{Error, ErrorKind, Result};
use crate::output::{Axis, CHECKPOINT, Coordinates, Quantity, Setting, Status, Stored, Study, Variant};
use crate::scene::units::{NONE, Units};
use crate::solvers::Share;

/// A history along one of these counts by its last value.
const HISTORIES: [&str; 2] = ["time", "turn"];
/// A result with more values is left to the folder of its run.
const MAX_VALUES: usize = 12;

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

fn is_history(axis: &Axis) -> bool {
    matches!(axis.coordinates, Coordinates::Points { .. }) && HISTORIES.contains(&axis.name.as_str())
}

/// Whether a result has few enough values, once its history is cut down to its end.
fn is_gathered(axes: &[Axis]) -> bool {
    let others = || axes.iter().filter(|axis| !is_history(axis));
    axes.iter().all(|axis| axis.len() > 0)
        && others().all(|axis| matches!(axis.coordinates, Coordinates::Points { .. } | Coordinates::Labels { .. }))
        && others().map(Axis::len).product::<usize>() <= MAX_VALUES
}

/// A number of its own for the value at `index`, unless that is from before the end of a history.
fn single(result: &Quantity, index: usize) -> Option<Quantity> {
    let (mut name, mut description) = (result.name.clone(), result.description.clone());
    for (position, axis) in result.axes.iter().enumerate() {
        let bin = result.bin(index, position);
        if is_history(axis) {
            (bin + 1 == axis.len()).then_some(())?;
            (name, description) = (name + ".last", format!("{description}, at the last {}", axis.name));
        } else {
            name += &format!(".{}={}", axis.name, axis.describe(bin, &Units::default()).replace(' ', ""));
        }
    }
    let sigmas = result.sigma(index).map(|sigma| vec![sigma]);
    Some(Quantity { sigmas, ..Quantity::exact(name, description, &result.unit, result.values[index]) })
}

/// The results that people want to see, as single numbers. Those with no history come first.
fn numbers(scene: &Scene, stored: &Stored) -> Result<Vec<Quantity>> {
    let shown = HashSet::<&str>::from_iter(scene.plan.results.iter().filter(|own| own.shown).map(Quantity::name));
    let mut results = stored.results(|name, axes| shown.contains(name) && is_gathered(axes))?;
    results.sort_by_key(|result| result.axes.iter().any(is_history));
    Ok(results.iter().flat_map(|result| (0..result.values.len()).filter_map(|index| single(result, index))).collect())
}

/// Goes on from a checkpoint of the same inputs, if there is one.
fn job<'a>(scene: &'a Scene, folder: &Path, overwrite: bool) -> Result<Job<'a>> {
    let stopped = || {
        let stopped = Job::stopped(folder, Share::WHOLE.ranks)?;
        stopped.checkpoint.check(scene, &[]).map(|()| stopped)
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

/// It is an error only if every variant is refused.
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
        digest: sweep.digest(source)?,
        units: Units::default(),
        parameters: sweep.paths.clone(),
        is_zipped: sweep.is_zipped,
        variants: Vec::new(),
    };
    let mut refusals = 0;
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
        let settled = load(choice).and_then(|scene| {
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
            refusals += usize::from(cause.kind() == ErrorKind::Input);
        }
        runner.ends(&variant, settled.unwrap_or(false));
        study.variants.push(variant);
    }
    (refusals < sweep.variants.len()).then_some(study).ok_or_else(|| Error::input("every variant was refused"))
}
