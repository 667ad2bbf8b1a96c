//! The layers, and the probes against time.

use super::{FIELDS, Log};
use crate::output::{Content, Curve, Figure, Label, Layout};
use crate::scene::units::{TEMPERATURE, TIME};
use crate::solvers::heat::model::Model;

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

pub(in crate::solvers::heat) fn set_up(model: &Model) -> Vec<Figure> {
    let layout = Layout {
        grid: &model.body.grid,
        painted: &model.body.painted,
        names: model.body.materials.iter().map(|material| material.name.clone()).collect(),
        rim: &[],
        probes: model.probes.iter().map(|probe| &probe.place[..]).collect(),
    };
    layout.figures("layers", "Materials and probes")
}
