//! What varies with time or temperature: a table, inline or in a file.

use super::Field;
use super::units::{Choice, Dimension};
use crate::error::{Error, Result};
use crate::formats::columns::{self, Columns};
use crate::formats::heading::Column;
use crate::formats::number::tidy;

/// Rows of (abscissa, value). It is linear between them, and a repeated abscissa is a jump.
#[derive(Clone, Debug)]
pub(crate) struct Table(pub Vec<[f64; 2]>);

impl Table {
    /// Reads `[[x, y], ...]`, or `{"file": ..., "units": [x, y]}`, which may name its `columns`.
    pub fn read(field: &Field, dimensions: [Dimension; 2]) -> Result<Self> {
        if !field.is_list() {
            return Self::from_file(field, dimensions);
        }
        let items = field.items()?;
        let row = |item: &Field| match &item.items()?[..] {
            [x, y] => Ok([x.quantity(dimensions[0])?, y.quantity(dimensions[1])?]),
            _ => Err(item.error("expected a row of two values")),
        };
        let rows = items.iter().map(row).collect::<Result<Vec<_>>>()?;
        if rows.is_empty() {
            return Err(field.error("a table needs a row"));
        }
        Self::new(rows).map_err(|(row, cause)| items[row].error(cause))
    }

    fn from_file(field: &Field, dimensions: [Dimension; 2]) -> Result<Self> {
        field.keys(&["file", "units", "columns"])?;
        let (path, units) = (field.require("file")?, field.require("units")?);
        let [x, y] = &units.one_or_many()[..] else { return Err(units.error("expected the units of two columns")) };
        let (units, file) = ([x.unit(dimensions[0])?, y.unit(dimensions[1])?], path.file()?);
        let found = match field.get("columns") {
            Some(names) => match &names.items()?[..] {
                [x, y] => columns::read_named(&file, [x.text()?, y.text()?]),
                _ => return Err(names.error("expected the names of two columns")),
            },
            None => columns::read(&file),
        };
        let Columns { headings, rows } = found.map_err(|cause| path.error(cause))?;
        check_headings(&headings, &units, dimensions).map_err(|cause| path.error(Error::within(&file, cause)))?;
        Self::new(rows.iter().map(|row| [0, 1].map(|i| tidy(units[i].stored_value(row.values[i])))).collect())
            .map_err(|(row, cause)| path.error(Error::within(&file, format!(":{}: {cause}", rows[row].line))))
    }

    /// The error is a row's index and its fault.
    fn new(rows: Vec<[f64; 2]>) -> Result<Self, (usize, &'static str)> {
        let is_misplaced = |row: usize| rows[row][0] < rows[row - 1][0] || row > 1 && rows[row][0] == rows[row - 2][0];
        if let Some(row) = rows.iter().position(|row| !row.iter().all(|value| value.is_finite())) {
            Err((row, "a value is out of range"))
        } else if let Some(row) = (1..rows.len()).find(|&row| is_misplaced(row)) {
            Err((row, "rows must be in order, and a jump is two rows at one abscissa"))
        } else {
            Ok(Self(rows))
        }
    }

    /// The values just before `x` and just after. Beyond its ends a table keeps their values.
    pub fn at(&self, x: f64) -> [f64; 2] {
        let rows = &self.0;
        let (first, end) = (rows.partition_point(|row| row[0] < x), rows.partition_point(|row| row[0] <= x));
        if first < end {
            return [rows[first][1], rows[end - 1][1]];
        }
        let (left, right) = (rows[first.saturating_sub(1)], rows[first.min(rows.len() - 1)]);
        [if left == right { left[1] } else { left[1] + (right[1] - left[1]) * (x - left[0]) / (right[0] - left[0]) }; 2]
    }
}

/// Refuses headings that contradict the scene's `units`. One that we cannot read, as that of `T (C)`, says nothing.
fn check_headings(headings: &[Column; 2], units: &[Choice; 2], dimensions: [Dimension; 2]) -> Result<(), String> {
    for (own, Column { name, unit }) in headings.iter().enumerate() {
        let Some(unit) = unit else { continue };
        let given = &units[own].label;
        let advice = match [own, 1 - own].map(|column| Choice::read(unit, dimensions[column])) {
            [Ok(stated), _] if !stated.equals(&units[own]) => "correct one of them",
            [Err(_), Ok(_)] => "if the columns are in another order, name them in \"columns\"",
            _ => continue,
        };
        return Err(format!(": its column {name:?} is in {unit}, but \"units\" says {given}; {advice}"));
    }
    Ok(())
}
