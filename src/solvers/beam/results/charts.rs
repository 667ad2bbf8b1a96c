//! Results against energy, turn and time; the tune diagram; phase spaces.

use glam::DVec2;

use super::Tracked;
use crate::numerics::bounds::Bounds;
use crate::output::{Content, Coordinates, Curve, Figure, Label, Quantity};
use crate::scene::units::{ENERGY, LENGTH, NONE};
use crate::solvers::beam::moments::Moments;
use crate::solvers::beam::particle::{Motion, live};

/// More dots than this make a picture heavy, and no clearer.
pub(super) const MAX_DOTS: usize = 4000;
/// Of a value: a change below this is rounding.
const FLAT: f64 = 1e-6;
const RESONANCE_ORDER: i32 = 3;

/// Its file, its title, what its y is, and the results that it draws.
type Chart = (&'static str, &'static str, &'static str, &'static [&'static str]);

const OF_ORBITS: [Chart; 4] = [
    ("tunes", "Tunes", "tune", &["orbit.radial_tune", "orbit.vertical_tune"]),
    ("frequency", "Revolution frequency", "frequency", &["orbit.frequency"]),
    ("phase_slip", "Phase slip in a turn", "phase slip", &["orbit.phase_slip"]),
    ("integrated_phase_slip", "Integrated phase slip", "change of sin(phase)", &["orbit.integrated_phase_slip"]),
];
const OF_TURNS: [Chart; 7] = [
    ("turn_energy", "Energy by turn", "energy", &["turn.energy"]),
    ("turn_radius", "Radius by turn", "radius", &["turn.radius"]),
    ("turn_phase", "RF phase by turn", "phase", &["turn.phase", "turn.phase_spread"]),
    ("turn_centring", "Centring by turn", "offset", &["turn.centring", "turn.height"]),
    ("turn_sizes", "Sizes by turn", "rms size", &["turn.radial_size", "turn.vertical_size"]),
    ("turn_emittances", "Emittances by turn", "emittance", &["turn.radial_emittance", "turn.vertical_emittance"]),
    ("turn_transmission", "Transmission by turn", "transmission", &["turn.transmission"]),
];
const OF_TIME: [Chart; 3] = [
    (
        "history_sizes",
        "Sizes against time",
        "rms size",
        &["history.horizontal_size", "history.vertical_size", "history.length"],
    ),
    ("history_energy", "Energy against time", "energy", &["history.energy"]),
    ("history_transmission", "Ions in flight against time", "transmission", &["history.transmission"]),
];

fn figure(name: &str, title: &str, x: Label, y: Label, curves: Vec<Curve>) -> Figure {
    Figure { name: name.into(), title: title.into(), x, y, content: Content::Curves { curves, logarithmic: false } }
}

/// Nothing for results that are missing or flat.
fn chart((name, title, y, wanted): &Chart, results: &[Quantity]) -> Option<Figure> {
    let found: Vec<&Quantity> = results.iter().filter(|result| wanted.contains(&result.name())).collect();
    let varies = |result: &&Quantity| {
        let mut defined = result.values.iter().filter(|value| value.is_finite());
        defined.next().is_some_and(|first| defined.any(|value| (value - first).abs() > FLAT * first.abs()))
    };
    let axis = &found.iter().copied().find(varies)?.axes[0];
    let Coordinates::Points { unit, values } = &axis.coordinates else { return None };
    let curve = |result: &&Quantity| {
        let label = result.name.split('.').next_back().filter(|_| found.len() > 1).unwrap_or("").replace('_', " ");
        Curve::line(&label, values.iter().zip(&result.values).map(|(&x, &y)| [x, y]).collect())
    };
    Some(figure(
        name,
        title,
        Label::new(axis.title(), unit),
        Label::new(y, &found[0].unit),
        found.iter().map(curve).collect(),
    ))
}

pub(super) fn of_orbits(results: &[Quantity]) -> Vec<Figure> {
    tune_diagram(results).into_iter().chain(OF_ORBITS.iter().filter_map(|own| chart(own, results))).collect()
}

pub(super) fn of_tracking(results: &[Quantity]) -> Vec<Figure> {
    let by_turn: Vec<Figure> = OF_TURNS.iter().filter_map(|own| chart(own, results)).collect();
    let in_time = &OF_TIME[..if by_turn.is_empty() { OF_TIME.len() } else { 1 }];
    by_turn.into_iter().chain(in_time.iter().filter_map(|own| chart(own, results))).collect()
}

/// The part within a box of the line on which `normal` · ν = `sum`, unless it is an axis.
fn resonance(normal: DVec2, sum: f64, low: DVec2, high: DVec2) -> Option<[[f64; 2]; 2]> {
    let (point, along) = (normal * sum / normal.length_squared(), normal.perp());
    let [from, to] = Bounds::flat(low, high).crossings(point.extend(0.0), along.extend(0.0));
    let is_axis = sum == 0.0 && normal.element_product() == 0.0;
    (from < to && !is_axis).then(|| [from, to].map(|t| (point + t * along).to_array()))
}

fn tune_diagram(results: &[Quantity]) -> Option<Figure> {
    let [radial, vertical] =
        ["orbit.radial_tune", "orbit.vertical_tune"].map(|name| results.iter().find(|result| result.name == name));
    let tunes =
        radial?.values.iter().zip(&vertical?.values).map(|(&r, &z)| DVec2::new(r, z)).filter(|tunes| tunes.is_finite());
    let (low, high) =
        ((tunes.clone().reduce(DVec2::min)? - 0.1).max(DVec2::ZERO), tunes.clone().reduce(DVec2::max)? + 0.1);
    let orders = -RESONANCE_ORDER..=RESONANCE_ORDER;
    let normals = (0..=RESONANCE_ORDER).flat_map(|a| orders.clone().map(move |b| (a, b)));
    let normals = normals.filter(|&(a, b)| (a > 0 || b > 0) && a + b.abs() <= RESONANCE_ORDER);
    let sums = RESONANCE_ORDER * high.max_element().ceil() as i32;
    let lines = normals.flat_map(|(a, b)| {
        (-sums..=sums).filter_map(move |sum| resonance(DVec2::new(a.into(), b.into()), sum.into(), low, high))
    });
    let curves = vec![
        Curve::guides("resonances to third order", lines),
        Curve::dots("closed orbits", tunes.map(Into::into).collect()),
    ];
    Some(figure(
        "tune_diagram",
        "Tune diagram",
        Label::new("radial tune", NONE),
        Label::new("vertical tune", NONE),
        curves,
    ))
}

/// Of the live ions; if there are none, of those at the last plane.
pub(super) fn phase_spaces(tracked: &Tracked) -> Vec<Figure> {
    let (mut ions, mut place, planes) =
        (live(&tracked.state.particles), "at the end".to_owned(), &tracked.run.monitors.planes);
    if let Some(plane) = planes.last().filter(|_| ions.is_empty()) {
        let timed = Vec::from_iter(
            tracked
                .through(planes.len() - 1)
                .map(|(_, record)| (record.motion, tracked.run.clock.time_of(record.ticks.into()))),
        );
        // As if at one moment.
        let mean = timed.iter().map(|ion| ion.1).sum::<f64>() / timed.len() as f64;
        let drifted =
            |&(ion, time): &(Motion, f64)| Motion { position: ion.position + (mean - time) * ion.velocity(), ..ion };
        (ions, place) = (timed.iter().map(drifted).collect(), format!("at {}", plane.name));
    }
    if ions.len() < 2 {
        return Vec::new();
    }
    let moments = Moments::of(&ions);
    let coordinates = |ion: &Motion| {
        let [x, u] =
            [ion.position - moments.about.position, ion.momentum].map(|vector| moments.axes().transpose() * vector);
        [x.x, u.x, x.y, u.y, x.z, tracked.model.species.energy(u.length())]
    };
    let sample: Vec<[f64; 6]> = ions.iter().step_by(ions.len().div_ceil(MAX_DOTS)).map(coordinates).collect();
    let labels = [
        ("horizontal offset", LENGTH.unit),
        ("horizontal βγ", NONE),
        ("vertical offset", LENGTH.unit),
        ("vertical βγ", NONE),
        ("offset along the motion", LENGTH.unit),
        ("energy", ENERGY.unit),
    ];
    let view = |(name, title, axes): (&str, &str, [usize; 2])| {
        let ([x, y], dots) = (
            axes.map(|axis| Label::new(labels[axis].0, labels[axis].1)),
            sample.iter().map(|ion| axes.map(|axis| ion[axis])),
        );
        figure(&format!("phase_space_{name}"), &format!("{title} {place}"), x, y, vec![Curve::dots("", dots.collect())])
    };
    let views = [
        ("horizontal", "Horizontal phase space", [0, 1]),
        ("vertical", "Vertical phase space", [2, 3]),
        ("longitudinal", "Longitudinal phase space", [4, 5]),
        ("top", "The bunch from above", [4, 0]),
    ];
    views.map(view).into()
}
