//! What varies with time or temperature: a table, inline or in a file.

use super::Field;
use super::units::{self, Dimension};
use crate::error::{Error, Result};
use crate::formats::columns;
use crate::formats::number::tidy;

/// Rows of (abscissa, value). It is linear between them, and a repeated abscissa is a jump.
#[derive(Clone, Debug)]
pub(crate) struct Table(pub Vec<[f64; 2]>);

impl Table {
    /// Reads `[[x, y], ...]`, or `{"file": ..., "units": [x, y]}`, which may name its `columns`.
    pub fn read(field: &Field, dimensions: [Dimension; 2]) -> Result<Self> {
        let is_misplaced = |rows: &[[f64; 2]], row: usize| {
            rows[row][0] < rows[row - 1][0] || row > 1 && rows[row][0] == rows[row - 2][0]
        };
        let cause = "rows must be in order, and a jump is two rows at one abscissa";
        if field.is_list() {
            let items = field.items()?;
            let row = |item: &Field| match &item.items()?[..] {
                [x, y] => Ok([x.quantity(dimensions[0])?, y.quantity(dimensions[1])?]),
                _ => Err(item.error("expected a row of two values")),
            };
            let rows = items.iter().map(row).collect::<Result<Vec<_>>>()?;
            return match (1..rows.len()).find(|&row| is_misplaced(&rows, row)) {
                Some(row) => Err(items[row].error(cause)),
                None if rows.is_empty() => Err(field.error("a table needs a row")),
                None => Ok(Self(rows)),
            };
        }
        field.keys(&["file", "units", "columns"])?;
        let (path, units) = (field.require("file")?, field.require("units")?);
        let scale = |(unit, dimension): (&Field, _)| {
            units::Choice::read(unit.text()?, dimension).map_err(|cause| unit.error(cause))
        };
        let named = units
            .items()
            .ok()
            .filter(|named| named.len() == 2)
            .ok_or_else(|| units.error("expected the units of two columns"))?;
        let scales = named.iter().zip(dimensions).map(scale).collect::<Result<Vec<_>>>()?;
        let file = path.file()?;
        let lines = match field.get("columns") {
            Some(names) => match &names.items()?[..] {
                [x, y] => columns::read_named(&file, [x.text()?, y.text()?]),
                _ => return Err(names.error("expected the names of two columns")),
            },
            None => columns::read(&file),
        };
        let lines = lines.map_err(|cause| path.error(cause))?;
        let rows: Vec<[f64; 2]> =
            lines.iter().map(|line| [0, 1].map(|i| tidy(scales[i].stored_value(line.values[i])))).collect();
        match (1..rows.len()).find(|&row| is_misplaced(&rows, row)) {
            Some(row) => Err(Error::input(format!("{}:{}: {cause}", file.display(), lines[row].line))),
            None => Ok(Self(rows)),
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
