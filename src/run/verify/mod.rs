//! Proving a device: probes of what solvers rely on, and then each solver's reference cases.

mod probes;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::time::Instant;

use serde::Serialize;

use super::{Scene, names};
use crate::error::{Error, Result};
use crate::gpu::Device;
use crate::output::{Check, Comparison, Status};
use crate::solvers::{Example, Reference, SOLVERS};
use probes::{PROBES, Probe};

pub(crate) struct Case {
    name: String,
    /// The setting in which it differs from others of that name.
    variant: Option<&'static str>,
    subject: Subject,
}

#[derive(Clone, Copy)]
enum Subject {
    Probe(Probe),
    /// With the settings of its size.
    Scene(&'static Reference, &'static [&'static str]),
}

#[derive(Serialize)]
pub(crate) struct Findings {
    pub name: String,
    pub seconds: f64,
    pub comparisons: Vec<Comparison>,
    /// The solver's own; or why the run did not reach its end.
    pub checks: Vec<Check>,
}

/// The cases that `names` pick; all, if there are none. A slow case that is named in full is run even if `is_quick`.
pub(crate) fn select(names: &[String], is_quick: bool) -> Result<Vec<Case>> {
    let mut cases = Vec::from(PROBES.map(|(name, probe)| Case {
        name: name.into(),
        variant: None,
        subject: Subject::Probe(probe),
    }));
    for solver in &SOLVERS {
        for reference @ Reference { example, quick, variants, .. } in solver.references {
            let (name, size) = (format!("{}.{}", solver.name, example.name), quick.filter(|_| is_quick));
            if is_quick && size.is_none() && !names.contains(&name) {
                continue;
            }
            let subject = Subject::Scene(reference, size.unwrap_or_default());
            let variants = [None].into_iter().chain(variants.iter().copied().map(Some));
            cases.extend(variants.map(|variant| Case { name: name.clone(), variant, subject }));
        }
    }
    names::pick("case", names, cases, |case| &case.name)
}

impl Example {
    /// Its files are read from a folder that is gone again afterwards.
    fn load(&self, settings: &[&str]) -> Result<Scene> {
        let name = format!("{}.json", self.name);
        if self.files.is_empty() {
            return Scene::parse(self.scene, name, settings);
        }
        let folder = tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
        for (file, text) in self.files {
            let path = folder.path().join(file);
            std::fs::write(&path, text).map_err(|cause| Error::writing(&path, cause))?;
        }
        Scene::parse(self.scene, folder.path().join(name), settings)
    }
}

impl Case {
    /// The host has no shaders to probe.
    pub fn suits(&self, device: &Device) -> bool {
        device.gpu().is_some() || matches!(self.subject, Subject::Scene(..))
    }

    pub fn title(&self) -> String {
        self.variant.map_or(self.name.clone(), |setting| format!("{} with {setting}", self.name))
    }

    /// An error is a finding too. There are none if `observer` breaks.
    pub fn run(&self, device: &Device, observer: fn() -> ControlFlow<()>) -> Option<Findings> {
        let start = Instant::now();
        let (comparisons, checks) = self.compare(device, observer).unwrap_or_else(|error| {
            (Vec::new(), vec![Check { name: "run".into(), passed: false, detail: error.to_string() }])
        });
        let seconds = start.elapsed().as_secs_f64();
        observer().is_continue().then(|| Findings { name: self.title(), seconds, comparisons, checks })
    }

    fn compare(&self, device: &Device, observer: fn() -> ControlFlow<()>) -> Result<(Vec<Comparison>, Vec<Check>)> {
        let (scene, is_strict) = match self.subject {
            Subject::Probe(probe) => return Ok((device.gpu().map_or(Ok(Vec::new()), probe)?, Vec::new())),
            Subject::Scene(own, size) => (own.example.load(&[size, self.variant.as_slice()].concat())?, own.is_strict),
        };
        let mut summary = scene.run(device, |_| observer())?;
        summary.checks.truncate(summary.checks.len() - scene.expectations.len());
        if matches!(summary.status, Status::Partial | Status::Collapsed) {
            summary.checks.push(Check::unfinished());
        }
        let warnings = summary.warnings.iter().filter(|_| is_strict);
        summary.checks.extend(warnings.map(|own| Check {
            name: own.code().into(),
            passed: false,
            detail: own.message().into(),
        }));
        Ok((scene.expectations.iter().map(|own| own.compare(&summary.results, &scene.units)).collect(), summary.checks))
    }
}

impl Findings {
    /// The comparisons and the checks, each under the case's name.
    pub fn all_checks(&self) -> impl Iterator<Item = Check> {
        let checks = self.comparisons.iter().map(Comparison::to_check).chain(self.checks.iter().cloned());
        checks.map(|check| check.of(&self.name))
    }

    pub fn passed(&self) -> bool {
        self.all_checks().all(|check| check.passed)
    }
}
