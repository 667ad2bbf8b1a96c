//! `bunch`: the ions at the start.

use glam::{DVec2, DVec3};

use super::values::{kinetic_energy, non_negative, number_or, point, positive, quantity_or};
use crate::error::Result;
use crate::scene::Field;
use crate::scene::units::{ANGLE, CHARGE, CURRENT, EMITTANCE, LENGTH, TIME};
use crate::solvers::beam::bunch::{Bunch, Distribution, Ions, Profile};
use crate::solvers::beam::files::{self, Findings};
use crate::solvers::beam::model::Rf;
use crate::solvers::beam::moments::Moments;
use crate::solvers::beam::particle::{Motion, beam_axes};
use crate::solvers::beam::species::Species;

const KINDS: [&str; 4] = ["gaussian", "uniform", "twiss", "list"];
const COMMON_KEYS: [&str; 4] = ["current", "charge", "start_time", "continuous"];
const REFERENCE_KEYS: [&str; 3] = ["energy", "position", "direction"];
const DRAWING_KEYS: [&str; 2] = ["particles", "energy_spread"];
const MAX_PARTICLES: u64 = 100_000_000;

pub(super) fn read(root: &Field, field: &Field, species: &Species, rf: Rf, findings: &mut Findings) -> Result<Bunch> {
    field.keys(&[&KINDS[..], &COMMON_KEYS, &REFERENCE_KEYS, &DRAWING_KEYS].concat())?;
    let frequency = |key: &str| {
        let hint = "this needs an \"rf_frequency\"; for a DC beam, set \"continuous\" and choose any";
        rf.frequency.ok_or_else(|| field.get(key).unwrap_or(field.clone()).error(hint))
    };
    let continuous = field.flag_or("continuous", false)?;
    let period = continuous.then(|| frequency("continuous")).transpose()?.map(f64::recip);
    let mut bunch = match field.at_most_one(&KINDS)? {
        Some(("list", list)) => listed(root, field, &list, species, findings)?,
        kind => {
            let (reference, direction) = reference(field, species)?;
            let period = period.map(|period| period * reference.velocity().length());
            let momentum = reference.momentum.length();
            let ions = Ions::Drawn(distribution(field, kind, species, momentum, period, root.seed()?)?);
            let start_time = quantity_or(field, "start_time", TIME, 0.0)?;
            Bunch { reference, direction, ions, charge: 0.0, start_time, delay: 0.0, half_turns: 0, continuous }
        }
    };
    if continuous && bunch.reference.momentum == DVec3::ZERO {
        return Err(field.error("a continuous beam must move"));
    }
    match field.at_most_one(&["current", "charge"])? {
        Some(("current", current)) => bunch.charge = non_negative(&current, CURRENT)? / frequency("current")?,
        Some((_, charge)) => bunch.charge = non_negative(&charge, CHARGE)?,
        None => {}
    }
    Ok(Bunch { continuous, ..bunch })
}

fn reference(field: &Field, species: &Species) -> Result<(Motion, DVec3)> {
    let momentum = species.momentum(kinetic_energy(&field.require("energy")?, species)?);
    let direction = if momentum > 0.0 || field.get("direction").is_some() {
        field.require("direction")?.direction()?
    } else {
        DVec3::Z
    };
    Ok((
        Motion { position: field.optional("position", point)?.unwrap_or_default(), momentum: momentum * direction },
        direction,
    ))
}

/// `period` is the length of a continuous beam.
fn distribution(
    bunch: &Field,
    kind: Option<(&str, Field)>,
    species: &Species,
    momentum: f64,
    period: Option<f64>,
    seed: u64,
) -> Result<Distribution> {
    let energy_spread = bunch.optional("energy_spread", |field| kinetic_energy(field, species))?.unwrap_or(0.0);
    if kind.is_some() || period.is_some() || energy_spread > 0.0 {
        bunch.require("particles")?;
    }
    let mut drawn = Distribution {
        count: bunch.count_or("particles", 1..=MAX_PARTICLES, 1)? as usize,
        seed,
        profile: Profile::Gaussian { cutoff: f64::INFINITY },
        size: DVec3::ZERO,
        divergence: DVec2::ZERO,
        tilt: DVec2::ZERO,
        energy_spread,
        period,
        duration: 0.0,
    };
    let Some((kind, field)) = kind else { return Ok(drawn) };
    let length = |field: &Field| non_negative(field, LENGTH);
    let lengths = |key: &str| match period {
        Some(_) => field.require(key)?.array(length).map(|across| DVec2::from(across).extend(0.0)),
        None => field.require(key)?.array(length).map(DVec3::from),
    };
    match kind {
        "gaussian" => {
            field.keys(&["sigma", "divergence", "cutoff"])?;
            drawn.size = lengths("sigma")?;
        }
        "uniform" => {
            field.keys(&["shape", "radii", "divergence"])?;
            let shapes = [("ellipsoid", Profile::Ellipsoid), ("cylinder", Profile::Cylinder), ("box", Profile::Cuboid)];
            (drawn.profile, drawn.size) =
                (field.choice_or_first("shape", &shapes[usize::from(period.is_some())..])?, lengths("radii")?);
        }
        _ => twiss(&field, momentum, &mut drawn)?,
    }
    if let Some(divergence) = field.get("divergence") {
        drawn.divergence = divergence.array(|field| non_negative(field, ANGLE))?.into();
    }
    if field.get("cutoff").is_some() {
        drawn.profile = Profile::Gaussian { cutoff: number_or(&field, "cutoff", 1.0..=100.0, 100.0)? };
    }
    Ok(drawn)
}

fn twiss(field: &Field, momentum: f64, drawn: &mut Distribution) -> Result<()> {
    let keys = ["alpha", "beta", "emittance", "normalised_emittance", "cutoff", "length"];
    field.keys(&keys[..keys.len() - usize::from(drawn.period.is_some())])?;
    let alpha = DVec2::from(field.require("alpha")?.array(Field::number)?);
    let beta = DVec2::from(field.require("beta")?.array(|field| positive(field, LENGTH))?);
    let (key, given) = field.exactly_one(&keys[2..4])?;
    let emittance = DVec2::from(given.array(|field| non_negative(field, EMITTANCE))?)
        / if key == "emittance" { 1.0 } else { momentum };
    let length = if drawn.period.is_some() { 0.0 } else { non_negative(&field.require("length")?, LENGTH)? };
    drawn.size = (emittance * beta).map(f64::sqrt).extend(length);
    (drawn.divergence, drawn.tilt) = ((emittance / beta).map(f64::sqrt), -alpha / beta);
    let slopes = drawn.divergence * (1.0 + alpha * alpha).map(f64::sqrt);
    slopes
        .cmplt(DVec2::ONE)
        .all()
        .then_some(())
        .ok_or_else(|| field.error("these give a divergence of more than 1 rad"))
}

fn listed(root: &Field, bunch: &Field, field: &Field, species: &Species, findings: &mut Findings) -> Result<Bunch> {
    field.keys(files::PARTICLE_KEYS)?;
    let list = files::particles(field, species, findings)?;
    let given = [
        &DRAWING_KEYS[..],
        if list.relative { &[] } else { &REFERENCE_KEYS },
        if list.times.is_some() { &["start_time"] } else { &[] },
    ];
    if let Some(idle) = given.concat().iter().find_map(|key| bunch.get(key)).or(root.get("seed")) {
        return Err(idle.error("the list of particles settles this"));
    }
    let mut ions = Vec::from_iter(
        list.positions.iter().zip(&list.momenta).map(|(&position, &momentum)| Motion { position, momentum }),
    );
    if list.relative {
        let (reference, direction) = reference(bunch, species)?;
        let mut axes = beam_axes(direction);
        // OPAL's offsets are outwards, whichever way the ions turn.
        if field.require("format")?.as_text() == Some("opal")
            && direction.cross(reference.position).z > 0.0
            && axes.x_axis.z == 0.0
        {
            axes.x_axis = -axes.x_axis;
        }
        for ion in &mut ions {
            *ion = Motion {
                position: reference.position + axes * ion.position,
                momentum: reference.momentum + axes * ion.momentum,
            };
        }
    }
    let times = match list.times {
        Some(times) => times,
        None => vec![quantity_or(bunch, "start_time", TIME, 0.0)?; ions.len()],
    };
    let (start_time, reference) = (times.iter().copied().fold(f64::INFINITY, f64::min), Moments::of(&ions).about);
    let delays = Vec::from_iter(times.iter().map(|time| time - start_time));
    Ok(Bunch {
        reference,
        direction: reference.momentum.normalize_or(DVec3::Z),
        charge: list.charge.unwrap_or(0.0),
        start_time,
        delay: delays.iter().sum::<f64>() / delays.len() as f64,
        ions: Ions::Listed(ions.into_iter().zip(delays).collect()),
        half_turns: 0,
        continuous: false,
    })
}
