//! Several devices' speeds side by side: a table, a chart and a report.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::folder::{COMPARED, Occupant};
use super::json::stamped;
use super::report::{self, REPORT};
use super::{Content, Curve, Figure, Folder, Label, Warning, files, tables};
use crate::error::{Error, Result};
use crate::formats::number::significant;
use crate::scene::units::{NONE, Units};

const STEM: &str = "compare";

pub(crate) struct Ranking {
    /// Each with its unit.
    pub cases: Vec<(String, String)>,
    pub contenders: Vec<Contender>,
    pub warnings: Vec<Warning>,
}

pub(crate) struct Contender {
    pub label: String,
    pub device: String,
    /// For each case.
    pub entries: Vec<Option<Entry>>,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Entry {
    pub value: f64,
    pub size: Option<f64>,
    /// How many times as fast it is as the first contender that has the case.
    pub ratio: f64,
    /// Whether it has that one's size and settings.
    #[serde(rename = "alike")]
    pub is_alike: bool,
}

impl Ranking {
    pub const KEY: &str = "In brackets: how many times as fast as the first. ~ marks another size, or other settings.";

    /// For people, after two rows of headings.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let heading = |start: [&str; 2], of: fn(&Contender) -> &String| {
            start.map(String::from).into_iter().chain(self.contenders.iter().map(of).cloned()).collect()
        };
        let row = |(index, (case, unit)): (usize, &(String, String))| {
            let first = self.contenders.iter().position(|own| own.entries[index].is_some());
            let cell = |(place, own): (usize, &Contender)| match own.entries[index] {
                None => "-".into(),
                Some(entry) if Some(place) == first => significant(entry.value, 3),
                Some(Entry { value, ratio, is_alike, .. }) => {
                    format!("{} ({}{})", significant(value, 3), if is_alike { "" } else { "~" }, significant(ratio, 3))
                }
            };
            [case.clone(), unit.clone()].into_iter().chain(self.contenders.iter().enumerate().map(cell)).collect()
        };
        let headings = [heading(["case", "unit"], |own| &own.label), heading(["", ""], |own| &own.device)];
        headings.into_iter().chain(self.cases.iter().enumerate().map(row)).collect()
    }

    fn figure(&self) -> Figure {
        let count = self.contenders.len() as f64;
        let curves = self.contenders.iter().zip(0..).flat_map(|(own, place)| {
            let offset = 0.6 * ((f64::from(place) + 0.5) / count - 0.5);
            [(true, ""), (false, ", of unlike size or settings")].map(|(is_alike, remark)| {
                let entries = own.entries.iter().zip(0..).filter_map(|(entry, row)| Some(((*entry)?, f64::from(row))));
                let points = entries.filter(|(entry, _)| entry.is_alike == is_alike);
                Curve::dots(
                    &format!("{}{remark}", own.label),
                    points.map(|(entry, row)| [entry.ratio, row + offset]).collect(),
                )
            })
        });
        Figure {
            name: STEM.into(),
            title: "Speed of each case".into(),
            x: Label::new("times as fast as the first", NONE),
            y: Label::new("", NONE),
            content: Content::Ratios {
                curves: curves.filter(|curve| !curve.points.is_empty()).collect(),
                rows: self.cases.iter().map(|case| case.0.clone()).collect(),
            },
        }
    }

    /// It replaces an earlier comparison, but no run. Returns the contents of `summary.json`.
    pub fn write(&self, path: &Path) -> Result<Value> {
        let mut folder = Folder::open(path)?;
        if folder.occupant != Occupant::Nobody {
            return Err(Error::within(path, ": there is a run or a study here; choose another --out"));
        }
        folder.check_room(&[STEM, REPORT].map(String::from))?;
        folder.write(&format!("{STEM}.csv"), |out| tables::write_ranking(out, self))?;
        let plots = files::write_plots(&mut folder, &[self.figure()], &Units::default())?;
        report::of_ranking(self, &plots).write(&mut folder)?;
        let case = |(index, (name, unit)): (usize, &(String, String))| {
            let entries = Vec::from_iter(self.contenders.iter().map(|own| own.entries[index]));
            (name.clone(), json!({ "unit": unit, "entries": entries }))
        };
        let summary = json!({
            "status": COMPARED,
            "compared": Value::from_iter(self.contenders.iter().map(|own| json!({ "label": own.label, "device": own.device }))),
            "warnings": self.warnings,
            "cases": Value::from_iter(self.cases.iter().enumerate().map(case)),
        });
        folder.finish(stamped(summary), [])
    }
}
