//! The live bunch: at the end, against time, and ion by ion.

use glam::{DMat3, DVec3};

use super::{Tracked, along, xyz};
use crate::output::{Axis, Export, Quantity};
use crate::scene::units::{EMITTANCE, ENERGY, LENGTH, NONE, TIME};
use crate::solvers::Results;
use crate::solvers::beam::model::Model;
use crate::solvers::beam::moments::Moments;
use crate::solvers::beam::particle::{ALIVE, Particle, live};

/// What the readers of particle lists expect.
const COLUMNS: [&str; 12] = [
    "x [m]",
    "y [m]",
    "z [m]",
    "ux [beta_gamma]",
    "uy [beta_gamma]",
    "uz [beta_gamma]",
    "t [s]",
    "charge [C]",
    "id",
    "energy [keV]",
    "turns",
    "fate",
];

/// Names, meanings, units and values. The last does not apply at a plane.
pub(super) fn measures(model: &Model, moments: &Moments) -> [(&'static str, &'static str, &'static str, f64); 7] {
    let [energy, spread] = moments.energy().map(|excess| excess * model.species.rest_energy());
    let (size, emittance) = (moments.spreads(moments.axes())[0], moments.emittances());
    [
        ("energy", "Mean kinetic energy", ENERGY.unit, energy),
        ("energy_spread", "Rms spread of energy", ENERGY.unit, spread),
        ("horizontal_size", "Rms horizontal size", LENGTH.unit, size.x),
        ("vertical_size", "Rms vertical size", LENGTH.unit, size.y),
        ("horizontal_emittance", "Normalised rms horizontal emittance", EMITTANCE.unit, emittance.x),
        ("vertical_emittance", "Normalised rms vertical emittance", EMITTANCE.unit, emittance.y),
        ("length", "Rms length along the motion", LENGTH.unit, size.z),
    ]
}

/// A row for each ion, with its number. The list of losses has one more column, for the fate.
pub(super) fn list<'a>(
    tracked: &Tracked,
    name: &str,
    description: &str,
    with_fate: bool,
    ions: impl Iterator<Item = (usize, &'a Particle)>,
) -> Option<Quantity> {
    let (run, columns) = (tracked.run, &COLUMNS[..COLUMNS.len() - usize::from(!with_fate)]);
    let charge = (run.bunch.charge / tracked.injected()).copysign(tracked.model.species.charge);
    let row = |(id, ion): (usize, &Particle)| {
        let time =
            if ion.fate == ALIVE { run.clock.time(tracked.step.into()) } else { run.clock.time_of(ion.ticks.into()) };
        let rest =
            [time, charge, id as f64, tracked.energy(ion), f64::from(ion.half_turns / 2), f64::from(ion.fate) - 1.0];
        [ion.motion.position, ion.motion.momentum]
            .into_iter()
            .flat_map(|vector| vector.to_array())
            .chain(rest)
            .take(columns.len())
    };
    run.save_particles.then(|| Quantity::list(name, description, "particle", columns, ions.flat_map(row).collect()))
}

pub(super) fn add(tracked: &Tracked, results: &mut Results) {
    let (model, out, now) = (tracked.model, &mut results.quantities, Moments::of(&live(&tracked.state.particles)));
    let any_live = now.count > 0.0;
    for (name, description, unit, value) in measures(model, &now) {
        let (name, description) = (format!("bunch.{name}"), format!("{description} of the live ions at the end"));
        out.push(Quantity { shown: any_live, ..Quantity::exact(name, description, unit, value) });
    }
    let (centroid, [size, spread]) = (now.centroid(), now.spreads(DMat3::IDENTITY));
    for (name, description, unit, vector, shown) in [
        ("bunch.position", "Centroid at the end", LENGTH.unit, centroid.position, any_live),
        ("bunch.momentum", "Mean βγ at the end", NONE, centroid.momentum, any_live),
        ("bunch.rms_size", "Rms size along the machine's axes", LENGTH.unit, size, false),
        ("bunch.rms_momentum", "Rms spread of βγ along the machine's axes", NONE, spread, false),
    ] {
        out.push(Quantity { shown, ..along(&xyz(), name, description, unit, vector.to_array()) });
    }
    add_history(tracked, out);
    let ions = tracked.state.particles.iter().enumerate().filter(|(_, ion)| !ion.is_lost());
    out.extend(list(tracked, "particles", "The live ions at the end", false, ions));
}

fn add_history(tracked: &Tracked, out: &mut Vec<Quantity>) {
    let (run, nothing) = (tracked.run, Moments { count: f64::NAN, ..Moments::of(&[]) });
    let axis = Axis::points("history", TIME.unit, run.marks.iter().map(|&mark| run.clock.time(mark.into())).collect());
    let history = || (0..run.marks.len()).map(|mark| tracked.history.get(mark).unwrap_or(&nothing));
    let shares = history().map(|moments| moments.count / tracked.injected());
    out.push(along(&axis, "history.transmission", "Share of the ions in flight", NONE, shares));
    let rows: Vec<_> = history().map(|moments| measures(tracked.model, moments)).collect();
    for (column, (name, description, unit, _)) in rows[0].into_iter().enumerate() {
        out.push(along(&axis, &format!("history.{name}"), description, unit, rows.iter().map(|row| row[column].3)));
    }
    for (index, name) in ["x", "y", "z"].into_iter().enumerate() {
        let places = history().map(|moments| moments.centroid().position[index]);
        out.push(along(&axis, &format!("history.{name}"), &format!("The centroid's {name}"), LENGTH.unit, places));
    }
}

pub(in crate::solvers::beam) fn snapshot(model: &Model, particles: &[Particle], time: f64, number: usize) -> Export {
    let ions = || particles.iter().enumerate().filter(|(_, ion)| ion.fate == ALIVE);
    let momenta: Vec<DVec3> = ions().map(|(_, ion)| ion.motion.momentum).collect();
    let mut fields = vec![("energy_keV", momenta.iter().map(|u| model.species.energy(u.length())).collect())];
    fields.extend((0..3).map(|axis| (["ux", "uy", "uz"][axis], momenta.iter().map(|u| u[axis]).collect())));
    fields.push(("id", ions().map(|(id, _)| id as f64).collect()));
    Export::Cloud { points: ions().map(|(_, ion)| ion.motion.position).collect(), time, number, fields }
}
