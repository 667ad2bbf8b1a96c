//! Columns of numbers, separated by spaces, tabs, commas or semicolons.

use std::path::Path;

use super::number::parse as number;
use super::text;
use crate::error::{Error, Result};

#[derive(Debug, PartialEq)]
pub(crate) struct Row<const N: usize> {
    pub line: usize,
    pub values: [f64; N],
}

/// A file of `N` numbers a row. Titles and headers may precede them; `#` starts a comment.
pub(crate) fn read<const N: usize>(path: &Path) -> Result<Vec<Row<N>>> {
    parse(&text::read(path)?).map_err(|cause| Error::input(format!("{}{cause}", path.display())))
}

/// The error is what follows the file's name in a message.
fn parse<const N: usize>(text: &str) -> Result<Vec<Row<N>>, String> {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let lines: Vec<(usize, &str)> =
        (1..).zip(lines).filter(|(_, line)| !line.chars().all(|c| " \t,;\"".contains(c))).collect();
    // The last row shows the separator: it cannot be a title.
    let last = lines.last().map_or("", |line| line.1);
    let separator = [b';', b'\t', b',', b' '].into_iter().find(|&separator| {
        let cells = split(last, separator);
        cells.len() == N && cells.iter().all(|cell| number(cell).is_some())
    });
    let separator = separator.or_else(|| b";\t,".iter().copied().find(|&c| last.contains(char::from(c))));

    let mut rows = Vec::new();
    let mut commas = Vec::new();
    let mut doubtful = None;
    for &(line, content) in &lines {
        let cells = split(content, separator.unwrap_or(b' '));
        // A first row with a typing error is not a title.
        if rows.is_empty() && is_title(&cells, N) {
            let ends_in_a_number = cells.len() == N && number(&cells[N - 1]).is_some();
            doubtful = ends_in_a_number
                .then(|| format!(":{line}: {:?} is not a number; if this line is a title, start it with #", cells[0]));
            continue;
        }
        // Nor is a line just above the numbers that ends like them.
        doubtful.take().map_or(Ok(()), Err)?;
        if cells.len() != N {
            return Err(format!(":{line}: expected {N} columns, found {} in {content:?}", cells.len()));
        }
        let mut values = [0.0; N];
        for (value, cell) in values.iter_mut().zip(cells) {
            *value = number(&cell).ok_or_else(|| format!(":{line}: {cell:?} is not a number"))?;
            if cell.contains(',') {
                commas.push((line, cell));
            }
        }
        rows.push(Row { line, values });
    }
    if let Some((line, cell)) = commas.first().filter(|_| commas.iter().all(|(_, cell)| may_group_thousands(cell))) {
        return Err(format!(
            ":{line}: the comma in {cell:?} may mark decimals or thousands; use a decimal point, and no grouping"
        ));
    }
    if rows.is_empty() {
        return Err(format!(": found no row of {N} numbers"));
    }
    Ok(rows)
}

/// The cells of a line, without the empty ones at its ends.
fn split(line: &str, separator: u8) -> Vec<String> {
    if separator == b' ' {
        return line.split_whitespace().map(|cell| cell.trim_matches('"').into()).collect();
    }
    let line = line.trim_matches([char::from(separator), ' ']);
    let mut reader = csv::ReaderBuilder::new().has_headers(false).delimiter(separator).from_reader(line.as_bytes());
    let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
    let cells = record.iter().map(|cell| cell.trim().trim_matches('"').to_owned());
    // Tabs are repeated to line columns up.
    cells.filter(|cell| separator != b'\t' || !cell.is_empty()).collect()
}

fn is_title(cells: &[String], columns: usize) -> bool {
    let words: Vec<&str> = cells.iter().flat_map(|cell| cell.split_whitespace()).collect();
    let numeric = |word: &&str| word.starts_with(|c: char| c.is_numeric() || "+-−.".contains(c));
    let prose = words.len() > columns && words.iter().any(|word| word.starts_with(char::is_alphabetic));
    let starts_with_number = cells.first().is_some_and(|cell| number(cell).is_some());
    !words.first().is_some_and(numeric) || prose && !(starts_with_number && cells.len() == columns)
}

fn may_group_thousands(cell: &str) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(whole, rest)| {
        let digits = |part: &str| part.bytes().all(|b| b.is_ascii_digit());
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3 && digits(rest)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::parse;

    fn values(text: &str) -> Result<Vec<[f64; 2]>, String> {
        Ok(parse::<2>(text)?.into_iter().map(|row| row.values).collect())
    }

    #[test]
    fn files_as_people_save_them_read_alike() {
        for text in [
            "10.5 1500\n20 0.25",
            "120 kV tube, 2 mm Al\nEnergy,Counts\n\n10.5,1500\n,\n20,0.25,\n",
            "# comment\nE;N\n10,5;1500\n20;0,25 # tail\n",
            "\"E\",\"N\"\n\"10,5\",\"1500\"\n\"20\",\"0,25\"",
            "  1.05D+1\t\t1.5d3\n2e1\t.25\n",
            "10.5, 1500\n20, 0.25",
            "10,5 1500\n20 0,25",
        ] {
            assert_eq!(values(text), Ok(vec![[10.5, 1500.0], [20.0, 0.25]]), "{text}");
        }
    }

    #[test]
    fn faults_name_their_line() {
        for (text, message) in [
            ("1 2\n3\n5 6", ":2: expected 2 columns"),
            ("1O 2\n3 4", ":1: \"1O\" is not a number"),
            ("1,2\n3,NaN", ":2: \"NaN\" is not a number"),
            ("10;1,500\n20;2,250", ":1: the comma"),
            ("energy counts", "no row of 2 numbers"),
        ] {
            let error = values(text).unwrap_err();
            assert!(error.contains(message), "{text}: {error}");
        }
    }

    #[test]
    fn a_damaged_first_row_is_no_title() {
        for row in ["NaN,1", "n/a,1", "０,１"] {
            assert!(values(&format!("time,load\n{row}\n2,3")).unwrap_err().starts_with(":2:"), "{row}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn written_numbers_come_back(
            rows in prop::collection::vec([-1e9..1e9, -1e-3..1e-3], 1..9),
            separator in "[ \t,;]",
        ) {
            let text: String = rows.iter().map(|[a, b]| format!("{a:e}{separator}{b}\n")).collect();
            prop_assert_eq!(values(&text), Ok(rows));
        }

        #[test]
        fn any_text_gives_finite_numbers_or_a_message(text in "[-0-9.,;eD#\"é \t\n]{0,40}") {
            match values(&text) {
                Ok(rows) => prop_assert!(rows.as_flattened().iter().all(|value| value.is_finite())),
                Err(message) => prop_assert!(message.starts_with(':')),
            }
        }
    }
}
