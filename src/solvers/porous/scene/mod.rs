//! Reading a scene into a model.

mod boundaries;
mod doubts;
mod front;
mod initial;
pub(super) mod parameters;
mod sources;

use super::model::{Bed, Model, Passage, Probe, Reactor, Stepping};
use super::state::OXYGEN;
use crate::error::Result;
use crate::numerics::grid::{Grid, Side};
use crate::numerics::vector::largest;
use crate::scene::sources::MAX_SOURCES;
use crate::scene::timeline::Timeline;
use crate::scene::units::TIME;
use crate::scene::varying::LARGEST;
use crate::scene::{Field, grid};
use parameters::ratio_within;

/// A fault names its cell in 24 bits.
const MAX_CELLS: f64 = 16_777_216.0;
const MAX_REGIONS: usize = 63;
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
        front_conversion: front::conversion(root)?,
        is_explicit: root.choice_or_first("transport", &[("implicit", false), ("explicit", true)])?,
        sources: Vec::new(),
        most_oxygen: 0.0,
        grid,
        air,
        beds,
        painted,
        patches,
        face_patches,
    };
    for item in root.list("sources", MAX_SOURCES)? {
        reactor.sources.push(sources::read(&item, &reactor, span)?);
    }
    reactor.front = front::side(root, &reactor, span)?;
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
        warnings: doubts::warnings(root, &reactor),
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
