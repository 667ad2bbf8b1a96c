//! Grids of coloured cells: values, or the regions of a set-up.

use super::Unit;
use super::canvas::{Canvas, Frame};
use super::colours::{self, Colour, INK};
use super::scale::Scale;
use crate::output::{Section, Shading};

const TRACK: Colour = Colour::hex(0xb4341f);
/// Regions are pale, so that what is drawn on them stands out.
const TINT: f64 = 0.38;

pub(super) fn map(
    edges: [&[f64]; 2],
    values: &[f64],
    range: Option<[f64; 2]>,
    shading: Shading,
    lines: &[[[f64; 2]; 2]],
    is_to_scale: bool,
    [x, y, colour]: [Unit; 3],
) -> Canvas {
    let along = |edges: &[f64], unit| match shading {
        Shading::Amounts => Scale::over_edges(edges, unit),
        _ => Scale::linear(edges[0], edges[edges.len() - 1], unit),
    };
    let (x, y) = (along(edges[0], x), along(edges[1], y));
    let levels = values.iter().copied().chain(range.into_iter().flatten());
    let (colour, gradient) = match shading {
        Shading::Amounts => (Scale::over_values(values, colour, 1.0), colorous::VIRIDIS),
        Shading::Temperatures => (Scale::around(levels, colour, 0.0), colorous::INFERNO),
        Shading::Levels => (Scale::around(levels, colour, 0.0), colorous::VIRIDIS),
        Shading::Occupations => (Scale::linear(0.0, 1.0, colour), colorous::GREYS),
    };
    let mut canvas = Canvas::new(if is_to_scale { Frame::to_scale(&x, &y) } else { Frame::NARROW }, &x, &y);
    let paint = |share: f64| Colour::along(gradient, share);
    let bin = |edges: &[f64], value: f64| edges[1..edges.len() - 1].partition_point(|&edge| edge <= value);
    canvas.fill(|u, v| {
        let value = values[bin(edges[0], x.value(u)) * (edges[1].len() - 1) + bin(edges[1], y.value(v))];
        (value > 0.0 || shading != Shading::Amounts && !value.is_nan()).then(|| paint(colour.share(value)))
    });
    canvas.lines(lines.iter().map(|line| line.map(|[a, b]| [x.share(a), y.share(b)])), Colour::WHITE, 1.0);
    canvas.colour_bar(&colour, paint);
    canvas
}

pub(super) fn section(section: &Section, x: Unit, y: Unit) -> Canvas {
    let (x, y) = (Scale::linear(section.low[0], section.high[0], x), Scale::linear(section.low[1], section.high[1], y));
    let mut canvas = Canvas::new(Frame::to_scale(&x, &y), &x, &y);
    let tints = Vec::from_iter(colours::distinct(section.regions.len()).map(|colour| colour.tint(TINT)));
    let (rows, columns) = (section.rows, section.cells.len() / section.rows);
    canvas.fill(|u, v| {
        tints.get(section.cells[(u * columns as f64) as usize * rows + (v * rows as f64) as usize]?).copied()
    });
    section.regions.iter().zip(tints).for_each(|(label, tint)| canvas.explain(label, tint));

    let place = |[a, b]: [f64; 2]| [x.share(a), y.share(b)];
    canvas.lines(section.tracks.iter().map(|track| track.map(place)), TRACK.tint(0.75), 0.5);
    section.dots.iter().for_each(|&dot| canvas.dot(place(dot), INK, if section.source.is_some() { 1.3 } else { 3.5 }));
    if let Some(source) = section.source {
        canvas.dot(place(source), TRACK, 4.0);
        canvas.explain("source and tracks", TRACK);
    }
    if !section.dots.is_empty() {
        canvas.explain(if section.source.is_some() { "collisions" } else { "probes" }, INK);
    }
    canvas
}
