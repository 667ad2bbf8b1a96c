//! The file that a scene names: its text, its units, and what is said about it.

use std::path::PathBuf;

use super::Findings;
use crate::error::{Error, Result};
use crate::formats::heading::Column;
use crate::formats::number::significant;
use crate::formats::{file, text};
use crate::output::Warning;
use crate::scene::Field;
use crate::scene::units::constants::{SPEED_OF_LIGHT, VACUUM_PERMITTIVITY};
use crate::scene::units::{self, Dimension};

const MAX_BYTES: u64 = 2 << 30;
const VACUUM_PERMEABILITY: f64 = 1.0 / (VACUUM_PERMITTIVITY * SPEED_OF_LIGHT * SPEED_OF_LIGHT);

/// How files spell units, in any letter case, and how a scene does.
const SPELLINGS: [(&[&str], &str); 17] = [
    (&["m", "metre", "meter"], "m"),
    (&["cm"], "cm"),
    (&["mm"], "mm"),
    (&["um", "micron"], "um"),
    (&["in", "inch"], "in"),
    (&["t", "tesla"], "T"),
    (&["mt"], "mT"),
    (&["g", "gauss"], "G"),
    (&["kg", "kgauss"], "kG"),
    (&["v", "volt"], "V"),
    (&["kv"], "kV"),
    (&["a", "amp"], "A"),
    (&["vs", "v.s", "wb", "weber"], "V*s"),
    (&["s"], "s"),
    (&["ns"], "ns"),
    (&["deg", "degree", "degrees"], "deg"),
    (&["rad", "radian", "radians"], "rad"),
];

/// What a column holds.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    /// Its key in `units`, and its dimension.
    Plain(&'static str, Dimension<'static>),
    /// B, or H in vacuum.
    Magnetic,
    /// To be divided by this mc.
    Momentum(f64),
}

pub(super) const LENGTH: Measure = Measure::Plain("length", units::LENGTH);

impl Measure {
    fn key_and_example(self) -> (&'static str, &'static str) {
        match self {
            Self::Plain(key, dimension) => (key, dimension.example),
            Self::Magnetic => ("field", "T"),
            Self::Momentum(_) => ("momentum", "beta_gamma"),
        }
    }

    fn size(self, unit: &str) -> Result<f64, String> {
        let is = |words: [&str; 2]| words.iter().any(|word| unit.trim().eq_ignore_ascii_case(word));
        match self {
            Self::Plain(_, dimension) => units::factor(unit, dimension),
            Self::Magnetic if is(["Oe", "oersted"]) => Ok(1e-4),
            Self::Magnetic => (units::factor(unit, Dimension::of("A/m")).map(|size| size * VACUUM_PERMEABILITY))
                .or_else(|_| units::factor(unit, units::MAGNETIC_FIELD)),
            Self::Momentum(_) if is(["beta_gamma", "βγ"]) => Ok(1.0),
            Self::Momentum(mc) => {
                let momentum = Dimension { name: "", unit: "kg*m/s", example: "MeV/c, or beta_gamma" };
                Ok(units::factor(unit, momentum)? / mc)
            }
        }
    }
}

pub(super) struct Source<'a> {
    file: Field<'a>,
    path: PathBuf,
    units: Option<Field<'a>>,
    /// The units in use, for the note.
    used: Vec<String>,
    warnings: Vec<(&'static str, String)>,
}

impl<'a> Source<'a> {
    /// `file` is the path.
    pub fn new(file: &Field<'a>) -> Result<Self> {
        Ok(Self { file: file.clone(), path: file.file()?, units: None, used: Vec::new(), warnings: Vec::new() })
    }

    /// Of an object with a `file`, and perhaps `units` with these `keys`.
    pub fn with_units(field: &Field<'a>, keys: &[&str]) -> Result<Self> {
        field.optional("units", |units| units.keys(keys))?;
        Ok(Self { units: field.get("units"), ..Self::new(&field.require("file")?)? })
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        file::read(&self.path, MAX_BYTES).map_err(|cause| self.file.error(cause))
    }

    pub fn text(&self) -> Result<String> {
        text::read_lines(&self.path, MAX_BYTES).map_err(|cause| self.file.error(cause))
    }

    /// The text of a file that a program wrote, and so ended with a line break.
    pub fn export(&mut self) -> Result<String> {
        let text = self.text()?;
        if !text.ends_with(char::is_whitespace) {
            self.warn("unterminated_file", "it ends with no line break, so its last number may be truncated".into());
        }
        Ok(text)
    }

    /// `cause` follows the file's name, so it starts with a colon.
    pub fn error(&self, cause: impl AsRef<str>) -> Error {
        self.file.error(Error::within(&self.path, cause.as_ref()))
    }

    pub fn check<T>(&self, outcome: Result<T, String>) -> Result<T> {
        outcome.map_err(|cause| self.error(cause))
    }

    pub fn warn(&mut self, code: &'static str, message: String) {
        if !self.warnings.iter().any(|warning| warning.1 == message) {
            self.warnings.push((code, message));
        }
    }

    /// The size of a column's unit: the scene's, or else the file's.
    pub fn unit(&mut self, measure: Measure, column: &Column) -> Result<f64> {
        let (key, example) = measure.key_and_example();
        let stated = column.unit.as_deref().map(|unit| (unit, measure.size(&respelt(unit))));
        let advice = format!("give it as in \"units\": {{\"{key}\": \"{example}\"}}");
        let (size, used) = match (self.units.as_ref().and_then(|units| units.get(key)), stated) {
            (Some(given), stated) => {
                let label = given.text()?;
                let size = measure.size(label).map_err(|cause| given.error(cause))?;
                let agrees = |other: &Result<f64, _>| other.as_ref().is_ok_and(|x| (x / size - 1.0).abs() < 1e-9);
                if let Some((unit, _)) = stated.filter(|stated| !agrees(&stated.1)) {
                    self.warn("unit_overridden", format!("its {key} is in {unit}, but the scene's {label} is used"));
                }
                (size, format!("{key} in {label} (given)"))
            }
            (None, Some((unit, Ok(size)))) => (size, format!("{key} in {unit}")),
            (None, Some((_, Err(cause)))) => {
                return Err(self.error(format!(": the unit of {}: {cause}; {advice}", column.name)));
            }
            (None, None) => return Err(self.error(format!(": the file states no unit for {}; {advice}", column.name))),
        };
        if !self.used.contains(&used) {
            self.used.push(used);
        }
        Ok(size)
    }

    /// Refuses what a change of unit has made infinite, or no longer fits a GPU's f32.
    pub fn check_size(&self, values: impl IntoIterator<Item = f64>) -> Result<()> {
        match values.into_iter().find(|value| value.abs() > 1e30) {
            Some(value) => Err(self.error(format!(": the value {value:e} (in SI) is out of range"))),
            None => Ok(()),
        }
    }

    pub fn report(self, found: String, findings: &mut Findings) {
        let name = self.path.file_name().unwrap_or_default().display();
        let units = if self.used.is_empty() { String::new() } else { format!("; {}", self.used.join(", ")) };
        findings.notes.push(format!("{name}: {found}{units}"));
        findings
            .warnings
            .extend(self.warnings.iter().map(|(code, text)| Warning::new(code, format!("{name}: {text}"))));
    }
}

fn respelt(unit: &str) -> String {
    let words = unit.split('/').map(|word| {
        let lower = word.trim().to_lowercase();
        SPELLINGS.iter().find(|spelling| spelling.0.contains(&&*lower)).map_or(word, |spelling| spelling.1)
    });
    words.collect::<Vec<_>>().join("/")
}

/// "0.1 to 2", of the values that are not NaN.
pub(super) fn range(values: impl IntoIterator<Item = f64>) -> String {
    let (low, high) = values.into_iter().fold((f64::NAN, f64::NAN), |(low, high), x| (low.min(x), high.max(x)));
    format!("{} to {}", significant(low, 5), significant(high, 5))
}

/// "x 0 to 1, y 0 to 2, z 0 to 3".
pub(super) fn extent(points: &[glam::DVec3]) -> String {
    [0, 1, 2].map(|i| format!("{} {}", ["x", "y", "z"][i], range(points.iter().map(|point| point[i])))).join(", ")
}
