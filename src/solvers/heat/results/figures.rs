//! The layers, and the probes against time.

use std::cmp::Reverse;

use super::{FIELDS, Log};
use crate::numerics::spline::interval;
use crate::output::{Content, Curve, Figure, Label, Section};
use crate::scene::units::{LENGTH, TEMPERATURE, TIME};
use crate::solvers::heat::model::{Body, Model};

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

/// The first cell of the plane along two axes that has the most materials, and among those is nearest the middle.
fn richest_plane(body: &Body, along: [usize; 2]) -> usize {
    let grid = &body.grid;
    let Some(normal) = (0..grid.lines.len()).find(|axis| !along.contains(axis)) else { return 0 };
    let mut materials = vec![0u64; grid.lines[normal].count()];
    (0..grid.cells).for_each(|cell| materials[grid.position(cell, normal)] |= 1 << body.painted[cell]);
    let merit = |&plane: &usize| (materials[plane].count_ones(), Reverse(plane.abs_diff(materials.len() / 2)));
    (0..materials.len()).max_by_key(merit).unwrap_or(0) * grid.strides[normal]
}

/// A cut along each two axes, with the probes as dots. One axis is drawn as a strip.
pub(in crate::solvers::heat) fn set_up(model: &Model) -> Vec<Figure> {
    let (body, lines) = (&model.body, &model.body.grid.lines);
    let ends = |axis: usize| [lines[axis].edges[0], lines[axis].edges[lines[axis].count()]];
    let view = |&[across, up]: &[usize; 2]| {
        let ([left, right], is_strip, first) = (ends(across), across == up, richest_plane(body, [across, up]));
        let [bottom, top] = if is_strip { [0.0, (right - left) / 5.0] } else { ends(up) };
        let offset = |axis: usize, pixel: usize| {
            let [low, high] = ends(axis);
            interval(&lines[axis].edges, low + (pixel as f64 + 0.5) / PIXELS as f64 * (high - low))
                * body.grid.strides[axis]
        };
        let material = |pixel: usize| {
            let cell = first + offset(across, pixel / PIXELS) + if is_strip { 0 } else { offset(up, pixel % PIXELS) };
            Some(usize::from(body.painted[cell]))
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
