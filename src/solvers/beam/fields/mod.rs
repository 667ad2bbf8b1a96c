//! The external field: a sum of placed sources, in SI. Twin: `shaders/beam/fields.wgsl`.
//!
//! Every source that oscillates is its peak times cos(ωt + φ).

pub(super) mod electrodes;
pub(super) mod gap;
pub(super) mod inflector;
pub(super) mod magnets;
pub(super) mod maps;

use std::f64::consts::TAU;

use glam::{DAffine3, DVec3};

use crate::numerics::bounds::Bounds;
use electrodes::{Buncher, Dee};
use gap::Gap;
use inflector::Inflector;
use magnets::{PowerLaw, Sector};
use maps::{Map, MedianPlane};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Field {
    pub electric: DVec3,
    pub magnetic: DVec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Oscillation {
    pub frequency: f64,
    pub phase: f64,
}

impl Oscillation {
    /// (ωt + φ) / 2π, reduced to one period.
    pub fn turns(self, time: f64) -> f64 {
        wrapped(self.frequency * time + self.phase / TAU, 1.0)
    }
}

/// `angle`, brought within half a `period` of zero.
pub(super) fn wrapped(angle: f64, period: f64) -> f64 {
    angle - period * (angle / period).round()
}

/// What all sources have: a place, a strength, and perhaps a frequency.
#[derive(Clone)]
pub(super) struct Mount {
    /// How messages name the source.
    pub name: String,
    pub to_world: DAffine3,
    pub to_local: DAffine3,
    pub scale: f64,
    pub oscillation: Option<Oscillation>,
    /// In its own coordinates. Outside, the source has no field.
    pub region: Option<Bounds>,
}

impl Mount {
    /// `position` in the source's coordinates, if it is within its region.
    pub fn locate(&self, position: DVec3) -> Option<DVec3> {
        let p = self.to_local.transform_point3(position);
        // Half open, so that regions that touch do not overlap.
        self.region.is_none_or(|region| p.cmpge(region.low).all() && p.cmplt(region.high).all()).then_some(p)
    }

    fn strength(&self, time: f64) -> f64 {
        self.scale * self.oscillation.map_or(1.0, |oscillation| (TAU * oscillation.turns(time)).cos())
    }
}

pub(super) enum Shape {
    Uniform(Field),
    PowerLaw(PowerLaw),
    Sector(Sector),
    MedianPlane(MedianPlane),
    Dee(Dee),
    Buncher(Buncher),
    Inflector(Inflector),
    Map(Map),
}

pub(super) struct Source {
    pub mount: Mount,
    pub shape: Shape,
}

impl Shape {
    /// Sources are added up in this order.
    pub fn rank(&self) -> usize {
        match self {
            Self::Uniform(_) => 0,
            Self::PowerLaw(_) => 1,
            Self::Sector(_) => 2,
            Self::MedianPlane(_) => 3,
            Self::Dee(_) => 4,
            Self::Buncher(_) => 5,
            Self::Inflector(_) => 6,
            Self::Map(_) => 7,
        }
    }

    /// `None` beyond the source's edge.
    pub fn at(&self, p: DVec3) -> Option<Field> {
        let electric = |electric| Field { electric, magnetic: DVec3::ZERO };
        let magnetic = |magnetic| Field { electric: DVec3::ZERO, magnetic };
        match self {
            Self::Uniform(field) => Some(*field),
            Self::PowerLaw(magnet) => magnet.at(p).map(magnetic),
            Self::Sector(magnet) => magnet.at(p).map(magnetic),
            Self::MedianPlane(map) => map.at(p).map(magnetic),
            Self::Dee(dee) => Some(electric(dee.at(p))),
            Self::Buncher(buncher) => Some(electric(buncher.at(p))),
            Self::Inflector(inflector) => Some(electric(inflector.at(p))),
            Self::Map(map) => map.at(p).map(if map.grid.electric { electric } else { magnetic }),
        }
    }

    /// Whether an ion beyond the source's edge is lost.
    pub fn confines(&self) -> bool {
        match self {
            Self::PowerLaw(_) | Self::Sector(_) => true,
            Self::MedianPlane(map) => map.confines,
            Self::Map(map) => map.confines,
            _ => false,
        }
    }
}

/// The sum at one place.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub field: Field,
    /// The precedence of the maps that E comes from; 0 where none replaces the other sources.
    pub electric_precedence: u32,
    magnetic_precedence: u32,
    /// Whether a source that confines the beam has ended here, with no map to replace it.
    pub adrift: bool,
}

#[derive(Default)]
pub(super) struct Fields {
    pub sources: Vec<Source>,
    pub gaps: Vec<Gap>,
}

impl Fields {
    /// Maps come last, by rising precedence. RF magnetic ones follow them all: they are never replaced.
    pub fn new(mut sources: Vec<Source>, gaps: Vec<Gap>) -> Self {
        sources.sort_by_key(|source| match &source.shape {
            Shape::Map(map) => {
                (source.shape.rank(), !map.grid.electric && source.mount.oscillation.is_some(), map.precedence)
            }
            other => (other.rank(), false, 0),
        });
        Self { sources, gaps }
    }

    pub fn mounts(&self) -> impl Iterator<Item = &Mount> {
        self.sources.iter().map(|source| &source.mount).chain(self.gaps.iter().map(|gap| &gap.mount))
    }

    pub fn at(&self, position: DVec3, time: f64) -> Sum {
        add_up(self.sources.iter(), position, time)
    }

    /// The sources that closed orbits see.
    pub fn magnets(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().filter(|source| {
            source.mount.oscillation.is_none()
                && match &source.shape {
                    Shape::Uniform(field) => field.magnetic != DVec3::ZERO,
                    Shape::PowerLaw(_) | Shape::Sector(_) | Shape::MedianPlane(_) => true,
                    Shape::Map(map) => !map.grid.electric,
                    _ => false,
                }
        })
    }

    /// Their B, unless `position` is beyond them.
    pub fn static_magnetic(&self, position: DVec3) -> Option<DVec3> {
        let sum = add_up(self.magnets(), position, 0.0);
        (!sum.adrift).then_some(sum.field.magnetic)
    }
}

fn add_up<'a>(sources: impl Iterator<Item = &'a Source>, position: DVec3, time: f64) -> Sum {
    let mut sum = Sum::default();
    for Source { mount, shape } in sources {
        let Some(local) = mount.locate(position) else { continue };
        let Some(field) = shape.at(local) else {
            sum.adrift |= shape.confines();
            continue;
        };
        match shape {
            Shape::Map(map) if map.grid.electric && map.precedence > sum.electric_precedence => {
                (sum.field.electric, sum.electric_precedence) = (DVec3::ZERO, map.precedence);
            }
            Shape::Map(map) if !map.grid.electric && map.precedence > sum.magnetic_precedence => {
                (sum.field.magnetic, sum.magnetic_precedence, sum.adrift) = (DVec3::ZERO, map.precedence, false);
            }
            _ => {}
        }
        let strength = mount.strength(time);
        sum.field.electric += strength * mount.to_world.transform_vector3(field.electric);
        sum.field.magnetic += strength * mount.to_world.transform_vector3(field.magnetic);
    }
    sum
}
