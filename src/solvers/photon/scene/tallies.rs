//! Tallies: a score, filters and bins.

use super::{Estimator, Setup, in_cm};
use crate::error::Result;
use crate::scene::{Field, units};
use crate::solvers::photon::geometry::solid::FACES;
use crate::solvers::photon::tally::{Broadening, Coordinate, Event, PROCESSES, SCORES, Tally, TallyAxis};

const MAX_TALLIES: usize = 64;
/// In all tallies together.
const MAX_BINS: usize = 250_000_000;
/// FWHM over σ, squared: 8 ln 2.
const FWHM_SQUARED: f64 = 8.0 * std::f64::consts::LN_2;

pub(super) fn read(root: &Field, setup: &Setup) -> Result<Vec<Tally>> {
    let mut tallies: Vec<Tally> = Vec::new();
    for (name, field) in root.named("tallies", MAX_TALLIES)? {
        tallies.push(tally(name, &field, setup)?);
        if tallies.iter().map(Tally::len).fold(0, usize::saturating_add) > MAX_BINS {
            return Err(field.error(format!("too many bins: all tallies together may have {MAX_BINS}")));
        }
    }
    Ok(tallies)
}

fn tally(name: &str, field: &Field, setup: &Setup) -> Result<Tally> {
    field.keys(&["score", "body", "face", "by", "bins", "position", "axis", "rotation", "broadening"])?;
    let score_field = field.require("score")?;
    let score = score_field.choice("score", &SCORES)?;
    let names: Vec<&str> = setup.bodies.iter().map(|body| body.name.as_str()).collect();
    let tally = Tally {
        name: name.into(),
        score,
        body: field.optional("body", |body| body.position("body", &names))?,
        face: field.optional("face", |face| face.position("face", &FACES))?,
        to_local: field.placement(super::point)?.inverse(),
        axes: axes(field, score.event(), setup)?,
        broadening: field.optional("broadening", broadening)?,
    };
    for (key, event, scores) in
        [("face", Event::Escape, "escape and escape_energy"), ("broadening", Event::Pulse, "pulse_height")]
    {
        if let Some(misplaced) = field.get(key).filter(|_| score.event() != event) {
            return Err(misplaced.error(format!("this applies only to {scores}")));
        }
    }
    fault(&tally, setup).map_or(Ok(tally), |fault| Err(field.error(fault)))
}

fn fault(tally: &Tally, setup: &Setup) -> Option<String> {
    let event = tally.score.event();
    let regions = tally.regions(setup.bodies.len());
    let solids = &setup.solids[regions];
    let needs_volume = tally.score.is_per_volume() && tally.spatial_axes().next().is_none();
    let fault = if event == Event::Pulse && setup.estimator == Estimator::Weighted {
        "a pulse is the sum over a real history, so pulse_height needs \"estimator\": \"analog\""
    } else if event == Event::Pulse && tally.body.is_none() {
        "pulse_height needs the \"body\" that is the detector"
    } else if event == Event::Escape && !setup.in_vacuum() {
        "nothing escapes from endless surroundings; leave them as vacuum, and make that material a body"
    } else if let Some(face) = tally.face.filter(|&face| !solids.iter().any(|solid| solid.has_face(face))) {
        let faces = (0..FACES.len()).filter(|&face| solids.iter().any(|solid| solid.has_face(face)));
        let faces: Vec<&str> = faces.map(|face| FACES[face]).collect();
        return Some(format!("there is no face {:?} here; choose from {}", FACES[face], faces.join(", ")));
    } else if needs_volume && !tally.is_within_bodies() {
        "this score is a mean over a volume: give a \"body\", \"by\": \"body\", or bins in space"
    } else if needs_volume && solids.iter().all(|solid| solid.is_slab()) {
        "a slab has no finite volume to take a mean over: give bins in z"
    } else {
        return None;
    };
    Some(fault.into())
}

/// In the order of [`Coordinate`], whatever the order in the scene.
fn axes(field: &Field, event: Event, setup: &Setup) -> Result<Vec<TallyAxis>> {
    let mut axes = Vec::new();
    let mut add = |coordinate: Coordinate, edges: Vec<f64>, field: &Field| {
        if !event.knows(coordinate) {
            return Err(field.error(format!("this score cannot be divided by {}", coordinate.name())));
        }
        if let Some(other) = axes.iter().find(|other: &&TallyAxis| coordinate.clashes_with(other.coordinate)) {
            let (own, other) = (coordinate.name(), other.coordinate.name());
            return Err(
                field.error(format!("{own} cannot go with {other}; a mesh has x, y and z, or r and z, or radius"))
            );
        }
        axes.push(TallyAxis { coordinate, edges });
        Ok(())
    };
    for item in field.get("by").map(|by| by.one_or_many()).unwrap_or_default() {
        let choices =
            [("body", (Coordinate::Body, setup.bodies.len())), ("process", (Coordinate::Process, PROCESSES.len()))];
        let (coordinate, count) = item.choice("division", &choices)?;
        if count == 0 {
            return Err(item.error("there are no bodies"));
        }
        add(coordinate, (0..=count).map(|edge| edge as f64).collect(), &item)?;
    }
    if let Some(bins) = field.get("bins") {
        bins.keys(&Coordinate::BINNED.map(Coordinate::name))?;
        for coordinate in Coordinate::BINNED {
            if let Some(axis) = bins.get(coordinate.name()) {
                add(coordinate, edges(&axis, coordinate)?, &axis)?;
            }
        }
    }
    axes.sort_by_key(|axis| axis.coordinate);
    Ok(axes)
}

fn edges(field: &Field, coordinate: Coordinate) -> Result<Vec<f64>> {
    let edges = if coordinate.is_spatial() {
        field.edges(units::LENGTH)?.into_iter().map(|edge| in_cm(field, edge)).collect::<Result<_>>()?
    } else {
        field.edges(units::ENERGY)?
    };
    if edges[0] < 0.0 && !matches!(coordinate, Coordinate::X | Coordinate::Y | Coordinate::Z) {
        return Err(field.error(format!("{} cannot be negative", coordinate.name())));
    }
    if let Some(bin) = edges.windows(2).position(|pair| pair[0] as f32 >= pair[1] as f32 || pair[1] > 1e30) {
        return Err(field.error(format!("single precision cannot tell the edges of bin {bin} apart")));
    }
    Ok(edges)
}

/// FWHM² = noise² + (fwhm² - noise²) E / at; with no `at`, the width is constant.
fn broadening(field: &Field) -> Result<Broadening> {
    field.keys(&["fwhm", "at", "noise"])?;
    let width = field.require("fwhm")?;
    if field.get("at").is_none() && field.get("noise").is_none() && width.percentage().is_none() {
        return Ok(Broadening { variance: width.positive(units::ENERGY)?.powi(2) / FWHM_SQUARED, per_energy: 0.0 });
    }
    let at = field.require("at")?.positive(units::ENERGY)?;
    let fwhm = if width.percentage().is_some() { width.ratio()? * at } else { width.positive(units::ENERGY)? };
    let noise = field.optional("noise", |noise| noise.positive(units::ENERGY))?.unwrap_or(0.0);
    if noise > fwhm {
        return Err(field.error("the noise is part of the width, and cannot exceed it"));
    }
    Ok(Broadening {
        variance: noise * noise / FWHM_SQUARED,
        per_energy: (fwhm * fwhm - noise * noise) / FWHM_SQUARED / at,
    })
}
