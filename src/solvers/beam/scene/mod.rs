//! Reading a scene into a model.

mod bunch;
mod closed_orbits;
mod fields;
mod monitors;
mod parts;
mod sources;
mod space_charge;
mod species;
mod tracking;
mod values;

use glam::DVec3;

use super::bunch::Ions;
use super::fields::Shape;
use super::files::Findings;
use super::model::{Model, Rf};
use super::particle::REASONS;
use super::surfaces::Surfaces;
use crate::error::Result;
use crate::numerics::bounds::Bounds;
use crate::scene::Field;
use crate::scene::units::FREQUENCY;
use values::{FARTHEST, corners, positive};

/// These mean something only with a bunch.
const TRACKING_KEYS: [&str; 10] = [
    "tracking",
    "seed",
    "space_charge",
    "parts",
    "bounds",
    "turn_counter",
    "probes",
    "planes",
    "snapshots",
    "save_particles",
];

pub(super) fn read(root: &Field) -> Result<Model> {
    let (species, mut findings) = (species::read(&root.require("species")?)?, Findings::default());
    let rf = Rf {
        frequency: root.optional("rf_frequency", |field| positive(field, FREQUENCY))?,
        harmonic: root.optional("harmonic", |field| field.count(1..=1000))?.map(|harmonic| harmonic as f64),
    };
    if let Some(harmonic) = root.get("harmonic").filter(|_| rf.frequency.is_none()) {
        return Err(harmonic.error("this needs an \"rf_frequency\""));
    }
    let bunch = root.optional("bunch", |field| bunch::read(root, field, &species, rf, &mut findings))?;
    if bunch.is_none() {
        root.get("closed_orbits").ok_or_else(|| root.error("give \"closed_orbits\", a \"bunch\" to track, or both"))?;
        if let Some(idle) = TRACKING_KEYS.iter().find_map(|key| root.get(key)) {
            return Err(idle.error("this needs a \"bunch\" to track"));
        }
    }
    // A list may be from any stage of a run, and says nothing of what an inflector was made for.
    let momentum = bunch
        .as_ref()
        .filter(|bunch| matches!(bunch.ions, Ions::Drawn(_)))
        .map(|bunch| bunch.reference.momentum.length());
    let fields = fields::read(root, &species, rf, momentum, &mut findings)?;
    if let Some(bunch) = &bunch {
        findings.warnings.extend(fields::missing_fringes(&fields, bunch.reference.position, bunch.direction));
    }

    let mut solids = parts::read(root, &mut findings)?;
    for source in &fields.sources {
        if let Shape::Inflector(inflector) = &source.shape {
            solids.push((source.mount.name.clone(), parts::placed(inflector.walls(), source.mount.to_world)));
        }
    }
    let (mut losses, mut triangles) = (Vec::from(REASONS.map(String::from)), Vec::new());
    for (name, own) in solids {
        let fate = fate_named(&mut losses, &name);
        triangles.extend(own.into_iter().map(|triangle| (triangle, fate)));
    }
    let bounds = root
        .optional("bounds", corners)?
        .unwrap_or(Bounds { low: DVec3::splat(-FARTHEST), high: DVec3::splat(FARTHEST) });
    let surfaces = Surfaces::new(&triangles);
    let mut model = Model { species, fields, surfaces, bounds, losses, rf, closed_orbits: None, run: None, findings };
    model.closed_orbits = root.optional("closed_orbits", |field| closed_orbits::read(field, &model))?;
    model.run = bunch.map(|bunch| tracking::read(root, &mut model, bunch)).transpose()?;
    Ok(model)
}

/// Things of one name share a fate.
fn fate_named(losses: &mut Vec<String>, name: &str) -> u32 {
    if !losses.iter().any(|known| known == name) {
        losses.push(name.into());
    }
    1 + losses.iter().take_while(|known| *known != name).count() as u32
}
