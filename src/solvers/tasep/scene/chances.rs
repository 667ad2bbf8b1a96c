//! Probabilities: one, or one for each site.

use crate::error::Result;
use crate::formats::columns::{self, Columns, Row};
use crate::formats::number::significant;
use crate::output::Warning;
use crate::scene::Field;
use crate::solvers::tasep::chance::Chance;

/// Of a probability or its complement: rounding by more than this is pointed out.
const NOTABLE: f64 = 1e-4;
const RULE: &str = "a probability must be from 0 to 1";

pub(super) fn probability(field: &Field) -> Result<f64> {
    let value = field.percentage().map_or_else(|| field.number(), Ok)?;
    (0.0..=1.0).contains(&value).then_some(value).ok_or_else(|| field.error(format!("{RULE}, but this is {value}")))
}

fn rounded(probability: f64, warnings: &mut Vec<Warning>) -> Chance {
    const CODE: &str = "rounded_probability";
    let chance = Chance::nearest(probability);
    let is_notable = (chance.probability() - probability).abs() > NOTABLE * probability.min(1.0 - probability);
    if is_notable && warnings.iter().all(|warning| warning.code() != CODE) {
        let [given, used] = [probability, chance.probability()].map(|own| significant(own, 12));
        warnings.push(Warning::new(CODE, format!("probabilities are multiples of 2^-32, so {given} becomes {used}")));
    }
    chance
}

pub(super) fn chance(field: &Field, warnings: &mut Vec<Warning>) -> Result<Chance> {
    Ok(rounded(probability(field)?, warnings))
}

fn from_file(path: &Field, field: &Field) -> Result<Vec<f64>> {
    field.keys(&["file", "column"])?;
    let file = path.file()?;
    let Columns { headings: [heading], rows } =
        columns::read_one(&file, field.optional("column", Field::text)?).map_err(|cause| path.error(cause))?;
    let within = |row: Row<1>| {
        let value = row.values[0] / if heading.unit.as_deref() == Some("%") { 100.0 } else { 1.0 };
        let outside = || path.error(format!("{}:{}: {RULE}, but this is {value}", file.display(), row.line));
        (0.0..=1.0).contains(&value).then_some(value).ok_or_else(outside)
    };
    rows.into_iter().map(within).collect()
}

fn with_defects(field: &Field, count: usize) -> Result<Vec<f64>> {
    field.keys(&["bulk", "defects", "file"])?;
    let (bulk, mut given) = (probability(&field.require("bulk")?)?, vec![None; count]);
    for item in field.require("defects")?.items()? {
        item.keys(&["name", "site", "value"])?;
        item.optional("name", Field::name)?;
        let site = item.require("site")?;
        if given[site.count(0..=count as u64 - 1)? as usize].replace(probability(&item.require("value")?)?).is_some() {
            return Err(site.error("this site has a defect already"));
        }
    }
    Ok(given.into_iter().map(|own| own.unwrap_or(bulk)).collect())
}

/// For each site that has another ahead; or one, if they are alike.
pub(super) fn hops(field: &Field, sites: usize, is_open: bool, warnings: &mut Vec<Warning>) -> Result<Vec<Chance>> {
    let count = sites - usize::from(is_open);
    let values = match field.get("file") {
        Some(path) => from_file(&path, field)?,
        None if field.is_list() => field.items()?.iter().map(probability).collect::<Result<_>>()?,
        None if field.is_object() => with_defects(field, count)?,
        None => return Ok(vec![chance(field, warnings)?]),
    };
    if values.len() != count {
        let cause =
            if is_open { "one for each site but the last, which has the \"exit\"" } else { "one for each site" };
        return Err(field.error(format!("it has {} values, but needs {count}: {cause}", values.len())));
    }
    let mut hops = Vec::from_iter(values.into_iter().map(|value| rounded(value, warnings)));
    if hops.iter().all(|&hop| hop == hops[0]) {
        hops.truncate(1);
    }
    Ok(hops)
}
