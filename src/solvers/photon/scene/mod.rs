//! What the user wrote, in cm, keV and g/cm³.

mod bodies;
mod materials;
mod source;
mod stop;
mod tallies;

use glam::DVec3;

pub(crate) use bodies::Body;
pub(crate) use source::Source;
pub(crate) use stop::Stop;

use super::geometry::solid::Solid;
use super::physics::material::Material;
use super::tally::Tally;
use crate::error::Result;
use crate::formats::number::tidy;
use crate::scene::{Field, units};
use materials::Library;

/// Ends a history that physics has not; no real one comes near it.
pub(crate) const COLLISION_CAP: u32 = 100_000;
pub(crate) const CM_PER_M: f64 = 100.0;
/// cm. Squares of lengths must stay within f32.
const LENGTH_RANGE: std::ops::RangeInclusive<f64> = 1e-9..=1e8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Estimator {
    Analog,
    /// Survival weights, forced collisions and roulette.
    Weighted,
}

/// Whether a GPU runs the four stages as one kernel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fusion {
    Fused,
    Staged,
}

pub(crate) struct Setup {
    /// Those in use, each once.
    pub materials: Vec<Material>,
    /// By priority. A body's index is its region; the next region is the surroundings.
    pub bodies: Vec<Body>,
    /// The shape of each body.
    pub solids: Vec<Solid>,
    /// The index of the material around the bodies.
    pub surroundings: usize,
    pub source: Source,
    pub estimator: Estimator,
    pub max_collisions: Option<u32>,
    pub stop: Stop,
    pub seed: u64,
    pub fusion: Fusion,
    pub tallies: Vec<Tally>,
}

impl Setup {
    pub fn read(root: &Field) -> Result<Self> {
        let mut library = Library::read(root)?;
        root.assume("surroundings", "vacuum");
        let surroundings = match root.get("surroundings") {
            Some(field) => library.select(&field)?,
            None => library.index(Material::default()),
        };
        let (bodies, solids) = bodies::read(&root.require("bodies")?, &mut library)?;
        let mut setup = Self {
            materials: library.used,
            bodies,
            solids,
            surroundings,
            source: Source::read(&root.require("source")?)?,
            estimator: root
                .choice_or_first("estimator", &[("analog", Estimator::Analog), ("weighted", Estimator::Weighted)])?,
            max_collisions: root
                .optional("max_collisions", |field| Ok(field.count(1..=COLLISION_CAP.into())? as u32))?,
            stop: Stop::read(root)?,
            seed: root.seed()?,
            fusion: root.choice_or_first("kernels", &[("fused", Fusion::Fused), ("staged", Fusion::Staged)])?,
            tallies: Vec::new(),
        };
        setup.tallies = tallies::read(root, &setup)?;
        Ok(setup)
    }

    /// The index of the material in `region`.
    pub fn material_index(&self, region: usize) -> usize {
        self.bodies.get(region).map_or(self.surroundings, |body| body.material)
    }

    pub fn material(&self, region: usize) -> &Material {
        &self.materials[self.material_index(region)]
    }

    /// In cm³/g, and zero for vacuum, which takes no dose.
    pub fn specific_volume(&self, region: usize) -> f64 {
        let material = self.material(region);
        if material.is_vacuum() { 0.0 } else { 1.0 / material.density }
    }

    pub fn in_vacuum(&self) -> bool {
        self.materials[self.surroundings].is_vacuum()
    }

    /// The regions of the bodies, in the order of the scene.
    pub fn regions_as_listed(&self) -> Vec<usize> {
        let mut regions: Vec<usize> = (0..self.bodies.len()).collect();
        regions.sort_by_key(|&region| self.bodies[region].listed);
        regions
    }
}

fn in_cm(field: &Field, metres: f64) -> Result<f64> {
    let length = tidy(metres * CM_PER_M);
    (length.abs() <= *LENGTH_RANGE.end())
        .then_some(length)
        .ok_or_else(|| field.error("a length may be 1000 km at most"))
}

fn coordinate(field: &Field) -> Result<f64> {
    in_cm(field, field.quantity(units::LENGTH)?)
}

fn size(field: &Field) -> Result<f64> {
    let size = in_cm(field, field.positive(units::LENGTH)?)?;
    LENGTH_RANGE.contains(&size).then_some(size).ok_or_else(|| field.error("a size must be 0.01 nm at least"))
}

fn point(field: &Field) -> Result<DVec3> {
    Ok(field.array(coordinate)?.into())
}

/// `[from, to]`.
fn extent(field: &Field) -> Result<[f64; 2]> {
    let [from, to] = field.array(coordinate)?;
    let ordered = to - from >= *LENGTH_RANGE.start();
    ordered.then_some([from, to]).ok_or_else(|| field.error("expected [from, to], with the second above the first"))
}
