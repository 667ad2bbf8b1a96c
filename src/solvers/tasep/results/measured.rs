//! What the replicas have shown.

use std::f64::consts::SQRT_2;
use std::slice;

use rayon::prelude::*;

use super::log::{Log, Moment};
use super::sheet::{MOMENTS, Sheet, argument, estimated, exact, numbered};
use crate::numerics::batches::Estimate;
use crate::output::Axis;
use crate::solvers::tasep::histogram::Histogram;
use crate::solvers::tasep::model::{Ensemble, Model, Start};
use crate::solvers::tasep::tally::{Jackknife, Tally};
use crate::solvers::tasep::theory::bethe::ratio;
use crate::solvers::tasep::theory::derrida_lebowitz::TABLE;
use crate::solvers::tasep::theory::kpz::Scale;
use crate::solvers::tasep::theory::line::Line;

/// A mean of exp(γY) is given only where at least so many samples carry it.
const EFFECTIVE_SAMPLES: f64 = 1000.0;

/// The names of the two counts, and what descriptions call them.
pub(super) const COUNTS: [(&str, &str); 2] = [("jumps", "all jumps"), ("bond", "the jumps over the bond")];

type Cumulants = Jackknife<[f64; 4]>;

/// One of the two counts.
struct Count<'a> {
    name: &'static str,
    what: &'static str,
    tallies: Vec<&'a Tally>,
    cumulants: Vec<Cumulants>,
    rates_from: Option<usize>,
}

impl<'a> Count<'a> {
    fn new(index: usize, ensemble: &Ensemble, log: &'a Log) -> Self {
        let tallies = Vec::from_iter(log.moments.iter().map(|moment| [&moment.jumps, &moment.crossings][index]));
        let ((name, what), rates_from) = (COUNTS[index], ensemble.rates_from[index]);
        Self { name, what, cumulants: tallies.par_iter().map(|tally| tally.cumulants()).collect(), tallies, rates_from }
    }

    /// The even ones of a fair coin have no error of first order in 1/√n, so that of second order is added.
    fn cumulant(&self, time: usize, order: usize) -> Estimate {
        let Estimate { mean, sigma } = self.cumulants[time].estimate(|own| own[order]);
        let variance = self.cumulants[time].whole()[1];
        let floor =
            [0.0, variance, 0.0, 8.0 * variance * variance][order] * SQRT_2 / self.tallies[time].samples() as f64;
        Estimate { mean, sigma: sigma.hypot(floor) }
    }

    fn add_cumulants(&self, sheet: &mut Sheet) {
        for order in 0..4 {
            let (name, description) =
                (format!("{}.cumulant{}", self.name, order + 1), format!("Cumulant {} of {}", order + 1, self.what));
            let values = (0..self.tallies.len()).map(|time| self.cumulant(time, order));
            sheet.add(estimated(&name, &description, slice::from_ref(&sheet.time), values));
        }
    }

    /// The estimate of a function of the rates.
    fn of_rates(&self, ensemble: &Ensemble, of: impl Fn([f64; 4]) -> f64) -> Estimate {
        self.rates_from.map_or(Estimate::UNDEFINED, |first| {
            let steps = (ensemble.end() - ensemble.times[first]) as f64;
            let slopes = |late: [f64; 4], early: [f64; 4]| std::array::from_fn(|i| (late[i] - early[i]) / steps);
            self.cumulants[self.cumulants.len() - 1].zip(&self.cumulants[first], slopes).estimate(of)
        })
    }

    fn add_rates(&self, sheet: &mut Sheet, ensemble: &Ensemble) {
        // Where each ring keeps its own number of particles, cumulant n grows as t^n.
        let orders = if ensemble.process.ends.is_none() && ensemble.process.start == Start::Bernoulli { 1 } else { 4 };
        for order in 0..orders {
            let name = format!("{}.rate{}", self.name, order + 1);
            let description = format!("The late growth of cumulant {} of {}, per step", order + 1, self.what);
            sheet.add(estimated(&name, &description, &[], [self.of_rates(ensemble, |rates| rates[order])]));
        }
    }

    fn add_histograms(&self, sheet: &mut Sheet, bins: usize) {
        let histograms = Vec::from_iter(self.tallies.iter().map(|tally| tally.histogram(bins)));
        let shares = histograms.iter().zip(&self.tallies).flat_map(|(own, tally)| {
            let samples = tally.samples();
            (0..bins).map(move |bin| share(own.counts.get(bin).copied().unwrap_or(0), samples))
        });
        let (name, axes) = (format!("{}.histogram", self.name), [sheet.time.clone(), numbered("bin", bins)]);
        sheet.add(estimated(&name, &format!("The share of the samples of {} in each bin", self.what), &axes, shares));
        let of = |value: fn(&Histogram) -> u64| {
            histograms.iter().map(move |own| if own.counts.is_empty() { f64::NAN } else { value(own) as f64 })
        };
        sheet.add(exact(
            &format!("{name}_start"),
            "The lowest value in bin 0",
            &axes[..1],
            of(|own| own.first << own.shift),
        ));
        sheet.add(exact(&format!("{name}_width"), "The values in each bin", &axes[..1], of(Histogram::width)));
    }
}

/// Replicas are independent, so its error is binomial.
fn share(count: u64, samples: u64) -> Estimate {
    let mean = count as f64 / samples as f64;
    Estimate { mean, sigma: (mean * (1.0 - mean) / (samples as f64 - 1.0)).sqrt() }
}

/// G at each argument of the table, from the growth of ln ⟨exp γY⟩ between the times of the rates.
fn large_deviations(jumps: &Count, ensemble: &Ensemble, scale: Scale) -> Vec<Estimate> {
    let [gamma_unit, unit] = scale.of_large_deviations();
    let at = |gamma: f64| {
        let ends = [jumps.rates_from?, ensemble.times.len() - 1];
        let [early, late] = ends.map(|time| {
            let (tally, centre) = (jumps.tallies[time], jumps.cumulants[time].whole()[0]);
            let [once, twice] = [gamma, 2.0 * gamma].map(|own| tally.generating_function(own, centre));
            let carriers = tally.samples() as f64 * libm::exp(2.0 * once.whole() - twice.whole());
            let excess = centre - scale.drift * ensemble.times[time] as f64;
            (carriers >= EFFECTIVE_SAMPLES).then_some((once, gamma * excess))
        });
        let ((early, before), (late, after)) = (early?, late?);
        let steps = (ensemble.times[ends[1]] - ensemble.times[ends[0]]) as f64;
        Some(late.zip(&early, |late, early| late - early).estimate(|growth| (growth + after - before) / (steps * unit)))
    };
    TABLE.par_iter().map(|row| at(row[0] * gamma_unit).unwrap_or(Estimate::UNDEFINED)).collect()
}

fn add_scaled(sheet: &mut Sheet, jumps: &Count, ensemble: &Ensemble) {
    let (scale, time) = (Scale::of(&ensemble.process).unwrap_or(Scale::UNDEFINED), [sheet.time.clone()]);
    sheet.add(exact(
        "scaled.time",
        "τ = λ √χ t/L^(3/2)",
        &time,
        ensemble.times.iter().map(|&own| own as f64 / scale.time),
    ));
    for order in 0..4 {
        let scaled = |(index, &time): (usize, &u64)| {
            let drift = if order == 0 { scale.drift * time as f64 } else { 0.0 };
            let Estimate { mean, sigma } = jumps.cumulant(index, order);
            Estimate { mean: mean - drift, sigma }.times(scale.jumps.powi(-1 - order as i32))
        };
        let (name, description) =
            (format!("scaled.cumulant{}", order + 1), format!("Cumulant {} of (Y − Ljt)/√(χL³)", order + 1));
        sheet.add(estimated(&name, &description, &time, ensemble.times.iter().enumerate().map(scaled)));
    }
}

/// What tends to Derrida and Lebowitz's laws.
fn add_universal(sheet: &mut Sheet, jumps: &Count, ensemble: &Ensemble) {
    let scale = Scale::of(&ensemble.process).unwrap_or(Scale::UNDEFINED);
    sheet.add(estimated(
        "jumps.ratio",
        "c3²/(c2 c4) of the rates of all jumps",
        &[],
        [jumps.of_rates(ensemble, ratio)],
    ));
    let description = "The scaled growth of ln ⟨exp γY⟩, where the samples support it";
    sheet.add(estimated(
        "scaled.large_deviation",
        description,
        &[argument()],
        large_deviations(jumps, ensemble, scale),
    ));
}

fn add_fluctuation(sheet: &mut Sheet, bond: &Count, ensemble: &Ensemble) {
    let line = Line::of(ensemble);
    for (order, (name, what)) in MOMENTS.iter().enumerate() {
        let moment = |(cumulants, &time): (&Cumulants, &u64)| {
            cumulants.estimate(|own| line.as_ref().map_or(f64::NAN, |line| line.moments(time, own)[order]))
        };
        let (name, description) =
            (format!("fluctuation.{name}"), format!("The {what} of the bond's scaled fluctuation"));
        let values = bond.cumulants.iter().zip(&ensemble.times).map(moment);
        sheet.add(estimated(&name, &description, slice::from_ref(&sheet.time), values));
    }
}

pub(super) fn add(sheet: &mut Sheet, model: &Model, ensemble: &Ensemble, log: &Log) {
    let [jumps, bond] = [0, 1].map(|index| Count::new(index, ensemble, log));
    let has_rates = |index: usize| model.ensembles.iter().any(|own| own.rates_from[index].is_some());
    let (process, time): (_, [Axis; 1]) = (&ensemble.process, [sheet.time.clone()]);
    let is_solvable = model.ensembles.iter().any(|own| own.process.is_solvable());
    [&jumps, &bond].into_iter().for_each(|count| count.add_cumulants(sheet));
    if is_solvable {
        add_scaled(sheet, &jumps, ensemble);
    }
    for index in (0..2).filter(|&index| has_rates(index)) {
        [&jumps, &bond][index].add_rates(sheet, ensemble);
    }
    if has_rates(0) && is_solvable {
        add_universal(sheet, &jumps, ensemble);
    }
    if model.ensembles.iter().any(|own| Line::of(own).is_some()) {
        add_fluctuation(sheet, &bond, ensemble);
    }
    if process.ends.is_some() {
        let density = |own: &Moment| own.bulk.cumulants().estimate(|own| own[0] / process.bulk().len() as f64);
        sheet.add(estimated(
            "bulk_density",
            "The density of the middle tenth of the chain",
            &time,
            log.moments.iter().map(density),
        ));
    }
    [&jumps, &bond].into_iter().for_each(|count| count.add_histograms(sheet, model.histogram_bins));
    sheet.add(exact(
        "samples",
        "The replicas that have reached each time",
        &time,
        jumps.tallies.iter().map(|own| own.samples() as f64),
    ));
    if model.scaled_times.is_some() && model.lists_sizes {
        sheet.add(exact("steps", "The steps to each time", &time, ensemble.times.iter().map(|&own| own as f64)));
    }
    if model.has_profiles {
        let shares = log.moments.iter().flat_map(|own| {
            let samples = own.jumps.samples();
            own.occupations.iter().map(move |&count| share(count, samples))
        });
        let axes = [sheet.time.clone(), numbered("site", process.sites)];
        sheet.by_site.push(estimated("density", "The mean occupation of each site", &axes, shares));
    }
}
