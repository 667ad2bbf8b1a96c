//! A few columns of real numbers, picked by their places or by their names: spectra, tables and hop probabilities.
//!
//! An error that is a string is what follows the file's name in a message.

#[cfg(test)]
mod tests;

use std::path::Path;

use super::cells::{self, content};
use super::heading::{self, Column};
use super::numeral::{self, Marks, real};
use super::table::Table;
use super::text::{self, quoted};
use crate::error::{Error, Result};

pub(crate) struct Row<const N: usize> {
    pub line: usize,
    pub values: [f64; N],
}

pub(crate) struct Columns<const N: usize> {
    /// With no name, if the file has no header.
    pub headings: [Column; N],
    /// One at least.
    pub rows: Vec<Row<N>>,
}

/// A file of `N` numbers a row. Titles and a header may precede them.
pub(crate) fn read<const N: usize>(path: &Path) -> Result<Columns<N>> {
    read_by(path, by_place)
}

/// The columns of these `names` in a file that has a header, and may have others.
pub(crate) fn read_named<const N: usize>(path: &Path, names: [&str; N]) -> Result<Columns<N>> {
    read_by(path, |text| by_name(text, names))
}

/// A file's only column, or that of this `name`.
pub(crate) fn read_one(path: &Path, name: Option<&str>) -> Result<Columns<1>> {
    read_by(path, |text| one(text, name))
}

fn read_by<T>(path: &Path, parse: impl Fn(&str) -> Result<T, String>) -> Result<T> {
    parse(&text::read_lines(path, text::MAX_BYTES)?).map_err(|cause| Error::within(path, cause))
}

fn one(text: &str, name: Option<&str>) -> Result<Columns<1>, String> {
    let Some(name) = name else {
        let hint = if text.contains([',', ';', '\t']) { "; name a \"column\" if there are several" } else { "" };
        return by_place(text).map_err(|cause| cause + hint);
    };
    let key = Column::parse(name).key();
    if text.lines().any(|line| heading::exactly(line).is_some_and(|[only]| only.key() == key)) {
        // What looks like the only heading may be a title.
        return by_place(text).or_else(|cause| by_name(text, [name]).or(Err(cause)));
    }
    by_name(text, [name])
}

fn by_name<const N: usize>(text: &str, names: [&str; N]) -> Result<Columns<N>, String> {
    let keys = names.map(|name| Column::parse(name).key());
    let table = Table::named(text, &keys.each_ref().map(String::as_str)).map_err(|cause| {
        format!("{cause}; the file begins with {}", quoted(text.lines().find_map(content).unwrap_or_default()))
    })?;
    // Among those that differ only in case, as T and t do, the one that is spelt alike.
    let column = |(name, key): (&&str, &String)| {
        let name = Column::parse(name).name;
        match Vec::from_iter((0..table.columns.len()).filter(|&column| table.columns[column].name == name))[..] {
            [alike] => Ok(alike),
            _ => table.require(&[key]),
        }
    };
    let wanted = names.iter().zip(&keys).map(column).collect::<Result<Vec<_>, String>>()?;
    if let Some(second) = (1..N).find(|&own| wanted[..own].contains(&wanted[own])) {
        return Err(format!(": {:?} picks a column a second time, among {}", names[second], table.names()));
    }
    let rows = table.read(&wanted)?;
    rows.check_real(&names)?;
    let row = |(index, &line): (usize, &u32)| Row {
        line: line as usize,
        values: std::array::from_fn(|column| rows.columns[column][index]),
    };
    Ok(Columns {
        headings: std::array::from_fn(|own| table.columns[wanted[own]].clone()),
        rows: rows.lines.iter().enumerate().map(row).collect(),
    })
}

fn by_place<const N: usize>(text: &str) -> Result<Columns<N>, String> {
    // The last row shows the separator: it cannot be a title.
    let last = text.lines().rev().find_map(content).unwrap_or_default().trim();
    let separator = if N == 1 && real(last).is_some() { ' ' } else { cells::separator(last) };
    let (mut rows, mut cells, mut marks, mut doubtful) = (Vec::new(), Vec::new(), Marks::default(), None);
    for (line, content) in (1..).zip(text.lines()).filter_map(|(line, text)| Some((line, content(text)?.trim()))) {
        cells::split_row(&mut cells, content, separator, N);
        if rows.is_empty() && is_title(&cells, N) {
            doubtful = damaged_cell(content, &cells, N).map(|cell| (line, cell));
            continue;
        } else if let Some((line, cell)) = doubtful {
            return Err(format!(":{line}: {}; if this line is a title, start it with #", numeral::fault(cell)));
        } else if cells.len() != N {
            return Err(format!(":{line}: expected {N} columns, found {} in {}", cells.len(), quoted(content)));
        }
        let mut values = [0.0; N];
        for (value, cell) in values.iter_mut().zip(&cells) {
            *value = real(cell).ok_or_else(|| format!(":{line}: {}", numeral::fault(cell)))?;
            marks.see(line, cell);
        }
        rows.push(Row { line, values });
    }
    marks.check(separator == ';')?;
    let plural = if N == 1 { "" } else { "s" };
    let first = rows.first().ok_or_else(|| format!(": found no row of {N} number{plural}"))?;
    Ok(Columns { headings: headings(text.lines().take(first.line - 1)), rows })
}

/// A first row with a typing error, or with a remark after it, is none.
fn is_title(cells: &[&str], width: usize) -> bool {
    let words = Vec::from_iter(cells.iter().flat_map(|cell| cell.split_whitespace()));
    let is_numeric = |word: &&str| word.starts_with(|c: char| c.is_numeric() || "+-−.".contains(c));
    let is_rule = words.iter().all(|word| word.len() > 1 && word.chars().all(|c| "-=".contains(c)));
    let is_prose = words.len() > width && words.iter().any(|word| word.starts_with(char::is_alphabetic));
    match cells.iter().take_while(|cell| real(cell).is_some()).count() {
        0 if cells.iter().all(|cell| numeral::is_placeholder(cell)) => false,
        0 => is_rule || is_prose || !words.first().is_some_and(is_numeric),
        1 => is_prose && cells.len() != width,
        _ => false,
    }
}

/// What is wrong with a title that ends as the rows do, should it turn out to be just above them.
fn damaged_cell<'a>(line: &'a str, cells: &[&'a str], width: usize) -> Option<&'a str> {
    let last = real(cells.last()?)?;
    if width == 1 { (last.fract() != 0.0).then_some(line) } else { (cells.len() == width).then_some(cells[0]) }
}

/// From the lines `above` the rows: the last that has `N` names, in a comment if there is no other, and its units.
fn headings<'a, const N: usize>(above: impl Iterator<Item = &'a str>) -> [Column; N] {
    let (mut found, mut is_comment) = (std::array::from_fn(|_| Column::default()), true);
    for (line, columns) in above.filter_map(|line| Some((line, heading::exactly::<N>(line)?))) {
        if columns.iter().all(|column| column.key().is_empty()) {
            found.iter_mut().zip(columns).for_each(|(own, below)| own.unit = own.unit.take().or(below.unit));
        } else if is_comment || content(line).is_some() {
            (found, is_comment) = (columns, content(line).is_none());
        }
    }
    found
}
