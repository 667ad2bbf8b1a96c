//! Reading a scene into a model.

mod chances;
mod lattice;
mod schedule;

use super::histogram::MAX_BINS;
use super::model::{Model, Process, Start, Update};
use crate::error::Result;
use crate::output::Warning;
use crate::scene::Field;

/// Of sites times times: with more, profiles are kept only on request; and at the most.
const PROFILE_VALUES: [usize; 2] = [1_000_000, 100_000_000];

/// The items of a list that has one for each size, or one value for all.
fn for_each_size<'a>(field: &Field<'a>, sizes: usize) -> Result<Vec<Field<'a>>> {
    match field.one_or_many() {
        one if !field.is_list() => Ok(vec![one[0].clone(); sizes]),
        many if many.len() == sizes => Ok(many),
        many => {
            Err(field.error(format!("give one value, or one for each of the {sizes} sizes, and not {}", many.len())))
        }
    }
}

pub(super) fn read(root: &Field) -> Result<Model> {
    let mut warnings = Vec::new();
    let (kind, field) = root.require("lattice")?.variant(&["ring", "open"])?;
    let (update, start) = (update(root, &mut warnings)?, start(root, kind == "open")?);
    let (sizes, ends) = lattice::read(&field, kind == "open", start, &mut warnings)?;
    let lists_sizes = field.require("sites")?.is_list();
    let mut processes = Vec::new();
    for &(sites, particles) in &sizes {
        let hops = chances::hops(&root.require("hop_probability")?, sites, ends.is_some(), &mut warnings)?;
        let process = Process { sites, particles, ends, update, hops, start, bond: 0 };
        processes.push(Process { bond: lattice::bond(root, &process)?, ..process });
    }
    let (ensembles, scaled_times) = schedule::read(root, processes, &mut warnings)?;
    let values: usize = ensembles.iter().map(|own| own.process.sites * own.times.len()).sum();
    let has_profiles = root.flag_or("profiles", !lists_sizes && values <= PROFILE_VALUES[0])?;
    if has_profiles && values > PROFILE_VALUES[1] {
        let cause = format!("they would have {values} values, and can have {}; list fewer times", PROFILE_VALUES[1]);
        return Err(root.require("profiles")?.error(cause));
    }
    let pictured = &ensembles[ensembles.len() - 1];
    let picture_steps = pictured.end().min(2 * pictured.process.sites as u64).min(4096);
    let mut seen = std::collections::HashSet::new();
    warnings.retain(|warning| seen.insert(warning.message().to_owned()));
    Ok(Model {
        lists_sizes,
        scaled_times,
        seed: root.seed()?,
        has_profiles,
        histogram_bins: root.count_or("histogram_bins", 2..=MAX_BINS as u64, 64)? as usize,
        picture_steps: root.count_or("picture_steps", 0..=pictured.end(), picture_steps)?,
        warnings,
        ensembles,
    })
}

fn update(root: &Field, warnings: &mut Vec<Warning>) -> Result<Update> {
    let choices = [
        ("backward", Some(Update::Backward)),
        ("parallel", Some(Update::Parallel)),
        ("generalised", None),
        ("forward", Some(Update::Forward)),
        ("random", Some(Update::Random)),
    ];
    match (root.choice_or_first("update", &choices)?, root.get("follow_probability")) {
        (Some(_), Some(idle)) => Err(idle.error("this goes with \"update\": \"generalised\"")),
        (Some(update), None) => Ok(update),
        (None, _) => chances::chance(&root.require("follow_probability")?, warnings).map(Update::Generalised),
    }
}

fn start(root: &Field, is_open: bool) -> Result<Start> {
    let choices = [
        ("empty", Start::Empty),
        ("stationary", Start::Stationary),
        ("step", Start::Step),
        ("flat", Start::Flat),
        ("bernoulli", Start::Bernoulli),
    ];
    root.choice_or_first("start", &choices[usize::from(!is_open)..])
}
