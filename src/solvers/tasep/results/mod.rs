//! What a run reports.

mod figures;
mod log;
mod measured;
mod picture;
mod predicted;
mod sheet;

use super::model::{Ensemble, Model, Process, Update};
use super::theory::kpz::{RELAXED, Scale};
use super::theory::line::Line;
use super::theory::phases;
use crate::output::{Axis, Check, Quantity};
use crate::scene::units::NONE;
use crate::solvers::Results;
pub(super) use figures::set_up;
pub(super) use log::{Log, memory};
use sheet::Sheet;

pub(super) fn empty_logs(model: &Model) -> Vec<Log> {
    model.ensembles.iter().map(|own| Log::new(own, model.has_profiles)).collect()
}

/// One for each size, all with the same names.
fn sheets(model: &Model, logs: &[Log]) -> Vec<Sheet> {
    let sheet = |(ensemble, log): (&Ensemble, &Log)| {
        let mut sheet = Sheet::new(model, ensemble);
        measured::add(&mut sheet, model, ensemble, log);
        predicted::add(&mut sheet, model, ensemble);
        sheet
    };
    model.ensembles.iter().zip(logs).map(sheet).collect()
}

/// Sizes make the first axis. What has a value for each site cannot share that, so it has the size in its name.
fn joined(model: &Model, sheets: &[Sheet]) -> Vec<Quantity> {
    if !model.lists_sizes {
        return [&sheets[0].quantities[..], &sheets[0].by_site].concat();
    }
    let sizes = Vec::from_iter(model.ensembles.iter().map(|own| own.process.sites as f64));
    let stack = |(index, first): (usize, &Quantity)| {
        let parts = || sheets.iter().map(move |sheet| &sheet.quantities[index]);
        Quantity {
            axes: [&[Axis::points("sites", NONE, sizes.clone())], &first.axes[..]].concat(),
            values: parts().flat_map(|own| own.values.iter().copied()).collect(),
            sigmas: first.sigmas().map(|_| parts().flat_map(|own| own.sigmas().unwrap_or_default()).copied().collect()),
            ..first.clone()
        }
    };
    let apart = sheets.iter().zip(&sizes).flat_map(|(sheet, sites)| {
        sheet.by_site.iter().map(move |own| Quantity { name: format!("{}.L{sites}", own.name), ..own.clone() })
    });
    sheets[0].quantities.iter().enumerate().map(stack).chain(apart).collect()
}

pub(super) fn planned(model: &Model) -> Vec<Quantity> {
    joined(model, &sheets(model, &empty_logs(model)))
}

pub(super) fn of(model: &Model, logs: &[Log], is_complete: bool) -> Results {
    let (sheets, astray) = (sheets(model, logs), logs.iter().map(|log| log.astray).sum::<u64>());
    let readings: u64 = logs.iter().flat_map(|log| &log.moments).map(|own| own.jumps.samples()).sum();
    let detail = format!("particles had appeared or vanished in {astray} of {readings} readings of a replica");
    let mut figures = figures::of(model, &sheets);
    // Before the end, its warm-up could take longer than the run has.
    figures.extend((is_complete && model.picture_steps > 0).then(|| picture::space_time(model)));
    Results {
        quantities: joined(model, &sheets),
        figures,
        checks: vec![Check { name: "particle_balance".into(), passed: astray == 0, detail }],
        seed: Some(model.seed),
        ..Results::default()
    }
}

fn bond_name(process: &Process) -> String {
    match (process.bond, process.ends) {
        (0, Some(_)) => "the entry".into(),
        (site, _) if site == process.sites => "the exit".into(),
        (site, _) => format!("that from site {} to site {site}", (site + process.sites - 1) % process.sites),
    }
}

pub(super) fn notes(model: &Model) -> Vec<String> {
    let ensemble = &model.ensembles[model.ensembles.len() - 1];
    let (process, mut notes) = (&ensemble.process, Vec::new());
    let size = if model.lists_sizes { format!("On {} sites, the", process.sites) } else { "The".into() };
    let ends = if process.ends.is_some() { " Entries and exits count as jumps." } else { "" };
    notes.push(format!("Times are in steps. {size} counted bond is {}.{ends}", bond_name(process)));
    if process.update == Update::Random {
        notes.push(format!("A step is {} picks of a bond, which is not continuous time.", process.turns_per_step()));
    }
    for ((what, tau), first) in RELAXED.into_iter().zip(ensemble.rates_from) {
        notes.push(match (first, Scale::of(process)) {
            (Some(first), _) => {
                format!("{size} rates of {what} are from step {} to step {}.", ensemble.times[first], ensemble.end())
            }
            (None, Some(scale)) => {
                format!("{size} rates of {what} need two times from step {} on, or \"rates_from\".", scale.step_at(tau))
            }
            (None, None) => {
                format!("{size} times are too few or too early for the rates of {what}; see \"rates_from\".")
            }
        });
    }
    notes
        .extend(Line::of(ensemble).map(|line| format!("The bond's fluctuation tends to the {} law.", line.limit.name)));
    notes.extend(phases::of(process).map(|phase| format!("A long chain with these ends is in the {}.", phase.name)));
    notes
}
