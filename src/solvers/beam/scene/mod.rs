//! Reading a scene into a model.

mod bunch;
mod fields;
mod monitors;
mod parts;
mod sources;
mod space_charge;
mod tracking;

use glam::{DAffine3, DVec3};

use super::bunch::Ions;
use super::fields::Shape;
use super::files::Findings;
use super::model::{Model, Rf};
use super::orbits::{self, Finder};
use super::particle::REASONS;
use super::scan::Request;
use super::species::Species;
use super::surfaces::Surfaces;
use crate::error::Result;
use crate::numerics::bounds::Bounds;
use crate::scene::Field;
use crate::scene::units::{ANGLE, Dimension, FREQUENCY, LENGTH};

/// These mean something only with a bunch.
const TRACKING_KEYS: [&str; 9] =
    ["tracking", "space_charge", "parts", "bounds", "turn_counter", "probes", "planes", "snapshots", "save_particles"];
const PLACEMENT_KEYS: [&str; 5] = ["name", "position", "axis", "rotation", "azimuth"];
/// In metres. No coordinate is larger.
const FARTHEST: f64 = 1e3;
/// Of any quantity in SI, so that f32 holds its products.
const LARGEST: f64 = 1e12;
/// Of the mean field: more than a grid map's interpolation can make of equal sectors.
const ASYMMETRY: f64 = 0.02;
const MAX_ENERGIES: u64 = 10_000;

pub(super) fn read(root: &Field) -> Result<Model> {
    let (species, mut findings) = (Species::read(&root.require("species")?)?, Findings::default());
    let rf = Rf {
        frequency: root.optional("rf_frequency", |field| positive(field, FREQUENCY))?,
        harmonic: root.optional("harmonic", |field| field.count(1..=1000))?.map(|harmonic| harmonic as f64),
    };
    if let Some(harmonic) = root.get("harmonic").filter(|_| rf.frequency.is_none()) {
        return Err(harmonic.error("this needs an \"rf_frequency\""));
    }
    let bunch = root.optional("bunch", |field| bunch::read(field, &species, rf, &mut findings))?;
    if bunch.is_none() {
        root.get("closed_orbits").ok_or_else(|| root.error("give \"closed_orbits\", a \"bunch\" to track, or both"))?;
        if let Some(idle) = TRACKING_KEYS.iter().find_map(|key| root.get(key)) {
            return Err(idle.error("this needs a \"bunch\" to track"));
        }
    }
    // A list may be from any stage of a run, and says nothing of what an inflector was made for.
    let momentum = bunch
        .as_ref()
        .filter(|bunch| matches!(bunch.ions, Ions::Drawn(_)))
        .map(|bunch| bunch.reference.momentum.length());
    let fields = fields::read(root, &species, rf, momentum, &mut findings)?;

    let mut solids = parts::read(root, &mut findings)?;
    for source in &fields.sources {
        if let Shape::Inflector(inflector) = &source.shape {
            solids.push((source.mount.name.clone(), parts::placed(inflector.walls(), source.mount.to_world)));
        }
    }
    let (mut losses, mut triangles) = (Vec::from(REASONS.map(String::from)), Vec::new());
    for (name, own) in solids {
        let fate = fate_named(&mut losses, &name);
        triangles.extend(own.into_iter().map(|triangle| (triangle, fate)));
    }
    let bounds = root
        .optional("bounds", corners)?
        .unwrap_or(Bounds { low: DVec3::splat(-FARTHEST), high: DVec3::splat(FARTHEST) });
    let surfaces = Surfaces::new(&triangles);
    let mut model = Model { species, fields, surfaces, bounds, losses, rf, closed_orbits: None, run: None, findings };
    model.closed_orbits = root.optional("closed_orbits", |field| closed_orbits(field, &model))?;
    model.run = bunch.map(|bunch| tracking::read(root, &mut model, bunch)).transpose()?;
    Ok(model)
}

/// Things of one name share a fate.
fn fate_named(losses: &mut Vec<String>, name: &str) -> u32 {
    if !losses.iter().any(|known| known == name) {
        losses.push(name.into());
    }
    1 + losses.iter().take_while(|known| *known != name).count() as u32
}

fn closed_orbits(field: &Field, model: &Model) -> Result<Request> {
    field.keys(&["energies", "symmetry", "azimuth", "energy_gain"])?;
    if model.fields.magnets().next().is_none() {
        return Err(field.error("closed orbits need a static magnetic field among the \"fields\""));
    }
    let energy = |field: &Field| kinetic_energy(field, &model.species).and_then(|energy| above_zero(field, energy));
    let list = field.require("energies")?;
    let energies: Vec<f64> = if list.is_object() {
        list.keys(&["from", "to", "count"])?;
        let (from, to) = (energy(&list.require("from")?)?, energy(&list.require("to")?)?);
        let count = list.require("count")?.count(2..=MAX_ENERGIES)?;
        (0..count).map(|index| from + (to - from) * index as f64 / (count - 1) as f64).collect()
    } else {
        list.one_or_many().iter().map(energy).collect::<Result<_>>()?
    };
    if energies.is_empty() || !energies.is_sorted_by(|a, b| a < b) {
        return Err(list.error("give one energy or more, in rising order"));
    }
    if let Some(gain) = field.get("energy_gain").filter(|_| model.rf.frequency.is_none()) {
        return Err(gain.error("the phase slip needs an \"rf_frequency\""));
    }
    let periods = field.count_or("symmetry", 1..=360, orbits::symmetry(&model.fields) as u64)? as usize;
    if let Some(given) = field.get("symmetry") {
        let finder = Finder::new(&model.fields, &model.species, periods, 0.0);
        let misfits = energies.iter().filter_map(|&energy| finder.asymmetry(model.species.momentum(energy)));
        let misfit = misfits.fold(0.0, f64::max);
        if misfit > ASYMMETRY {
            return Err(given.error(format!("the field of two such sectors differs by up to {:.0} %", 100.0 * misfit)));
        }
    }
    Ok(Request {
        energies,
        periods,
        azimuth: or(field, "azimuth", ANGLE, 0.0)?,
        energy_gain: field.optional("energy_gain", energy)?,
    })
}

fn kinetic_energy(field: &Field, species: &Species) -> Result<f64> {
    let energy = species.read_energy(field)?;
    (energy <= 1e6 * species.rest_energy()).then_some(energy).ok_or_else(|| field.error("is out of range"))
}

fn above_zero(field: &Field, value: f64) -> Result<f64> {
    (value >= 1.0 / (LARGEST * LARGEST)).then_some(value).ok_or_else(|| field.error("must be positive"))
}

fn quantity(field: &Field, dimension: Dimension) -> Result<f64> {
    let (value, limit) = (field.quantity(dimension)?, if dimension.unit == LENGTH.unit { FARTHEST } else { LARGEST });
    (value.abs() <= limit)
        .then_some(value)
        .ok_or_else(|| field.error(format!("must not exceed {limit:e} {}", dimension.unit)))
}

fn positive(field: &Field, dimension: Dimension) -> Result<f64> {
    above_zero(field, quantity(field, dimension)?)
}

fn non_negative(field: &Field, dimension: Dimension) -> Result<f64> {
    Some(quantity(field, dimension)?).filter(|&value| value >= 0.0).ok_or_else(|| field.error("must not be negative"))
}

/// The quantity under `key`, or its `default`.
fn or(field: &Field, key: &str, dimension: Dimension, default: f64) -> Result<f64> {
    field.assume(key, format!("{default:?} {}", dimension.unit));
    Ok(field.optional(key, |field| quantity(field, dimension))?.unwrap_or(default))
}

/// The same, where it must not be negative.
fn non_negative_or(field: &Field, key: &str, dimension: Dimension, default: f64) -> Result<f64> {
    field.optional(key, |field| non_negative(field, dimension))?;
    or(field, key, dimension, default)
}

fn number_or(field: &Field, key: &str, range: std::ops::RangeInclusive<f64>, default: f64) -> Result<f64> {
    field.assume(key, default);
    let number = field.optional(key, Field::number)?.unwrap_or(default);
    let refusal =
        || field.get(key).unwrap_or(field.clone()).error(format!("must be from {} to {}", range.start(), range.end()));
    range.contains(&number).then_some(number).ok_or_else(refusal)
}

fn flag_or(field: &Field, key: &str, default: bool) -> Result<bool> {
    field.assume(key, default);
    Ok(field.optional(key, Field::flag)?.unwrap_or(default))
}

/// The length under `key`, of a micrometre or more: f32 resolves no less.
fn size(field: &Field, key: &str) -> Result<f64> {
    let field = field.require(key)?;
    Some(positive(&field, LENGTH)?).filter(|&size| size >= 1e-6).ok_or_else(|| field.error("must be at least 1 um"))
}

fn point(field: &Field) -> Result<DVec3> {
    Ok(field.array(|field| quantity(field, LENGTH))?.into())
}

/// `{"from", "to"}`, two opposite corners.
fn corners(field: &Field) -> Result<Bounds> {
    field.keys(&["from", "to"])?;
    let (low, high) = (point(&field.require("from")?)?, point(&field.require("to")?)?);
    low.cmplt(high)
        .all()
        .then_some(Bounds { low, high })
        .ok_or_else(|| field.error("\"to\" must exceed \"from\" in x, y and z"))
}

/// The usual placement, and then a turn about the z axis by `azimuth`.
fn placement(field: &Field) -> Result<DAffine3> {
    let azimuth = field.optional("azimuth", |field| quantity(field, ANGLE))?.unwrap_or(0.0);
    Ok(DAffine3::from_rotation_z(azimuth) * field.placement(point)?)
}

fn name(field: &Field) -> Result<Option<String>> {
    field.optional("name", |field| {
        let name = field.text()?;
        field.check_name(name)?;
        if REASONS.contains(&name) { Err(field.error("this name is taken by a kind of loss")) } else { Ok(name.into()) }
    })
}
