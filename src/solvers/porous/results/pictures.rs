//! The fields at a few times, thinned for the report.

use glam::DVec2;

use super::contour;
use super::readings::FIELDS;
use crate::formats::number::significant;
use crate::numerics::grid::{Grid, Line};
use crate::output::{Content, Curve, Figure, Label, Shading};
use crate::solvers::porous::model::Reactor;
use crate::solvers::porous::state::{CONVERSION, OXYGEN, SOLID, State};

pub(super) const PICTURES: usize = 4;
/// The most cells along an axis: of a line, and of a map.
const DETAIL: [usize; 2] = [2048, 256];
/// Along the longer axis.
const ARROWS: f64 = 22.0;
/// The fluxes along two axes follow these.
const SHOWN: [usize; 3] = [SOLID, OXYGEN, CONVERSION];
const MASS_FLUX: &str = "kg/m2/s";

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

/// The time, and then field after field.
pub(super) fn take(reactor: &Reactor, time: f64, state: &State) -> Vec<f64> {
    let (grid, thin) = (&reactor.grid, thinned(&reactor.grid));
    let middle = |cell: usize| {
        let offset = |(axis, line): (usize, &Line)| {
            line.locate(thin.lines[axis].centre(thin.position(cell, axis))).0 * grid.strides[axis]
        };
        reactor.cell(state, grid.lines.iter().enumerate().map(offset).sum())
    };
    let cells = Vec::from_iter((0..thin.cells).map(middle));
    let fields = SHOWN.iter().flat_map(|&field| cells.iter().map(move |cell| reactor.shown(field, cell.value(field))));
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

fn maps(grid: &Grid, number: usize, row: &[f64]) -> Vec<Figure> {
    let fields = Vec::from_iter(row[1..].chunks(grid.cells));
    let (flux, front) =
        (|cell: usize| DVec2::new(fields[3][cell], fields[4][cell]), contour::of(grid, fields[2], |_| true));
    let figure = |(name, what, unit): (&str, &str, &str), values: Vec<f64>, lines: Vec<[[f64; 2]; 2]>| Figure {
        name: format!("picture.{name}.{number}"),
        title: format!("The {what} at {} s", significant(row[0], 4)),
        x: Label::new(grid.lines[0].name, "m"),
        y: Label::new(grid.lines[1].name, "m"),
        content: Content::Map {
            x_edges: grid.lines[0].edges.clone(),
            y_edges: grid.lines[1].edges.clone(),
            values,
            label: Label::new(&name.replace('_', " "), unit),
            shading: if unit == "K" { Shading::Temperatures } else { Shading::Levels },
            lines,
        },
    };
    let sizes = (0..grid.cells).map(|cell| flux(cell).length()).collect();
    let flow = figure(("mass_flux", "flow of gas", MASS_FLUX), sizes, arrows(grid, flux));
    SHOWN
        .iter()
        .zip(&fields)
        .map(|(&field, values)| figure(FIELDS[field], values.to_vec(), front.clone()))
        .chain([flow])
        .collect()
}

fn profiles(line: &Line, rows: &[Vec<f64>]) -> Vec<Figure> {
    let figure = |(field, (name, what, unit)): (usize, (&str, &str, &str))| {
        let curve = |row: &Vec<f64>| {
            let points = (0..line.count()).map(|cell| [line.centre(cell), row[1 + field * line.count() + cell]]);
            Curve::line(&format!("{} s", significant(row[0], 4)), points.collect())
        };
        Figure {
            name: format!("picture.{name}"),
            title: format!("The {what}"),
            x: Label::new(line.name, "m"),
            y: Label::new(&name.replace('_', " "), unit),
            content: Content::Curves { curves: rows.iter().map(curve).collect(), logarithmic: false },
        }
    };
    SHOWN
        .map(|field| FIELDS[field])
        .into_iter()
        .chain([("mass_flux", "flow of gas", MASS_FLUX)])
        .enumerate()
        .map(figure)
        .collect()
}

/// In two dimensions, a map of each field at each time, with the front drawn in.
pub(super) fn figures(reactor: &Reactor, rows: &[Vec<f64>]) -> Vec<Figure> {
    let grid = thinned(&reactor.grid);
    match &grid.lines[..] {
        _ if rows.is_empty() => Vec::new(),
        [line] => profiles(line, rows),
        _ => {
            let by_time = Vec::from_iter((1..).zip(rows).map(|(number, row)| maps(&grid, number, row)));
            (0..=SHOWN.len()).flat_map(|field| by_time.iter().map(move |own| own[field].clone())).collect()
        }
    }
}
