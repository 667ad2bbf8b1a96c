//! Probes and planes.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::{Tracked, along, bunch, losses, xyz};
use crate::output::{Axis, Coordinates, Quantity, Warning};
use crate::scene::units::{ANGLE, LENGTH, NONE, TIME};
use crate::solvers::Results;
use crate::solvers::beam::fields::Oscillation;
use crate::solvers::beam::model::{Model, Run};
use crate::solvers::beam::moments::Moments;
use crate::solvers::beam::monitors::Probe;
use crate::solvers::beam::particle::LEFT_FIELD;

const HARMONICS: usize = 4;
const PHASE_BINS: usize = 72;
const CODE: &str = "nothing_crosses";

fn bins(name: &str, unit: &str, edges: Vec<f64>) -> Axis {
    Axis { name: name.into(), coordinates: Coordinates::Bins { unit: unit.into(), edges, summed: true } }
}

pub(super) fn add(tracked: &Tracked, results: &mut Results) {
    let monitors = &tracked.run.monitors;
    for (number, Probe { name, edges, .. }) in monitors.probes.iter().enumerate() {
        let shares = Vec::from_iter(
            tracked.state.sums[monitors.probe_sums(number)].iter().map(|&count| count as f64 / tracked.injected()),
        );
        let (axis, last) = (bins("radius", LENGTH.unit, edges.clone()), shares.len() - 1);
        results.quantities.extend([
            along(
                &axis,
                &format!("probe.{name}"),
                &format!("Turn pattern at {name}: crossings per injected ion"),
                NONE,
                shares[1..last].to_vec(),
            ),
            Quantity::exact(format!("probe.{name}.below"), "Crossings per ion below its bins", NONE, shares[0]),
            Quantity::exact(format!("probe.{name}.above"), "Crossings per ion above its bins", NONE, shares[last]),
        ]);
    }
    (0..monitors.planes.len()).for_each(|plane| add_plane(tracked, plane, &mut results.quantities));
}

fn add_plane(tracked: &Tracked, plane: usize, out: &mut Vec<Quantity>) {
    let own = &tracked.run.monitors.planes[plane].name;
    let name = |part: &str| format!("plane.{own}.{part}");
    let moments = Moments::of(&Vec::from_iter(tracked.through(plane).map(|(_, record)| record.motion)));
    out.push(losses::share(
        tracked,
        name("transmission"),
        &format!("Share of the ions that cross {own}"),
        moments.count,
    ));
    for (part, description, unit, value) in &bunch::measures(tracked.model, &moments)[..6] {
        out.push(Quantity::exact(name(part), format!("{description} at {own}"), unit, *value));
    }
    let centroid = moments.centroid().position.to_array();
    out.push(along(&xyz(), &name("position"), &format!("Centroid at {own}"), LENGTH.unit, centroid));
    let times =
        Vec::from_iter(tracked.through(plane).map(|(_, record)| tracked.run.clock.time_of(record.ticks.into())));
    let mean = times.iter().sum::<f64>() / moments.count;
    let spread = (times.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / moments.count).sqrt();
    out.push(Quantity::exact(name("time"), format!("Mean time at {own}"), TIME.unit, mean));
    out.push(Quantity::exact(name("time_spread"), format!("Rms spread of time at {own}"), TIME.unit, spread));
    if let Some(frequency) = tracked.model.rf.frequency {
        let phases = Vec::from_iter(times.iter().map(|&time| Oscillation { frequency, phase: 0.0 }.turns(time)));
        let harmonic = |n: usize| {
            phases.iter().map(|turns| DVec2::from_angle(TAU * n as f64 * turns)).sum::<DVec2>() / moments.count
        };
        out.push(Quantity::exact(name("phase"), format!("Mean of ωt at {own}"), ANGLE.unit, harmonic(1).to_angle()));
        let orders = Axis {
            name: "harmonic".into(),
            coordinates: Coordinates::Labels { labels: (1..=HARMONICS).map(|n| n.to_string()).collect() },
        };
        let amplitudes = (1..=HARMONICS).map(|n| 2.0 * harmonic(n).length());
        out.push(along(
            &orders,
            &name("harmonics"),
            "Amplitudes of the current's RF harmonics, over its mean",
            NONE,
            amplitudes,
        ));
        let mut shares = vec![0.0; PHASE_BINS];
        phases.iter().for_each(|turns| {
            shares[((turns + 0.5) * PHASE_BINS as f64) as usize % PHASE_BINS] += 1.0 / tracked.injected()
        });
        let axis = bins(
            "phase",
            ANGLE.unit,
            (0..=PHASE_BINS).map(|edge| TAU * edge as f64 / PHASE_BINS as f64 - PI).collect(),
        );
        out.push(along(&axis, &name("profile"), &format!("Share of the injected ions by ωt at {own}"), NONE, shares));
    }
    out.extend(bunch::list(
        tracked,
        &name("particles"),
        &format!("The ions as they cross {own}"),
        false,
        tracked.through(plane),
    ));
}

/// Whether an ion can be anywhere on the probe without being lost.
fn is_in_reach(model: &Model, run: &Run, probe: &Probe) -> bool {
    let heights = [0.0, run.bunch.reference.position.z];
    let mut places = probe.edges.iter().flat_map(|radius| heights.map(|z| DVec3::from((radius * probe.outwards, z))));
    places.any(|place| model.bounds.contains(place) && !model.fields.at(place, 0.0).adrift)
}

/// What is known before the run.
pub(super) fn out_of_reach(model: &Model, run: &Run) -> impl Iterator<Item = Warning> {
    let beyond = run.monitors.probes.iter().filter(|probe| !is_in_reach(model, run, probe));
    beyond.map(|probe| {
        Warning::new(
            CODE,
            format!("nothing can cross the probe {}: it lies beyond the magnet or the bounds", probe.name),
        )
    })
}

pub(super) fn warnings(tracked: &Tracked) -> impl Iterator<Item = Warning> {
    let (monitors, mut messages) = (&tracked.run.monitors, Vec::new());
    for (number, probe) in
        monitors.probes.iter().enumerate().filter(|(_, probe)| is_in_reach(tracked.model, tracked.run, probe))
    {
        let counts = &tracked.state.sums[monitors.probe_sums(number)];
        if let [below, inner @ .., above] = counts
            && inner.iter().all(|&count| count == 0)
        {
            messages.push(format!(
                "nothing crossed the probe {}; {below} crossings were below its radii and {above} above",
                probe.name
            ));
        }
    }
    for (_, plane) in monitors.planes.iter().enumerate().filter(|(number, _)| tracked.through(*number).next().is_none())
    {
        messages.push(format!("nothing crossed the plane {} in the direction of its normal", plane.name));
    }
    let is_finished = tracked.step == tracked.run.clock.steps;
    if is_finished && tracked.run.expects_turns && tracked.state.sums[monitors.turn_sums(1).start] == 0 {
        messages.push("no ion completed a turn at the turn counter".into());
    }
    let have_left = losses::lost_to(tracked, LEFT_FIELD) == tracked.injected();
    let hint = if have_left { "; all ions left a magnet, or a map that lacks \"outside\": \"no_field\"" } else { "" };
    messages.into_iter().map(move |message| Warning::new(CODE, message + hint))
}
