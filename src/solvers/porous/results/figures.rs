//! The set-up, and the histories.

use crate::output::{Content, Curve, Figure, Label, Layout, Quantity};
use crate::scene::grid::fill;
use crate::solvers::porous::model::{Model, Passage, Patch};

/// The title and the label of a figure, and how the names of its histories begin.
const HISTORIES: [(&str, &str, &[&str]); 8] = [
    ("The burnt fraction", "burnt fraction", &["burnt_fraction"]),
    ("The front", "position", &["front_position"]),
    ("The highest temperatures", "highest temperature", &["max_"]),
    ("The release of heat", "heat release", &["heat_release"]),
    ("The flows through the boundary", "flow", &["inflow.", "outflow."]),
    ("The oxygen at the outlets", "outlet oxygen", &["outlet_oxygen."]),
    ("The solid's temperature at the probes", "solid temperature", &["solid_temperature."]),
    ("The oxygen at the probes", "oxygen", &["oxygen."]),
];

/// Of readings that each have a value at all of these `times`.
pub(super) fn histories(times: &[f64], readings: &[Quantity]) -> Vec<Figure> {
    let figure = |&(title, label, prefixes): &(&str, &str, &[&str])| {
        let is_wanted = |own: &&Quantity| {
            prefixes.iter().any(|prefix| own.name.starts_with(prefix))
                && own.values.iter().any(|value| value.is_normal())
        };
        let wanted = Vec::from_iter(readings.iter().filter(is_wanted));
        let curve = |own: &&Quantity| {
            Curve::line(&own.name, times.iter().zip(&own.values).map(|(&time, &value)| [time, value]).collect())
        };
        Some(Figure {
            name: format!("history.{}", label.replace(' ', "_")),
            title: title.into(),
            x: Label::new("time", "s"),
            y: Label::new(label, &wanted.first()?.unit),
            content: Content::Curves { curves: wanted.iter().map(curve).collect(), logarithmic: false },
        })
    };
    HISTORIES.iter().filter(|_| times.len() > 1).filter_map(figure).collect()
}

pub(in crate::solvers::porous) fn set_up(model: &Model) -> Vec<Figure> {
    let reactor = &model.reactor;
    let (mut painted, mut names) =
        (reactor.painted.clone(), Vec::from_iter(reactor.beds.iter().map(|bed| bed.name.clone())));
    for heater in &reactor.heaters {
        fill(&mut painted, &reactor.grid, &heater.block, names.len() as u8);
        names.push(heater.name.clone());
    }
    let rim = Vec::from_iter(reactor.face_patches.iter().map(|patch| Some(names.len() as u8 + patch.checked_sub(1)?)));
    let label = |patch: &Patch| match patch.passage {
        Passage::Wall => format!("{} (wall)", patch.name),
        Passage::Open => format!("{} (open)", patch.name),
        Passage::Forced => format!("{} (forced)", patch.name),
    };
    names.extend(reactor.patches.iter().map(label));
    let probes = reactor.probes.iter().map(|probe| &probe.place[..]).collect();
    Layout { grid: &reactor.grid, painted: &painted, names, rim: &rim, probes }
        .figures("bed", "The bed and its boundaries")
}
