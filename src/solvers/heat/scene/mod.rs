//! Reading a scene into a model.

mod boundaries;
mod doubts;
mod materials;
mod means;
mod sources;
mod time;
mod varying;

use super::grid::{Block, Grid, Line, Side};
use super::model::{Body, Model, Precision};
use super::probes::Probe;
use crate::error::Result;
use crate::formats::number::significant;
use crate::scene::units::LENGTH;
use crate::scene::{Field, unknown};

pub(super) const KEYS: &[&str] = &[
    "grid",
    "materials",
    "regions",
    "contacts",
    "sources",
    "boundaries",
    "initial",
    "time",
    "probes",
    "precision",
    "snapshots",
];
/// With the electrons, and padding, they are numbered in 32 bits.
const MAX_CELLS: f64 = 5e8;
const MAX_PROBES: usize = 1000;
/// Of a cell's width, in metres, so that f32 holds its inverse square.
const WIDTHS: std::ops::RangeInclusive<f64> = 1e-13..=1e9;

pub(super) fn read(root: &Field) -> Result<Model> {
    let (grid, time) = (grid(&root.require("grid")?)?, root.require("time")?);
    let span = time::span(&time)?;
    let materials = materials::read(&root.require("materials")?, span.is_some())?;
    let names = Vec::from_iter(materials.iter().map(|material| &*material.name));
    let (painted, contacts) =
        (materials::paint(&root.require("regions")?, &grid, &names)?, materials::contacts(root, &names)?);
    let (patches, face_patches) = boundaries::read(root, &grid, span)?;
    let mut body = Body { grid, materials, painted, contacts, patches, face_patches, sources: Vec::new() };
    boundaries::check_walls(root, &body, span)?;
    for item in root.list("sources", sources::MAX_SOURCES)? {
        body.sources.push(sources::read(&item, &body, span)?);
    }
    let probes = root.optional("probes", |field| probes(field, &body))?.unwrap_or_default();
    let precision = root.choice_or_first(
        "precision",
        &[("wide", Precision::Wide), ("f32", Precision::Single), ("f64", Precision::Double)],
    )?;
    if span.is_none() {
        if let Some(idle) = root.get("initial").or(root.get("snapshots")) {
            return Err(idle.error("a steady state has no use for this"));
        }
        if !body.patches.iter().any(|patch| patch.is_sink()) {
            return Err(time.error("there is no steady state, since heat has nowhere to go; give a boundary a temperature, convection or radiation"));
        }
    }
    let transient = span.map(|span| time::read(root, &body, span)).transpose()?;
    Ok(Model { warnings: doubts::warnings(root, &body)?, body, probes, precision, transient })
}

fn grid(field: &Field) -> Result<Grid> {
    let axes: &[&'static str] = if field.get("r").is_some() { &["r", "z"] } else { &["x", "y", "z"] };
    field.keys(if field.get("r").is_some() { axes } else { &["x", "y", "z", "r"] })?;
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
        _ if lines.is_empty() => Err(field.error("give r; r and z; or any of x, y and z")),
        cells if cells > MAX_CELLS => {
            Err(field.error(format!("it has {cells:.1e} cells, and can have {MAX_CELLS:e} at most")))
        }
        _ => Ok(Grid::new(lines)),
    }
}

fn axis_names(grid: &Grid) -> Vec<&'static str> {
    grid.lines.iter().map(|line| line.name).collect()
}

/// The number of the face at this place.
fn face(field: &Field, line: &Line) -> Result<usize> {
    let place = field.quantity(LENGTH)?;
    let below = crate::numerics::spline::interval(&line.edges, place);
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
fn block(field: &Field, grid: &Grid) -> Result<Block> {
    let range = |line: &Line| {
        let Some(ends) = field.get(line.name) else { return Ok(0..line.count()) };
        let [from, to] = ends.array(|end| face(end, line).map(|face| face as f64))?.map(|face| face as usize);
        if from < to { Ok(from..to) } else { Err(ends.error("the second end must lie beyond the first")) }
    };
    grid.lines.iter().map(range).collect()
}

fn side(field: &Field, grid: &Grid) -> Result<Side> {
    let (word, names) = (field.text()?, Vec::from_iter(grid.sides().map(|side| grid.side_name(side))));
    match grid.sides().zip(&names).find(|(_, name)| *name == word) {
        Some((side, _)) if grid.is_axis(side) => Err(field.error("this is the axis, which has no area")),
        Some((side, _)) => Ok(side),
        None => Err(field.error(unknown("side", word, &Vec::from_iter(names.iter().map(String::as_str))))),
    }
}

/// Its `name`, or else the first of `fallback`, `fallback_2` and so on that is not `taken`.
fn name(item: &Field, fallback: &str, taken: &[&String]) -> Result<String> {
    let is_free = |name: &String| !taken.contains(&name);
    let Some(field) = item.get("name") else {
        return Ok([fallback.into()]
            .into_iter()
            .chain((2..).map(|number| format!("{fallback}_{number}")))
            .find(is_free)
            .unwrap_or_default());
    };
    field.check_name(field.text()?)?;
    Some(field.text()?.into()).filter(is_free).ok_or_else(|| field.error("another boundary or source has this name"))
}

fn probes(field: &Field, body: &Body) -> Result<Vec<Probe>> {
    let grid = &body.grid;
    let probe = |(number, (name, own)): (usize, (&str, Field))| {
        own.check_name(name)?;
        let coordinates = own.one_or_many();
        if number >= MAX_PROBES {
            return Err(own.error(format!("there can be at most {MAX_PROBES} probes")));
        } else if coordinates.len() != grid.lines.len() {
            return Err(own.error(format!("expected its place as [{}]", axis_names(grid).join(", "))));
        }
        let within = |(field, line): (&Field, &Line)| {
            let (place, [low, high]) = (field.quantity(LENGTH)?, [line.edges[0], line.edges[line.count()]]);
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
        Ok(Probe::new(name.into(), coordinates.iter().zip(&grid.lines).map(within).collect::<Result<_>>()?, body))
    };
    field.entries()?.into_iter().enumerate().map(probe).collect()
}
