//! The fields at a few times, thinned for the report.

use glam::DVec2;

use super::contour;
use super::readings::FIELDS;
use crate::formats::number::significant;
use crate::numerics::grid::{Grid, Line};
use crate::output::{Content, Curve, Figure, Label, Shading};
use crate::solvers::porous::model::{Model, Reactor};
use crate::solvers::porous::properties::Cell;
use crate::solvers::porous::state::{CONVERSION, OXYGEN, SOLID, State};

pub(super) const PICTURES: usize = 4;
/// The most cells along an axis: of a line, and of a map.
const DETAIL: [usize; 2] = [2048, 256];
/// Along the longer axis.
const ARROWS: f64 = 22.0;
/// The fluxes along two axes follow these.
const SHOWN: [usize; 3] = [SOLID, OXYGEN, CONVERSION];

/// The name, the meaning and the unit of what is shown; the flow comes last.
fn pictured(field: usize) -> (&'static str, &'static str, &'static str) {
    SHOWN.get(field).map_or(("mass_flux", "flow of gas", "kg/m2/s"), |&own| FIELDS[own])
}

/// So many cells along an axis are shown by the middle one.
fn stride(grid: &Grid, line: &Line) -> usize {
    line.count().div_ceil(DETAIL[grid.lines.len() - 1])
}

fn thinned(grid: &Grid) -> Grid {
    let thin = |line: &Line| {
        let edges = line.edges[..line.count()].iter().step_by(stride(grid, line)).copied().chain([line.ends()[1]]);
        Line { name: line.name, edges: edges.collect() }
    };
    Grid::new(grid.lines.iter().map(thin).collect())
}

/// The time, and then field after field. Where there is no fuel, the conversion is undefined.
pub(super) fn take(reactor: &Reactor, time: f64, state: &State) -> Vec<f64> {
    let (grid, thin) = (&reactor.grid, thinned(&reactor.grid));
    let middle = |cell: usize| {
        let offset = |(axis, line): (usize, &Line)| {
            line.locate(thin.lines[axis].centre(thin.position(cell, axis))).0 * grid.strides[axis]
        };
        reactor.cell(state, grid.lines.iter().enumerate().map(offset).sum())
    };
    let cells = Vec::from_iter((0..thin.cells).map(middle));
    let shown = |field: usize, cell: &Cell| {
        if field == CONVERSION && cell.bed().fuel == 0.0 { f64::NAN } else { reactor.shown(field, cell.value(field)) }
    };
    let fields = SHOWN.iter().flat_map(|&field| cells.iter().map(move |cell| shown(field, cell)));
    [time]
        .into_iter()
        .chain(fields)
        .chain((0..2).flat_map(|axis| cells.iter().map(move |cell| cell.mean_flux(axis))))
        .collect()
}

/// Their lengths grow with the root of the flux, so that a weak flow shows too.
fn arrows(grid: &Grid, flux: impl Fn(usize) -> DVec2) -> Vec<[[f64; 2]; 2]> {
    let [low, high] = [0, 1].map(|end| DVec2::from([0, 1].map(|axis| grid.lines[axis].ends()[end])));
    let counts = ((high - low) * ARROWS / (high - low).max_element()).round().max(DVec2::ONE);
    let (pitch, counts) = ((high - low) / counts, counts.as_uvec2());
    let centres = (0..counts.x * counts.y)
        .map(|own| low + pitch * (DVec2::new((own / counts.y).into(), (own % counts.y).into()) + 0.5));
    let flows = Vec::from_iter(
        centres.map(|at| (at, flux(grid.lines[0].locate(at.x).0 * grid.strides[0] + grid.lines[1].locate(at.y).0))),
    );
    let fastest = flows.iter().map(|own| own.1.length()).fold(0.0, f64::max);
    let arrow = |&(at, flow): &(DVec2, DVec2)| {
        let half = 0.42 * pitch.max_element() * flow / (flow.length() * fastest).sqrt();
        [-half, 0.3 * half + 0.35 * half.perp(), 0.3 * half - 0.35 * half.perp()]
            .map(|tail| [at + tail, at + half].map(<[f64; 2]>::from))
    };
    flows.iter().filter(|own| own.1.length() > 1e-3 * fastest).flat_map(arrow).collect()
}

fn when(model: &Model, row: &[f64]) -> String {
    format!("{} {}", significant(model.time_unit.shown_value(row[0]), 3), model.time_unit.label)
}

/// The maps of one field share their colours.
fn maps(model: &Model, grid: &Grid, rows: &[Vec<f64>], field: usize) -> Vec<Figure> {
    let (name, what, unit) = pictured(field);
    let of = |row: &[f64], field: usize| row[1 + field * grid.cells..][..grid.cells].to_vec();
    let map = |row: &Vec<f64>| {
        let [conversion, across, along] = [2, 3, 4].map(|field| of(row, field));
        let flux = |cell: usize| DVec2::new(across[cell], along[cell]);
        if field == SHOWN.len() {
            return (Vec::from_iter((0..grid.cells).map(|cell| flux(cell).length())), arrows(grid, flux));
        }
        (
            of(row, field),
            contour::of(grid, &conversion, model.reactor.front_conversion, |cell| conversion[cell].is_finite()),
        )
    };
    let maps = Vec::from_iter(rows.iter().map(map));
    let range = [f64::min, f64::max].map(|pick| maps.iter().flat_map(|own| &own.0).copied().fold(f64::NAN, pick));
    let figure = |number: usize, (values, lines): (Vec<f64>, Vec<_>)| Figure {
        name: format!("picture.{name}.{number}"),
        title: format!(
            "The {what} at {}{}",
            when(model, &rows[number - 1]),
            if field < SHOWN.len() && !lines.is_empty() { ", and the front" } else { "" }
        ),
        x: Label::new(grid.lines[0].name, "m"),
        y: Label::new(grid.lines[1].name, "m"),
        content: Content::Map {
            x_edges: grid.lines[0].edges.clone(),
            y_edges: grid.lines[1].edges.clone(),
            values,
            range: Some(range),
            label: Label::new(&name.replace('_', " "), unit),
            shading: if unit == "K" { Shading::Temperatures } else { Shading::Levels },
            lines,
        },
    };
    (1..).zip(maps).map(|(number, map)| figure(number, map)).collect()
}

fn profiles(model: &Model, line: &Line, rows: &[Vec<f64>], field: usize) -> Figure {
    let (name, what, unit) = pictured(field);
    let curve = |row: &Vec<f64>| {
        let points = (0..line.count()).map(|cell| [line.centre(cell), row[1 + field * line.count() + cell]]);
        Curve::line(&when(model, row), points.collect())
    };
    Figure {
        name: format!("picture.{name}"),
        title: format!("The {what}"),
        x: Label::new(line.name, "m"),
        y: Label::new(&name.replace('_', " "), unit),
        content: Content::Curves { curves: rows.iter().map(curve).collect(), logarithmic: false },
    }
}

/// In two dimensions, a map of each field at each time, with the front drawn in.
pub(super) fn figures(model: &Model, rows: &[Vec<f64>]) -> Vec<Figure> {
    let (grid, fields) = (thinned(&model.reactor.grid), 0..=SHOWN.len());
    match &grid.lines[..] {
        _ if rows.is_empty() => Vec::new(),
        [line] => fields.map(|field| profiles(model, line, rows, field)).collect(),
        _ => fields.flat_map(|field| maps(model, &grid, rows, field)).collect(),
    }
}
