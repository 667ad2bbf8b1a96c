//! Reading a run back from its folder.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::folder::{SUMMARY, is_plain_name};
use super::json::FORMAT;
use super::{Axis, Check, Quantity, Status, Warning};
use crate::error::{Error, Result};
use crate::formats::{npy, text};

#[derive(Deserialize)]
pub(crate) struct Stored {
    pub status: Status,
    pub warnings: Vec<Warning>,
    pub checks: Vec<Check>,
    pub inputs: Value,
    results: IndexMap<String, StoredResult>,
    /// All of `summary.json`.
    #[serde(skip)]
    pub json: Value,
    #[serde(skip)]
    folder: PathBuf,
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

/// Of a format that this version reads.
pub(crate) fn read_summary(path: &Path) -> Result<Value> {
    let json: Value = serde_json::from_str(&text::read(path)?).map_err(|cause| Error::reading(path, cause))?;
    match json.get("format") {
        Some(format) if *format == FORMAT => Ok(json),
        Some(format) => Err(Error::reading(path, format!("its format is {format}, and this version reads {FORMAT}"))),
        None => Err(Error::reading(path, "it has no \"format\", so wgphys did not write it")),
    }
}

impl Stored {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(SUMMARY);
        let json = read_summary(&path)?;
        if json.get("study").is_some() {
            return Err(Error::within(
                folder,
                ": this is a study, with a folder for each run; to go on with it, repeat its `wgphys run --sweep`",
            ));
        }
        let stored = Self::deserialize(&json).map_err(|cause| Error::reading(&path, cause))?;
        Ok(Self { json, folder: folder.into(), ..stored })
    }

    pub fn passed(&self) -> bool {
        self.status == Status::Complete && self.checks.iter().all(Check::passed)
    }

    /// Those that are `wanted`, by their name and axes.
    pub fn results(&self, wanted: impl Fn(&str, &[Axis]) -> bool) -> Result<Vec<Quantity>> {
        let path = self.folder.join(SUMMARY);
        if self.status == Status::Failed {
            return Err(Error::reading(&path, "that run failed its checks"));
        }
        let restore = |(name, stored): (&String, &StoredResult)| {
            let blank = Quantity::exact(name, &stored.description, &stored.unit, f64::NAN);
            let result = Quantity { axes: stored.axes.clone(), ..blank };
            let (shape, damaged) = (result.shape(), Error::reading(&path, format!("the result {name} is damaged")));
            let numbers = |inline: &Value, file: &Option<String>| match (file, inline) {
                _ if shape.contains(&0) => Err(damaged.clone()),
                (Some(file), _) if is_plain_name(file) => npy::read(&self.folder.join(file), &shape).map(Some),
                (None, Value::Array(list)) if [list.len()] == shape[..] => {
                    Ok(Some(list.iter().map(|item| item.as_f64().unwrap_or(f64::NAN)).collect()))
                }
                (None, Value::Number(number)) if shape.is_empty() => Ok(number.as_f64().map(|number| vec![number])),
                (None, Value::Null) => Ok(None),
                _ => Err(damaged.clone()),
            };
            let undefined = shape.is_empty().then(|| vec![f64::NAN]);
            let values = numbers(&stored.value, &stored.file)?.or(undefined).ok_or(damaged.clone())?;
            Ok(Quantity { values, sigmas: numbers(&stored.sigma, &stored.sigma_file)?, ..result })
        };
        self.results.iter().filter(|(name, stored)| wanted(name, &stored.axes)).map(restore).collect()
    }
}
