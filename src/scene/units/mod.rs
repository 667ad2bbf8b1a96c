//! Dimensions, and the units that a scene chooses for them.

pub(crate) mod constants;
mod parse;
#[cfg(test)]
mod tests;

use super::{Field, unknown};
use crate::error::Result;
use crate::formats::text::quoted;
use parse::Unit;

/// The unit of a pure number.
pub(crate) const NONE: &str = "1";

/// A kind of quantity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Dimension<'a> {
    /// Its key in a scene's `units`; empty if it has none.
    pub name: &'a str,
    /// What it is stored in: SI, but keV for particle energies.
    pub unit: &'a str,
    /// A familiar unit, for messages.
    pub example: &'a str,
}

const fn named(name: &'static str, unit: &'static str, example: &'static str) -> Dimension<'static> {
    Dimension { name, unit, example }
}

pub(crate) const LENGTH: Dimension = named("length", "m", "cm");
pub(crate) const AREA: Dimension = named("area", "m2", "cm2");
pub(crate) const MASS: Dimension = named("mass", "kg", "g");
pub(crate) const TIME: Dimension = named("time", "s", "s");
pub(crate) const ENERGY: Dimension = named("energy", "keV", "keV");
pub(crate) const DENSITY: Dimension = named("density", "kg/m3", "g/cm3");
pub(crate) const ACTIVITY: Dimension = named("activity", "Bq", "MBq");
pub(crate) const FLUENCE: Dimension = named("fluence", "1/m2", "1/cm2");
pub(crate) const FLUENCE_RATE: Dimension = named("fluence_rate", "1/m2/s", "1/cm2/s");
pub(crate) const DOSE: Dimension = named("dose", "Gy", "mGy");
pub(crate) const DOSE_RATE: Dimension = named("dose_rate", "Gy/s", "uGy/h");
pub(crate) const FORCE: Dimension = named("force", "N", "kN");
pub(crate) const PRESSURE: Dimension = named("pressure", "Pa", "kPa");
pub(crate) const STRESS: Dimension = named("stress", "N/m2", "MPa");
/// A bending moment per length of cut.
pub(crate) const MOMENT: Dimension = named("moment", "N*m/m", "N*m/m");
pub(crate) const FREQUENCY: Dimension = named("frequency", "Hz", "MHz");
pub(crate) const CHARGE: Dimension = named("charge", "C", "pC");
pub(crate) const CURRENT: Dimension = named("current", "A", "mA");
pub(crate) const VOLTAGE: Dimension = named("voltage", "V", "kV");
pub(crate) const ELECTRIC_FIELD: Dimension = named("electric_field", "V/m", "kV/cm");
pub(crate) const MAGNETIC_FIELD: Dimension = named("magnetic_field", "T", "T");
pub(crate) const POWER: Dimension = named("power", "W", "W");
pub(crate) const EMITTANCE: Dimension = named("emittance", "m*rad", "mm*mrad");
pub(crate) const TEMPERATURE: Dimension = named("temperature", "K", "degC");
/// In the unit of temperatures, but without its offset.
pub(crate) const TEMPERATURE_DIFFERENCE: Dimension = named("temperature", "K", "K");
pub(crate) const CONDUCTIVITY: Dimension = named("conductivity", "W/m/K", "W/m/K");
pub(crate) const SPECIFIC_HEAT: Dimension = named("specific_heat", "J/kg/K", "J/kg/K");
/// Per volume.
pub(crate) const HEAT_CAPACITY: Dimension = named("heat_capacity", "J/m3/K", "J/m3/K");
pub(crate) const HEAT_FLUX: Dimension = named("heat_flux", "W/m2", "W/m2");
pub(crate) const HEAT_TRANSFER: Dimension = named("heat_transfer", "W/m2/K", "W/m2/K");
pub(crate) const POWER_DENSITY: Dimension = named("power_density", "W/m3", "W/m3");
pub(crate) const RATE: Dimension = named("", "1/s", "1/s");
pub(crate) const ANGLE: Dimension = named("", "rad", "deg");

pub(super) const NAMED: [Dimension; 30] = [
    LENGTH,
    AREA,
    MASS,
    TIME,
    ENERGY,
    DENSITY,
    ACTIVITY,
    FLUENCE,
    FLUENCE_RATE,
    DOSE,
    DOSE_RATE,
    FORCE,
    PRESSURE,
    STRESS,
    MOMENT,
    FREQUENCY,
    CHARGE,
    CURRENT,
    VOLTAGE,
    ELECTRIC_FIELD,
    MAGNETIC_FIELD,
    POWER,
    EMITTANCE,
    TEMPERATURE,
    CONDUCTIVITY,
    SPECIFIC_HEAT,
    HEAT_CAPACITY,
    HEAT_FLUX,
    HEAT_TRANSFER,
    POWER_DENSITY,
];

impl<'a> Dimension<'a> {
    /// The dimension of a result that is stored in `unit`.
    pub fn of(unit: &'a str) -> Self {
        NAMED.into_iter().find(|dimension| dimension.unit == unit).unwrap_or(Self { name: "", unit, example: unit })
    }

    /// That of a tolerance or an error.
    pub fn difference(self) -> Self {
        if self == TEMPERATURE { TEMPERATURE_DIFFERENCE } else { self }
    }
}

/// A unit as the user spelt it.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub label: String,
    /// Its size in the unit that its dimension is stored in.
    pub factor: f64,
    /// Its zero, in the same.
    pub offset: f64,
}

impl Choice {
    fn stored(unit: &str) -> Self {
        Self { label: unit.into(), factor: 1.0, offset: 0.0 }
    }

    pub fn read(unit: &str, dimension: Dimension) -> Result<Self, String> {
        let factor = factor(unit, dimension)?;
        let offset = if dimension == TEMPERATURE { parse::zero(unit) } else { 0.0 };
        Ok(Self { label: unit.trim().into(), factor, offset })
    }

    /// Whether it is the `other` unit, however the two are spelt.
    pub fn equals(&self, other: &Self) -> bool {
        (self.factor / other.factor - 1.0).abs() < 1e-9 && self.offset == other.offset
    }

    pub fn stored_value(&self, shown: f64) -> f64 {
        shown * self.factor + self.offset
    }

    pub fn shown_value(&self, stored: f64) -> f64 {
        (stored - self.offset) / self.factor
    }
}

/// What bare numbers mean in a scene.
#[derive(Clone, Debug, Default)]
pub(crate) struct Units {
    si: bool,
    choices: Vec<(&'static str, Choice)>,
}

impl Units {
    pub(super) fn read(field: &Field) -> Result<Self> {
        let is_si = |field: &Field| field.choice("system of units", &[("SI", true)]);
        if field.as_text().is_some() {
            return Ok(Self { si: is_si(field)?, choices: Vec::new() });
        }
        let mut units = Self::default();
        for (key, entry) in field.entries()? {
            if key == "base" {
                units.si = is_si(&entry)?;
            } else if let Some(dimension) = NAMED.iter().find(|dimension| dimension.name == key) {
                units.choices.push((dimension.name, entry.unit(*dimension)?));
            } else if key == "angle" {
                return Err(entry.error("every angle carries its own unit, such as \"30 deg\""));
            } else {
                let keys: Vec<&str> = NAMED.iter().map(|dimension| dimension.name).chain(["base"]).collect();
                return Err(entry.error(unknown("dimension", key, &keys)));
            }
        }
        Ok(units)
    }

    pub(super) fn is_all_si(&self) -> bool {
        self.si && self.choices.iter().all(|(_, own)| (own.factor, own.offset) == (1.0, 0.0))
    }

    /// The unit of a bare number, if the scene has given one.
    pub(super) fn of(&self, dimension: Dimension) -> Option<Choice> {
        let chosen = self.choices.iter().find(|(name, _)| *name == dimension.name);
        let implied = dimension.unit == NONE || self.si && !dimension.unit.contains("keV") && dimension != ANGLE;
        let chosen = chosen
            .map(|(_, own)| Choice { offset: if dimension == TEMPERATURE { own.offset } else { 0.0 }, ..own.clone() });
        chosen.or(implied.then(|| Choice::stored(dimension.unit)))
    }

    /// The unit in which people are shown a result that is stored in `unit`.
    pub fn shown(&self, unit: &str) -> Choice {
        if unit == ANGLE.unit {
            return Choice { label: ANGLE.example.into(), factor: 1f64.to_radians(), offset: 0.0 };
        }
        self.of(Dimension::of(unit)).unwrap_or_else(|| Choice::stored(unit))
    }
}

/// The size of `unit` in the unit that `dimension` is stored in.
pub(crate) fn factor(unit: &str, dimension: Dimension) -> Result<f64, String> {
    let (given, stored) = (Unit::parse(unit)?, Unit::parse(dimension.unit)?);
    if given.exponents != stored.exponents {
        return Err(format!("{:?} has the wrong dimension; expected a unit like {}", unit.trim(), dimension.example));
    }
    Ok(given.size / stored.size)
}

/// `"662 keV"` or `"5mm"` in the unit that `dimension` is stored in.
pub(crate) fn convert(text: &str, dimension: Dimension) -> Result<f64, String> {
    let text = text.trim().replace(['−', '–'], "-");
    let numeric = text.find(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c)).unwrap_or(text.len());
    // The longest prefix that is a number: the e of "5eV" belongs to the unit.
    let split = (1..=numeric.min(64)).rev().find_map(|end| Some((text[..end].parse::<f64>().ok()?, &text[end..])));
    match split {
        None => Err(format!("{} does not start with a number", quoted(&text))),
        Some((_, unit)) if unit.starts_with(',') => {
            Err(format!("write {} with a decimal point, and no commas", quoted(&text)))
        }
        Some((number, "")) if dimension.unit == NONE => Ok(number),
        Some((_, "")) => Err(format!("{text:?} has no unit; write \"{text} {}\" or the like", dimension.example)),
        Some((number, unit)) => Ok(Choice::read(unit, dimension)?.stored_value(number)),
    }
}

/// The message for a bare `number` that the scene gives no unit for.
pub(super) fn missing(number: &str, Dimension { name, example, .. }: Dimension) -> String {
    let advice = format!("{number} has no unit; write \"{number} {example}\" or the like");
    if name.is_empty() { advice } else { format!("{advice}, or add \"{name}\": \"{example}\" to \"units\"") }
}
