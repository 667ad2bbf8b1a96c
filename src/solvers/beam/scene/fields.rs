//! `fields`: what all sources have in common.

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;

use super::sources;
use super::values::{PLACEMENT_KEYS, corners, name, number_or, placement, positive, quantity_or};
use crate::error::Result;
use crate::output::Warning;
use crate::scene::Field;
use crate::scene::units::{ANGLE, FREQUENCY};
use crate::solvers::beam::fields::{Fields, Mount, Oscillation, Shape, Source};
use crate::solvers::beam::files::Findings;
use crate::solvers::beam::model::Rf;
use crate::solvers::beam::species::Species;

const KINDS: [&str; 9] =
    ["uniform", "power_law", "sector", "median_plane", "map", "dee", "buncher", "gap", "inflector"];
/// Those that oscillate at `rf_frequency` unless they have their own.
const RF_KINDS: [&str; 3] = ["dee", "buncher", "gap"];
/// With complex maps counted twice, their records fill less than WebGPU's smallest uniform buffer.
const MAX_SOURCES: usize = 128;
/// They have a bit each in a word.
const MAX_GAPS: usize = 32;

fn oscillation(item: &Field, kind: &str, rf: Rf) -> Result<Option<Oscillation>> {
    let of_scene = |place: &Field| {
        rf.frequency.ok_or_else(|| {
            place.error("give the scene an \"rf_frequency\", or this a \"frequency\" such as \"50 MHz\"")
        })
    };
    let frequency = match item.get("frequency") {
        Some(field) if field.as_text() == Some("rf") => of_scene(&field)?,
        Some(field) => positive(&field, FREQUENCY)?,
        None if RF_KINDS.contains(&kind) => of_scene(item)?,
        None => return item.get("phase").map_or(Ok(None), |phase| Err(phase.error("this needs a \"frequency\""))),
    };
    Ok(Some(Oscillation { frequency, phase: quantity_or(item, "phase", ANGLE, 0.0)? }))
}

/// `momentum` is that of the bunch.
pub(super) fn read(
    root: &Field,
    species: &Species,
    rf: Rf,
    momentum: Option<f64>,
    findings: &mut Findings,
) -> Result<Fields> {
    let (mut sources, mut gaps, mut inflectors) = (Vec::new(), Vec::new(), Vec::new());
    for item in root.list("fields", MAX_SOURCES)? {
        item.keys(&[&KINDS[..], &PLACEMENT_KEYS, &["scale", "frequency", "phase", "region"]].concat())?;
        let ((kind, field), to_world) = (item.exactly_one(&KINDS)?, placement(&item)?);
        let mount = Mount {
            name: name(&item)?.unwrap_or(kind.into()),
            to_world,
            to_local: to_world.inverse(),
            scale: number_or(&item, "scale", -1e12..=1e12, 1.0)?,
            oscillation: oscillation(&item, kind, rf)?,
            region: item.optional("region", corners)?,
        };
        let shape = match (kind, mount.oscillation) {
            ("gap", _) if gaps.len() == MAX_GAPS => {
                return Err(item.error(format!("there can be at most {MAX_GAPS} thin gaps")));
            }
            ("gap", Some(oscillation)) => {
                gaps.push(sources::gap(&field, mount, oscillation, findings)?);
                continue;
            }
            ("inflector", _) => {
                inflectors.push((field, mount));
                continue;
            }
            ("map", oscillation) => {
                let (real, imaginary) = sources::map(&field, oscillation.is_some(), findings)?;
                // Re (a + ib) exp(iψ) = a cos ψ + b cos(ψ + 90°)
                let ahead = oscillation.map(|own| Oscillation { phase: own.phase + FRAC_PI_2, ..own });
                sources.extend(imaginary.map(|map| Source {
                    mount: Mount { oscillation: ahead, ..mount.clone() },
                    shape: Shape::Map(map),
                }));
                Shape::Map(real)
            }
            ("uniform", _) => sources::uniform(&field)?,
            ("power_law", _) => sources::power_law(&field)?,
            ("sector", _) => sources::sector(&field, species)?,
            ("median_plane", _) => sources::median_plane(&field, findings)?,
            ("dee", _) => sources::dee(&field)?,
            _ => sources::buncher(&field)?,
        };
        sources.push(Source { mount, shape });
    }
    // An inflector is shaped for the magnetic field that it stands in.
    let mut fields = Fields::new(sources, gaps);
    for (field, mount) in inflectors {
        let shape = sources::inflector(&field, &mount, &fields, species, momentum, findings)?;
        fields.sources.push(Source { mount, shape });
    }
    Ok(Fields::new(fields.sources, fields.gaps))
}

/// A field along the beam that ends at a `region` is not free of divergence: a solenoid's ends are missing.
pub(super) fn missing_fringes(fields: &Fields, start: DVec3, direction: DVec3) -> impl Iterator<Item = Warning> {
    fields.sources.iter().filter_map(move |Source { mount, shape }| {
        let Shape::Uniform(field) = shape else { return None };
        let magnetic = mount.to_world.transform_vector3(field.magnetic);
        let is_solenoid = mount.region.is_some() && magnetic.dot(direction).abs() > 0.5 * magnetic.length();
        let own = (mount.scale * magnetic.dot(direction)).abs();
        let runs_on = || jump_at_end(fields, mount, start, direction).is_some_and(|jump| jump.abs() <= 0.1 * own);
        (is_solenoid && (mount.oscillation.is_some() || !runs_on())).then(|| {
            let cause = "has no radial field at its ends, and does not focus as a solenoid does; use an r-z map";
            Warning::new("no_fringe", format!("{} {cause}", mount.name))
        })
    })
}

/// For a ray that starts within the region of `mount`: how the static B along it changes where it leaves.
fn jump_at_end(fields: &Fields, mount: &Mount, start: DVec3, direction: DVec3) -> Option<f64> {
    let [_, distance] = mount.region?.crossings(mount.locate(start)?, mount.to_local.transform_vector3(direction));
    let along = |shift: f64| Some(fields.static_magnetic(start + (distance + shift) * direction)?.dot(direction));
    Some(along(1e-6)? - along(-1e-6)?)
}
