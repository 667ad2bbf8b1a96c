//! The layers, and the probes against time.

use glam::DVec2;

use super::{FIELDS, Log};
use crate::output::{Content, Curve, Figure, Label, Section};
use crate::scene::units::{LENGTH, TEMPERATURE, TIME};
use crate::solvers::heat::model::Model;

const PIXELS: usize = 400;

pub(super) fn histories(model: &Model, log: &Log) -> Vec<Figure> {
    let figure = |(field, (prefix, what)): (usize, &(&str, &str))| {
        let curve = |(column, probe): (usize, &crate::solvers::heat::probes::Probe)| {
            Curve::line(&probe.name, log.history.iter().map(|row| [row[0], row[column]]).collect())
        };
        Figure {
            name: format!("{prefix}probes"),
            title: format!("The {what} at the probes"),
            x: Label::new("time", TIME.unit),
            y: Label::new(what, TEMPERATURE.unit),
            content: Content::Curves {
                curves: (1 + field * model.probes.len()..).zip(&model.probes).map(curve).collect(),
                logarithmic: false,
            },
        }
    };
    FIELDS.iter().enumerate().take(if log.history.len() > 1 { model.body.fields() } else { 0 }).map(figure).collect()
}

/// A cut through the middle along each two axes, with the probes as dots. One axis is drawn as a strip.
pub(in crate::solvers::heat) fn set_up(model: &Model) -> Vec<Figure> {
    let (body, lines) = (&model.body, &model.body.grid.lines);
    let ends = |axis: usize| [lines[axis].edges[0], lines[axis].edges[lines[axis].count()]];
    let view = |&[across, up]: &[usize; 2]| {
        let ([left, right], is_strip) = (ends(across), across == up);
        let [bottom, top] = if is_strip { [0.0, (right - left) / 5.0] } else { ends(up) };
        let material = |pixel: usize| {
            let share = (DVec2::new((pixel / PIXELS) as f64, (pixel % PIXELS) as f64) + 0.5) / PIXELS as f64;
            let position = |axis: usize| {
                let (share, [low, high]) = (
                    if axis == across {
                        share.x
                    } else if axis == up {
                        share.y
                    } else {
                        0.5
                    },
                    ends(axis),
                );
                crate::numerics::spline::interval(&lines[axis].edges, low + share * (high - low))
            };
            Some(usize::from(
                body.painted[(0..lines.len()).map(|axis| position(axis) * body.grid.strides[axis]).sum::<usize>()],
            ))
        };
        let section = Section {
            low: [left, bottom],
            high: [right, top],
            rows: PIXELS,
            cells: (0..PIXELS * PIXELS).map(material).collect(),
            regions: body.materials.iter().map(|material| material.name.clone()).collect(),
            tracks: Vec::new(),
            dots: model
                .probes
                .iter()
                .map(|probe| [probe.place[across], if is_strip { top / 2.0 } else { probe.place[up] }])
                .collect(),
            source: None,
        };
        let [x, y] = [lines[across].name, if is_strip { "" } else { lines[up].name }];
        let name = if lines.len() == 3 { format!("layers_{x}{y}") } else { "layers".into() };
        Figure {
            name,
            title: "Materials and probes".into(),
            x: Label::new(x, LENGTH.unit),
            y: Label::new(y, LENGTH.unit),
            content: Content::Section(section),
        }
    };
    [&[[0, 0]][..], &[[0, 1]], &[[0, 2], [1, 2], [0, 1]]][lines.len() - 1].iter().map(view).collect()
}
