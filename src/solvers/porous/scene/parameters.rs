//! `bed`, `gas` and `ambient`.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::error::Result;
use crate::formats::number::significant;
use crate::numerics::grid::Grid;
use crate::scene::Field;
use crate::scene::units::constants::GAS_CONSTANT;
use crate::scene::units::{Dimension, NONE, TEMPERATURE_DIFFERENCE};
use crate::solvers::porous::model::{Air, Bed};
use crate::solvers::porous::state::{LEAST_PRESSURE, MOST_OVERPRESSURE, TEMPERATURES};

/// A key, its unit, its default, its range and its help. The ranges are wide, and keep f32 from overflowing.
pub(crate) type Parameter = (&'static str, &'static str, f64, RangeInclusive<f64>, &'static str);

/// The defaults are the preset `dry_bed`.
pub(crate) const BED: [Parameter; 17] = [
    ("porosity", NONE, 0.5, 1e-4..=0.9999, "The share of the fresh bed that is gas."),
    ("porosity_gain", NONE, 0.015, -1.0..=1.0, "The rise of the porosity on burning out."),
    ("permeability", "m2", 1e-9, 1e-24..=1e6, "Darcy's. It does not change on burning."),
    ("added_mass", NONE, 0.5, 0.0..=100.0, "The coefficient χ in the inertia of the gas."),
    ("heat_exchange", "W/m3/K", 2e4, 0.0..=1e12, "Between solid and gas, per volume."),
    ("conductivity", "W/m/K", 1.0, 0.0..=1e6, "Of the grains."),
    ("diffusivity", "m2/s", 1.8e-5, 0.0..=1.0, "Of oxygen in the pores, at 273 K."),
    ("inert_density", "kg/m3", 500.0, 0.0..=1e5, "Of what does not burn."),
    ("inert_specific_heat", "J/kg/K", 1000.0, 0.0..=1e9, "Of what does not burn."),
    ("fuel_density", "kg/m3", 20.0, 0.0..=1e5, "Of the fresh fuel."),
    ("fuel_specific_heat", "J/kg/K", 1800.0, 0.0..=1e9, "Of the fuel."),
    ("ash_specific_heat", "J/kg/K", 1000.0, 0.0..=1e9, "Of the ash."),
    ("ash_yield", NONE, 0.1, 0.0..=1.0, "Ash per mass of fuel. The rest becomes gas."),
    ("oxygen_demand", NONE, 1.2, 0.0..=100.0, "Oxygen per mass of fuel."),
    ("heat_of_reaction", "J/kg", 1e7, -1e9..=1e9, "Given off per mass of fuel."),
    ("rate_constant", "1/s", 1e6, 0.0..=1e30, "The factor in Arrhenius's law."),
    ("activation_energy", "J/mol", 8e4, 0.0..=1e7, "In Arrhenius's law."),
];
/// Air.
pub(crate) const GAS: [Parameter; 5] = [
    ("molar_mass", "kg/mol", 0.029, 1e-3..=0.5, "Of the ideal gas."),
    ("specific_heat", "J/kg/K", 1000.0, 1.0..=1e6, "At constant pressure."),
    ("conductivity", "W/m/K", 0.04, 0.0..=1e6, "Of the gas."),
    // 1.458e-6 T^1.5 / (T + 110.4 K) Pa s
    ("viscosity", "Pa*s", 1.846_001_519e-5, 1e-9..=1.0, "At 300 K."),
    ("sutherland_temperature", "K", 110.4, 0.0..=1e4, "In Sutherland's law of viscosity."),
];
/// That the viscosity is given for.
const VISCOSITY_TEMPERATURE: f64 = 300.0;
pub(crate) const AMBIENT: [Parameter; 4] = [
    ("temperature", "K", 300.0, TEMPERATURES, "Of the atmosphere."),
    ("pressure", "Pa", 101_325.0, 1.0..=1e8, "At a height of 0."),
    ("oxygen", NONE, 0.23, 0.0..=1.0, "Its mass fraction."),
    ("gravity", "m/s2", 9.81, 0.0..=1e6, "Down y or z."),
];
/// Of the solid, per volume and kelvin.
const LEAST_CAPACITY: f64 = 1e-3;

/// What is amiss with a value, if it is not in `range`.
pub(super) fn fault(value: f64, range: &RangeInclusive<f64>, unit: &str) -> Option<String> {
    let unit = if unit == NONE { String::new() } else { format!(" {unit}") };
    let [value_shown, low, high] = [value, *range.start(), *range.end()].map(|own| significant(own, 6));
    (!range.contains(&value)).then(|| format!("must be from {low} to {high}{unit}, but is {value_shown}{unit}"))
}

pub(super) fn ratio_within(field: &Field, [least, most]: [f64; 2]) -> Result<f64> {
    let ratio = Some(field.ratio()?).filter(|own| (least..=most).contains(own));
    ratio.ok_or_else(|| field.error(format!("must be from {least} to {most}")))
}

/// That a scene may give: well within what a run may reach.
pub(super) fn overpressures(air: &Air) -> RangeInclusive<f64> {
    (2.0 * LEAST_PRESSURE - 1.0) * air.pressure..=MOST_OVERPRESSURE / 2.0
}

/// As a scene would have it.
pub(crate) fn spelt(value: f64, unit: &str) -> Value {
    if unit == NONE { value.into() } else { format!("{value:?} {unit}").into() }
}

/// With no `defaults`, every key is needed.
fn values<const N: usize>(
    object: &Field,
    table: &[Parameter; N],
    further: &[&str],
    defaults: Option<[f64; N]>,
) -> Result<[f64; N]> {
    object.keys(&[&table.each_ref().map(|own| own.0)[..], further].concat())?;
    let mut values = defaults.unwrap_or([0.0; N]);
    for ((key, unit, _, range, _), value) in table.iter().zip(&mut values) {
        let Some(field) = object.get(key) else {
            defaults.ok_or_else(|| {
                object.error(format!("the key {key:?} is missing; give it, or \"preset\": \"dry_bed\""))
            })?;
            object.assume(key, spelt(*value, unit));
            continue;
        };
        *value = field.quantity(if *key == "sutherland_temperature" {
            TEMPERATURE_DIFFERENCE
        } else {
            Dimension::of(unit)
        })?;
        fault(*value, range, unit).map_or(Ok(()), |fault| Err(field.error(fault)))?;
    }
    Ok(values)
}

/// Of an object that may be left out.
fn or_defaults<const N: usize>(root: &Field, key: &str, table: &[Parameter; N]) -> Result<[f64; N]> {
    let defaults = table.each_ref().map(|own| own.2);
    root.assume(key, Value::from_iter(table.iter().map(|own| (own.0, spelt(own.2, own.1)))));
    Ok(root.optional(key, |object| values(object, table, &[], Some(defaults)))?.unwrap_or(defaults))
}

pub(super) fn air(root: &Field, grid: &Grid) -> Result<Air> {
    let [molar_mass, specific_heat, conductivity, viscosity, sutherland_temperature] = or_defaults(root, "gas", &GAS)?;
    let [temperature, pressure, oxygen, gravity] = or_defaults(root, "ambient", &AMBIENT)?;
    Ok(Air {
        temperature,
        pressure,
        oxygen,
        gravity: if grid.names().iter().any(|name| ["y", "z"].contains(name)) { gravity } else { 0.0 },
        gas_constant: GAS_CONSTANT / molar_mass,
        specific_heat,
        conductivity,
        sutherland_coefficient: viscosity * (VISCOSITY_TEMPERATURE + sutherland_temperature)
            / VISCOSITY_TEMPERATURE.powf(1.5),
        sutherland_temperature,
    })
}

/// The bed, and its values for a region to inherit.
pub(super) fn bed(field: &Field, name: String, inherited: Option<[f64; 17]>) -> Result<(Bed, [f64; 17])> {
    let preset = field.optional("preset", |own| own.choice("preset", &[("dry_bed", BED.map(|own| own.2))]))?;
    let given = values(field, &BED, &["preset"], preset.or(inherited))?;
    let [porosity, porosity_gain, permeability, added_mass, heat_exchange, conductivity, diffusivity, rest @ ..] =
        given;
    let [
        inert,
        inert_heat,
        fuel,
        fuel_heat,
        ash_heat,
        ash_yield,
        oxygen_demand,
        heat_of_reaction,
        rate_constant,
        activation_energy,
    ] = rest;
    let capacity = inert * inert_heat + fuel * fuel_heat;
    let (porosity_gain, capacity_gain) =
        (if fuel > 0.0 { porosity_gain } else { 0.0 }, fuel * (ash_yield * ash_heat - fuel_heat));
    if let Some(fault) = fault(porosity + porosity_gain, &BED[0].3, NONE) {
        return Err(field
            .get("porosity_gain")
            .unwrap_or(field.clone())
            .error(format!("the porosity once burnt {fault}")));
    } else if capacity.min(capacity + capacity_gain) < LEAST_CAPACITY {
        return Err(
            field.error("the solid must have a heat capacity, both fresh and burnt: give it inert matter or ash")
        );
    }
    let bed = Bed {
        name,
        porosity,
        porosity_gain,
        permeability,
        added_mass,
        heat_exchange,
        conductivity,
        diffusivity,
        capacity,
        capacity_gain,
        fuel,
        gas_release: (1.0 - ash_yield) * fuel,
        oxygen_use: oxygen_demand * fuel,
        heat_release: heat_of_reaction * fuel,
        rate_constant: if fuel > 0.0 { rate_constant } else { 0.0 },
        activation_temperature: activation_energy / GAS_CONSTANT,
    };
    Ok((bed, given))
}
