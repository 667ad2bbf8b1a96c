//! `wgphys fold`.

use std::process::ExitCode;

use serde_json::json;

use super::arguments::Fold;
use super::ending::conclude;
use super::terminal;
use crate::error::{Error, Result};
use crate::gpu::DeviceInfo;
use crate::output::{Stored, Summary, Writer};
use crate::scene::units;
use crate::solvers::photon::fold::{self, RESPONSE_AXIS};
use crate::solvers::photon::spectrum::Spectrum;

pub(super) fn run(options: &Fold) -> Result<ExitCode> {
    let unit = units::factor(&options.energy_unit, units::ENERGY)
        .map_err(|cause| Error::input(format!("--energy-unit: {cause}")))?;
    let spectrum = Spectrum::read(&options.spectrum, unit, options.intensity)?;
    let run = Stored::read(&options.run)?;
    let stored = run.results(|_, axes| axes.iter().any(|axis| axis.name == RESPONSE_AXIS))?;
    let (results, warnings) =
        fold::fold(&stored, &spectrum).map_err(|cause| Error::input(format!("{}: {cause}", options.run.display())))?;
    let name = options.spectrum.file_stem().unwrap_or_default().to_string_lossy();
    let summary = Summary {
        scene: json!({ "fold": options.run.to_string_lossy(), "spectrum": options.spectrum.to_string_lossy() }),
        notes: vec![format!(
            "The responses of {}, per photon of {}.",
            options.run.display(),
            options.spectrum.display()
        )],
        warnings: [run.warnings, warnings].concat(),
        results,
        ..Summary::new(&name, "photon", DeviceInfo::cpu())
    };
    terminal::warnings(&summary.warnings);
    let Some(path) = &options.out else { return Ok(conclude(&summary, None, options.json)) };
    if same_file::is_same_file(path, &options.run).unwrap_or(false) {
        return Err(Error::within(path, ": this holds the response itself; choose another --out"));
    }
    let written = Writer::new(path, options.overwrite, &summary.results)?.results(&summary, &[], false)?;
    Ok(conclude(&summary, Some((written, path)), options.json))
}
