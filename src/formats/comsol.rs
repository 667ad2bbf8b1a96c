//! COMSOL's "spreadsheet" export, as text or CSV: lines that start with `%`, the last of which names the columns.

use super::cells::content;
use super::heading::{self, Column};
use super::numeral;
use super::table::Table;

/// The error is what follows the file's name in a message.
pub(crate) fn parse(text: &str) -> Result<Table<'_>, String> {
    let mut table = Table { text, ..Table::default() };
    let (mut names, mut length_unit) = (None, None);
    for (line, whole) in (1..).zip(text.lines()) {
        let Some(remark) = whole.trim_start_matches([' ', '\t', '"']).strip_prefix('%') else {
            if names.is_some() && content(whole).is_some() {
                break;
            }
            continue;
        };
        let (key, value) = remark.split_once([':', ',', ';', '\t']).unwrap_or((remark, ""));
        let value = value.trim_matches([' ', '\t', ',', ';', '"']);
        match &*key.trim().to_lowercase() {
            "nodes" => {
                table.declared = Some(numeral::count(value).ok_or(format!(":{line}: expected a count of nodes"))?)
            }
            "length unit" => length_unit = Some(value),
            "grid" | "coordinates" => return Err(format!(":{line}: export the data in the format \"Spreadsheet\"")),
            _ => {}
        }
        (names, table.skipped) = (Some(remark.trim()), line);
    }
    table.columns = columns(names.ok_or(": found no line that starts with %, as those of COMSOL's header do")?);
    for column in &mut table.columns {
        if column.unit.is_none() && ["x", "y", "z", "r"].contains(&&*column.key()) {
            *column = Column::new(&column.name, length_unit);
        }
    }
    Ok(table)
}

/// A name may be followed by its solution's parameters: `emw.Ex (V/m) @ freq=7E7, V0=2`.
fn columns(line: &str) -> Vec<Column> {
    let mut pieces = line.split('@');
    let (mut columns, separator) = heading::parse(pieces.next().unwrap_or_default());
    pieces.next_back();
    let names = pieces.filter_map(|piece| heading::names(&piece.replace('"', ""), separator).pop().map(Column::parse));
    columns.extend(names);
    columns
}
