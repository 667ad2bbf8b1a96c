//! Figures as SVG, and that as PNG.

mod canvas;
mod colours;
mod curves;
mod maps;
mod png;
mod scale;
mod surface;
mod text;

use std::io;

use super::display::with_unit;
use super::{Content, Figure, Label};
use crate::scene::units::{Choice, Units};

pub(super) struct Plot {
    /// Of its files.
    pub stem: String,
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
    (with_unit(&label.name, &unit.label), unit)
}

impl Plot {
    pub fn new(figure: &Figure, stem: String, units: &Units) -> Self {
        let (x, y) = (shown(&figure.x, units), shown(&figure.y, units));
        let canvas = match &figure.content {
            Content::Steps { edges, series, from_zero } => curves::steps(edges, series, *from_zero, x, y),
            Content::Map { x_edges, y_edges, values, range, label, shading, lines } => {
                let is_to_scale = figure.x.unit == figure.y.unit;
                let labels = [x, y, shown(label, units)];
                maps::map([x_edges, y_edges], values, *range, *shading, lines, is_to_scale, labels)
            }
            Content::Section(section) => maps::section(section, x, y),
            Content::Curves { curves: own, logarithmic } => curves::chart(own, *logarithmic, x, y),
            Content::Sweep { curves: own, words } => curves::sweep(own, words, x, y),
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
        Self { stem, title: figure.title.clone(), svg: canvas.finish(&figure.title) }
    }

    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        png::render(&self.svg)
    }
}
