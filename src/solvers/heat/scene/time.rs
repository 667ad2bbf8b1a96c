//! `time` and `initial`.

use rayon::prelude::*;

use crate::error::Result;
use crate::formats::number::significant;
use crate::scene::Field;
use crate::scene::timeline::{self, Timeline};
use crate::scene::units::{TEMPERATURE, TEMPERATURE_DIFFERENCE, TIME};
use crate::scene::varying::{Span, cell_values};
use crate::solvers::heat::cpu::extremes;
use crate::solvers::heat::law::Law;
use crate::solvers::heat::model::{Body, Loads, Material, Method, Tolerance, Transient};
use crate::solvers::heat::stepping::longest_step;

/// The state has room for temperatures of at most so many times the scene's own.
const HEADROOM: f64 = 1e6;

pub(super) fn span(field: &Field) -> Result<Span> {
    if !field.is_object() {
        return field
            .choice("time", &[("steady", None)])
            .map_err(|_| field.error("expected \"steady\", or an object such as {\"end\": \"10 s\"}"));
    }
    field.keys(&["start", "end", "outputs", "method", "step", "tolerance", "history"])?;
    timeline::span(field).map(Some)
}

pub(super) fn read(root: &Field, body: &Body, [start, end]: [f64; 2]) -> Result<Transient> {
    let field = root.require("time")?;
    let (step, mut methods) =
        (field.optional("step", |field| field.positive(TIME))?, [("rkl2", Method::Rkl2), ("euler", Method::Euler)]);
    methods.rotate_left(usize::from(step.is_some()));
    let (method, timeline) = (field.choice_or_first("method", &methods)?, Timeline::read(&field)?);
    let tolerance = match field.get("tolerance") {
        Some(own) if method == Method::Euler || step.is_some() => {
            return Err(own.error("only rkl2 without a fixed \"step\" controls its error"));
        }
        Some(own) if own.percentage().is_some() => Tolerance::Share(own.ratio()?),
        Some(own) => Tolerance::Kelvin(own.positive(TEMPERATURE_DIFFERENCE)?),
        None => Tolerance::Share(1e-5),
    };
    let snapshots = timeline.snapshots(root, body.unknowns())?;
    let (initial, history) =
        (initial(&root.require("initial")?, body)?, field.count_or("history", 1..=10_000, 100)? as usize);
    let largest = largest_level(body, &initial, end - start);
    let worst_limit = f64::INFINITY;
    let mut transient =
        Transient { timeline, method, step, tolerance, history, snapshots, initial, largest, worst_limit };
    let loads = body.loads(transient.just_after(body, start));
    if let Some(step) = step {
        let longest = longest_step(method, extremes(body, &transient.initial, &loads, |_| 0.0).limit());
        if step > longest {
            let limit = significant(longest * (1.0 - 5e-4), 4);
            return Err(field
                .require("step")?
                .error(format!("it is unstable: the limit is {limit} s. Leave it out to have it chosen")));
        }
    } else if method == Method::Euler {
        transient.worst_limit = self::worst_limit(body, &transient.initial, &loads);
    }
    Ok(transient)
}

/// The limit is followed from batch to batch, but where a property jumps, as at the end of melting, it falls within a step.
fn worst_limit(body: &Body, initial: &[f64], loads: &Loads) -> f64 {
    let of_laws = |material: &Material| Vec::from_iter(material.laws.iter().map(Law::stiffest_if_abrupt));
    let stiffest = Vec::from_iter(body.materials.iter().map(of_laws));
    if stiffest.iter().flatten().all(Option::is_none) {
        return f64::INFINITY;
    }
    let level = |(unknown, &level): (usize, &f64)| {
        let (cell, field) = body.split(unknown);
        stiffest[usize::from(body.painted[cell])][field].unwrap_or(level)
    };
    extremes(body, &Vec::from_iter(initial.iter().enumerate().map(level)), loads, |_| 0.0).limit()
}

/// The level of each unknown.
fn initial(field: &Field, body: &Body) -> Result<Vec<f64>> {
    let keys = &["temperature", "electron_temperature"][..body.fields()];
    field.keys(keys)?;
    let (lattice, mut levels) = (field.require("temperature")?, Vec::new());
    for key in keys {
        let (own, first) = (field.get(key).unwrap_or(lattice.clone()), levels.len());
        let temperatures = cell_values(&own, &body.grid, TEMPERATURE, 0.0)?;
        let law = |cell: usize| body.law(first + cell);
        let beyond = (0..body.grid.cells).into_par_iter().find_first(|&cell| !law(cell).holds_at(temperatures[cell]));
        if let Some(cell) = beyond {
            let (given, place) = (significant(temperatures[cell], 6), body.grid.describe(cell));
            return Err(own.error(format!("it is {given} K at {place}, but {}", body.range_of(first + cell))));
        }
        levels.par_extend(
            temperatures.par_iter().enumerate().map(|(cell, &temperature)| law(cell).level_of(temperature)),
        );
    }
    Ok(levels)
}

/// A power of two above any level to come: that of the hottest cell, were it to keep all the heat that it could get.
fn largest_level(body: &Body, initial: &[f64], duration: f64) -> f64 {
    let laws =
        || body.materials.iter().flat_map(|material| &material.laws).filter(|law| law.rows[0].conductivity > 0.0);
    let walls = body.patches.iter().flat_map(|patch| [patch.ambient.largest(), patch.surroundings.largest()]);
    let tables = laws().flat_map(|law| [law.ends[1].into(), law.range[1]]).filter(|end| end.is_finite());
    let scale = walls.chain(tables).fold(crate::numerics::vector::largest(initial), f64::max);
    let thinnest = body
        .grid
        .lines
        .iter()
        .flat_map(|line| (0..line.count()).map(|position| line.depth(position)))
        .fold(f64::MAX, f64::min);
    let sources = body.sources.iter().map(|source| {
        let shape = source.cellwise.as_deref().map_or(1.0, crate::numerics::vector::largest);
        (source.density * shape * source.drive.largest()).abs() / if source.side.is_some() { thinnest } else { 1.0 }
    });
    let heating: f64 = sources.chain(body.patches.iter().map(|patch| patch.flux.largest() / thinnest)).sum();
    let rise = heating * duration / laws().map(|law| law.capacity).fold(f64::MAX, f64::min);
    (2.0 * (scale + rise.min(HEADROOM * scale))).log2().ceil().exp2()
}
