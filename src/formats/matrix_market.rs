//! NIST's Matrix Market files of real matrices.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use super::{number, text};
use crate::error::{Error, Result};

/// After unpacking.
const MAX_BYTES: u64 = 16 << 30;

/// Row, column and value. Indices count from 0.
pub(crate) type Entry = (u32, u32, f64);

/// With both triangles, whatever the file stores. Entries at one place add up.
#[derive(Debug, PartialEq)]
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
}

/// The line at fault, and the cause.
type Fault<'a> = (&'a str, String);

pub(crate) fn read(path: &Path) -> Result<Matrix> {
    let text = text::decoded(path, text::read_bytes(path, MAX_BYTES)?)?;
    parse(&text).map_err(|(line, cause)| {
        let before = &text[..line.as_ptr() as usize - text.as_ptr() as usize];
        Error::input(format!("{}:{}: {cause}", path.display(), before.matches('\n').count() + 1))
    })
}

fn is_data(line: &&str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('%')
}

fn parse(text: &str) -> Result<Matrix, Fault<'_>> {
    let banner = text.trim_start().lines().next().unwrap_or(text);
    let header = header(banner).map_err(|cause| (banner, cause))?;
    let last = text.lines().last().unwrap_or(text);
    let size_line = text.lines().find(is_data).ok_or((last, "the file is truncated: it has no size line".into()))?;
    let (shape, declared) = size(size_line, &header).map_err(|cause| (size_line, cause))?;

    let body = &text[size_line.as_ptr() as usize - text.as_ptr() as usize + size_line.len()..];
    let found = body.par_lines().filter(is_data).count();
    if found < declared {
        return Err((last, format!("the file is truncated: it declares {declared} entries, and has {found}")));
    } else if let Some(extra) = (found > declared).then(|| body.lines().filter(is_data).nth(declared)).flatten() {
        return Err((extra, format!("the file declares {declared} entries, but has {found}")));
    }
    let ends_abruptly = is_data(&last) && !text.ends_with(char::is_whitespace);
    if ends_abruptly && found > 0 && entry(last, &header, shape).is_err() {
        return Err((last, "the file is truncated, or its last line is wrong".into()));
    }
    let read = |line| entry(line, &header, shape).map_err(|cause| (line, cause));
    // Threads would report any fault; people want the first.
    let entries = body.par_lines().filter(is_data).map(read).collect::<Result<Vec<_>, _>>();
    let mut entries = entries.or_else(|_| body.lines().filter(is_data).map(read).collect())?;

    if header.is_array {
        let first_row = |column: usize| header.mirror.map_or(0, |sign| column + usize::from(sign < 0.0));
        let places = (0..shape[1]).flat_map(|column| (first_row(column)..shape[0]).map(move |row| (row, column)));
        entries.iter_mut().zip(places).for_each(|(entry, (row, column))| *entry = (row as u32, column as u32, entry.2));
    }
    if let Some(sign) = header.mirror {
        let [above, below] = [true, false].map(|above| entries.iter().position(|e| e.0 != e.1 && (e.0 < e.1) == above));
        if let Some(line) =
            above.zip(below).and_then(|(above, below)| body.lines().filter(is_data).nth(above.max(below)))
        {
            return Err((
                line,
                "a symmetric file holds one triangle, and this one has both; declare it as general".into(),
            ));
        }
        let mirrored: Vec<Entry> = entries.iter().filter(|e| e.0 != e.1).map(|e| (e.1, e.0, sign * e.2)).collect();
        entries.extend(mirrored);
    }
    Ok(Matrix { shape, entries, ends_abruptly })
}

fn header(banner: &str) -> Result<Header, String> {
    let lower = banner.to_lowercase();
    let ["%%matrixmarket" | "%matrixmarket", "matrix", format, field, symmetry] =
        lower.split_whitespace().collect::<Vec<_>>()[..]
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
    Ok(Header { is_array, is_pattern, mirror })
}

/// The shape, and the number of lines that follow.
fn size(line: &str, header: &Header) -> Result<([usize; 2], usize), String> {
    let numbers: Option<Vec<u32>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
    let numbers: Vec<usize> = numbers.into_iter().flatten().map(|number| number as usize).collect();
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
    let mut words = line.split_whitespace();
    let mut next = |what: &str| words.next().ok_or_else(|| format!("the line is truncated: it has no {what}"));
    let mut place = [0; 2];
    for (axis, what) in ["row", "column"].into_iter().enumerate().filter(|_| !header.is_array) {
        let word = next(what)?;
        let index = word.parse().ok().filter(|&index: &u32| (1..=shape[axis]).contains(&(index as usize)));
        place[axis] = index.ok_or_else(|| format!("the {what} must be from 1 to {}, not {word:?}", shape[axis]))? - 1;
    }
    let word = if header.is_pattern { "1" } else { next("value")? };
    let value = number::parse(word).ok_or_else(|| format!("{word:?} is not a finite number"))?;
    match words.next() {
        Some(extra) if !extra.starts_with('%') => Err(format!("{extra:?} is one column too many")),
        _ => Ok((place[0], place[1], value)),
    }
}

/// Every digit, so that it reads back exactly.
pub(crate) fn write_column(out: &mut dyn Write, values: &[f64]) -> io::Result<()> {
    writeln!(out, "%%MatrixMarket matrix array real general\n{} 1", values.len())?;
    values.iter().try_for_each(|value| writeln!(out, "{value:e}"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn dense(kind: &str, body: &str) -> Result<[[f64; 2]; 2], String> {
        let mut dense = [[0.0; 2]; 2];
        for (row, column, value) in
            parse(&format!("%%MatrixMarket matrix {kind}\n{body}")).map_err(|fault| fault.1)?.entries
        {
            dense[row as usize][column as usize] += value;
        }
        Ok(dense)
    }

    #[test]
    fn every_form_gives_the_same_matrix() {
        for (kind, body) in [
            ("coordinate real symmetric", "% a comment\n\n2 2 3\n1 1 2.0\n2 1 1e0\n2 2 3"),
            ("Coordinate REAL Symmetric", "2 2 3\n 1\t1 0.2D+1\n\n1 2 1,0\n2 2 3 % last\n"),
            ("coordinate integer general", "2 2 5\n1 1 1\n1 2 1\n2 1 1\n2 2 3\n1 1 1\n"),
            ("coordinate pattern symmetric", "2 2 6\n1 1\n1 1\n2 1\n2 2\n2 2\n2 2\n"),
            ("array real general", "2 2\n2\n1\n1\n3\n"),
            ("array integer symmetric", "2 2\n2\n1\n3\n"),
        ] {
            assert_eq!(dense(kind, body), Ok([[2.0, 1.0], [1.0, 3.0]]), "{kind}");
        }
        assert_eq!(dense("array real general", "2 2\n1\n2\n3\n4"), Ok([[1.0, 3.0], [2.0, 4.0]]));
        assert_eq!(dense("array real skew-symmetric", "2 2\n5"), Ok([[0.0, -5.0], [5.0, 0.0]]));
    }

    #[test]
    fn faults_are_named() {
        for (kind, body, message) in [
            ("coordinate real general", "2 2 4000000000\n1 1 1", "truncated"),
            ("coordinate real general", "2 2 1\n1 1", "truncated"),
            ("coordinate real general", "2 2 1\n1 1 1\n2 2 1", "declares 1 entries, but has 2"),
            ("coordinate real general", "2 2 1\n0 1 1\n", "from 1 to 2"),
            ("coordinate real general", "2 2 1\n1 1 nan\n", "not a finite number"),
            ("coordinate real symmetric", "2 2 2\n1 2 1\n2 1 1", "one triangle"),
            ("coordinate real general", "2 2 1\n1 1 3.5e+", "truncated"),
            ("coordinate complex general", "2 2 1\n1 1 1 0", "complex values"),
            ("array real general", "4000000000 4000000000\n1", "truncated"),
        ] {
            assert!(dense(kind, body).unwrap_err().contains(message), "{body}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_body_is_refused_or_stays_within_its_shape(
            kind in "(coordinate|array) (real|pattern) (general|symmetric|skew-symmetric)",
            body in "([0-3] ){1,2}[0-3]\n(([0-3] ){0,2}[-0-3%]\n){0,4}",
        ) {
            if let Ok(Matrix { shape, entries, .. }) = parse(&format!("%%MatrixMarket matrix {kind}\n{body}")) {
                prop_assert!(entries.iter().all(|entry| (entry.0 as usize) < shape[0] && (entry.1 as usize) < shape[1]));
            }
        }

        #[test]
        fn a_written_column_reads_back_exactly(values in prop::collection::vec(prop::num::f64::NORMAL, 0..5)) {
            let mut bytes = Vec::new();
            write_column(&mut bytes, &values).unwrap();
            let entries = parse(str::from_utf8(&bytes).unwrap()).unwrap().entries;
            prop_assert_eq!(entries.iter().map(|entry| entry.2).collect::<Vec<_>>(), values);
        }
    }
}
