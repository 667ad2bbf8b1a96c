//! Each kind of field source.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec3};

use super::values::{
    FARTHEST, above_zero, kinetic_energy, non_negative_or, number_or, positive, quantity, quantity_or, size,
};
use crate::error::Result;
use crate::formats::number::significant;
use crate::numerics::bounds::Bounds;
use crate::scene::Field;
use crate::scene::units::constants::SPEED_OF_LIGHT;
use crate::scene::units::{ANGLE, ELECTRIC_FIELD, LENGTH, MAGNETIC_FIELD, VOLTAGE};
use crate::solvers::beam::fields::electrodes::{Buncher, Dee};
use crate::solvers::beam::fields::gap::Gap;
use crate::solvers::beam::fields::inflector::Inflector;
use crate::solvers::beam::fields::magnets::{PowerLaw, Sector};
use crate::solvers::beam::fields::maps::{Grid, Map, MedianPlane};
use crate::solvers::beam::fields::{self, Fields, Mount, Oscillation, Shape};
use crate::solvers::beam::files::{self, Findings};
use crate::solvers::beam::species::Species;

pub(super) fn uniform(field: &Field) -> Result<Shape> {
    field.keys(&["electric", "magnetic"])?;
    field
        .get("electric")
        .or(field.get("magnetic"))
        .ok_or_else(|| field.error("give \"electric\", \"magnetic\" or both"))?;
    let vector = |key, dimension| field.optional(key, |list| list.array(|field| quantity(field, dimension)));
    let [electric, magnetic] = [vector("electric", ELECTRIC_FIELD)?, vector("magnetic", MAGNETIC_FIELD)?];
    Ok(Shape::Uniform(fields::Field {
        electric: electric.unwrap_or_default().into(),
        magnetic: magnetic.unwrap_or_default().into(),
    }))
}

fn outer_radius(field: &Field) -> Result<f64> {
    Ok(field.optional("outer_radius", |field| positive(field, LENGTH))?.unwrap_or(f64::INFINITY))
}

pub(super) fn power_law(field: &Field) -> Result<Shape> {
    field.keys(&["field", "radius", "index", "outer_radius"])?;
    field.require("index")?;
    Ok(Shape::PowerLaw(PowerLaw {
        field: quantity(&field.require("field")?, MAGNETIC_FIELD)?,
        radius: size(field, "radius")?,
        index: number_or(field, "index", -20.0..=20.0, 0.0)?,
        outer_radius: outer_radius(field)?,
    }))
}

pub(super) fn sector(field: &Field, species: &Species) -> Result<Shape> {
    field.keys(&["field", "sectors", "flutter", "core_radius", "isochronism", "flutter_correction", "outer_radius"])?;
    let (central, sectors) =
        (quantity(&field.require("field")?, MAGNETIC_FIELD)?, field.require("sectors")?.count(2..=31)?);
    field.require("flutter")?;
    // (ω/c)² of the ions at the centre.
    let rise =
        number_or(field, "isochronism", 0.0..=2.0, 1.0)? * (central * SPEED_OF_LIGHT / species.rest_voltage()).powi(2);
    Ok(Shape::Sector(Sector {
        field: central,
        sectors: sectors as u32,
        flutter: number_or(field, "flutter", -2.0..=2.0, 0.0)?,
        core_radius: size(field, "core_radius")?,
        rise,
        correction: number_or(field, "flutter_correction", 0.0..=2.0, 1.0)? / (2 * (sectors * sectors - 1)) as f64,
        // The formula has a pole, where the ions would reach the speed of light.
        outer_radius: outer_radius(field)?.min(0.99 / rise.sqrt()),
    }))
}

/// Whether an ion beyond a map is lost.
fn confines(field: &Field, by_default: bool) -> Result<bool> {
    let mut choices = [("lost", true), ("no_field", false)];
    choices.rotate_left(usize::from(!by_default));
    field.choice_or_first("outside", &choices)
}

pub(super) fn median_plane(field: &Field, findings: &mut Findings) -> Result<Shape> {
    field.keys(&[files::POLAR_MAP_KEYS, &["outside"]].concat())?;
    Ok(Shape::MedianPlane(MedianPlane::new(files::polar_map(field, findings)?, confines(field, true)?)))
}

/// Its real part, and its imaginary one.
pub(super) fn map(field: &Field, oscillates: bool, findings: &mut Findings) -> Result<(Map, Option<Map>)> {
    field.keys(&[files::GRID_MAP_KEYS, &["precedence", "outside"]].concat())?;
    let files::GridMap { electric, axisymmetric, origin, spacing, counts, real, imaginary } =
        files::grid_map(field, findings)?;
    if imaginary.is_some() && !oscillates {
        return Err(field.error("the map is complex, so its source needs a \"frequency\""));
    }
    let precedence = field.count_or("precedence", 0..=1000, 0)? as u32;
    if precedence > 0 && oscillates && !electric {
        return Err(field
            .require("precedence")?
            .error("an RF magnetic field adds to the magnet, and cannot replace it"));
    }
    let (grid, confines) = (
        Grid { electric, axisymmetric, origin, spacing, counts },
        confines(field, !electric && !oscillates && precedence == 0)?,
    );
    let part = |values| Map { grid, values, precedence, confines };
    Ok((part(real), imaginary.map(part)))
}

pub(super) fn dee(field: &Field) -> Result<Shape> {
    field.keys(&["voltage", "count", "angle", "gap_sigma", "inner_radius"])?;
    let (count, angle, sigma) =
        (field.count_or("count", 1..=64, 1)? as u32, field.require("angle")?, field.require("gap_sigma")?);
    let pitch = TAU / f64::from(count);
    let dee = Dee {
        voltage: quantity(&field.require("voltage")?, VOLTAGE)?,
        count,
        angle: positive(&angle, ANGLE)?,
        sigma: positive(&sigma, ANGLE)?,
        inner_radius: non_negative_or(field, "inner_radius", LENGTH, 0.0)?,
    };
    if dee.angle >= pitch {
        return Err(
            angle.error(format!("{count} dees must each span less than {}°", significant(pitch.to_degrees(), 4)))
        );
    }
    // Each Gaussian is cut off half way to its twin in the next dee.
    if !(1e-6..=pitch / 10.0).contains(&dee.sigma) {
        return Err(sigma.error(format!("must be from 1e-6 rad to {}°", significant(pitch.to_degrees() / 10.0, 4))));
    }
    Ok(Shape::Dee(dee))
}

pub(super) fn buncher(field: &Field) -> Result<Shape> {
    field.keys(&["voltage", "gap_sigma", "spacing", "gridded"])?;
    Ok(Shape::Buncher(Buncher {
        voltage: quantity(&field.require("voltage")?, VOLTAGE)?,
        sigma: size(field, "gap_sigma")?,
        spacing: non_negative_or(field, "spacing", LENGTH, 0.0)?,
        gridded: field.flag_or("gridded", false)?,
    }))
}

pub(super) fn gap(field: &Field, mut mount: Mount, oscillation: Oscillation, findings: &mut Findings) -> Result<Gap> {
    field.keys(&["voltage", "width", "offset", "from", "to", "profile"])?;
    let mut profile = vec![[0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    if let Some(file) = field.get("profile") {
        field.require("from").and(field.require("to"))?;
        profile = files::gap_profile(&file, findings)?;
    }
    let (from, to) = (quantity_or(field, "from", LENGTH, -FARTHEST)?, quantity_or(field, "to", LENGTH, FARTHEST)?);
    if to - from < 1e-6 {
        return Err(field.error("\"to\" must exceed \"from\""));
    }
    let offset = quantity_or(field, "offset", LENGTH, 0.0)? * DVec3::Y;
    mount.to_world *= DAffine3::from_translation(offset);
    mount.region = mount.region.map(|region| Bounds { low: region.low - offset, high: region.high - offset });
    Ok(Gap {
        mount: Mount { to_local: mount.to_world.inverse(), ..mount },
        oscillation,
        voltage: quantity(&field.require("voltage")?, VOLTAGE)?,
        width: non_negative_or(field, "width", LENGTH, 0.0)?,
        profile: profile
            .into_iter()
            .map(|[at, voltage, slope]| [from + at * (to - from), voltage, slope / (to - from)])
            .collect(),
    })
}

/// Shaped for ions of the bunch's `momentum`, unless it has an energy of its own.
pub(super) fn inflector(
    field: &Field,
    mount: &Mount,
    others: &Fields,
    species: &Species,
    momentum: Option<f64>,
    findings: &mut Findings,
) -> Result<Shape> {
    field.keys(&["height", "gap", "width", "fringe", "energy", "magnetic_field"])?;
    let own = field.optional("energy", |field| above_zero(field, species.momentum(kinetic_energy(field, species)?)))?;
    let momentum = own.or(momentum.filter(|&momentum| momentum > 0.0));
    let momentum = momentum.ok_or_else(|| field.error("give the \"energy\" that it is made for"))?;
    let (height, gap, width) = (size(field, "height")?, size(field, "gap")?, size(field, "width")?);
    let fringe =
        if field.get("fringe").is_some() { size(field, "fringe")? } else { quantity_or(field, "fringe", LENGTH, gap)? };
    let found = others.static_magnetic(mount.to_world.transform_point3(height / 2.0 * DVec3::Z));
    if found.is_none() && field.get("magnetic_field").is_none() {
        return Err(
            field.error("the magnet has no field here; extend it to the axis, or add a map with a \"precedence\"")
        );
    }
    let magnetic =
        quantity_or(field, "magnetic_field", MAGNETIC_FIELD, found.unwrap_or_default().dot(mount.to_world.z_axis))?;
    // p c / q, in volts.
    let rigidity = momentum * species.rest_voltage();
    let twist = -height * magnetic * SPEED_OF_LIGHT / (2.0 * rigidity);
    // Further from the ray, points would be nearest to more than one point of it.
    if gap.max(fringe) > height / 2.0 || twist.abs() * width > height / 2.0 || twist.abs() > 3.0 {
        let limits = "the gap, the fringe and K × the width must not exceed half the height, nor K 3";
        return Err(field.error(format!("{limits}; K = height / 2ρ is {}", significant(twist.abs(), 4))));
    }
    let inflector =
        Inflector { height, twist, field: rigidity * momentum / momentum.hypot(1.0) / height, gap, width, fringe };
    let exit = mount.to_world.transform_point3(inflector.exit()).to_array().map(|x| significant(x, 5)).join(", ");
    let [twist, voltage] = [twist.abs(), (inflector.field * gap).abs()].map(|value| significant(value, 5));
    findings.notes.push(format!(
        "{}: K = {twist}, {voltage} V across its gap; its central ray leaves at ({exit}) m.",
        mount.name
    ));
    Ok(Shape::Inflector(inflector))
}
