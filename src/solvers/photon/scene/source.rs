//! The source: its beam, spectrum and strength.

use std::f64::consts::PI;

use glam::{DMat3, DVec2, DVec3};

use super::{CM_PER_M, point, size};
use crate::error::Result;
use crate::scene::units::{self, Dimension};
use crate::scene::{Field, Place, frame_along};
use crate::solvers::photon::beam::{Beam, Spread};
use crate::solvers::photon::spectrum::{Intensity, Piece, Spectrum};

const STRENGTHS: [&str; 5] = ["activity", "photon_rate", "photons", "fluence_rate", "fluence"];

pub(crate) struct Source {
    pub beam: Beam,
    pub spectrum: Spectrum,
    pub strength: Strength,
    pub place: Place,
}

/// What turns results per photon of the beam into absolute ones.
#[derive(Clone, Copy, Default)]
pub(crate) struct Strength {
    pub photons_per_second: Option<f64>,
    pub photons: Option<f64>,
    /// Whether the spectrum's intensities count as photons per decay.
    pub is_activity: bool,
}

impl Source {
    pub(super) fn read(field: &Field) -> Result<Self> {
        field.keys(&[&["beam", "spectrum", "duration"][..], &STRENGTHS].concat())?;
        let beam_field = field.require("beam")?;
        let (beam, spectrum) = (beam(&beam_field)?, spectrum(&field.require("spectrum")?)?);
        Ok(Self { strength: strength(field, &beam, &spectrum)?, beam, spectrum, place: beam_field.place() })
    }
}

fn beam(field: &Field) -> Result<Beam> {
    let (kind, beam) = field.variant(&["isotropic", "cone", "pencil", "disc", "rectangle", "collimated"])?;
    let keys: &[&str] = match kind {
        "isotropic" => &["position"],
        "cone" => &["position", "direction", "half_angle"],
        "pencil" => &["position", "direction"],
        "disc" => &["center", "radius", "direction"],
        "rectangle" => &["center", "size", "direction", "width_direction"],
        _ => &["position", "center", "size", "width_direction"],
    };
    beam.keys(keys)?;
    let position = point(&beam.require(keys[0])?)?;
    let direction = || beam.require("direction")?.direction();
    let sides = || Ok(DVec2::from(beam.require("size")?.array(size)?));
    let (spread, direction) = match kind {
        "isotropic" => (Spread::Cone { t_max: 2.0 }, DVec3::Z),
        "cone" => {
            let field = beam.require("half_angle")?;
            let angle = Some(field.positive(units::ANGLE)?).filter(|&angle| angle <= PI * (1.0 + 1e-12));
            let angle = angle.ok_or_else(|| field.error("a half angle may be 180 deg at most"))?;
            (Spread::Cone { t_max: 2.0 * (angle / 2.0).sin().powi(2) }, direction()?)
        }
        "pencil" => (Spread::Pencil, direction()?),
        "disc" => (Spread::Disc { radius: size(&beam.require("radius")?)? }, direction()?),
        "rectangle" => (Spread::Rectangle { size: sides()? }, direction()?),
        _ => {
            let center = beam.require("center")?;
            let axis = point(&center)? - position;
            let direction =
                axis.try_normalize().ok_or_else(|| center.error("the field must lie away from the source"))?;
            (Spread::Pyramid { tangents: sides()? / (2.0 * axis.length()) }, direction)
        }
    };
    let frame = beam.optional("width_direction", |field| {
        let height = Some(direction.cross(field.direction()?)).filter(|height| height.length() > 1e-6);
        let height = height.ok_or_else(|| field.error("the width cannot lie along the beam"))?.normalize();
        Ok(DMat3::from_cols(height.cross(direction), height, direction))
    })?;
    Ok(Beam { spread, position, frame: frame.unwrap_or(frame_along(direction)) })
}

fn spectrum(field: &Field) -> Result<Spectrum> {
    field.keys(&["lines", "groups", "file", "energy_unit", "intensity"])?;
    let (kind, content) = field.exactly_one(&["lines", "groups", "file"])?;
    if kind == "file" {
        let unit = field.require("energy_unit")?;
        let unit = units::factor(unit.text()?, units::ENERGY).map_err(|cause| unit.error(cause))?;
        let meanings = [("per_bin", Intensity::PerBin), ("per_keV", Intensity::PerKev), ("lines", Intensity::Lines)];
        let intensity = field.get("intensity").ok_or_else(|| {
            field.error("say what the second column holds: \"intensity\" is \"per_bin\", \"per_keV\" or \"lines\"")
        })?;
        let intensity = intensity.choice("kind of intensity", &meanings)?;
        return Spectrum::read(&content.file()?, unit, intensity).map_err(|cause| content.error(cause));
    }
    field.keys(&[kind])?;
    let items = content.items()?;
    let piece = |item: &Field| {
        let ends = if kind == "lines" { ["energy", "energy"] } else { ["from", "to"] };
        item.keys(&[&ends[usize::from(kind == "lines")..], &["intensity"]].concat())?;
        let (low, high) =
            (item.require(ends[0])?.quantity(units::ENERGY)?, item.require(ends[1])?.quantity(units::ENERGY)?);
        if kind == "groups" && high <= low {
            return Err(item.error("a group must end above its start"));
        }
        let intensity = match item.get("intensity") {
            None if items.len() == 1 => 1.0,
            _ => item.require("intensity").and_then(|field| field.percentage().map_or_else(|| field.number(), Ok))?,
        };
        item.assume("intensity", intensity);
        let piece = Piece::flat(low, high, intensity);
        piece.fault().map_or(Ok(piece), |fault| Err(item.error(fault)))
    };
    Spectrum::new(items.iter().map(piece).collect::<Result<_>>()?).map_err(|cause| content.error(cause))
}

fn strength(source: &Field, beam: &Beam, spectrum: &Spectrum) -> Result<Strength> {
    let area = |field: &Field| {
        let area = beam.area().map(|area| area / CM_PER_M.powi(2));
        area.ok_or_else(|| {
            field.error("only a disc or a rectangle has a fluence; any beam takes \"photons\" or a \"photon_rate\"")
        })
    };
    let mut strength = Strength::default();
    match source.at_most_one(&STRENGTHS)? {
        Some(("activity", field)) => {
            let share = beam.solid_angle_fraction();
            let share = share.ok_or_else(|| {
                field.error("only a point source has an activity: isotropic, cone or collimated; any beam takes a \"photon_rate\"")
            })?;
            strength.photons_per_second = Some(field.positive(units::ACTIVITY)? * spectrum.total * share);
            strength.is_activity = true;
        }
        Some(("photon_rate", field)) => strength.photons_per_second = Some(field.positive(units::RATE)?),
        Some(("photons", field)) => strength.photons = Some(field.positive(Dimension::of(units::NONE))?),
        Some(("fluence", field)) => strength.photons = Some(field.positive(units::FLUENCE)? * area(&field)?),
        Some((_, field)) => strength.photons_per_second = Some(field.positive(units::FLUENCE_RATE)? * area(&field)?),
        None => {}
    }
    if let Some(duration) = source.get("duration") {
        let rate = strength.photons_per_second;
        let rate = rate.ok_or_else(|| {
            duration.error("a duration needs an \"activity\", a \"photon_rate\" or a \"fluence_rate\"")
        })?;
        strength.photons = Some(rate * duration.positive(units::TIME)?);
    }
    Ok(strength)
}
