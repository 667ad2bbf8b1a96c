//! Setting bench files side by side.

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;

use super::seconds_in;
use crate::error::{Error, Result};
use crate::formats::number::significant;
use crate::output::{Contender, Entry, Ranking, Status, Warning, read_summary};

#[derive(Deserialize)]
struct BenchFile {
    program: Program,
    status: Status,
    device: Machine,
    scene: Options,
    results: IndexMap<String, Figure>,
}

#[derive(Deserialize)]
struct Program {
    version: String,
}

#[derive(Deserialize)]
struct Machine {
    name: String,
    portable: bool,
}

#[derive(Deserialize)]
struct Options {
    set: Vec<String>,
}

#[derive(Deserialize)]
struct Figure {
    value: Option<f64>,
    unit: String,
}

impl BenchFile {
    fn read(path: &Path) -> Result<Self> {
        let json = read_summary(path)?;
        if json["solver"] != "bench" {
            return Err(Error::within(path, ": this is no bench file; make one with `wgphys bench --json > FILE`"));
        }
        Self::deserialize(json).map_err(|cause| Error::reading(path, cause))
    }

    fn value(&self, name: &str) -> Option<f64> {
        self.results.get(name)?.value.filter(|&value| value > 0.0)
    }

    fn size(&self, case: &str) -> Option<f64> {
        self.value(&format!("{case}.size"))
    }

    /// What grows with the speed, and is fair to another size if the work grows as the size does.
    fn rate(&self, case: &str) -> Option<f64> {
        let is_time = seconds_in(&self.results.get(case)?.unit).is_some();
        Some(if is_time { self.size(case).unwrap_or(1.0) / self.value(case)? } else { self.value(case)? })
    }

    /// Against the `first` file that has a speed for the case.
    fn entry(&self, case: &str, first: &Self) -> Option<Entry> {
        let is_alike = self.size(case) == first.size(case) && self.scene.set == first.scene.set;
        let ratio = self.rate(case)? / first.rate(case)?;
        let entry = Entry { value: self.value(case)?, size: self.size(case), ratio, is_alike };
        self.is_comparable(case, first).then_some(entry)
    }

    /// Both files have a speed for the case. A ceiling has no size.
    fn is_comparable(&self, case: &str, first: &Self) -> bool {
        self.results[case].unit == first.results[case].unit && self.size(case).is_some() == first.size(case).is_some()
    }
}

/// The files' stems, or their paths if those are not all different.
fn labels(paths: &[PathBuf]) -> Vec<String> {
    let stems = IndexSet::<String>::from_iter(
        paths.iter().map(|path| path.file_stem().unwrap_or_default().display().to_string()),
    );
    if stems.len() == paths.len() {
        Vec::from_iter(stems)
    } else {
        paths.iter().map(|path| path.display().to_string()).collect()
    }
}

pub(crate) fn compare(paths: &[PathBuf]) -> Result<Ranking> {
    let (files, labels) = (paths.iter().map(|path| BenchFile::read(path)).collect::<Result<Vec<_>>>()?, labels(paths));
    let is_case = |name: &&String| ![".size", ".share"].iter().any(|ending| name.ends_with(ending));
    let names = IndexSet::<&String>::from_iter(files.iter().flat_map(|file| file.results.keys()).filter(is_case));
    let firsts =
        names.into_iter().filter_map(|case| Some((case, files.iter().find(|file| file.value(case).is_some())?)));
    let firsts = Vec::from_iter(firsts);
    if firsts.is_empty() {
        return Err(Error::input("none of these files has a speed"));
    }
    let (mut contenders, mut warnings) = (Vec::new(), Vec::new());
    for (file, label) in files.iter().zip(labels) {
        let entries = Vec::from_iter(firsts.iter().map(|(case, first)| file.entry(case, first)));
        let mut warn = |code: &str, cause: String| warnings.push(Warning::new(code, format!("{label} {cause}")));
        let timed = firsts.iter().filter(|(case, _)| file.value(case).is_some());
        let odd = timed.clone().filter(|(case, first)| !file.is_comparable(case, first)).map(|own| own.0.as_str());
        if let odd @ [_, ..] = &Vec::from_iter(odd)[..] {
            warn("left_out", format!("cannot be compared in {}: a unit differs, or a size is missing", odd.join(", ")));
        }
        let resized = timed.filter_map(|(case, first)| {
            let [own, other] = [file.size(case)?, first.size(case)?];
            (own != other).then(|| format!("{case} ({} against {})", significant(own, 3), significant(other, 3)))
        });
        if let resized @ [_, ..] = &Vec::from_iter(resized)[..] {
            let advice = "Those ratios are for each unit of size. Give `wgphys bench` the same --size on all devices";
            warn("unlike_sizes", format!("has other sizes: {}. {advice}", resized.join(", ")));
        }
        if file.scene.set != files[0].scene.set {
            warn("unlike_settings", format!("has the settings {:?}, not {:?}", file.scene.set, files[0].scene.set));
        }
        let [own, other] = [file, &files[0]].map(|file| &file.program.version);
        if own != other {
            warn("unlike_versions", format!("is from wgphys {own}, not {other}"));
        }
        if file.status != Status::Complete {
            warn("incomplete", "was interrupted, or has a wrong answer, so it lacks speeds".into());
        }
        let device = format!("{}{}", file.device.name, if file.device.portable { ", portable" } else { "" });
        contenders.push(Contender { label, device, entries });
    }
    let cases = firsts.iter().map(|&(case, first)| (case.clone(), first.results[case].unit.clone())).collect();
    Ok(Ranking { cases, contenders, warnings })
}
