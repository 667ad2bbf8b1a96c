//! Reading results back from a run's folder.

use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::folder::{SUMMARY, is_plain_name};
use super::summary::FORMAT;
use super::{Axis, Quantity, Warning};
use crate::error::{Error, Result};
use crate::formats::{npy, text};

#[derive(Deserialize)]
struct StoredSummary {
    status: String,
    warnings: Vec<Warning>,
    results: IndexMap<String, StoredResult>,
}

#[derive(Deserialize)]
struct StoredResult {
    #[serde(default)]
    value: Value,
    #[serde(default)]
    sigma: Value,
    file: Option<String>,
    sigma_file: Option<String>,
    unit: String,
    axes: Vec<Axis>,
    description: String,
}

/// The results in `folder` that have an axis called `axis`, and the warnings of their run.
pub(crate) fn read_results(folder: &Path, axis: &str) -> Result<(Vec<Quantity>, Vec<Warning>)> {
    let path = folder.join(SUMMARY);
    let json: Value = serde_json::from_str(&text::read(&path)?).map_err(|cause| Error::reading(&path, cause))?;
    if json["format"].as_u64() != Some(FORMAT) {
        return Err(Error::reading(
            &path,
            format!("its format is {}, and this version reads {FORMAT}", json["format"]),
        ));
    }
    let summary = StoredSummary::deserialize(&json).map_err(|cause| Error::reading(&path, cause))?;
    if summary.status == "failed" {
        return Err(Error::reading(&path, "that run failed its checks"));
    }
    let wanted = summary.results.into_iter().filter(|(_, stored)| stored.axes.iter().any(|own| own.name == axis));
    let restore = |(name, stored): (String, StoredResult)| {
        let mut result =
            Quantity { axes: stored.axes, ..Quantity::exact(name, stored.description, &stored.unit, f64::NAN) };
        let (shape, damaged) =
            (result.shape(), Error::reading(&path, format!("the result {} is damaged", result.name)));
        let numbers = |inline: &Value, file: Option<String>| match (file, inline.as_array()) {
            _ if shape.contains(&0) => Err(damaged.clone()),
            (Some(file), _) if is_plain_name(&file) => npy::read(&folder.join(file), &shape).map(Some),
            (None, Some(list)) if [list.len()] == shape[..] => {
                Ok(Some(list.iter().map(|item| item.as_f64().unwrap_or(f64::NAN)).collect()))
            }
            (None, None) => Ok(None),
            _ => Err(damaged.clone()),
        };
        result.values = numbers(&stored.value, stored.file)?.ok_or(damaged.clone())?;
        result.sigmas = numbers(&stored.sigma, stored.sigma_file)?;
        Ok(result)
    };
    Ok((wanted.map(restore).collect::<Result<_>>()?, summary.warnings))
}
