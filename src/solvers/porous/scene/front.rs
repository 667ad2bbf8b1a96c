//! `front` and `front_conversion`.

use super::parameters::ratio_within;
use crate::error::Result;
use crate::numerics::grid::Side;
use crate::scene::Field;
use crate::solvers::porous::model::{Passage, Reactor};

const CONVERSION: f64 = 0.5;

/// By default with the flow that the strongest patch drives, or else up the last axis.
pub(super) fn side(root: &Field, reactor: &Reactor, span: [f64; 2]) -> Result<Side> {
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

pub(super) fn conversion(root: &Field) -> Result<f64> {
    root.assume("front_conversion", CONVERSION);
    Ok(root.optional("front_conversion", |field| ratio_within(field, [1e-3, 0.999]))?.unwrap_or(CONVERSION))
}
