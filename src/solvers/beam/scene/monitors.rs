//! `turn_counter`, `probes` and `planes`.

use glam::DVec2;

use super::fate_named;
use super::values::{name, non_negative_or, point, positive, quantity_or};
use crate::error::Result;
use crate::scene::Field;
use crate::scene::units::constants::ELEMENTARY_CHARGE;
use crate::scene::units::{ANGLE, LENGTH};
use crate::solvers::beam::bunch::Bunch;
use crate::solvers::beam::fields::gap::Gap;
use crate::solvers::beam::fields::{Oscillation, Shape};
use crate::solvers::beam::model::Model;
use crate::solvers::beam::monitors::{Monitors, Plane, Probe, TurnCounter};
use crate::solvers::beam::particle::{ALIVE, Clock, MAX_HALF_TURNS};
use crate::solvers::beam::shapes::Boundary;

const MAX_PROBES: usize = 32;
const MAX_PLANES: usize = 16;
const MAX_TURNS: usize = 100_000;
/// With fewer, tracking means nothing.
const FEWEST_STEPS_PER_TURN: usize = 16;
/// In keV a turn for each unit of charge: beyond any cyclotron.
const LARGEST_GAIN: f64 = 16e3;

/// Planes that stop the beam are added to the model's losses.
pub(super) fn read(root: &Field, model: &mut Model, bunch: &Bunch, clock: &Clock) -> Result<Monitors> {
    let probes = root.named("probes", MAX_PROBES)?.into_iter().map(probe).collect::<Result<_>>()?;
    let mut planes = Vec::<Plane>::new();
    for item in root.list("planes", MAX_PLANES)? {
        item.entries().and_then(|_| item.require("name"))?;
        let name = name(&item)?.unwrap_or_default();
        if planes.iter().any(|known| known.name == name) {
            return Err(item.error(format!("there are two planes called {name:?}")));
        }
        planes.push(plane(name, &item, model)?);
    }
    Ok(Monitors { counter: Some(counter(root.get("turn_counter"), model, bunch, clock)?), probes, planes })
}

fn counter(field: Option<Field>, model: &Model, bunch: &Bunch, clock: &Clock) -> Result<TurnCounter> {
    let start = bunch.reference.position;
    // Ions that spiral down an injection line make no turns.
    let exits = model
        .fields
        .sources
        .iter()
        .map(|source| if let Shape::Inflector(own) = &source.shape { own.exit().length() } else { 0.0 });
    let (mut azimuth, mut inner_radius, mut phase) = (start.y.atan2(start.x), exits.fold(0.0, f64::max) / 2.0, 0.0);
    if let Some(field) = field {
        field.keys(&["azimuth", "inner_radius", "phase"])?;
        (azimuth, phase) =
            (quantity_or(&field, "azimuth", ANGLE, azimuth)?, quantity_or(&field, "phase", ANGLE, phase)?);
        inner_radius = non_negative_or(&field, "inner_radius", LENGTH, inner_radius)?;
    }
    let (species, frequency) = (&model.species, model.rf.frequency.unwrap_or(0.0));
    let energies = [2.0 * bunch.top_energy(species), LARGEST_GAIN * species.charge.abs() / ELEMENTARY_CHARGE];
    Ok(TurnCounter {
        outwards: DVec2::from_angle(azimuth),
        inner_radius,
        turns: (clock.steps as usize / FEWEST_STEPS_PER_TURN + 1).min(MAX_TURNS),
        oscillation: Oscillation { frequency, phase },
        energy_range: energies.map(|energy| energy / species.rest_energy()),
    })
}

fn probe((name, field): (&str, Field)) -> Result<Probe> {
    field.keys(&["azimuth", "radius"])?;
    let bins = field.require("radius")?;
    let edges = bins.edges(LENGTH)?;
    if edges[0] < 0.0 {
        return Err(bins.error("a radius must not be negative"));
    }
    Ok(Probe { name: name.into(), outwards: DVec2::from_angle(quantity_or(&field, "azimuth", ANGLE, 0.0)?), edges })
}

fn plane(name: String, field: &Field, model: &mut Model) -> Result<Plane> {
    field.keys(&["name", "position", "normal", "radius", "after_turns", "stop"])?;
    let boundary =
        Boundary { point: point(&field.require("position")?)?, normal: field.require("normal")?.direction()? };
    let is_on = |gap: &&Gap| {
        let own = gap.plane();
        own.normal.cross(boundary.normal).length() < 1e-4
            && own.depth(boundary.point).abs() < 5e-6
            && gap.spans(boundary.point)
    };
    if let Some(gap) = model.fields.gaps.iter().find(is_on) {
        return Err(field
            .error(format!("it lies on {}, so move it 10 um or more, to before the kick or after", gap.mount.name)));
    }
    Ok(Plane {
        boundary,
        radius: field.optional("radius", |field| positive(field, LENGTH))?.unwrap_or(f64::INFINITY),
        after_turns: field.count_or("after_turns", 0..=u64::from(MAX_HALF_TURNS / 2), 0)? as u32,
        fate: if field.flag_or("stop", false)? { fate_named(&mut model.losses, &name) } else { ALIVE },
        name,
    })
}
