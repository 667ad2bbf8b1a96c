//! `time`.

use super::initial;
use crate::error::Result;
use crate::formats::number::significant;
use crate::numerics::vector;
use crate::scene::Field;
use crate::scene::timeline::{self, Timeline};
use crate::scene::units::{TEMPERATURE_DIFFERENCE, TIME};
use crate::scene::varying::Span;
use crate::solvers::heat::law::Law;
use crate::solvers::heat::model::{Body, Loads, Material, Method, Tolerance, Transient};
use crate::solvers::heat::passes::longest_step;
use crate::solvers::heat::survey::Extremes;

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
        (initial::read(&root.require("initial")?, body)?, field.count_or("history", 1..=10_000, 100)? as usize);
    let largest = largest_level(body, &initial, end - start);
    let worst_limit = f64::INFINITY;
    let mut transient =
        Transient { timeline, method, step, tolerance, history, snapshots, initial, largest, worst_limit };
    let loads = body.loads(transient.just_after(body, start));
    if let Some(step) = step {
        let longest = longest_step(method, Extremes::of(body, &transient.initial, &loads, |_| 0.0).limit());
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
    Extremes::of(body, &Vec::from_iter(initial.iter().enumerate().map(level)), loads, |_| 0.0).limit()
}

/// A power of two above any level to come: that of the hottest cell, were it to keep all the heat that it could get.
fn largest_level(body: &Body, initial: &[f64], duration: f64) -> f64 {
    let laws =
        || body.materials.iter().flat_map(|material| &material.laws).filter(|law| law.rows[0].conductivity > 0.0);
    let walls = body.patches.iter().flat_map(|patch| [patch.ambient.largest(), patch.surroundings.largest()]);
    let tables = laws().flat_map(|law| [law.ends[1].into(), law.range[1]]).filter(|end| end.is_finite());
    let scale = walls.chain(tables).fold(vector::largest(initial), f64::max);
    let thinnest = body
        .grid
        .lines
        .iter()
        .flat_map(|line| (0..line.count()).map(|position| line.depth(position)))
        .fold(f64::MAX, f64::min);
    let sources = body.sources.iter().map(|source| {
        let shape = source.cellwise.as_deref().map_or(1.0, vector::largest);
        (source.density * shape * source.drive.largest()).abs() / if source.side.is_some() { thinnest } else { 1.0 }
    });
    let heating: f64 = sources.chain(body.patches.iter().map(|patch| patch.flux.largest() / thinnest)).sum();
    let rise = heating * duration / laws().map(|law| law.capacity).fold(f64::MAX, f64::min);
    (2.0 * (scale + rise.min(HEADROOM * scale))).log2().ceil().exp2()
}
