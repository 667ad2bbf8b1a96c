//! `boundaries`.

use super::varying::{Span, drive};
use super::{axis_names, block, name, side};
use crate::error::Result;
use crate::formats::number::significant;
use crate::scene::Field;
use crate::scene::units::{Dimension, HEAT_FLUX, HEAT_TRANSFER, TEMPERATURE};
use crate::solvers::heat::boundary::Patch;
use crate::solvers::heat::drive::Drive;
use crate::solvers::heat::grid::{Grid, Side};
use crate::solvers::heat::model::Body;

const MAX_PATCHES: usize = 64;
const CONDITIONS: [&str; 4] = ["temperature", "heat_flux", "convection", "radiation"];

/// The patches, and each face's patch plus one.
pub(super) fn read(root: &Field, grid: &Grid, span: Span) -> Result<(Vec<Patch>, Vec<u8>)> {
    let (mut patches, mut of_faces) = (Vec::<Patch>::new(), vec![0; grid.faces_before(grid.lines.len())]);
    for item in root.list("boundaries", MAX_PATCHES)? {
        item.keys(&[&["name", "side"], &CONDITIONS[..], &axis_names(grid)].concat())?;
        let (given, block) = (item.require("side")?, block(&item, grid)?);
        let sides: Vec<Side> = match given.as_text() {
            Some("all") => grid.sides().filter(|&side| !grid.is_axis(side)).collect(),
            _ => given.one_or_many().iter().map(|own| side(own, grid)).collect::<Result<_>>()?,
        };
        let faces = sides.iter().flat_map(|&side| grid.cells_on(side).map(move |cell| (cell, side)));
        let number = patches.len() as u8 + 1;
        for (cell, side) in faces.filter(|(cell, _)| grid.contains(&block, *cell)) {
            let own = &mut of_faces[grid.face_index(cell, side)];
            if let Some(other) = usize::from(*own).checked_sub(1).and_then(|other| patches.get(other)) {
                return Err(item.error(format!(
                    "it overlaps {} on {}, at {}",
                    other.name,
                    grid.side_name(side),
                    grid.describe(cell)
                )));
            }
            *own = number;
        }
        if !of_faces.contains(&number) {
            return Err(item.error("it covers no face of the boundary"));
        }
        let name = name(
            &item,
            given.as_text().unwrap_or("boundary"),
            &Vec::from_iter(patches.iter().map(|patch| &patch.name)),
        )?;
        patches.push(patch(&item, name, span)?);
    }
    Ok((patches, of_faces))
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
