//! Where a scene leaves the range of the model, or a run meets one of its limits.

use crate::formats::number::significant;
use crate::numerics::batches::{Batches, MIN_BATCHES};
use crate::output::{Quantity, Warning};
use crate::solvers::photon::geometry::solid::Solid;
use crate::solvers::photon::model::Model;
use crate::solvers::photon::physics::{electron_range, radiation_yield};
use crate::solvers::photon::scene::{COLLISION_CAP, Source};
use crate::solvers::photon::tally::layout::Counter;
use crate::solvers::photon::tally::{Coordinate, Event, Tally, TallyAxis};

/// Bremsstrahlung is worth a warning from this share of an electron's energy on.
const NOTABLE_RADIATION: f64 = 0.02;
/// A layer whose thickness single precision gets wrong by more than this share is too thin.
const NOTABLE_ROUNDING: f64 = 1e-3;
/// Rounding a position by this many mean free paths begins to bias what escapes.
const NOTABLE_DEPTH: f64 = 0.03;
/// The relative error of about ten scores. From fewer, the error itself cannot be trusted.
const FEW_SCORES: f64 = 0.3;
/// More than a whole chain of nuclides emits.
const MOST_PER_DECAY: f64 = 20.0;

/// One warning for all the `names` that share a fault.
fn about(code: &'static str, names: Vec<&str>, fault: &str) -> Option<Warning> {
    let more = if names.len() > 6 { format!(" and {} more", names.len() - 6) } else { String::new() };
    (!names.is_empty())
        .then(|| Warning::new(code, format!("{}{more}: {fault}", names[..names.len().min(6)].join(", "))))
}

pub(crate) fn scene_warnings(model: &Model) -> Vec<Warning> {
    let setup = &model.setup;
    let bodies = |test: &dyn Fn(usize) -> bool| -> Vec<&str> {
        setup
            .regions_as_listed()
            .into_iter()
            .filter(|&region| test(region))
            .map(|region| &*setup.bodies[region].name)
            .collect()
    };
    let (hidden, has_matter) = (|region| is_hidden(model, region), |region| has_matter(model, region));
    let energy = setup.source.spectrum.max_energy();
    let range = electron_range(energy);
    let below_range =
        |region: usize, thickness: f64| has_matter(region) && thickness * setup.material(region).density < range;
    let fine_meshes = setup.tallies.iter().filter(|tally| {
        let scored = tally.regions(setup.bodies.len()).filter(|&region| may_reach(tally, &setup.solids[region]));
        let densest = scored.max_by(|&a, &b| setup.material(a).density.total_cmp(&setup.material(b).density));
        let densest = densest.or((!tally.is_within_bodies()).then_some(setup.bodies.len()));
        tally.score.event() == Event::Deposit && densest.is_some_and(|region| below_range(region, finest_cell(tally)))
    });
    let out_of_equilibrium = format!(
        "thinner than the range of a {} keV electron ({} g/cm²), so the true dose may differ from this kerma",
        significant(energy, 4),
        significant(range, 2)
    );
    let lines = || setup.source.spectrum.pieces.iter().filter(|piece| piece.low == piece.high);
    let ends_on_a_line = |tally: &Tally| {
        let mut axes =
            [Coordinate::Energy, Coordinate::SourceEnergy].into_iter().filter_map(|coordinate| tally.axis(coordinate));
        axes.any(|axis| lines().any(|line| line.low == axis.edges[axis.len()]))
    };
    let origin = model.origin();
    let too_thin = |region: usize| {
        let solid = &setup.solids[region];
        let offset = solid.center() - origin;
        let distance = if solid.is_slab() { offset.dot(solid.to_world.z_axis).abs() } else { offset.length() };
        let rounding = distance * f64::from(f32::EPSILON);
        let mu = setup.material(region).attenuation(setup.source.spectrum.mean_energy()).element_sum();
        rounding > NOTABLE_ROUNDING * thickness(model, region) || rounding * mu > NOTABLE_DEPTH
    };
    [
        setup.max_collisions.map(|limit| {
            Warning::new("biased", format!("photons are dropped after {limit} collisions; left_over_energy is what they still held"))
        }),
        (!model.beam_hits && !setup.bodies.is_empty())
            .then(|| Warning::new("beam_misses", "the beam misses every body: only scattered photons reach them")),
        about("hidden_body", bodies(&hidden), "wholly covered by bodies of lower priority number"),
        about("electron_range", bodies(&|region| below_range(region, thickness(model, region))), &out_of_equilibrium),
        about("electron_range", fine_meshes.map(|tally| &*tally.name).collect(), &format!("cells are {out_of_equilibrium}")),
        about(
            "bremsstrahlung",
            bodies(&|region| has_matter(region) && radiation_yield(energy, setup.material(region).mean_atomic_number()) > NOTABLE_RADIATION),
            "the fastest electrons would radiate over 2 % of their energy, which is counted as absorbed on the spot",
        ),
        about(
            "single_precision",
            bodies(&|region| has_matter(region) && too_thin(region)),
            "so thin or opaque, and so far from the other bodies, that a GPU's rounding may bias the results; `cpu` is not affected",
        ),
        about(
            "line_outside_bins",
            setup.tallies.iter().filter(|tally| ends_on_a_line(tally)).map(|tally| &*tally.name).collect(),
            "its bins end at the energy of a source line, which so falls outside: bins are [low, high)",
        ),
        too_many_per_decay(&setup.source).map(|message| Warning::new("unusual_value", message)),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn is_hidden(model: &Model, region: usize) -> bool {
    model.volumes.get(region).copied().flatten().is_some_and(|volume| volume.mean == 0.0)
}

fn has_matter(model: &Model, region: usize) -> bool {
    !model.setup.material(region).is_vacuum() && !is_hidden(model, region)
}

fn too_many_per_decay(Source { spectrum, strength, .. }: &Source) -> Option<String> {
    if !strength.is_activity {
        None
    } else if spectrum.pieces.iter().any(|piece| piece.low == piece.high && piece.intensity > 2.0) {
        Some("a line has over 2 photons per decay; write a percentage as \"85.1 %\"".into())
    } else {
        let total = significant(spectrum.total, 3);
        (spectrum.total > MOST_PER_DECAY).then(|| {
            format!("the spectrum has {total} photons per decay; if its scale is arbitrary, give a \"photon_rate\"")
        })
    }
}

/// False only if the box about `solid` lies wholly outside the mesh.
fn may_reach(tally: &Tally, solid: &Solid) -> bool {
    let corners = solid.corners().map(|corner| tally.to_local.transform_point3(corner));
    let center = tally.to_local.transform_point3(solid.center());
    let meets = |axis: &TallyAxis| {
        let values = corners.map(|corner| axis.coordinate.of(corner));
        let highest = values.into_iter().fold(f64::MIN, f64::max);
        // A radius is convex, and so never falls further from the centre than it rises on the opposite side.
        let lowest = 2.0 * axis.coordinate.of(center) - highest;
        highest > axis.edges[0] && lowest < axis.edges[axis.len()]
    };
    solid.is_slab() || tally.spatial_axes().all(meets)
}

fn finest_cell(tally: &Tally) -> f64 {
    tally.spatial_axes().flat_map(|axis| axis.widths()).fold(f64::INFINITY, f64::min)
}

/// In cm. A body that has lost most of its volume to others is taken for an even shell.
fn thickness(model: &Model, region: usize) -> f64 {
    let solid = &model.setup.solids[region];
    let size = solid.size();
    match model.volumes[region].zip(solid.volume()).map(|(left, whole)| left.mean / whole) {
        Some(share) if share < 0.5 => share / (2.0 * size.recip().element_sum()),
        _ => size.min_element(),
    }
}

/// Bodies and tallies that hardly any history has reached. With no score, a result reads 0 ± 0.
fn few_scores(model: &Model, results: &[Quantity]) -> Option<Warning> {
    let setup = &model.setup;
    let bodies = setup.regions_as_listed().into_iter().filter(|&region| has_matter(model, region));
    let bodies = bodies.map(|region| format!("absorbed_energy.{}", setup.bodies[region].name));
    let watched = Vec::from_iter(bodies.chain(setup.tallies.iter().map(|tally| format!("tally.{}", tally.name))));
    let is_starved = |result: &&Quantity| {
        let is_rare = |(index, &value): (usize, &f64)| {
            value == 0.0 || result.sigma(index).is_some_and(|sigma| sigma > FEW_SCORES * value)
        };
        watched.contains(&result.name) && result.values.iter().enumerate().all(is_rare)
    };
    about(
        "few_scores",
        results.iter().filter(is_starved).map(Quantity::name).collect(),
        "few histories scored, or none; the true value may lie far above this one and its error",
    )
}

pub(crate) fn run_warnings(model: &Model, batches: &Batches, results: &[Quantity]) -> Vec<Warning> {
    let counted = [
        (Counter::Capped, "collision_cap", format!("photons were dropped after {COLLISION_CAP} collisions")),
        (
            Counter::Overflowed,
            "stack_overflow",
            "secondary photons found no room to wait, and were absorbed on the spot".into(),
        ),
        (
            Counter::Clipped,
            "unbounded_track",
            "tracks ran almost endlessly along an unbounded cell, and were cut short; bound the mesh".into(),
        ),
    ];
    let mut warnings: Vec<Warning> = counted
        .into_iter()
        .filter(|(counter, ..)| batches.total(*counter as usize) > 0)
        .map(|(counter, code, fault)| Warning::new(code, format!("{} {fault}", batches.total(counter as usize))))
        .collect();
    if batches.estimate(Counter::Emitted as usize).sigma.is_nan() {
        warnings.push(Warning::new(
            "few_samples",
            format!("no errors are given: the run made fewer than {MIN_BATCHES} batches"),
        ));
    }
    warnings.extend(few_scores(model, results));
    warnings
}
