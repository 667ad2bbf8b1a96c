//! The results of the scene's tallies.

use super::{Basis, Recipe, bases};
use crate::formats::number::tidy;
use crate::numerics::batches::Estimate;
use crate::output::{Axis, Coordinates, Quantity};
use crate::scene::units::{ENERGY, LENGTH, NONE};
use crate::solvers::photon::geometry::solid::FACES;
use crate::solvers::photon::model::Model;
use crate::solvers::photon::physics::GRAY_PER_KEV_PER_GRAM;
use crate::solvers::photon::scene::CM_PER_M;
use crate::solvers::photon::spectrum::Part;
use crate::solvers::photon::tally::layout::{Extra, Placement};
use crate::solvers::photon::tally::{Coordinate, Event, PROCESSES, Score, Tally, TallyAxis};

pub(super) fn recipes(model: &Model) -> Vec<Recipe<'_>> {
    let mut recipes = Vec::new();
    for (tally, &placement) in model.setup.tallies.iter().zip(&model.layout.tallies) {
        let columns = tally.axis(Coordinate::SourceEnergy);
        // A response is per photon of each energy: the source's strength has no part in it.
        let bases = bases(model).into_iter().take(if columns.is_some() { 1 } else { usize::MAX });
        recipes.extend(bases.map(|basis| bins(model, tally, placement, &basis)));
        recipes.extend(extras(model, tally, placement));
        recipes
            .extend(columns.into_iter().flat_map(|columns| column_energies(model, tally, columns)).map(Recipe::known));
    }
    recipes
}

/// The SI unit of a score that is summed over `open` directions of space, and what turns cm, keV
/// and g into it.
fn unit(score: Score, open: usize) -> (&'static str, f64) {
    let length = CM_PER_M.powi(-(open as i32));
    match score {
        Score::Energy | Score::EscapeEnergy => (ENERGY.unit, 1.0),
        Score::Events | Score::Escape | Score::PulseHeight => (NONE, 1.0),
        Score::Dose | Score::AirKerma => (["Gy", "Gy*m", "Gy*m2", "Gy*m3"][open], GRAY_PER_KEV_PER_GRAM * length),
        Score::Fluence => (["1/m2", "1/m", NONE, "m"][open], CM_PER_M.powi(2) * length),
    }
}

fn bins<'a>(model: &'a Model, tally: &'a Tally, placement: Placement, basis: &Basis) -> Recipe<'a> {
    let has_mesh = tally.spatial_axes().next().is_some();
    let (unit, to_si) = unit(tally.score, if has_mesh { tally.open_directions() } else { 0 });
    let factor = to_si * basis.factor * model.aimed_fraction / placement.scale;

    // Along each axis, what a bin's sum is divided by: its size.
    let volume = |region: usize| model.volumes[region].unwrap_or(Estimate::UNDEFINED);
    let per_volume = tally.score.is_per_volume();
    let listed = model.setup.regions_as_listed();
    let divisor = |axis: &TallyAxis, bin: usize| match axis.coordinate {
        Coordinate::Body if per_volume && !has_mesh && tally.body.is_none() => volume(listed[bin]),
        coordinate if per_volume && coordinate.is_spatial() => Estimate::exact(axis.measure(bin)),
        _ => Estimate::exact(1.0),
    };
    let along =
        |axis: &TallyAxis| (tally.stride(axis.coordinate), (0..axis.len()).map(|bin| divisor(axis, bin)).collect());
    let mut divisors: Vec<(usize, Vec<Estimate>)> = tally.axes.iter().map(along).collect();
    divisors.extend(tally.body.filter(|_| per_volume && !has_mesh).map(|region| (1, vec![volume(region)])));

    let unit = if basis.per_second { format!("{unit}/s") } else { unit.into() };
    let name = format!("{}.{}", basis.tally_name, tally.name);
    let mut recipe = Recipe::scored(name, &describe(model, tally, basis), &unit, move |batches, index| {
        let sum = batches.estimate(placement.first_bin + index).times(factor);
        divisors.iter().fold(sum, |value, (stride, along)| value.over(along[index / stride % along.len()]))
    });
    recipe.blank.axes = tally.axes.iter().map(|own| axis(model, tally, own)).collect();
    recipe
}

fn describe(model: &Model, tally: &Tally, basis: &Basis) -> String {
    let (what, preposition) = match tally.score {
        Score::Energy => ("Energy absorbed", "in"),
        Score::Dose => ("Dose (total kerma)", "in"),
        Score::Events => ("Collisions that leave energy", "in"),
        Score::Fluence => ("Fluence", "in"),
        Score::AirKerma => ("Air kerma", "in"),
        Score::Escape => ("Photons escaping", "from"),
        Score::EscapeEnergy => ("Energy escaping", "from"),
        Score::PulseHeight => ("Pulses", "in"),
    };
    let body = tally.body.map(|region| format!(" {preposition} {}", model.setup.bodies[region].name));
    let face = tally.face.map(|face| format!(" through {}", FACES[face]));
    let column = tally.axis(Coordinate::SourceEnergy).map_or("", |_| " of each energy");
    format!("{what}{}{} {}{column}", body.unwrap_or_default(), face.unwrap_or_default(), basis.words)
}

fn axis(model: &Model, tally: &Tally, axis: &TallyAxis) -> Axis {
    let setup = &model.setup;
    let coordinates = match axis.coordinate {
        Coordinate::Body => Coordinates::Labels {
            labels: setup.regions_as_listed().iter().map(|&region| setup.bodies[region].name.clone()).collect(),
        },
        Coordinate::Process => Coordinates::Labels { labels: PROCESSES.map(String::from).into() },
        Coordinate::Energy | Coordinate::SourceEnergy => Coordinates::Bins {
            unit: ENERGY.unit.into(),
            edges: axis.edges.clone(),
            summed: axis.coordinate == Coordinate::Energy,
        },
        _ => Coordinates::Bins {
            unit: LENGTH.unit.into(),
            edges: axis.edges.iter().map(|edge| tidy(edge / CM_PER_M)).collect(),
            summed: !tally.score.is_per_volume(),
        },
    };
    Axis { name: axis.coordinate.name().into(), coordinates }
}

fn extras<'a>(model: &Model, tally: &Tally, placement: Placement) -> Vec<Recipe<'a>> {
    let extra = |extra: Extra, name: &str, description: &str| {
        let (unit, to_si) = unit(tally.score, 3);
        let (bin, factor) = (placement.first_extra + extra as usize, to_si * model.aimed_fraction / placement.scale);
        Recipe::scored(format!("{name}.{}", tally.name), description, unit, move |batches, _| {
            batches.estimate(bin).times(factor)
        })
    };
    let mut recipes = Vec::new();
    if tally.score == Score::PulseHeight {
        recipes.push(extra(Extra::AnyEnergy, "total_efficiency", "Pulses of any height per source photon"));
        recipes.push(extra(Extra::FullEnergy, "full_energy_efficiency", "Pulses of the full energy per source photon"));
    }
    // Tracks are not measured outside their mesh, where they may be endless.
    let is_clipped = tally.score.event() == Event::Track && tally.spatial_axes().next().is_some();
    if !is_clipped && tally.axes.iter().any(|axis| Coordinate::BINNED.contains(&axis.coordinate)) {
        recipes.push(extra(Extra::Outside, "outside", "Score that fell in no bin, per source photon"));
    }
    recipes
}

/// What `fold` needs to tell how well a response suits another spectrum.
fn column_energies(model: &Model, tally: &Tally, columns: &TallyAxis) -> [Quantity; 2] {
    let parts: Vec<Part> =
        columns.edges.windows(2).map(|bin| model.setup.source.spectrum.within(bin[0], bin[1])).collect();
    let quantity = |name: &str, description: &str, value: fn(&Part) -> f64| Quantity {
        axes: vec![axis(model, tally, columns)],
        values: parts.iter().map(value).collect(),
        shown: false,
        ..Quantity::exact(format!("{name}.{}", tally.name), description, ENERGY.unit, f64::NAN)
    };
    [
        quantity("source_energy", "Mean energy of the source photons in each bin", |part| part.mean),
        quantity("source_spread", "Standard deviation of their energy in each bin", |part| part.spread),
    ]
}
