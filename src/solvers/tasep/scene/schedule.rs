//! `times`, `warm_up`, `rates_from` and `samples`.

use super::for_each_size;
use crate::error::Result;
use crate::formats::number::significant;
use crate::output::Warning;
use crate::scene::Field;
use crate::solvers::tasep::model::{Ensemble, Process, Start};
use crate::solvers::tasep::tally::BATCHES;
use crate::solvers::tasep::theory::kpz::{RELAXED, Scale};

const MAX_TIMES: usize = 1000;
/// A bond is crossed once a step at the most, or on average.
const MAX_STEPS: u64 = 1 << 31;
const MAX_SAMPLES: u64 = 1 << 40;
/// A start that is made stationary by marching gets so many steps, times L^(3/2) over the mean hop probability.
const WARM_UP: f64 = 10.0;

fn steps(field: &Field) -> Result<u64> {
    within_counters(field, field.number()?)?;
    field.count(0..=MAX_STEPS)
}

fn within_counters(field: &Field, steps: f64) -> Result<u64> {
    let cause = || {
        let steps = significant(steps, 4);
        format!("in {steps} steps the count of a bond could overflow its 32 bits; {MAX_STEPS} steps are the most")
    };
    (steps <= MAX_STEPS as f64).then_some(steps as u64).ok_or_else(|| field.error(cause()))
}

/// With the scaled times, if those are what is given.
pub(super) fn read(
    root: &Field,
    processes: Vec<Process>,
    warnings: &mut Vec<Warning>,
) -> Result<(Vec<Ensemble>, Option<Vec<f64>>)> {
    let (field, samples) = (root.require("times")?, for_each_size(&root.require("samples")?, processes.len())?);
    let is_scaled = field.is_object();
    let list = if is_scaled { field.variant(&["scaled"])?.1 } else { field };
    let read = |item: &Field| if is_scaled { item.non_negative() } else { steps(item).map(|steps| steps as f64) };
    let given = list.one_or_many().iter().map(read).collect::<Result<Vec<_>>>()?;
    if !(1..=MAX_TIMES).contains(&given.len()) || !given.is_sorted_by(|a, b| a < b) {
        return Err(list.error(format!("give from 1 to {MAX_TIMES} times, in rising order")));
    }
    let (mut ensembles, mut updates) = (Vec::new(), 0.0);
    for (process, field) in processes.into_iter().zip(&samples) {
        let scale = Scale::of(&process);
        let unscaled = || {
            list.error(
                "only a ring of like sites, neither empty nor full, and with chance in its hops, has a scaled time",
            )
        };
        let unit = if is_scaled { scale.ok_or_else(unscaled)?.time } else { 1.0 };
        let times = given.iter().map(|own| within_counters(&list, (own * unit).round())).collect::<Result<Vec<_>>>()?;
        if let Some(pair) = times.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(list.error(format!("on {} sites, two of these fall on step {}", process.sites, pair[0])));
        }
        if field.number()? > MAX_SAMPLES as f64 {
            return Err(field.error(format!("the sums of powers could overflow; {MAX_SAMPLES} samples are the most")));
        }
        let (warm_up, samples) = (warm_up(root, &process, warnings)?, field.count(1..=MAX_SAMPLES)?);
        let mut ensemble = Ensemble { process, warm_up, times, rates_from: [None; 2], samples };
        ensemble.rates_from = rates_from(root, &ensemble, &given, warnings)?;
        updates += samples as f64 * ensemble.updates() as f64;
        if updates > 1e19 {
            return Err(field.error("the run would make over 1e19 updates, and their count would overflow"));
        }
        if samples < BATCHES as u64 {
            warnings
                .push(Warning::new("few_samples", format!("with fewer than {BATCHES} samples there are no errors")));
        }
        ensembles.push(ensemble);
    }
    Ok((ensembles, is_scaled.then_some(given)))
}

fn warm_up(root: &Field, process: &Process, warnings: &mut Vec<Warning>) -> Result<u64> {
    match (root.get("warm_up"), root.get("start")) {
        (Some(field), _) => steps(&field),
        (None, start) if process.start == Start::Stationary && !process.is_even_ring() => {
            let mean = process.hops.iter().map(|hop| hop.probability()).sum::<f64>() / process.hops.len() as f64;
            let steps = if mean > 0.0 { (WARM_UP * (process.sites as f64).powf(1.5) / mean).ceil() } else { 0.0 };
            let message = format!(
                "the stationary state of {} sites is approached by {steps} steps from a flat start, which slow sites or ends and \
                 coexisting phases can outlast; give a \"warm_up\", and vary it",
                process.sites
            );
            warnings.push(Warning::new("approximate_start", message));
            let cause = "the default warm-up to a stationary state is longer than a run can be; give a \"warm_up\"";
            (steps <= MAX_STEPS as f64)
                .then_some(steps as u64)
                .ok_or_else(|| start.as_ref().unwrap_or(root).error(cause))
        }
        _ => Ok(0),
    }
}

/// `given` are the times as the scene has them.
fn rates_from(
    root: &Field,
    ensemble: &Ensemble,
    given: &[f64],
    warnings: &mut Vec<Warning>,
) -> Result<[Option<usize>; 2]> {
    let Ensemble { process, times, .. } = ensemble;
    let (earlier, scale) = (&times[..times.len() - 1], Scale::of(process));
    // A warm-up does not count: even a stationary ring's cumulants take that long to grow evenly.
    let is_after = |time: u64, tau: f64| scale.is_none_or(|scale| time as f64 >= scale.step_at(tau));
    let Some(field) = root.get("rates_from") else {
        return Ok(match scale {
            Some(_) => RELAXED.map(|(_, tau)| earlier.iter().position(|&time| is_after(time, tau))),
            // With p or μ at 1, a ring can take L² steps to settle.
            None if process.is_even_ring() && process.start != Start::Stationary => [None; 2],
            None => [earlier.iter().rposition(|&time| time > 0 && 2 * time <= ensemble.end()); 2],
        });
    };
    let wanted = field.number()?;
    let first = given[..earlier.len()].iter().position(|&time| time == wanted);
    let first = first.ok_or_else(|| field.error("it must be one of the \"times\", but not the last"))?;
    for (what, tau) in RELAXED.into_iter().filter(|&(_, tau)| !is_after(times[first], tau)) {
        warnings.push(Warning::new(
            "early_rates",
            format!("the rates of {what} begin before τ = {tau}, so they still depend on the start"),
        ));
    }
    Ok([Some(first); 2])
}
