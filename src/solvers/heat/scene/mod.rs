//! Reading a scene into a model.

mod boundaries;
mod doubts;
mod initial;
mod materials;
mod sources;
mod time;

use super::model::{Body, Model, Precision};
use super::probes::Probe;
use crate::error::Result;
use crate::scene::sources::MAX_SOURCES;
use crate::scene::{Field, grid};

/// With the electrons, and padding, they are numbered in 32 bits.
const MAX_CELLS: f64 = 5e8;

pub(super) fn read(root: &Field) -> Result<Model> {
    let (grid, time) = (grid::read(&root.require("grid")?, &["x", "y", "z"], MAX_CELLS)?, root.require("time")?);
    let span = time::span(&time)?;
    let materials = materials::read(&root.require("materials")?, span.is_some())?;
    let names = Vec::from_iter(materials.iter().map(|material| &*material.name));
    let (painted, contacts) =
        (materials::paint(&root.require("regions")?, &grid, &names)?, materials::contacts(root, &names)?);
    let (patches, face_patches) = boundaries::read(root, &grid, span)?;
    let mut body = Body { grid, materials, painted, contacts, patches, face_patches, sources: Vec::new() };
    boundaries::check_walls(root, &body, span)?;
    for item in root.list("sources", MAX_SOURCES)? {
        body.sources.push(sources::read(&item, &body, span)?);
    }
    let probes =
        grid::probes(root, &body.grid)?.into_iter().map(|(name, place)| Probe::new(name, place, &body)).collect();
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
