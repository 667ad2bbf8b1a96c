//! The set-up, and the histories.

use crate::output::{Figure, Layout, Quantity};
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

/// The `readings` do not have `history.` before their names yet.
pub(super) fn histories(readings: &[Quantity]) -> Vec<Figure> {
    let figure = |&(title, label, prefixes): &(&str, &str, &[&str])| {
        let shown = readings.iter().filter(|own| own.values.iter().any(|value| value.is_normal()));
        let series = shown.filter_map(|own| {
            let rest = prefixes.iter().find_map(|prefix| own.name.strip_prefix(prefix))?;
            Some((if prefixes.len() > 1 { &own.name } else { rest }, own))
        });
        let name = format!("history.{}", label.replace(' ', "_"));
        Figure::of_series(&name, title, ["time", label], &Vec::from_iter(series))
    };
    HISTORIES.iter().filter_map(figure).collect()
}

pub(in crate::solvers::porous) fn set_up(model: &Model) -> Vec<Figure> {
    let reactor = &model.reactor;
    let (mut painted, mut names) =
        (reactor.painted.clone(), Vec::from_iter(reactor.beds.iter().map(|bed| bed.name.clone())));
    for source in &reactor.sources {
        fill(&mut painted, &reactor.grid, &source.block, names.len() as u8);
        names.push(source.name.clone());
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
