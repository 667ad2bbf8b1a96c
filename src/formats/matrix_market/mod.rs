//! NIST's Matrix Market files of real matrices.

#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use super::cells;
use super::numeral::{self, Marks};
use super::text::{self, quoted};
use crate::error::{Error, Result};

/// After unpacking.
const MAX_BYTES: u64 = 16 << 30;
/// Lines above the banner.
const MAX_TITLES: usize = 100;

/// Row, column and value. Indices count from 0.
pub(crate) type Entry = (u32, u32, f64);

/// With both triangles, whatever the file stores. Entries at one place add up.
pub(crate) struct Matrix {
    pub shape: [usize; 2],
    pub entries: Vec<Entry>,
    /// Whether the last number runs to the very end of the file.
    pub ends_abruptly: bool,
}

struct Header {
    is_array: bool,
    is_pattern: bool,
    /// What an entry is multiplied by across the diagonal, if only one triangle is stored.
    mirror: Option<f64>,
    /// Whether commas separate the numbers, as those of the size line show.
    has_commas: bool,
}

pub(crate) fn read(path: &Path) -> Result<Matrix> {
    parse(&text::read_lines(path, MAX_BYTES)?).map_err(|cause| Error::within(path, cause))
}

fn words(line: &str, at_commas: bool) -> impl Iterator<Item = &str> {
    cells::words(line, at_commas).take_while(|word| !word.starts_with('%'))
}

fn is_data(line: &&str) -> bool {
    words(line, true).next().is_some()
}

/// Such as `row column value`.
fn is_header(line: &str) -> bool {
    words(line, true).all(|word| word.starts_with(char::is_alphabetic) && !numeral::is_placeholder(word))
}

/// The error is what follows the file's name in a message.
fn parse(text: &str) -> Result<Matrix, String> {
    let offset = |line: &str| line.as_ptr() as usize - text.as_ptr() as usize;
    let after = |line: &str| &text[offset(line) + line.len()..];
    let fault = |line: &str, cause: String| format!(":{}: {cause}", text::line_at(text.as_bytes(), offset(line)));
    let last = text.lines().last().unwrap_or(text);

    // Titles may precede the banner.
    let is_banner = |line: &&str| line.to_lowercase().contains("%matrixmarket");
    let banner = text.lines().take(MAX_TITLES + 1).find(is_banner).unwrap_or(&text[..0]);
    let mut header = header(banner).map_err(|cause| fault(banner, cause))?;
    let size_line = after(banner).lines().find(|line| !is_header(line));
    let size_line = size_line.ok_or_else(|| fault(last, "the file is truncated: it has no size line".into()))?;
    header.has_commas = words(size_line, false).any(|word| word.contains(','));
    let (shape, declared) = size(size_line, &header).map_err(|cause| fault(size_line, cause))?;

    let body = after(after(size_line).lines().take_while(|line| is_header(line)).last().unwrap_or(size_line));
    let lines = || body.lines().filter(is_data);
    let found = body.par_lines().filter(is_data).count();
    if found < declared {
        return Err(fault(last, format!("the file is truncated: it declares {declared} entries, and has {found}")));
    } else if let Some(extra) = (found > declared).then(|| lines().nth(declared)).flatten() {
        return Err(fault(extra, format!("the file declares {declared} entries, but has {found}")));
    }
    let ends_abruptly = is_data(&last) && !text.ends_with(char::is_whitespace);
    if ends_abruptly && found > 0 && entry(last, &header, shape).is_err() {
        return Err(fault(last, "the file is truncated, or its last line is wrong".into()));
    }
    let read = |line| entry(line, &header, shape).map_err(|cause| (line, cause));
    // Threads would report any fault; people want the first.
    let entries = body.par_lines().filter(is_data).map(read).collect::<Result<Vec<_>, _>>();
    let mut entries = entries.or_else(|_| lines().map(read).collect()).map_err(|(line, cause)| fault(line, cause))?;
    if !header.has_commas && (body.contains(',') || size_line.contains(';')) {
        let mut marks = Marks::default();
        for (number, line) in (text::line_at(text.as_bytes(), offset(body))..).zip(body.lines()) {
            words(line, false).for_each(|word| marks.see(number, word));
        }
        marks.check(size_line.contains(';'))?;
    }

    if header.is_array {
        let first_row = |column: usize| header.mirror.map_or(0, |sign| column + usize::from(sign < 0.0));
        let places = (0..shape[1]).flat_map(|column| (first_row(column)..shape[0]).map(move |row| (row, column)));
        entries.iter_mut().zip(places).for_each(|(entry, (row, column))| *entry = (row as u32, column as u32, entry.2));
    }
    if let Some(sign) = header.mirror {
        let [above, below] = [true, false].map(|above| entries.iter().position(|e| e.0 != e.1 && (e.0 < e.1) == above));
        if let Some(line) = above.zip(below).and_then(|(above, below)| lines().nth(above.max(below))) {
            let cause = "a symmetric file holds one triangle, and this one has both; declare it as general";
            return Err(fault(line, cause.into()));
        }
        let mirrored: Vec<Entry> = entries.iter().filter(|e| e.0 != e.1).map(|e| (e.1, e.0, sign * e.2)).collect();
        entries.extend(mirrored);
    }
    Ok(Matrix { shape, entries, ends_abruptly })
}

fn header(banner: &str) -> Result<Header, String> {
    let lower = banner.to_lowercase();
    let ["%%matrixmarket" | "%matrixmarket", "matrix", format, field, symmetry] =
        Vec::from_iter(cells::words(&lower, true))[..]
    else {
        return Err("expected a first line such as \"%%MatrixMarket matrix coordinate real symmetric\"".into());
    };
    let is_array = match format {
        "coordinate" | "array" => format == "array",
        _ => return Err(format!("unknown format {format:?}; expected coordinate or array")),
    };
    let is_pattern = match field {
        "real" | "double" | "integer" | "unsigned-integer" => false,
        "pattern" if !is_array => true,
        _ => {
            return Err(format!("{field} values cannot be solved for; expected real, integer or a coordinate pattern"));
        }
    };
    let mirror = match symmetry {
        "general" => None,
        "symmetric" | "hermitian" => Some(1.0),
        "skew-symmetric" => Some(-1.0),
        _ => return Err(format!("unknown symmetry {symmetry:?}; expected general or symmetric")),
    };
    Ok(Header { is_array, is_pattern, mirror, has_commas: false })
}

/// The shape, and the number of lines that follow.
fn size(line: &str, header: &Header) -> Result<([usize; 2], usize), String> {
    let number = |word| numeral::count(word).filter(|&count| u32::try_from(count).is_ok());
    let numbers: Vec<usize> = words(line, header.has_commas).map(number).collect::<Option<_>>().unwrap_or_default();
    let (rows, columns, count) = match (&numbers[..], header.is_array, header.mirror) {
        (&[rows, columns, count], false, _) => (rows, columns, count),
        (&[rows, columns], true, None) => (rows, columns, rows * columns),
        (&[rows, columns], true, Some(sign)) => (rows, columns, rows * (rows + 1) / 2 - rows * usize::from(sign < 0.0)),
        (_, true, _) => return Err("expected the numbers of rows and columns, each below 2^32".into()),
        _ => return Err("expected the numbers of rows, columns and entries, each below 2^32".into()),
    };
    if header.mirror.is_some() && rows != columns {
        return Err(format!("a symmetric matrix cannot be {rows} × {columns}"));
    }
    Ok(([rows, columns], count))
}

/// The entries of an array get their places later.
fn entry(line: &str, header: &Header, shape: [usize; 2]) -> Result<Entry, String> {
    let mut words = words(line, header.has_commas);
    let mut next = |what: &str| words.next().ok_or_else(|| format!("the line is truncated: it has no {what}"));
    let mut place = [0; 2];
    for (axis, what) in ["row", "column"].into_iter().enumerate().filter(|_| !header.is_array) {
        let word = next(what)?;
        let index = numeral::count(word).filter(|index| (1..=shape[axis]).contains(index));
        let outside = || format!("the {what} must be from 1 to {}, not {}", shape[axis], quoted(word));
        place[axis] = index.ok_or_else(outside)? as u32 - 1;
    }
    let word = if header.is_pattern { "1" } else { next("value")? };
    let value = numeral::real(word).ok_or_else(|| format!("{} is not a finite number", quoted(word)))?;
    match words.next() {
        Some(extra) => Err(format!("{} is one column too many", quoted(extra))),
        None => Ok((place[0], place[1], value)),
    }
}

/// Every digit, so that it reads back exactly.
pub(crate) fn write_column(out: &mut dyn Write, values: &[f64]) -> io::Result<()> {
    writeln!(out, "%%MatrixMarket matrix array real general\n{} 1", values.len())?;
    values.iter().try_for_each(|value| writeln!(out, "{value:e}"))
}
