//! `sources`.

use rayon::prelude::*;

use crate::error::Result;
use crate::numerics::grid::{Grid, Line, Side};
use crate::scene::drive::Drive;
use crate::scene::grid::{block, side};
use crate::scene::units::{HEAT_FLUX, LENGTH, POWER_DENSITY};
use crate::scene::varying::{Span, constant, over_cells};
use crate::scene::{Field, sources};
use crate::solvers::heat::model::Body;
use crate::solvers::heat::source::{Source, gaussian_mean};

const KEYS: [&str; 7] = ["name", "side", "material", "gaussian", "time", "heats", "power"];

pub(super) fn read(item: &Field, body: &Body, span: Span) -> Result<Source> {
    let (grid, on) = (&body.grid, item.optional("side", |field| side(field, &body.grid))?);
    let (key, dimension) = if on.is_some() { ("heat_flux", HEAT_FLUX) } else { ("power_density", POWER_DENSITY) };
    if let Some(flux) = item.get("heat_flux").filter(|_| on.is_none()) {
        return Err(flux.error("this needs a \"side\"; the volume takes a \"power_density\""));
    } else if let Some(heats) = item.get("heats").filter(|own| own.as_text() == Some("electrons") && body.fields() == 1)
    {
        return Err(heats.error("no material has \"electrons\""));
    }
    item.keys(&[&KEYS[..], &[key], &grid.names()].concat())?;
    let taken = body.patches.iter().map(|patch| &patch.name).chain(body.sources.iter().map(|source| &source.name));
    let materials = body.material_names();
    let mut source = Source {
        name: sources::name(item, taken)?,
        side: on,
        heats_electrons: item
            .choice_or_first("heats", &[("electrons", true), ("lattice", false)][2 - body.fields()..])?,
        material: item.optional("material", |field| field.position("material", &materials))?.map(|index| index as u8),
        profiles: profiles(item, grid, on)?,
        cellwise: None,
        density: 1.0,
        drive: Drive::Constant(1.0),
        power: 0.0,
    };
    let (kind, strength) = item.exactly_one(&["power", key])?;
    if kind == key && strength.is_object() {
        let wanted = |cell: usize| source.shape(grid, cell, body.painted[cell]) != 0.0;
        source.cellwise = Some(over_cells(&strength, grid, f64::MIN, wanted, on)?);
    } else if kind == key {
        source.density = constant(&strength, dimension, f64::MIN)?;
    }
    let extent = extent(&source, body);
    if (extent == 0.0 && source.cellwise.is_none()) || is_all_on_walls(&source, body) {
        return Err(
            item.error("it heats no cell: it lies outside the grid or its material, or on a wall of fixed temperature")
        );
    }
    if kind == "power" {
        source.density = sources::power(&strength, grid)? / extent;
    }
    let drive = sources::factor(item, &strength, source.density, span)?;
    Ok(Source { drive, power: source.density * extent, ..source })
}

/// The integral of its shape.
fn extent(source: &Source, body: &Body) -> f64 {
    let (grid, shape) = (&body.grid, |cell: usize| source.shape(&body.grid, cell, body.painted[cell]));
    let Some(side) = source.side else {
        let line =
            |first: usize| (first..first + grid.strides[0]).map(|cell| shape(cell) * grid.volume(cell)).sum::<f64>();
        return (0..grid.cells).into_par_iter().step_by(grid.strides[0]).map(line).collect::<Vec<_>>().iter().sum();
    };
    grid.cells_on(side).map(|cell| shape(cell) * grid.area(cell, side)).sum()
}

/// What falls on a wall of fixed temperature leaves through it at once.
fn is_all_on_walls(source: &Source, body: &Body) -> bool {
    source.side.is_some_and(|side| {
        let mut lit =
            body.grid.cells_on(side).filter(|&cell| source.shape(&body.grid, cell, body.painted[cell]) != 0.0);
        lit.all(|cell| {
            body.wall(cell, side).is_some() && !(source.heats_electrons && body.material(cell).coupling > 0.0)
        })
    })
}

/// Of a Gaussian along one axis.
pub(super) fn center_and_sigma(field: &Field) -> Result<[f64; 2]> {
    field.keys(&["center", "sigma"])?;
    let center = field.optional("center", |field| field.quantity(LENGTH))?.unwrap_or(0.0);
    Ok([center, field.require("sigma")?.positive(LENGTH)?])
}

fn profiles(item: &Field, grid: &Grid, on: Option<Side>) -> Result<Vec<Vec<f64>>> {
    let (mut block, gaussian) = (block(item, grid)?, item.get("gaussian"));
    let mut along = grid.names();
    if let Some(side) = on {
        let last = usize::from(side.upper) * (grid.lines[side.axis].count() - 1);
        block[side.axis] = last.max(block[side.axis].start)..(last + 1).min(block[side.axis].end);
        along.remove(side.axis);
    }
    gaussian.iter().try_for_each(|own| own.keys(&along))?;
    let profile = |(line, range): (&Line, std::ops::Range<usize>)| {
        let bell = gaussian.as_ref().and_then(|own| own.get(line.name)).as_ref().map(center_and_sigma).transpose()?;
        let mean = |position: usize| bell.map_or(1.0, |[center, sigma]| gaussian_mean(line, position, center, sigma));
        Ok((0..line.count()).map(|position| if range.contains(&position) { mean(position) } else { 0.0 }).collect())
    };
    grid.lines.iter().zip(block).map(profile).collect()
}
