//! A grid of cells, and what lies on it: blocks, sides, patches and probes.

use rayon::prelude::*;

use super::units::LENGTH;
use super::{Field, unknown};
use crate::error::Result;
use crate::formats::number::significant;
use crate::numerics::grid::{Block, Grid, Line, Side};
use crate::numerics::spline::interval;

pub(crate) const MAX_PATCHES: usize = 64;
const MAX_PROBES: usize = 1000;
/// Of a cell's width, in metres, so that f32 holds its inverse square.
const WIDTHS: std::ops::RangeInclusive<f64> = 1e-13..=1e9;

/// Along r, or r and z, or any of the `cartesian` axes.
pub(crate) fn read(field: &Field, cartesian: &[&'static str], most_cells: f64) -> Result<Grid> {
    if field.get("z").is_some() && field.get("r").is_none() && !cartesian.contains(&"z") {
        return Err(field.error(format!("z needs r beside it; a plane has {}", cartesian.join(" and "))));
    }
    let axes = if field.get("r").is_some() { &["r", "z"] } else { cartesian };
    field.keys(&[axes, if field.get("r").is_some() { &[] } else { &["r"] }].concat())?;
    let mut lines = Vec::new();
    for (name, axis) in axes.iter().filter_map(|&name| Some((name, field.get(name)?))) {
        let line = Line { name, edges: axis.edges(LENGTH)? };
        if name == "r" && line.edges[0] < 0.0 {
            return Err(axis.error("a radius must not be negative"));
        } else if !(0..line.count()).all(|position| WIDTHS.contains(&(2.0 * line.depth(position)))) {
            return Err(axis.error(format!("a cell must be from {:e} to {:e} m wide", WIDTHS.start(), WIDTHS.end())));
        }
        lines.push(line);
    }
    match lines.iter().map(|line| line.count() as f64).product::<f64>() {
        _ if lines.is_empty() => Err(field.error(format!("give r; r and z; or any of {}", cartesian.join(", ")))),
        cells if cells > most_cells => {
            Err(field.error(format!("it has {cells:.1e} cells, and can have {most_cells:.1e} at most")))
        }
        _ => Ok(Grid::new(lines)),
    }
}

/// The number of the face at this place.
fn face(field: &Field, line: &Line) -> Result<usize> {
    let place = field.quantity(LENGTH)?;
    let below = interval(&line.edges, place);
    let near =
        [below, below + 1].into_iter().find(|&face| (line.edges[face] - place).abs() <= 2e-5 * line.depth(below));
    let [low, high] = [below, below + 1].map(|face| significant(line.edges[face], 9));
    near.ok_or_else(|| {
        field.error(format!(
            "{} m is not on a face of the grid; the nearest are at {low} and {high} m",
            significant(place, 9)
        ))
    })
}

/// The cells that an object's keys such as `"r": [from, to]` leave.
pub(crate) fn block(field: &Field, grid: &Grid) -> Result<Block> {
    let range = |line: &Line| {
        let Some(ends) = field.get(line.name) else { return Ok(0..line.count()) };
        let [from, to] = ends.array(|end| face(end, line).map(|face| face as f64))?.map(|face| face as usize);
        if from < to { Ok(from..to) } else { Err(ends.error("the second end must lie beyond the first")) }
    };
    grid.lines.iter().map(range).collect()
}

pub(crate) fn side(field: &Field, grid: &Grid) -> Result<Side> {
    let (word, names) = (field.text()?, Vec::from_iter(grid.sides().map(|side| grid.side_name(side))));
    match grid.sides().zip(&names).find(|(_, name)| *name == word) {
        Some((side, _)) if grid.is_axis(side) => Err(field.error("this is the axis, which has no area")),
        Some((side, _)) => Ok(side),
        None => Err(field.error(unknown("side", word, &Vec::from_iter(names.iter().map(String::as_str))))),
    }
}

/// Its `name`, or else the first of `fallback`, `fallback_2` and so on that is not `taken`.
pub(crate) fn name(item: &Field, fallback: &str, taken: &[&String]) -> Result<String> {
    let is_free = |name: &String| !taken.contains(&name);
    let Some(field) = item.get("name") else {
        return Ok([fallback.into()]
            .into_iter()
            .chain((2..).map(|number| format!("{fallback}_{number}")))
            .find(is_free)
            .unwrap_or_default());
    };
    Some(field.name()?.into()).filter(is_free).ok_or_else(|| field.error("this name is taken"))
}

/// The name and the place of each of a scene's `probes`.
pub(crate) fn probes(root: &Field, grid: &Grid) -> Result<Vec<(String, Vec<f64>)>> {
    let probe = |(name, own): (&str, Field)| {
        let coordinates = own.one_or_many();
        if coordinates.len() != grid.lines.len() {
            return Err(own.error(format!("expected its place as [{}]", grid.names().join(", "))));
        }
        let within = |(field, line): (&Field, &Line)| {
            let (place, [low, high]) = (field.quantity(LENGTH)?, line.ends());
            let outside = || {
                field.error(format!(
                    "it is outside the grid, whose {} runs from {} to {} m",
                    line.name,
                    significant(low, 9),
                    significant(high, 9)
                ))
            };
            (low..=high).contains(&place).then_some(place).ok_or_else(outside)
        };
        Ok((name.into(), coordinates.iter().zip(&grid.lines).map(within).collect::<Result<_>>()?))
    };
    root.named("probes", MAX_PROBES)?.into_iter().map(probe).collect()
}

/// A scene's `boundaries`, whose `conditions` `read` takes with the name; and each face's patch plus one.
pub(crate) fn patches<Patch>(
    root: &Field,
    grid: &Grid,
    conditions: &[&str],
    read: impl Fn(&Field, String) -> Result<Patch>,
) -> Result<(Vec<Patch>, Vec<u8>)> {
    let (mut patches, mut names) = (Vec::new(), Vec::<String>::new());
    let mut of_faces = vec![0; grid.faces_before(grid.lines.len())];
    for item in root.list("boundaries", MAX_PATCHES)? {
        item.keys(&[&["name", "side"], conditions, &grid.names()].concat())?;
        let (given, block) = (item.require("side")?, block(&item, grid)?);
        let sides: Vec<Side> = match given.as_text() {
            Some("all") => grid.sides().filter(|&side| !grid.is_axis(side)).collect(),
            _ => given.one_or_many().iter().map(|own| side(own, grid)).collect::<Result<_>>()?,
        };
        let faces = sides.iter().flat_map(|&side| grid.cells_on(side).map(move |cell| (cell, side)));
        let number = patches.len() as u8 + 1;
        for (cell, side) in faces.filter(|(cell, _)| grid.contains(&block, *cell)) {
            let own = &mut of_faces[grid.face_index(cell, side)];
            if let Some(other) = usize::from(*own).checked_sub(1).and_then(|other| names.get(other)) {
                return Err(item.error(format!(
                    "it overlaps {other} on {}, at {}",
                    grid.side_name(side),
                    grid.describe(cell)
                )));
            }
            *own = number;
        }
        if !of_faces.contains(&number) {
            return Err(item.error("it covers no face of the boundary"));
        }
        let name = name(&item, given.as_text().unwrap_or("boundary"), &Vec::from_iter(&names))?;
        patches.push(read(&item, name.clone())?);
        names.push(name);
    }
    Ok((patches, of_faces))
}

/// Paints a block of cells with a material.
pub(crate) fn fill(painted: &mut [u8], grid: &Grid, block: &Block, material: u8) {
    let (last, width) = (&block[block.len() - 1], grid.lines[block.len() - 1].count());
    painted
        .par_chunks_mut(width)
        .enumerate()
        .filter(|(line, _)| grid.contains(block, line * width + last.start))
        .for_each(|(_, line)| line[last.clone()].fill(material));
}
