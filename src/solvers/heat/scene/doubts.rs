//! What a scene may say, but is unlikely to mean.

use rayon::prelude::*;

use super::sources::center_and_sigma;
use crate::error::Result;
use crate::numerics::grid::Side;
use crate::output::Warning;
use crate::scene::Field;
use crate::scene::grid::block;
use crate::solvers::heat::model::Body;

/// Of a scene that has been read into `body`.
pub(super) fn warnings(root: &Field, body: &Body) -> Result<Vec<Warning>> {
    let (grid, mut warnings) = (&body.grid, Vec::new());
    let names = body.material_names();
    let material = |field: &Field| field.position("material", &names);
    let cells_of = |material: usize| {
        (0..grid.cells).into_par_iter().filter(move |&cell| usize::from(body.painted[cell]) == material)
    };
    for (index, item) in root.require("regions")?.items()?.iter().enumerate() {
        let (own, block) = (material(&item.require("material")?)?, block(item, grid)?);
        if !cells_of(own).any(|cell| grid.contains(&block, cell)) {
            let message = format!("regions.{index}, of {}, is wholly painted over by later regions", names[own]);
            warnings.push(Warning::new("hidden_region", message));
        }
    }
    for item in root.list("contacts", usize::MAX)? {
        let pair = item.require("between")?.items()?.iter().map(material).collect::<Result<Vec<_>>>()?;
        let is_other = |cell: usize, side: Side| {
            grid.neighbour(cell, side).is_some_and(|next| usize::from(body.painted[next]) == pair[1])
        };
        if !cells_of(pair[0]).any(|cell| grid.sides().any(|side| is_other(cell, side))) {
            let message =
                format!("{} and {} touch nowhere, so their contact does nothing", names[pair[0]], names[pair[1]]);
            warnings.push(Warning::new("idle_contact", message));
        }
    }
    let items = root.list("sources", usize::MAX)?;
    for (item, source) in items.iter().zip(&body.sources).filter(|(item, _)| item.get("power").is_some()) {
        for (line, range) in grid.lines.iter().zip(block(item, grid)?) {
            let Some(bell) = item.get("gaussian").and_then(|own| own.get(line.name)) else { continue };
            let [center, sigma] = center_and_sigma(&bell)?;
            if !(line.edges[range.start] - sigma..=line.edges[range.end] + sigma).contains(&center) {
                let cause = format!("the center of {} lies outside its range in {}", source.name, line.name);
                warnings
                    .push(Warning::new("gaussian_outside", format!("{cause}, so all its power goes into the tail")));
            }
        }
    }
    Ok(warnings)
}
