//! `boundaries`.

use crate::error::Result;
use crate::formats::number::significant;
use crate::numerics::grid::{Grid, Side};
use crate::scene::Field;
use crate::scene::drive::Drive;
use crate::scene::grid::{MAX_PATCHES, patches};
use crate::scene::units::{Dimension, HEAT_FLUX, HEAT_TRANSFER, TEMPERATURE};
use crate::scene::varying::{Span, drive};
use crate::solvers::heat::boundary::Patch;
use crate::solvers::heat::model::Body;

const CONDITIONS: [&str; 4] = ["temperature", "heat_flux", "convection", "radiation"];

/// The patches, and each face's patch plus one.
pub(super) fn read(root: &Field, grid: &Grid, span: Span) -> Result<(Vec<Patch>, Vec<u8>)> {
    patches(root, grid, &CONDITIONS, |item, name| patch(item, name, span))
}

fn patch(item: &Field, name: String, span: Span) -> Result<Patch> {
    if CONDITIONS.iter().all(|key| item.get(key).is_none()) {
        return Err(item.error(format!("give one of {}; what is left out is insulated", CONDITIONS.join(", "))));
    }
    CONDITIONS[1..].iter().try_for_each(|other| item.at_most_one(&["temperature", other]).map(drop))?;
    let of = |object: &Field, key: &str, dimension: Dimension| drive(&object.require(key)?, dimension, 0.0, span);
    let none = || Drive::Constant(0.0);
    let flux = item.optional("heat_flux", |field| drive(field, HEAT_FLUX, f64::MIN, span))?.unwrap_or_else(none);
    let mut patch = Patch {
        name,
        is_fixed: false,
        ambient: none(),
        flux,
        coefficient: none(),
        emissivity: 0.0,
        surroundings: none(),
    };
    if item.get("temperature").is_some() {
        (patch.is_fixed, patch.ambient) = (true, of(item, "temperature", TEMPERATURE)?);
    }
    if let Some(own) = item.get("convection") {
        own.keys(&["coefficient", "ambient"])?;
        (patch.coefficient, patch.ambient) =
            (of(&own, "coefficient", HEAT_TRANSFER)?, of(&own, "ambient", TEMPERATURE)?);
    }
    if let Some(own) = item.get("radiation") {
        own.keys(&["emissivity", "ambient"])?;
        let emissivity = own.require("emissivity")?;
        (patch.emissivity, patch.surroundings) = (emissivity.non_negative()?, of(&own, "ambient", TEMPERATURE)?);
        if patch.emissivity > 1.0 {
            return Err(emissivity.error("must be from 0 to 1"));
        }
    }
    Ok(patch)
}

/// A wall conducts by the properties at its own temperature.
pub(super) fn check_walls(root: &Field, body: &Body, span: Span) -> Result<()> {
    for (item, patch) in root.list("boundaries", MAX_PATCHES)?.iter().zip(&body.patches) {
        let Some(field) = item.get("temperature") else { continue };
        let bounds = patch.ambient.bounds(span.unwrap_or_default());
        let is_own = |&(cell, side): &(usize, Side)| body.wall(cell, side).is_some_and(|own| own.name == patch.name);
        for (cell, _) in body.grid.faces().filter(is_own) {
            if let Some(&beyond) = bounds.iter().find(|&&bound| !body.law(cell).holds_at(bound)) {
                return Err(field.error(format!("it is {} K, but {}", significant(beyond, 6), body.range_of(cell))));
            }
        }
    }
    Ok(())
}
