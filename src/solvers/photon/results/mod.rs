//! From integer sums to named results in SI.

mod figures;
mod recipe;
mod tallies;
mod warnings;

use std::ops::Range;

pub(super) use figures::set_up;
pub(super) use recipe::Recipe;
pub(super) use warnings::{run_warnings, scene_warnings};

use super::model::Model;
use super::physics::GRAY_PER_KEV_PER_GRAM;
use super::scene::Estimator;
use super::tally::layout::{Counter, Layout};
use crate::error::Result;
use crate::formats::number::significant;
use crate::numerics::batches::{Batches, Estimate};
use crate::output::{Check, Quantity};
use crate::scene::units::{DOSE, DOSE_RATE, ENERGY, MASS, NONE, RATE};

/// Of the emitted energy, for rounding in single precision.
const BALANCE_TOLERANCE: f64 = 1e-5;

/// A result per photon and, where the source has a strength, the same per second and in total.
struct Basis {
    /// Photons.
    factor: f64,
    dose_name: &'static str,
    tally_name: &'static str,
    words: &'static str,
    per_second: bool,
}

fn bases(model: &Model) -> Vec<Basis> {
    let strength = model.setup.source.strength;
    let basis =
        |factor, dose_name, tally_name, words, per_second| Basis { factor, dose_name, tally_name, words, per_second };
    let per_photon = basis(1.0, "dose", "tally", "per source photon", false);
    let rate = strength.photons_per_second.map(|rate| basis(rate, "dose_rate", "tally_rate", "per unit time", true));
    let total =
        strength.photons.map(|photons| basis(photons, "dose_total", "tally_total", "over the whole exposure", false));
    [Some(per_photon), rate, total].into_iter().flatten().collect()
}

/// Every result but the count of histories, in the order in which they are shown.
pub(super) fn recipes(model: &Model) -> Vec<Recipe<'_>> {
    let mut recipes = absorbed(model);
    recipes.extend(doses(model));
    recipes.extend(not_absorbed(model));
    recipes.extend(tallies::recipes(model));
    recipes.extend(constants(model).into_iter().map(Recipe::known));
    recipes
}

pub(super) fn planned(model: &Model) -> Vec<Quantity> {
    recipes(model).into_iter().map(|recipe| recipe.blank).chain([histories(0)]).collect()
}

pub(super) fn notes(model: &Model) -> Vec<String> {
    let kerma = "Electrons and positrons stop where they are born, so absorbed energy and dose mean total kerma. \
        There is no bremsstrahlung and no Doppler broadening.";
    let percent = |share: f64| significant(100.0 * share, 4);
    let normalisation = match model.setup.source.beam.solid_angle_fraction() {
        Some(1.0) if model.aimed_fraction < 1.0 => format!(
            "Results are per photon emitted into 4π. Only the {} % that head for the bodies were followed.",
            percent(model.aimed_fraction)
        ),
        Some(1.0) => "Results are per photon emitted into 4π.".into(),
        Some(share) => {
            format!("Results are per photon emitted into the beam, which covers {} % of 4π.", percent(share))
        }
        None => "Results are per photon of the beam.".into(),
    };
    vec![normalisation, kerma.into()]
}

pub(super) fn histories(count: u64) -> Quantity {
    Quantity::exact("histories", "Histories followed", NONE, count as f64)
}

fn energy_in<'a>(model: &Model, name: &str, description: &str, bin: usize) -> Recipe<'a> {
    let factor = model.aimed_fraction / model.layout.energy_scale;
    Recipe::scored(name.into(), description, ENERGY.unit, move |batches, _| batches.estimate(bin).times(factor))
}

fn absorbed(model: &Model) -> Vec<Recipe<'_>> {
    let setup = &model.setup;
    let mut regions: Vec<_> =
        setup.regions_as_listed().into_iter().map(|region| (region, &*setup.bodies[region].name)).collect();
    regions.extend((!setup.in_vacuum()).then_some((setup.bodies.len(), "surroundings")));
    let each = regions.into_iter().map(|(region, name)| {
        energy_in(
            model,
            &format!("absorbed_energy.{name}"),
            "Energy absorbed per source photon",
            Layout::FIRST_REGION + region,
        )
    });
    let all = energy_in(
        model,
        "absorbed_energy",
        "Energy absorbed in all bodies per source photon",
        Counter::InBodies as usize,
    );
    [all].into_iter().chain(each).collect()
}

/// In g; NaN for a slab.
fn mass(model: &Model, region: usize) -> Estimate {
    model.volumes[region].unwrap_or(Estimate::UNDEFINED).times(model.setup.material(region).density)
}

fn doses(model: &Model) -> Vec<Recipe<'_>> {
    let mut recipes = Vec::new();
    for basis in bases(model) {
        for region in model.setup.regions_as_listed() {
            let factor = basis.factor * model.aimed_fraction / model.layout.energy_scale * GRAY_PER_KEV_PER_GRAM;
            let recipe = Recipe::scored(
                format!("{}.{}", basis.dose_name, model.setup.bodies[region].name),
                &format!("Mean dose (total kerma) {}", basis.words),
                if basis.per_second { DOSE_RATE.unit } else { DOSE.unit },
                move |batches, _| {
                    batches.estimate(Layout::FIRST_REGION + region).times(factor).over(mass(model, region))
                },
            );
            recipes.push(if mass(model, region).mean > 0.0 { recipe } else { Recipe::known(recipe.blank) });
        }
    }
    recipes
}

fn not_absorbed(model: &Model) -> Vec<Recipe<'_>> {
    let (layout, aimed) = (&model.layout, model.aimed_fraction);
    // The photons outside the aimed cone are not followed: they miss, and escape.
    let with_misses =
        move |estimate: Estimate, each: f64| Estimate { mean: estimate.mean + (1.0 - aimed) * each, ..estimate };
    let share = move |batches: &Batches, counter: Counter| {
        batches.estimate(counter as usize).times(aimed / layout.weight_scale)
    };
    let mean_energy = model.setup.source.spectrum.mean_energy();
    let mut recipes = vec![
        Recipe::scored(
            "escaped_energy".into(),
            "Energy that escapes per source photon",
            ENERGY.unit,
            move |batches, _| {
                with_misses(batches.estimate(Counter::Escaped as usize).times(aimed / layout.energy_scale), mean_energy)
            },
        ),
        Recipe::scored(
            "uncollided".into(),
            "Share of source photons that cross the bodies with no collision",
            NONE,
            move |batches, _| share(batches, Counter::Uncollided),
        ),
        Recipe::scored(
            "missed".into(),
            "Share of source photons that escape without meeting a body",
            NONE,
            move |batches, _| with_misses(share(batches, Counter::Missed), 1.0),
        ),
    ];
    if !model.setup.in_vacuum() {
        // Nothing escapes from endless matter.
        recipes.clear();
    }
    if model.setup.max_collisions.is_some() {
        let description = "Energy still in flight at max_collisions, per source photon";
        recipes.push(energy_in(model, "left_over_energy", description, Counter::LeftOver as usize));
    }
    recipes
}

fn constants(model: &Model) -> Vec<Quantity> {
    let (setup, source) = (&model.setup, &model.setup.source);
    let masses = setup.regions_as_listed().into_iter().map(|region| {
        let Estimate { mean, sigma } = mass(model, region).times(1e-3);
        let description = "Mass, less what bodies of lower priority number take";
        let mass = Quantity::exact(format!("mass.{}", setup.bodies[region].name), description, MASS.unit, mean);
        if sigma > 0.0 { mass.with_sigma(sigma) } else { mass }
    });
    let solid_angle = source.beam.solid_angle_fraction();
    let facts = [
        ("source_energy", "Mean energy of a source photon", ENERGY.unit, Some(source.spectrum.mean_energy())),
        ("solid_angle_fraction", "Share of 4π that the source's beam covers", NONE, solid_angle),
        (
            "aimed_fraction",
            "Share of the beam that was sampled; results allow for it",
            NONE,
            solid_angle.map(|_| model.aimed_fraction),
        ),
        ("photon_rate", "Source photons per unit time", RATE.unit, source.strength.photons_per_second),
        ("photons", "Source photons over the whole exposure", NONE, source.strength.photons),
    ];
    let facts = facts
        .into_iter()
        .filter_map(|(name, description, unit, value)| Some(Quantity::exact(name, description, unit, value?)));
    masses.chain(facts).collect()
}

/// The recipe, and those of its values, that the target uncertainty is for.
pub(super) fn target(model: &Model, recipes: &[Recipe]) -> Result<Option<(usize, Range<usize>)>> {
    let Some(target) = &model.setup.stop.uncertainty else { return Ok(None) };
    let (index, values) = target.selection.find(recipes.iter().map(|recipe| &recipe.blank))?;
    if !recipes[index].is_scored() {
        return Err(target.selection.place.error("this result is undefined, or does not depend on the histories"));
    }
    Ok(Some((index, values)))
}

/// Absorbed + escaped + left over = emitted: in every analog run, and in the mean if weighted.
pub(super) fn energy_balance(model: &Model, batches: &Batches) -> Check {
    let (emitted, accounted) =
        (batches.estimate(Counter::Emitted as usize), batches.estimate(Counter::Accounted as usize));
    let imbalance = accounted.mean / emitted.mean - 1.0;
    let mut allowed = BALANCE_TOLERANCE;
    if model.setup.estimator == Estimator::Weighted {
        // Six errors, so that chance fails no run; and ten histories' worth, for rare heavy weights.
        let sigma = accounted.sigma.hypot(emitted.sigma) / emitted.mean;
        allowed += 6.0 * sigma.max(0.0) + 10.0 / batches.samples() as f64;
    }
    let detail = format!(
        "energy accounted for / energy emitted − 1 = {}; allowed ± {}",
        significant(imbalance, 2),
        significant(allowed, 2)
    );
    Check { name: "energy_balance".into(), passed: imbalance.abs() <= allowed, detail }
}
