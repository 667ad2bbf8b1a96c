//! A photon scene, checked and fixed for the run.

use glam::{DVec3, DVec4};
use rayon::prelude::*;

use super::beam::{Beam, Spread};
use super::geometry::solid::Solid;
use super::geometry::survey::Survey;
use super::geometry::{Bounds, Walker};
use super::physics::angles::Angles;
use super::physics::attenuation::{EnergyGrid, Line};
use super::physics::material::{Material, air_kerma_per_fluence};
use super::scene::{COLLISION_CAP, Setup};
use super::tally::Event;
use super::tally::layout::Layout;
use crate::error::Result;
use crate::numerics::batches::Estimate;
use crate::numerics::random::Random;
use crate::scene::frame_along;

/// Secondaries that may wait at once: an annihilation partner, and X-rays.
pub(crate) const STACK_SIZE: usize = 4;
/// With w₁ the weight at the first collision, a photon below the first share of w₁ plays
/// roulette, and survives with the second.
pub(crate) const ROULETTE: [f64; 2] = [0.1, 0.3];

/// A material, ready for transport.
pub(crate) struct Medium {
    /// In 1/cm, for Rayleigh, Compton, photoeffect and pair production.
    pub attenuation: Vec<Line<DVec4>>,
    /// `None` in vacuum.
    pub angles: Option<Angles>,
}

pub(crate) struct Model {
    pub setup: Setup,
    pub grid: EnergyGrid,
    /// One for each of the set-up's materials.
    pub media: Vec<Medium>,
    /// keV cm²/g.
    pub air_kerma: Vec<Line<f64>>,
    /// In cm³, of what each body keeps for itself; `None` for a slab.
    pub volumes: Vec<Option<Estimate>>,
    /// What is sampled: the source's beam, or the part of an isotropic one that can reach a body.
    pub beam: Beam,
    /// The share of the source's photons that `beam` stands for.
    pub aimed_fraction: f64,
    /// Whether any photon heads straight for a body.
    pub beam_hits: bool,
    pub layout: Layout,
}

impl Model {
    pub fn new(setup: Setup) -> Result<Self> {
        let survey = Survey::new(&setup.solids);
        refuse_ties(&setup, &survey)?;
        let aimed = aim(&setup);
        let beam = aimed.unwrap_or(setup.source.beam);
        let beam_hits = hits_a_body(&beam, &setup.solids);
        if !beam_hits && setup.in_vacuum() {
            return Err(setup.source.place.error("the beam misses every body; check its position and direction"));
        }
        let grid = EnergyGrid::new(&setup.materials, setup.source.spectrum.max_energy());
        let medium = |material: &Material| Medium {
            attenuation: grid.tabulate(|energy| material.attenuation(energy)),
            angles: (!material.is_vacuum()).then(|| Angles::new(material)),
        };
        Ok(Self {
            media: setup.materials.par_iter().map(medium).collect(),
            air_kerma: grid.tabulate(air_kerma_per_fluence),
            grid,
            volumes: survey.volumes(),
            beam,
            aimed_fraction: aimed.and_then(|cone| cone.solid_angle_fraction()).unwrap_or(1.0),
            beam_hits,
            layout: Layout::new(&setup, bounds(&setup.solids).map_or(100.0, |bounds| bounds.size().length())),
            setup,
        })
    }

    pub fn medium(&self, region: usize) -> &Medium {
        &self.media[self.setup.material_index(region)]
    }

    /// A photon that has collided this often is followed no further.
    pub fn collision_limit(&self) -> u32 {
        self.setup.max_collisions.unwrap_or(COLLISION_CAP)
    }

    /// Where GPU kernels put their origin, since single precision is finest there: in the
    /// thinnest body, and at the source if that is inside it.
    pub fn origin(&self) -> DVec3 {
        let source = self.beam.position;
        let thinnest =
            self.setup.solids.iter().min_by(|a, b| a.size().min_element().total_cmp(&b.size().min_element()));
        match thinnest {
            Some(solid) if solid.contains(source) => source,
            Some(slab) if slab.is_slab() => {
                // Where the beam's axis meets the middle plane, unless it all but runs along it.
                let normal = slab.to_world.z_axis;
                let along =
                    Some(self.beam.direction()).filter(|along| along.dot(normal).abs() > 1e-3).unwrap_or(normal);
                source + along * (slab.center() - source).dot(normal) / along.dot(normal)
            }
            Some(solid) => solid.center(),
            None => source,
        }
    }
}

fn bounds(solids: &[Solid]) -> Option<Bounds> {
    Bounds::around(solids.iter().flat_map(Solid::corners))
}

fn refuse_ties(setup: &Setup, survey: &Survey) -> Result<()> {
    for (index, body) in setup.bodies.iter().enumerate() {
        let rival =
            (0..index).find(|&other| setup.bodies[other].priority == body.priority && survey.overlap(other, index));
        if let Some(rival) = rival {
            return Err(body.place.error(format!(
                "{:?} overlaps {:?}, and both have priority {}; give the lower number to the one that should win",
                body.name, setup.bodies[rival].name, body.priority
            )));
        }
    }
    Ok(())
}

/// The cone around all bodies, for an isotropic source whose other photons can score nothing.
fn aim(setup: &Setup) -> Option<Beam> {
    let Beam { spread: Spread::Cone { t_max: 2.0 }, position, .. } = setup.source.beam else { return None };
    let scores_outside =
        setup.tallies.iter().any(|tally| tally.score.event() == Event::Track && !tally.is_within_bodies());
    if scores_outside || !setup.in_vacuum() || setup.solids.iter().any(Solid::is_slab) {
        return None;
    }
    let axis = (bounds(&setup.solids)?.center() - position).try_normalize()?;
    let t = |corner: DVec3| (corner - position).normalize_or(-axis).distance_squared(axis) / 2.0;
    let t_max = setup.solids.iter().flat_map(Solid::corners).map(t).fold(0.0, f64::max);
    // Only a cone narrower than a half-space holds all that lies between the corners.
    (t_max < 1.0).then(|| Beam { spread: Spread::Cone { t_max }, position, frame: frame_along(axis) })
}

/// Looks from both ends, since either the beam or a body may be tiny beside the other.
fn hits_a_body(beam: &Beam, solids: &[Solid]) -> bool {
    const TRIES: usize = 20_000;
    let (mut random, mut walker) = (Random::new(0, 0), Walker::default());
    (0..TRIES)
        .any(|_| walker.walk(solids, &beam.sample(&mut random)).iter().any(|segment| segment.region < solids.len()))
        || solids.iter().any(|solid| {
            (0..TRIES)
                .map(|_| solid.random_point(&mut random))
                .any(|point| solid.contains(point) && beam.reaches(point))
        })
}
