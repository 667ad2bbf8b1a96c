//! Reading a scene into a model.

mod boundaries;
mod initial;
pub(super) mod parameters;

use super::model::{Bed, Heater, Model, Passage, Probe, Reactor, Stepping};
use super::state::OXYGEN;
use crate::error::Result;
use crate::numerics::grid::{Grid, Side};
use crate::numerics::vector::largest;
use crate::output::Warning;
use crate::scene::drive::Drive;
use crate::scene::timeline::Timeline;
use crate::scene::units::{Dimension, NONE, POWER_DENSITY, TIME};
use crate::scene::varying::{LARGEST, constant, drive};
use crate::scene::{Field, grid};

/// A fault names its cell in 24 bits.
const MAX_CELLS: f64 = 16_777_216.0;
const MAX_REGIONS: usize = 63;
const MAX_HEATERS: usize = 64;
const FRONT_CONVERSION: f64 = 0.5;
/// Beyond so many scale heights, the still atmosphere is no longer of this world.
const MAX_HEIGHT: f64 = 3.0;

pub(super) fn read(root: &Field) -> Result<Model> {
    let (axes, time) = (root.require("grid")?, root.require("time")?);
    let grid = grid::read(&axes, &["x", "y"], MAX_CELLS)?;
    time.keys(&["start", "end", "outputs", "step", "step_scale", "history"])?;
    let (timeline, air) = (Timeline::read(&time)?, parameters::air(root, &grid)?);
    let (span, upright) = ([timeline.start, timeline.end()], &grid.lines[grid.lines.len() - 1]);
    let per_height = air.gravity / (air.gas_constant * air.temperature);
    if largest(&upright.ends()) * per_height > MAX_HEIGHT {
        return Err(axes
            .error(format!("it reaches over {MAX_HEIGHT} scale heights of the atmosphere from {} = 0", upright.name)));
    }
    let (beds, painted) = regions(root, &grid)?;
    let (patches, face_patches) = boundaries::read(root, &grid, &air, span)?;
    let mut reactor = Reactor {
        still_pressures: (0..upright.count())
            .map(|own| air.pressure * (-upright.centre(own) * per_height).exp())
            .collect(),
        probes: grid::probes(root, &grid)?.into_iter().map(|(name, place)| Probe::new(name, place, &grid)).collect(),
        front: Side { axis: grid.lines.len() - 1, upper: true },
        front_conversion: front_conversion(root)?,
        is_explicit: root.choice_or_first("transport", &[("implicit", false), ("explicit", true)])?,
        heaters: Vec::new(),
        most_oxygen: 0.0,
        grid,
        air,
        beds,
        painted,
        patches,
        face_patches,
    };
    for item in root.list("sources", MAX_HEATERS)? {
        reactor.heaters.push(heater(&item, &reactor, span)?);
    }
    reactor.front = front(root, &reactor, span)?;
    let initial = initial::read(root, &reactor)?;
    let inlets =
        reactor.patches.iter().filter(|patch| patch.passage != Passage::Wall).map(|patch| patch.oxygen().largest());
    reactor.most_oxygen = inlets.fold(largest(&initial.fields[OXYGEN]).max(1.0 / LARGEST), f64::max);
    Ok(Model {
        has_outputs: time.get("outputs").is_some(),
        stepping: stepping(&time, span)?,
        history: time.count_or("history", 1..=10_000, 200)? as usize,
        snapshots: timeline.snapshots(root, 7 * reactor.grid.cells)?,
        time_unit: root.shown_unit(TIME),
        warnings: [hidden_regions(&reactor), parameters::slips(root)].concat(),
        reactor,
        initial,
        timeline,
    })
}

/// The scene's `bed`, and then one for each region; and each cell's.
fn regions(root: &Field, grid: &Grid) -> Result<(Vec<Bed>, Vec<u8>)> {
    let (first, values) = parameters::bed(&root.require("bed")?, "bed".into(), None)?;
    let (mut beds, mut painted) = (vec![first], vec![0; grid.cells]);
    for item in root.list("regions", MAX_REGIONS)? {
        item.keys(&[&["name", "bed"], &grid.names()[..]].concat())?;
        grid::fill(&mut painted, grid, &grid::block(&item, grid)?, beds.len() as u8);
        let name = grid::name(&item, "region", &Vec::from_iter(beds.iter().map(|bed| &bed.name)))?;
        beds.push(parameters::bed(&item.require("bed")?, name, Some(values))?.0);
    }
    Ok((beds, painted))
}

fn hidden_regions(reactor: &Reactor) -> Vec<Warning> {
    let hidden = (0..).zip(&reactor.beds).skip(1).filter(|(number, _)| !reactor.painted.contains(number));
    hidden
        .map(|(_, bed)| Warning::new("hidden_region", format!("{} is wholly painted over by later regions", bed.name)))
        .collect()
}

fn heater(item: &Field, reactor: &Reactor, span: [f64; 2]) -> Result<Heater> {
    let grid = &reactor.grid;
    item.keys(&[&["name", "power", "power_density", "time"], &grid.names()[..]].concat())?;
    let block = grid::block(item, grid)?;
    let volume: f64 = grid
        .lines
        .iter()
        .zip(&block)
        .map(|(line, range)| range.clone().map(|own| line.measure(own)).sum::<f64>())
        .product();
    let (kind, strength) = item.exactly_one(&["power", "power_density"])?;
    let density = match kind {
        "power" => constant(&strength, Dimension::of(&format!("W{}", grid.basis().0)), f64::MIN)? / volume,
        _ => constant(&strength, POWER_DENSITY, f64::MIN)?,
    };
    let factor = item
        .optional("time", |field| drive(field, Dimension::of(NONE), f64::MIN, Some(span)))?
        .unwrap_or(Drive::Constant(1.0));
    if density.abs() * factor.largest() > LARGEST {
        return Err(strength.error("is out of range"));
    }
    let taken = Vec::from_iter(
        reactor.patches.iter().map(|patch| &patch.name).chain(reactor.heaters.iter().map(|own| &own.name)),
    );
    Ok(Heater { name: grid::name(item, "heater", &taken)?, block, volume, density, drive: factor })
}

/// By default with the flow that the strongest patch drives, or else up the last axis.
fn front(root: &Field, reactor: &Reactor, span: [f64; 2]) -> Result<Side> {
    let grid = &reactor.grid;
    let push = |patch: usize| reactor.patches[patch].forcing().bounds(span).iter().sum::<f64>();
    let merit = |patch: usize| (reactor.patches[patch].passage == Passage::Forced, push(patch).abs());
    let driving = (0..reactor.patches.len()).filter(|&patch| push(patch) != 0.0);
    let strongest = driving.reduce(|best, patch| if merit(patch) > merit(best) { patch } else { best });
    let downstream = |patch: usize| {
        reactor.faces_of(patch).next().map(|(_, side)| if push(patch) > 0.0 { side.opposite() } else { side })
    };
    let default = strongest.and_then(downstream).unwrap_or(reactor.front);
    root.assume("front", grid.side_name(default));
    let names = Vec::from_iter(grid.sides().map(|side| grid.side_name(side)));
    let choices = Vec::from_iter(names.iter().map(String::as_str).zip(grid.sides()));
    Ok(root.optional("front", |field| field.choice("side", &choices))?.unwrap_or(default))
}

fn ratio_within(field: &Field, [least, most]: [f64; 2]) -> Result<f64> {
    let ratio = Some(field.ratio()?).filter(|own| (least..=most).contains(own));
    ratio.ok_or_else(|| field.error(format!("must be from {least} to {most}")))
}

fn front_conversion(root: &Field) -> Result<f64> {
    root.assume("front_conversion", FRONT_CONVERSION);
    Ok(root.optional("front_conversion", |field| ratio_within(field, [1e-3, 0.999]))?.unwrap_or(FRONT_CONVERSION))
}

fn stepping(time: &Field, span: [f64; 2]) -> Result<Stepping> {
    match time.at_most_one(&["step", "step_scale"])? {
        Some(("step", own)) => match own.positive(TIME)? {
            step if step < 1e-11 * largest(&span) => Err(own.error("it is too short for the length of the run")),
            step => Ok(Stepping::Fixed(step)),
        },
        Some((_, own)) => ratio_within(&own, [1e-3, 4.0]).map(Stepping::Adaptive),
        None => {
            time.assume("step_scale", 1);
            Ok(Stepping::Adaptive(1.0))
        }
    }
}
