//! `lattice` and `bond`.

use super::chances::{chance, probability};
use super::for_each_size;
use crate::error::Result;
use crate::formats::number::significant;
use crate::output::Warning;
use crate::scene::Field;
use crate::solvers::tasep::model::{Ends, Process, Start};

const MAX_SITES: u64 = 1 << 20;
const MAX_SIZES: usize = 32;

/// Sites and particles.
type Size = (usize, f64);

/// `field` is the ring or the chain.
pub(super) fn read(
    field: &Field,
    is_open: bool,
    start: Start,
    warnings: &mut Vec<Warning>,
) -> Result<(Vec<Size>, Option<Ends>)> {
    field.keys(&["sites", "particles", "density", "entry", "exit"][..if is_open { 5 } else { 3 }])?;
    let given = field.require("sites")?;
    let sites = given.one_or_many().iter().map(|own| own.count(2..=MAX_SITES)).collect::<Result<Vec<_>>>()?;
    if !(1..=MAX_SIZES).contains(&sites.len()) || !sites.is_sorted_by(|a, b| a < b) {
        return Err(given.error(format!("give from 1 to {MAX_SIZES} sizes, in rising order")));
    }
    let fillings = ["particles", "density"];
    let filling = if is_open { field.at_most_one(&fillings)? } else { Some(field.exactly_one(&fillings)?) };
    let particles = match filling {
        Some((_, idle)) if start == Start::Empty => {
            return Err(idle.error("the chain starts empty; choose another \"start\""));
        }
        Some(("particles", own)) => {
            for_each_size(&own, sites.len())?.iter().zip(&sites).map(|(own, &sites)| count(own, sites)).collect()
        }
        Some((_, own)) => sites.iter().map(|&sites| share(&own, sites, start)).collect(),
        None if start == Start::Bernoulli => Ok(sites.iter().map(|&sites| sites as f64 / 2.0).collect()),
        None => Ok(sites.iter().map(|sites| (sites / 2) as f64).collect()),
    };
    let (particles, mut end): (Vec<f64>, _) = (particles?, |key: &str| chance(&field.require(key)?, warnings));
    let ends = if is_open { Some(Ends { entry: end("entry")?, exit: end("exit")? }) } else { None };
    Ok((sites.into_iter().map(|sites| sites as usize).zip(particles).collect(), ends))
}

fn count(field: &Field, sites: u64) -> Result<f64> {
    if field.number()? > sites as f64 {
        return Err(field.error(format!("there are more particles than the {sites} sites, which hold one each")));
    }
    Ok(field.count(0..=sites)? as f64)
}

fn share(field: &Field, sites: u64, start: Start) -> Result<f64> {
    let particles = probability(field)
        .map_err(|_| field.error("a density must be from 0 to 1: a site holds one particle"))?
        * sites as f64;
    match particles.round() {
        _ if start == Start::Bernoulli => Ok(particles),
        whole if (particles - whole).abs() <= 1e-3 => Ok(whole),
        _ => Err(field
            .error(format!("it makes {} particles on {sites} sites; give \"particles\"", significant(particles, 9)))),
    }
}

/// The site that the counted bond leads into.
pub(super) fn bond(root: &Field, process: &Process) -> Result<usize> {
    let (sites, is_open) = (process.sites, process.ends.is_some());
    let site = match root.get("bond") {
        Some(field) if is_open && field.as_text().is_some() => {
            field.choice("bond", &[("entry", 0), ("exit", sites)])?
        }
        Some(field) => field.count(0..=sites as u64 - 1)? as usize + 1,
        None if is_open => sites,
        None if process.start == Start::Step => process.particles as usize,
        None if process.start == Start::Flat => 2,
        None => 0,
    };
    Ok(if is_open { site } else { site % sites })
}
