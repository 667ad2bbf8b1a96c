//! `boundaries`.

use std::ops::RangeInclusive;

use super::parameters::{fault, overpressures, spelt};
use crate::error::Result;
use crate::numerics::grid::Grid;
use crate::scene::Field;
use crate::scene::drive::Drive;
use crate::scene::grid::{MAX_PATCHES, patches};
use crate::scene::units::{Dimension, NONE};
use crate::scene::varying::drive;
use crate::solvers::porous::model::{Air, Passage, Patch};
use crate::solvers::porous::state::TEMPERATURES;

const CONDITIONS: [&str; 4] = ["open", "inflow", "heat_flux", "convection"];
const MASS_FLUX: &str = "kg/m2/s";

/// The patches, and each face's patch plus one.
pub(super) fn read(root: &Field, grid: &Grid, air: &Air, span: [f64; 2]) -> Result<(Vec<Patch>, Vec<u8>)> {
    let (patches, of_faces) = patches(root, grid, &CONDITIONS, |item, name| patch(item, name, air, span))?;
    let forced = root.list("boundaries", MAX_PATCHES)?.into_iter().find_map(|item| item.get("inflow"));
    match forced.filter(|_| patches.iter().all(|patch| patch.passage != Passage::Open)) {
        Some(own) => Err(own.error("a forced flow needs an outlet, but no boundary is \"open\"")),
        None => Ok((patches, of_faces)),
    }
}

fn patch(item: &Field, name: String, air: &Air, span: [f64; 2]) -> Result<Patch> {
    if CONDITIONS.iter().all(|key| item.get(key).is_none()) {
        return Err(item.error(format!("give one of {}; what is left out is an insulated wall", CONDITIONS.join(", "))));
    }
    let of = |object: &Field, key: &str, unit: &str, range: RangeInclusive<f64>, default: Option<f64>| {
        if let Some(default) = default.filter(|_| object.get(key).is_none()) {
            object.assume(key, spelt(default, unit));
            return Ok(Drive::Constant(default));
        }
        let field = object.require(key)?;
        let own = drive(&field, Dimension::of(unit), f64::MIN, Some(span))?;
        own.bounds(span)
            .iter()
            .find_map(|&bound| fault(bound, &range, unit))
            .map_or(Ok(own), |fault| Err(field.error(fault)))
    };
    let (mut passage, mut drives) =
        (Passage::Wall, [0.0, air.temperature, 0.0, 0.0, 0.0, 0.0, air.temperature].map(Drive::Constant));
    let [forcing, temperature, oxygen, oxygen_transfer, heat_flux, heat_transfer, ambient] = &mut drives;
    if let Some((kind, own)) = item.at_most_one(&["open", "inflow"])? {
        if kind == "open" {
            own.keys(&["overpressure", "temperature", "oxygen", "oxygen_transfer"])?;
            (passage, *forcing) = (Passage::Open, of(&own, "overpressure", "Pa", overpressures(air), Some(0.0))?);
            *oxygen_transfer = of(&own, "oxygen_transfer", MASS_FLUX, 0.0..=1e6, Some(0.0))?;
        } else {
            own.keys(&["mass_flux", "temperature", "oxygen"])?;
            (passage, *forcing) = (Passage::Forced, of(&own, "mass_flux", MASS_FLUX, -1e6..=1e6, None)?);
        }
        *temperature = of(&own, "temperature", "K", TEMPERATURES, Some(air.temperature))?;
        *oxygen = of(&own, "oxygen", NONE, 0.0..=1.0, Some(air.oxygen))?;
    }
    if item.get("heat_flux").is_some() {
        *heat_flux = of(item, "heat_flux", "W/m2", -1e12..=1e12, None)?;
    }
    if let Some(own) = item.get("convection") {
        own.keys(&["coefficient", "ambient"])?;
        *heat_transfer = of(&own, "coefficient", "W/m2/K", 0.0..=1e12, None)?;
        *ambient = of(&own, "ambient", "K", TEMPERATURES, Some(air.temperature))?;
    }
    Ok(Patch { name, passage, drives })
}
