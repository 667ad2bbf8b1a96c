//! `sources`.

use crate::error::Result;
use crate::scene::units::POWER_DENSITY;
use crate::scene::varying::constant;
use crate::scene::{Field, grid, sources};
use crate::solvers::porous::model::{Reactor, Source};

pub(super) fn read(item: &Field, reactor: &Reactor, span: [f64; 2]) -> Result<Source> {
    let grid = &reactor.grid;
    item.keys(&[&["name", "power", "power_density", "time"], &grid.names()[..]].concat())?;
    let block = grid::block(item, grid)?;
    let extents = grid.lines.iter().zip(&block).map(|(line, range)| range.clone().map(|own| line.measure(own)));
    let volume = extents.map(Iterator::sum::<f64>).product();
    let (kind, strength) = item.exactly_one(&["power", "power_density"])?;
    let density = match kind {
        "power" => sources::power(&strength, grid)? / volume,
        _ => constant(&strength, POWER_DENSITY, f64::MIN)?,
    };
    let drive = sources::factor(item, &strength, density, Some(span))?;
    let taken = reactor.patches.iter().map(|patch| &patch.name).chain(reactor.sources.iter().map(|own| &own.name));
    Ok(Source { name: sources::name(item, taken)?, block, volume, density, drive })
}
