//! Pictures of the plate and of its history.

use super::fields::{self, FIELDS, Field, Fields};
use super::log::{Gauge, Log};
use crate::output::{Content, Curve, Figure, Label, Mark};
use crate::scene::units::{FORCE, LENGTH, PRESSURE, TIME};
use crate::solvers::plate::model::Model;
use crate::solvers::plate::scene::Footprint;
use crate::solvers::plate::supports::Kind;

fn plan_view(name: &str, title: String, content: Content) -> Figure {
    Figure { name: name.into(), title, x: Label::new("x", LENGTH.unit), y: Label::new("y", LENGTH.unit), content }
}

pub(crate) fn set_up(model: &Model) -> Figure {
    let (setup, at) = (&model.setup, |node: u32| model.setup.mesh.nodes[node as usize]);
    let supports = [(Kind::Simple, "simply supported"), (Kind::Clamped, "clamped"), (Kind::Symmetry, "symmetry")].map(
        |(kind, label)| {
            let own = || setup.supports.iter().filter(|support| support.kind == kind);
            let lines = own().flat_map(|support| &support.edges).map(|edge| edge.map(at)).collect();
            Mark { label, lines, dots: own().flat_map(|support| &support.points).copied().map(at).collect() }
        },
    );
    let mut loads = Mark { label: "patch and point loads", lines: Vec::new(), dots: Vec::new() };
    for load in &setup.loading.loads {
        match &load.footprint {
            Footprint::Everywhere => {}
            Footprint::Point(position) => loads.dots.push(*position),
            Footprint::Patch(shape) => {
                let corners = shape.as_polygon();
                loads.lines.extend(corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]));
            }
        }
    }
    let probes =
        Mark { label: "probes", lines: Vec::new(), dots: setup.probes.iter().map(|probe| probe.position).collect() };
    let marks = supports
        .into_iter()
        .chain([loads, probes])
        .filter(|mark| !mark.lines.is_empty() || !mark.dots.is_empty())
        .collect();
    plan_view(
        "mesh",
        format!("{} triangles, {} unknowns", model.element_count(), model.unknowns()),
        Content::Mesh { surface: model.surface.clone(), marks },
    )
}

pub(super) fn of(model: &Model, log: &Log, collapsed: bool) -> Vec<Figure> {
    let contours = |fields: &Fields, field: Field, suffix: &str, when: &str| {
        let (_, name, description, unit) = FIELDS[field as usize];
        let label = Label::new(&name.replace('_', " "), unit);
        plan_view(
            &format!("{name}{suffix}"),
            format!("{description}{when}"),
            Content::Contours { surface: model.surface.clone(), values: fields.values(field), label },
        )
    };
    let mut figures =
        if model.setup.steps.iter().sum::<u64>() > 1 { curves(model, log, collapsed) } else { Vec::new() };
    let drawn =
        [Field::Deflection, Field::Stress, Field::MomentX, Field::MomentY, Field::MomentXy, Field::PlasticDepth];
    let when = if model.setup.loading.is_history { ", at the peak deflection" } else { "" };
    for field in drawn.into_iter().filter(|&field| (field as usize) < fields::present(model).len()) {
        figures.push(contours(log.peak_fields.as_ref().unwrap_or(&log.fields), field, "", when));
    }
    // An elastic plate that is unloaded has nothing but rounding to show.
    for (field, peak) in [(Field::Deflection, log.peaks.deflection), (Field::Stress, log.peaks.stress)] {
        if log.peak_fields.is_some() && log.fields.peak(field).1 > 1e-5 * peak {
            figures.push(contours(&log.fields, field, "_last", ", at the end"));
        }
    }
    figures
}

fn curves(model: &Model, log: &Log, collapsed: bool) -> Vec<Figure> {
    let channel = |name: &str| log.channels.iter().position(|channel| channel.name == name).unwrap_or_default();
    let (time, loading) = (channel("time"), &model.setup.loading);
    let mut start = vec![0.0; log.channels.len()];
    start[time] = loading.rows[0].time;
    let steps = || [&start[..]].into_iter().chain(log.readings.chunks(start.len()));
    // At collapse the deflection has no bound, and would squeeze the rest of the curve.
    let (total, largest) = (channel("load"), channel("max_deflection"));
    let near_end = steps()
        .rfind(|readings| readings[total].abs() < 0.99 * log.latest[total].abs())
        .map_or(0.0, |readings| readings[largest]);
    let bound = if collapsed && near_end > 0.0 { 10.0 * near_end } else { f64::INFINITY };
    let points = |x: usize, y: usize| {
        steps().filter(|readings| readings[largest] <= bound).map(|readings| [readings[x], readings[y]]).collect()
    };
    let probes = log
        .channels
        .iter()
        .enumerate()
        .filter(|(_, channel)| matches!(channel.gauge, Gauge::Probe(Field::Deflection, _)));
    let deflections = [("largest", channel("extreme_deflection"))]
        .into_iter()
        .chain(probes.map(|(index, own)| (own.name.trim_start_matches("deflection."), index)));
    let figure = |name: &str, title: &str, x, y, curves| Figure {
        name: name.into(),
        title: title.into(),
        x,
        y,
        content: Content::Curves { curves, logarithmic: false },
    };

    let is_uniform = matches!(&loading.loads[..], [only] if matches!(only.footprint, Footprint::Everywhere));
    let load = if is_uniform { Label::new("pressure", PRESSURE.unit) } else { Label::new("load", FORCE.unit) };
    let (deflection, against) = (Label::new("deflection", LENGTH.unit), channel(&load.name));
    let by_load = deflections.clone().map(|(label, own)| Curve::line(label, points(own, against))).collect();
    let mut figures = vec![figure("load_deflection", "Load against deflection", deflection.clone(), load, by_load)];
    if loading.is_history {
        let by_time = deflections.map(|(label, own)| Curve::line(label, points(time, own))).collect();
        figures.push(figure(
            "deflection_time",
            "Deflection against time",
            Label::new("time", TIME.unit),
            deflection,
            by_time,
        ));
    }
    figures
}
