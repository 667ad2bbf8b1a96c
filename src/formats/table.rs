//! Long tables with named columns: CSV, CST's text, OPAL's lists, and the rows of other formats.
//!
//! An error is what follows the file's name in a message.

use super::columns::{Marks, content, is_gap, split, split_into};
use super::heading::{self, Column};
use super::number::parse as number;

/// A table whose header has been read.
#[derive(Default)]
pub(crate) struct Table<'a> {
    pub columns: Vec<Column>,
    /// The number of rows, if the header gives it.
    pub declared: Option<usize>,
    pub(super) text: &'a str,
    /// The number of lines before the rows.
    pub(super) skipped: usize,
    /// If the header shows it.
    pub(super) separator: Option<u8>,
}

/// Some columns of a table. A cell that is empty or says NaN is NaN.
#[derive(Debug)]
pub(crate) struct Rows {
    pub lines: Vec<u32>,
    pub columns: Vec<Vec<f64>>,
    /// The imaginary parts; empty for a column that has no cell like `1+2i`.
    pub imaginary: Vec<Vec<f64>>,
}

impl<'a> Table<'a> {
    /// A table under a line of names, one of which is among `keys`. Titles may precede that line,
    /// and a line of units or a rule of dashes may follow it.
    pub fn named(text: &'a str, keys: &[&str]) -> Result<Self, String> {
        let mut found: Option<Self> = None;
        for (line, whole) in (1..).zip(text.lines()) {
            if found.is_some() && content(whole).is_some_and(is_row) {
                break;
            }
            // NumPy writes the names as a comment.
            let (columns, separator) = heading::parse(whole.trim_start_matches(['#', '%', ' ']));
            let is_header = columns.len() > 1 && columns.iter().any(|column| keys.contains(&&*column.key()));
            // A remark under the names may mention one of them.
            let is_remark = whole.starts_with('#') && found.as_ref().is_some_and(|table| table.separator != Some(b' '));
            match &mut found {
                _ if is_remark && separator == b' ' => {}
                _ if is_header => {
                    found = Some(Self { columns, declared: None, text, skipped: line, separator: Some(separator) });
                }
                Some(table) if whole.contains("---") => table.skipped = line,
                Some(table) if table.skipped + 1 == line => table.skipped += usize::from(table.take_units(whole)),
                _ => {}
            }
        }
        found.ok_or_else(|| format!(": found no line that names the columns, such as {}", keys.join(" or ")))
    }

    fn take_units(&mut self, line: &str) -> bool {
        let mut cells = Vec::new();
        split_into(&mut cells, line, self.separator.unwrap_or(b' '));
        let are_units = content(line).is_some()
            && cells.len() >= self.columns.len()
            && cells.iter().all(|cell| number(cell).is_none())
            && self.columns.iter().all(|column| column.unit.is_none());
        for (column, cell) in self.columns.iter_mut().zip(cells).filter(|_| are_units) {
            *column = Column::new(&column.name, Some(cell.trim_matches(['[', ']', '(', ')'])));
        }
        are_units
    }

    /// A list as OPAL reads them: the number of rows, which may be left out, and columns with these `names`.
    pub fn counted(text: &'a str, names: &[&str]) -> Self {
        let columns = names.iter().map(|name| Column::new(name, None)).collect();
        let mut table = Self { columns, text, ..Self::default() };
        for whole in text.lines() {
            let line = content(whole).unwrap_or_default();
            let count = number(line.trim_matches([' ', '\t', ',', ';', '"'])).filter(|_| table.declared.is_none());
            let (named, _) = heading::parse(whole.trim_start_matches(['#', '%', ' ']));
            if let Some(count) = count.and_then(whole_number) {
                table.declared = Some(count);
            } else if is_row(line) {
                break;
            } else if named.len() == names.len() && names.iter().all(|name| named.iter().any(|c| c.key() == *name)) {
                table.columns = named;
            }
            table.skipped += 1;
        }
        table
    }

    /// The first column that has one of these [`Column::key`]s.
    pub fn find(&self, keys: &[&str]) -> Option<usize> {
        self.columns.iter().position(|column| keys.contains(&&*column.key()))
    }

    /// The only such column, if there is one.
    pub fn only(&self, keys: &[&str]) -> Result<Option<usize>, String> {
        match self.columns.iter().filter(|column| keys.contains(&&*column.key())).count() {
            0 | 1 => Ok(self.find(keys)),
            _ => Err(format!(": several columns are named {}", keys.join(" or "))),
        }
    }

    pub fn require(&self, keys: &[&str]) -> Result<usize, String> {
        self.only(keys)?.ok_or_else(|| format!(": found no column {} among {}", keys.join(" or "), self.names()))
    }

    /// For messages.
    pub fn names(&self) -> String {
        self.columns.iter().take(24).map(|column| format!("{:?}", column.name)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let lines = (1..).zip(self.text.lines()).skip(self.skipped);
        lines.filter_map(|(line, text)| Some((line, content(text).filter(|text| !text.starts_with('%'))?)))
    }

    /// The `wanted` columns. The others may hold anything.
    pub fn read(&self, wanted: &[usize]) -> Result<Rows, String> {
        let width = self.columns.len();
        let empty = vec![Vec::new(); wanted.len()];
        let mut rows = Rows { lines: Vec::new(), columns: empty.clone(), imaginary: empty };
        let (mut cells, mut marks) = (Vec::new(), Marks::default());
        let mut lines = self.lines().peekable();
        let first = lines.peek().map_or("", |first| first.1);
        // A header that was typed for NumPy need not have the separator of its rows.
        let fits = |&separator: &u8| match separator {
            b' ' => is_spaced(first),
            b'\t' => split(first, separator).len() > 1,
            _ => split(first, separator).len() > 1 || first.trim_end().ends_with(char::from(separator)),
        };
        let separator = self.separator.filter(fits).unwrap_or_else(|| separator_of(first));
        while let Some((line, text)) = lines.next() {
            split_into(&mut cells, text, separator);
            // Tabs are repeated, and mixed with spaces, to line columns up.
            if separator == b'\t' && cells.len() != width {
                split_into(&mut cells, text, b' ');
            }
            while cells.len() > width && cells.last() == Some(&"") {
                cells.pop();
            }
            let is_last = lines.peek().is_none();
            let is_cut = is_last && self.text.ends_with(text);
            let is_footer =
                cells.first().is_some_and(|cell| !cell.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)));
            if is_last && cells.len() < width && !is_footer {
                return Err(format!(":{line}: the file is truncated: this row has {} of {width} columns", cells.len()));
            } else if cells.len() != width {
                return Err(format!(":{line}: expected {width} columns, found {}", cells.len()));
            }
            for (i, &column) in wanted.iter().enumerate() {
                let cell = cells[column];
                let (real, imaginary) = value(cell).ok_or_else(|| {
                    let cut = if is_cut && column + 1 == width { "the file is truncated: " } else { "" };
                    format!(":{line}: {cut}\"{cell:.40}\" is not a number")
                })?;
                marks.see(line, cell);
                if let Some(imaginary) = imaginary {
                    rows.imaginary[i].resize(rows.lines.len(), 0.0);
                    rows.imaginary[i].push(imaginary);
                }
                rows.columns[i].push(real);
            }
            rows.lines.push(line as u32);
        }
        marks.check()?;
        let found = rows.lines.len();
        rows.imaginary.iter_mut().filter(|parts| !parts.is_empty()).for_each(|parts| parts.resize(found, 0.0));
        match (self.declared, rows.lines.last()) {
            (None | Some(0), None) => Err(": found no rows; the file is empty or truncated".into()),
            (Some(declared), last) if found < declared => {
                let line = last.map_or(self.skipped, |&line| line as usize);
                Err(format!(":{line}: the file is truncated: it declares {declared} rows, and has {found}"))
            }
            (Some(declared), _) if found > declared => {
                Err(format!(":{}: the file declares {declared} rows, but has {found}", rows.lines[declared]))
            }
            _ => Ok(rows),
        }
    }
}

impl Rows {
    /// Refuses gaps and complex numbers in the first columns, which have these `names`.
    pub fn check_real(&self, names: &[&str]) -> Result<(), String> {
        for (i, name) in names.iter().enumerate() {
            let gap = self.columns[i].iter().position(|value| value.is_nan());
            if let Some(row) = gap.or_else(|| self.imaginary[i].iter().position(|&part| part != 0.0)) {
                return Err(format!(":{}: {name} is missing, or not a real number", self.lines[row]));
            }
        }
        Ok(())
    }
}

pub(super) fn whole_number(value: f64) -> Option<usize> {
    (value.fract() == 0.0 && (0.0..1e15).contains(&value)).then_some(value as usize)
}

/// Whether a line is mostly numbers.
fn is_row(line: &str) -> bool {
    let mut cells = split(line, separator_of(line));
    cells.retain(|cell| !cell.is_empty());
    let numbers = cells.iter().filter(|cell| value(cell).is_some()).count();
    numbers >= 2 && 2 * numbers >= cells.len()
}

fn separator_of(row: &str) -> u8 {
    match heading::separator(row) {
        b',' if is_spaced(row) => b' ',
        other => other,
    }
}

/// Whether blanks separate the cells of a row, so that any commas in it are decimal ones.
fn is_spaced(row: &str) -> bool {
    let words = split(row, b' ');
    words.len() > 1 && words.iter().all(|word| !word.ends_with(',') && value(word).is_some())
}

/// The real part of a cell, and the imaginary one if it has any.
fn value(cell: &str) -> Option<(f64, Option<f64>)> {
    if let Some(real) = number(cell) {
        return Some((real, None));
    }
    if is_gap(cell) {
        return Some((f64::NAN, None));
    }
    let parts = cell.trim_matches(['(', ')']).strip_suffix(['i', 'j'])?;
    let mut signs = parts.rmatch_indices(['+', '-']).map(|sign| sign.0);
    let (real, imaginary) = parts.split_at(signs.find(|&at| !parts[..at].ends_with(['e', 'E'])).unwrap_or(0));
    let part = |text: &str| number(text).or(text.parse().ok().filter(|value: &f64| value.is_nan()));
    Some((if real.is_empty() { 0.0 } else { part(real)? }, Some(part(imaginary)?)))
}
