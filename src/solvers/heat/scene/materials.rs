//! `materials`, `regions` and `contacts`.

use crate::error::Result;
use crate::formats::number::significant;
use crate::numerics::grid::Grid;
use crate::scene::grid::{block, fill};
use crate::scene::units::{CONDUCTIVITY, DENSITY, Dimension, HEAT_CAPACITY, HEAT_TRANSFER, SPECIFIC_HEAT, TEMPERATURE};
use crate::scene::varying::{constant, fault};
use crate::scene::{Field, Formula, Table};
use crate::solvers::heat::law::Law;
use crate::solvers::heat::model::Material;

/// A cell's byte has room for more, but the table of contacts grows with the square.
const MAX_MATERIALS: usize = 64;
const LEAST: f64 = 1e-30;
const LAW_KEYS: [&str; 4] = ["conductivity", "heat_capacity", "density", "specific_heat"];
const RESISTANCE: Dimension = Dimension { name: "", unit: "m2*K/W", example: "m2*K/W" };
const COUPLING: Dimension = Dimension { name: "", unit: "W/m3/K", example: "W/m3/K" };

enum Property {
    Constant(f64),
    Table(Table),
    Formula(Formula, [f64; 2]),
}

impl Property {
    fn read(field: &Field, dimension: Dimension) -> Result<Self> {
        if !field.is_object() {
            return constant(field, dimension, LEAST).map(Self::Constant);
        }
        let property = if field.get("formula").is_some() {
            let formula = field.formula(&["T"], &["range"])?;
            let range = field.get("range").ok_or_else(|| {
                field.error("give the temperatures that the formula holds for, as \"range\": [from, to]")
            })?;
            Self::Formula(formula, range.array(|end| constant(end, TEMPERATURE, 0.0))?)
        } else {
            Self::Table(Table::read(&field.variant(&["table", "formula"])?.1, [TEMPERATURE, dimension])?)
        };
        let [low, high] = property.range();
        if !(low >= 0.0 && high > low * (1.0 + 1e-6) && high <= 1e12) {
            return Err(field.error("it needs a rising range of temperatures, from 0 K or above"));
        }
        let rows = if let Self::Table(table) = &property {
            table.0.clone()
        } else {
            Law::samples([low, high]).map(|t| [t, property.at(t)]).collect()
        };
        let faults = rows.iter().find_map(|&[t, value]| {
            Some(format!("{} at {} K", fault(value, LEAST, dimension.unit)?, significant(t, 6)))
        });
        faults.map_or(Ok(property), |fault| Err(field.error(fault)))
    }

    fn range(&self) -> [f64; 2] {
        match self {
            Self::Constant(_) => [f64::NEG_INFINITY, f64::INFINITY],
            Self::Table(Table(rows)) => [rows[0][0], rows[rows.len() - 1][0]],
            Self::Formula(_, range) => *range,
        }
    }

    fn knots(&self) -> impl Iterator<Item = f64> {
        let rows = if let Self::Table(Table(rows)) = self { &rows[..] } else { &[] };
        rows.iter().map(|row| row[0])
    }

    fn at(&self, temperature: f64) -> f64 {
        match self {
            Self::Constant(value) => *value,
            Self::Table(table) => table.at(temperature)[1],
            Self::Formula(formula, _) => formula.at(&[temperature]),
        }
    }
}

/// A steady state does not depend on the heat capacity.
fn law(field: &Field, is_transient: bool) -> Result<Law> {
    let conductivity = Property::read(&field.require("conductivity")?, CONDUCTIVITY)?;
    let mut factors = match field.at_most_one(&["heat_capacity", "specific_heat"])? {
        Some(("heat_capacity", own)) => {
            field.at_most_one(&["heat_capacity", "density"])?;
            vec![Property::read(&own, HEAT_CAPACITY)?]
        }
        Some((_, own)) => {
            vec![Property::read(&own, SPECIFIC_HEAT)?, Property::read(&field.require("density")?, DENSITY)?]
        }
        None if is_transient => {
            return Err(field.error("give a \"density\" and a \"specific_heat\", or a \"heat_capacity\" per volume"));
        }
        None => Vec::from_iter(field.optional("density", |own| Property::read(own, DENSITY))?),
    };
    factors.retain(|_| is_transient);
    let capacity = |temperature: f64| factors.iter().map(|factor| factor.at(temperature)).product();
    let knots = factors.iter().chain([&conductivity]).flat_map(Property::knots);
    match factors.iter().map(Property::range).fold(conductivity.range(), |a, b| [a[0].max(b[0]), a[1].min(b[1])]) {
        [_, f64::INFINITY] => Ok(Law::constant(conductivity.at(0.0), capacity(0.0))),
        [low, high] if high <= low * (1.0 + 1e-6) => {
            Err(field.error("its properties have no range of temperatures in common"))
        }
        range => Law::tabulated(|temperature| conductivity.at(temperature), capacity, range, knots)
            .ok_or_else(|| field.error("its enthalpy spans more than 13 decades; narrow the range of temperatures")),
    }
}

pub(super) fn read(field: &Field, is_transient: bool) -> Result<Vec<Material>> {
    let entries = field.entries()?;
    if !(1..=MAX_MATERIALS).contains(&entries.len()) {
        return Err(field.error(format!("give from 1 to {MAX_MATERIALS} materials")));
    }
    let has_electrons = entries.iter().any(|(_, own)| own.get("electrons").is_some());
    let material = |(name, own): &(&str, Field)| {
        own.check_name(name)?;
        own.keys(&[&LAW_KEYS[..], &["electrons"]].concat())?;
        let mut material = Material { name: (*name).into(), laws: vec![law(own, is_transient)?], coupling: 0.0 };
        if let Some(electrons) = own.get("electrons") {
            electrons.keys(&["conductivity", "heat_capacity", "coupling"])?;
            if is_transient {
                electrons.require("heat_capacity")?;
            }
            material.laws.push(law(&electrons, is_transient)?);
            material.coupling = constant(&electrons.require("coupling")?, COUPLING, LEAST)?;
        } else if has_electrons {
            material.laws.push(Law::constant(0.0, 1.0));
        }
        Ok(material)
    };
    entries.iter().map(material).collect()
}

pub(super) fn paint(field: &Field, grid: &Grid, names: &[&str]) -> Result<Vec<u8>> {
    let mut painted = vec![u8::MAX; grid.cells];
    for item in field.items()?.iter() {
        item.keys(&[&["name", "material"], &grid.names()[..]].concat())?;
        item.optional("name", Field::name)?;
        let (material, block) = (item.require("material")?.position("material", names)? as u8, block(item, grid)?);
        fill(&mut painted, grid, &block, material);
    }
    match painted.iter().position(|&material| material == u8::MAX) {
        Some(cell) => Err(field.error(format!("the cell at {} has no material", grid.describe(cell)))),
        None => Ok(painted),
    }
}

pub(super) fn contacts(root: &Field, names: &[&str]) -> Result<Vec<f64>> {
    let mut resistances = vec![None; names.len() * names.len()];
    for item in root.list("contacts", resistances.len())? {
        item.keys(&["name", "between", "resistance", "conductance"])?;
        item.optional("name", Field::name)?;
        let between = item.require("between")?;
        let [a, b] =
            between.array(|own| own.position("material", names).map(|index| index as f64))?.map(|index| index as usize);
        let resistance = match item.exactly_one(&["resistance", "conductance"])? {
            ("resistance", own) => constant(&own, RESISTANCE, 0.0)?,
            (_, own) => constant(&own, HEAT_TRANSFER, LEAST)?.recip(),
        };
        if a == b {
            return Err(
                between.error("a contact lies between two materials; for a joint within one, give it a second name")
            );
        } else if resistances[a * names.len() + b].replace(resistance).is_some() {
            return Err(between.error("these two have a contact already"));
        }
        resistances[b * names.len() + a] = Some(resistance);
    }
    Ok(resistances.into_iter().map(Option::unwrap_or_default).collect())
}
