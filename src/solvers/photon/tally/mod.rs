//! What is counted, and where. Twin: `shaders/photon/bins.wgsl`.

pub(super) mod layout;

use std::f64::consts::PI;
use std::ops::Range;

use glam::{DAffine3, DVec3};

/// The interactions that leave energy behind.
pub(crate) const PROCESSES: [&str; 3] = ["compton", "photoeffect", "pair"];
/// A pulse within this share of the source energy belongs to the full-energy peak.
pub(crate) const FULL_ENERGY_TOLERANCE: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Score {
    Energy,
    Dose,
    /// The number of collisions that leave energy.
    Events,
    Fluence,
    AirKerma,
    Escape,
    EscapeEnergy,
    PulseHeight,
}

pub(crate) const SCORES: [(&str, Score); 8] = [
    ("energy", Score::Energy),
    ("dose", Score::Dose),
    ("events", Score::Events),
    ("fluence", Score::Fluence),
    ("air_kerma", Score::AirKerma),
    ("escape", Score::Escape),
    ("escape_energy", Score::EscapeEnergy),
    ("pulse_height", Score::PulseHeight),
];

/// When a tally scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Event {
    Deposit,
    Track,
    Escape,
    Pulse,
}

impl Score {
    pub fn event(self) -> Event {
        match self {
            Self::Energy | Self::Dose | Self::Events => Event::Deposit,
            Self::Fluence | Self::AirKerma => Event::Track,
            Self::Escape | Self::EscapeEnergy => Event::Escape,
            Self::PulseHeight => Event::Pulse,
        }
    }

    pub fn is_per_volume(self) -> bool {
        matches!(self, Self::Dose | Self::Fluence | Self::AirKerma)
    }
}

impl Event {
    /// Whether such an event has a value of `coordinate`.
    pub fn knows(self, coordinate: Coordinate) -> bool {
        match coordinate {
            Coordinate::Process => self == Self::Deposit,
            Coordinate::Energy | Coordinate::SourceEnergy => true,
            _ => self != Self::Pulse,
        }
    }
}

/// In the order of a result's axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Coordinate {
    Body,
    X,
    Y,
    /// From the z axis.
    R,
    /// From the origin.
    Radius,
    Z,
    /// Of a deposit or a pulse; else of the photon.
    Energy,
    SourceEnergy,
    Process,
}

impl Coordinate {
    pub const BINNED: [Self; 7] = [Self::X, Self::Y, Self::Z, Self::R, Self::Radius, Self::Energy, Self::SourceEnergy];

    pub fn name(self) -> &'static str {
        ["body", "x", "y", "r", "radius", "z", "energy", "source_energy", "process"][self as usize]
    }

    pub fn is_spatial(self) -> bool {
        (Self::X..=Self::Z).contains(&self)
    }

    pub fn is_radial(self) -> bool {
        matches!(self, Self::R | Self::Radius)
    }

    /// The directions that it measures: 1 along each, else 0.
    pub fn directions(self) -> DVec3 {
        match self {
            Self::X => DVec3::X,
            Self::Y => DVec3::Y,
            Self::Z => DVec3::Z,
            Self::R => DVec3::X + DVec3::Y,
            Self::Radius => DVec3::ONE,
            _ => DVec3::ZERO,
        }
    }

    pub fn clashes_with(self, other: Self) -> bool {
        self == other || self.directions().dot(other.directions()) > 0.0
    }

    /// Its value at a point of the tally's frame.
    pub fn of(self, point: DVec3) -> f64 {
        if self.is_radial() { (point * self.directions()).length() } else { point.dot(self.directions()) }
    }
}

pub(crate) struct TallyAxis {
    pub coordinate: Coordinate,
    /// cm or keV; 0, 1, 2... for bodies and processes.
    pub edges: Vec<f64>,
}

impl TallyAxis {
    pub fn len(&self) -> usize {
        self.edges.len() - 1
    }

    /// Bins are [low, high).
    pub fn bin(&self, value: f64) -> Option<usize> {
        self.edges.partition_point(|&edge| edge <= value).checked_sub(1).filter(|&bin| bin < self.len())
    }

    /// The length, area or volume of a bin in space.
    pub fn measure(&self, bin: usize) -> f64 {
        let (low, high) = (self.edges[bin], self.edges[bin + 1]);
        match self.coordinate {
            Coordinate::R => PI * (high * high - low * low),
            Coordinate::Radius => 4.0 / 3.0 * PI * (high.powi(3) - low.powi(3)),
            _ => high - low,
        }
    }

    pub fn widths(&self) -> impl Iterator<Item = f64> {
        self.edges.windows(2).map(|pair| pair[1] - pair[0])
    }

    /// The width of the bins, if they all have one.
    pub fn even_width(&self) -> Option<f64> {
        let mean = (self.edges[self.len()] - self.edges[0]) / self.len() as f64;
        self.widths().all(|width| (width / mean - 1.0).abs() < 1e-7).then_some(mean)
    }
}

/// A pulse of energy E is spread with σ² = `variance` + `per_energy` E.
#[derive(Clone, Copy, Default)]
pub(crate) struct Broadening {
    pub variance: f64,
    pub per_energy: f64,
}

pub(crate) struct Tally {
    pub name: String,
    pub score: Score,
    /// The only region that scores.
    pub body: Option<usize>,
    /// The only face through which an escape scores.
    pub face: Option<usize>,
    pub to_local: DAffine3,
    pub axes: Vec<TallyAxis>,
    pub broadening: Option<Broadening>,
}

impl Tally {
    pub fn len(&self) -> usize {
        self.axes.iter().map(TallyAxis::len).fold(1, usize::saturating_mul)
    }

    pub fn axis(&self, coordinate: Coordinate) -> Option<&TallyAxis> {
        self.axes.iter().find(|axis| axis.coordinate == coordinate)
    }

    pub fn spatial_axes(&self) -> impl Iterator<Item = &TallyAxis> {
        self.axes.iter().filter(|axis| axis.coordinate.is_spatial())
    }

    /// How far apart neighbours along `coordinate` are; zero if it is no axis.
    pub fn stride(&self, coordinate: Coordinate) -> usize {
        let later = self.axes.iter().filter(|axis| axis.coordinate > coordinate);
        self.axis(coordinate).map_or(0, |_| later.map(TallyAxis::len).product())
    }

    /// In how many of the three directions its bins have no bounds.
    pub fn open_directions(&self) -> usize {
        3 - self.spatial_axes().map(|axis| axis.coordinate.directions().element_sum() as usize).sum::<usize>()
    }

    /// Those of the first `count` regions that score.
    pub fn regions(&self, count: usize) -> Range<usize> {
        self.body.map_or(0..count, |region| region..region + 1)
    }

    /// Whether the surroundings do not score.
    pub fn is_within_bodies(&self) -> bool {
        self.body.is_some() || self.axis(Coordinate::Body).is_some()
    }
}
