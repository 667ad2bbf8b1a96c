//! `wgphys materials`.

use std::process::ExitCode;

use serde_json::{Value, json};

use super::terminal::{columns, say};
use crate::error::{Error, Result};
use crate::formats::number::significant;
use crate::scene::unknown;
use crate::solvers::photon::physics::material::{built_in, built_in_names};

pub(super) fn run(filter: Option<&str>, as_json: bool) -> Result<ExitCode> {
    let names = built_in_names();
    // "C" means carbon, not every name with a c in it.
    let exact = filter.filter(|filter| filter.len() <= 2 && names.contains(filter));
    let matches = |name: &str| {
        exact.map_or(name.to_lowercase().contains(&filter.unwrap_or_default().to_lowercase()), |exact| exact == name)
    };
    let materials: Vec<_> =
        names.iter().filter(|name| matches(name)).filter_map(|name| Some((*name, built_in(name)?))).collect();
    if materials.is_empty() {
        return Err(Error::input(unknown("material", filter.unwrap_or_default(), &names)));
    }
    let described = materials.iter().map(|(name, (composition, density))| {
        let fractions = composition.fractions().map(|(element, share)| (element.record.symbol.as_str(), share));
        (name, density.map(|density| format!("{density} g/cm3")), fractions)
    });
    if as_json {
        let entries = described.map(|(name, density, fractions)| {
            let fractions = Value::from_iter(fractions);
            json!({ "name": name, "density": density, "mass_fractions": fractions })
        });
        say(format!("{:#}", Value::from_iter(entries)));
    } else {
        columns(described.map(|(name, density, fractions)| {
            let fractions = fractions
                .filter(|_| filter.is_some())
                .map(|(symbol, share)| format!("{symbol} {}", significant(share, 6)));
            vec![name.to_string(), density.unwrap_or("no density".into()), fractions.collect::<Vec<_>>().join(", ")]
        }));
    }
    Ok(ExitCode::SUCCESS)
}
