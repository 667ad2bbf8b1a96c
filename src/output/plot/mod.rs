//! Figures as SVG, and that as PNG.

mod canvas;
mod curves;
mod png;
mod scale;
mod surface;

use std::io;

use super::figure::{Section, Series};
use super::{Content, Figure, Label, Shading};
use crate::scene::units::{Choice, NONE, Units};
use canvas::{Canvas, Frame, INK};
use scale::Scale;

/// Okabe and Ito's colours, which colour-blind readers can tell apart, and three more.
const PALETTE: [&str; 10] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#7f3c8d", "#a6a600", "#8c564b"];
const TRACK: &str = "#b4341f";

pub(super) struct Plot {
    pub name: String,
    pub title: String,
    pub svg: String,
}

/// The text of a label, and its unit as shown.
type Unit = (String, Choice);

fn shown(label: &Label, units: &Units) -> Unit {
    let mut unit = units.shown(&label.unit);
    for per in label.per.iter().map(|per| units.shown(per)) {
        unit.label = format!("{}/{}", unit.label, per.label);
        unit.factor /= per.factor;
    }
    (if unit.label == NONE { label.name.clone() } else { format!("{} [{}]", label.name, unit.label) }, unit)
}

impl Plot {
    pub fn new(figure: &Figure, units: &Units) -> Self {
        let (x, y) = (shown(&figure.x, units), shown(&figure.y, units));
        let canvas = match &figure.content {
            Content::Steps { edges, series, from_zero } => steps(edges, series, x, y, *from_zero),
            Content::Map { x_edges, y_edges, values, range, label, shading, lines } => {
                let to_scale = figure.x.unit == figure.y.unit;
                map([x_edges, y_edges], values, *range, [x, y, shown(label, units)], to_scale, *shading, lines)
            }
            Content::Section(content) => section(content, x, y),
            Content::Curves { curves: own, logarithmic } => curves::chart(own, *logarithmic, x, y),
            Content::Comparison { curves: own, words } => curves::comparison(own, words, x, y),
            Content::Ratios { curves: own, rows } => curves::ratios(own, rows, x, y),
            Content::Plan { low, high, curves: own, backdrop } => {
                let backdrop = backdrop.as_ref().map(|backdrop| (backdrop, shown(&backdrop.label, units)));
                curves::plan([*low, *high], own, backdrop, x, y)
            }
            Content::Contours { surface, values, label } => {
                surface::contours(surface, values, [x, y, shown(label, units)])
            }
            Content::Mesh { surface, marks } => surface::mesh(surface, marks, x, y),
        };
        Self { name: figure.name.clone(), title: figure.title.clone(), svg: canvas.finish(&figure.title) }
    }

    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        png::render(&self.svg)
    }
}

/// Histograms, each in a band of one standard error.
fn steps(edges: &[f64], series: &[Series], x: Unit, y: Unit, from_zero: bool) -> Canvas {
    let values: Vec<f64> = series.iter().flat_map(|series| series.values.clone()).collect();
    let y = if from_zero { Scale::over_values(&values, y, 1.06) } else { Scale::around(values.into_iter(), y, 0.04) };
    let x = Scale::over_edges(edges, x);
    let mut canvas = Canvas::new(Frame::WIDE, &x, &y);
    for (series, colour) in series.iter().zip(PALETTE) {
        let outline = |sigmas: f64| -> Vec<[f64; 2]> {
            let level = |bin: usize| series.values[bin] + sigmas * series.sigmas[bin].max(0.0);
            (0..series.values.len())
                .flat_map(|bin| [bin, bin + 1].map(|edge| [x.share(edges[edge]), y.share(level(bin))]))
                .collect()
        };
        let band: Vec<[f64; 2]> = outline(1.0).into_iter().chain(outline(-1.0).into_iter().rev()).collect();
        canvas.path(&band, &format!(r#"fill="{colour}" fill-opacity="0.25""#));
        canvas.path(
            &outline(0.0),
            &format!(r#"fill="none" stroke="{colour}" stroke-width="1.4" stroke-linejoin="round""#),
        );
    }
    canvas.legend(
        series
            .iter()
            .zip(PALETTE)
            .filter(|(series, _)| !series.label.is_empty())
            .map(|(series, colour)| (&*series.label, colour, 1.0)),
    );
    canvas
}

fn map(
    edges: [&[f64]; 2],
    values: &[f64],
    range: Option<[f64; 2]>,
    [x, y, colour]: [Unit; 3],
    to_scale: bool,
    shading: Shading,
    lines: &[[[f64; 2]; 2]],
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
    let frame = Frame::with_aspect(if to_scale { y.span() / x.span() } else { 0.7 });
    let mut canvas = Canvas::new(frame, &x, &y);
    let paint = |share: f64| gradient.eval_continuous(share.clamp(0.0, 1.0)).into_array();
    let bin = |edges: &[f64], value: f64| edges[1..edges.len() - 1].partition_point(|&edge| edge <= value);
    canvas.raster(frame, |u, v| {
        let value = values[bin(edges[0], x.value(u)) * (edges[1].len() - 1) + bin(edges[1], y.value(v))];
        (value > 0.0 || shading != Shading::Amounts && !value.is_nan()).then(|| paint(colour.share(value)))
    });
    if !lines.is_empty() {
        let placed = lines.iter().map(|line| line.map(|[a, b]| [x.share(a), y.share(b)]));
        canvas.lines(placed, r##"fill="none" stroke="#fff" stroke-width="1" stroke-linecap="round""##);
    }
    canvas.colour_bar(&colour, paint);
    canvas
}

fn section(section: &Section, x: Unit, y: Unit) -> Canvas {
    const TINT: f64 = 0.38;
    let (x, y) = (Scale::linear(section.low[0], section.high[0], x), Scale::linear(section.low[1], section.high[1], y));
    let frame = Frame::with_aspect(y.span() / x.span());
    let mut canvas = Canvas::new(frame, &x, &y);
    let tints = PALETTE.map(|hex| {
        let channel = |at: usize| f64::from(u8::from_str_radix(&hex[at..at + 2], 16).unwrap_or_default());
        [1, 3, 5].map(|at| (255.0 - TINT * (255.0 - channel(at))) as u8)
    });
    let (rows, columns) = (section.rows, section.cells.len() / section.rows);
    canvas.raster(frame, |u, v| {
        section.cells[(u * columns as f64) as usize * rows + (v * rows as f64) as usize]
            .map(|region| tints[region % PALETTE.len()])
    });
    let place = |[a, b]: [f64; 2]| [x.share(a), y.share(b)];
    for track in &section.tracks {
        canvas.lines(
            [track.map(place)],
            &format!(r#"fill="none" stroke="{TRACK}" stroke-width="0.7" stroke-opacity="0.6""#),
        );
    }
    section.dots.iter().for_each(|&dot| canvas.dot(place(dot), if section.source.is_some() { 1.5 } else { 3.5 }, INK));
    section.source.iter().for_each(|&source| canvas.dot(place(source), 4.0, TRACK));
    let regions = section.regions.iter().zip(PALETTE).map(|(label, colour)| (label.as_str(), colour, TINT));
    let more = (section.regions.len() > PALETTE.len()).then_some(("… the colours repeat", "#ffffff", 0.0));
    let marks = match section.source {
        Some(_) => vec![("source and tracks", TRACK, 1.0), ("collisions", INK, 1.0)],
        None => Vec::from_iter(section.dots.first().map(|_| ("probes", INK, 1.0))),
    };
    canvas.legend(regions.chain(more).chain(marks));
    canvas
}
