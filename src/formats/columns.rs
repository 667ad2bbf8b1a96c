//! Columns of numbers, separated by spaces, tabs, commas or semicolons.

use std::path::Path;

use super::heading::Column;
use super::number::parse as number;
use super::table::Table;
use super::text;
use crate::error::{Error, Result};

#[derive(Debug, PartialEq)]
pub(crate) struct Row<const N: usize> {
    pub line: usize,
    pub values: [f64; N],
}

/// A file of `N` numbers a row. Titles and headers may precede them; `#` starts a comment.
pub(crate) fn read<const N: usize>(path: &Path) -> Result<Vec<Row<N>>> {
    parse(&text::read(path)?).map_err(|cause| Error::within(path, cause))
}

/// The columns of these `names` in a file that has a header, and may have others.
pub(crate) fn read_named<const N: usize>(path: &Path, names: [&str; N]) -> Result<Vec<Row<N>>> {
    let text = text::read(path)?;
    Ok(parse_named(&text, names).map_err(|cause| Error::within(path, cause))?.0)
}

/// A file's only column, or that of this `name`; and the unit in its heading.
pub(crate) fn read_one(path: &Path, name: Option<&str>) -> Result<(Vec<Row<1>>, Option<String>)> {
    let text = text::read(path)?;
    let is_named = |line: &str, name| Column::parse(label(line)).key() == Column::parse(name).key();
    let heading = name.and_then(|name| text.lines().position(|line| is_named(line, name)));
    let among_others = |name| parse_named(&text, [name]).map(|(rows, [heading])| (rows, heading.unit));
    let found = match (name, heading) {
        (None, _) => parse_alone(&text, None).map_err(|cause| {
            cause + if text.contains([',', ';', '\t']) { "; name a \"column\" if there are several" } else { "" }
        }),
        // What looks like the only heading may be a title.
        (Some(name), Some(_)) => parse_alone(&text, heading).or_else(|cause| among_others(name).or(Err(cause))),
        (Some(name), None) => among_others(name),
    };
    found.map_err(|cause| Error::within(path, cause))
}

fn label(line: &str) -> &str {
    line.trim_matches(['#', '"', ',', ';', ' ', '\t'])
}

/// A single column and its unit, which is in the line of index `heading` or below it; by default, just above the rows.
fn parse_alone(text: &str, heading: Option<usize>) -> Result<(Vec<Row<1>>, Option<String>), String> {
    let rows = parse::<1>(text)?;
    let above = Vec::from_iter(text.lines().take(rows[0].line - 1));
    let heading = heading.or_else(|| above.iter().rposition(|line| !label(line).is_empty())).unwrap_or(0);
    let mut unit = None;
    for (index, line) in above.iter().enumerate().skip(heading) {
        let Some(cell) = (if index == heading { Some(*line) } else { content(line) }).map(label) else { continue };
        let own = Column::parse(cell).unit.or_else(|| (cell == "%").then(|| cell.into()));
        if index > heading && own.is_none() && cell.contains(char::is_numeric) {
            return Err(format!(":{}: {cell:?} is not a number", index + 1));
        }
        unit = unit.or(own);
    }
    Ok((rows, unit))
}

/// With their headings. The error is what follows the file's name in a message.
fn parse_named<const N: usize>(text: &str, names: [&str; N]) -> Result<(Vec<Row<N>>, [Column; N]), String> {
    let keys = names.map(|name| Column::parse(name).key());
    let first = text.lines().find_map(content).unwrap_or_default();
    let table = Table::named(text, &keys.each_ref().map(String::as_str))
        .map_err(|cause| format!("{cause}; the file begins with \"{first:.60}\""))?;
    // Among those that differ only in case, as T and t do, the one that is spelt alike.
    let column = |(name, key): (&&str, &String)| {
        let alike = table.columns.iter().position(|column| column.name == Column::parse(name).name);
        alike.map_or_else(|| table.require(&[key]), Ok)
    };
    let wanted = names.iter().zip(&keys).map(column).collect::<Result<Vec<_>, String>>()?;
    let rows = table.read(&wanted)?;
    rows.check_real(&names)?;
    let row = |(index, &line): (usize, &u32)| Row {
        line: line as usize,
        values: std::array::from_fn(|column| rows.columns[column][index]),
    };
    Ok((
        rows.lines.iter().enumerate().map(row).collect(),
        std::array::from_fn(|own| table.columns[wanted[own]].clone()),
    ))
}

/// The error is what follows the file's name in a message.
fn parse<const N: usize>(text: &str) -> Result<Vec<Row<N>>, String> {
    let lines: Vec<(usize, &str)> =
        (1..).zip(text.lines()).filter_map(|(line, text)| Some((line, content(text)?.trim()))).collect();
    // The last row shows the separator: it cannot be a title.
    let last = lines.last().map_or("", |line| line.1);
    let mut candidates = [b';', b'\t', b',', b' '];
    // In a single column, "1," ends in a separator and not in a decimal comma.
    candidates.sort_by_key(|&separator| !last.contains(char::from(separator)));
    let separator = candidates.into_iter().find(|&separator| {
        let cells = split(last, separator);
        cells.len() == N && cells.iter().all(|cell| number(cell).is_some())
    });
    let separator = separator.or_else(|| b";\t,".iter().copied().find(|&c| last.contains(char::from(c))));

    let mut rows = Vec::new();
    let mut marks = Marks::default();
    let mut doubtful = None;
    for &(line, content) in &lines {
        let cells = split(content, separator.unwrap_or(b' '));
        // A first row with a typing error is not a title.
        if rows.is_empty() && is_title(&cells, N) && !matches!(cells[..], [only] if N == 1 && is_missing(only)) {
            let ends_in_a_number = cells.len() == N && number(cells[N - 1]).is_some();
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
            *value = number(cell).ok_or_else(|| format!(":{line}: {cell:?} is not a number"))?;
            marks.see(line, cell);
        }
        rows.push(Row { line, values });
    }
    marks.check()?;
    if rows.is_empty() {
        return Err(format!(": found no row of {N} numbers"));
    }
    Ok(rows)
}

/// Fills `cells` with those of a line, empty ones too. A space stands for any run of blanks.
pub(super) fn split_into<'a>(cells: &mut Vec<&'a str>, line: &'a str, separator: u8) {
    cells.clear();
    if separator == b' ' {
        return cells.extend(line.split_whitespace().map(|cell| cell.trim_matches('"')));
    }
    let mut quoted = false;
    let separates = |c: char| {
        quoted ^= c == '"';
        c == char::from(separator) && !quoted
    };
    cells.extend(line.split(separates).map(|cell| cell.trim().trim_matches('"').trim()));
}

/// The cells of a line, without the empty ones at its ends.
pub(super) fn split(line: &str, separator: u8) -> Vec<&str> {
    let mut cells = Vec::new();
    split_into(&mut cells, line.trim_matches([char::from(separator), ' ']), separator);
    // Tabs are repeated to line columns up.
    cells.retain(|cell| separator != b'\t' || !cell.is_empty());
    cells
}

/// Taken for a comment, one of these in the first column would silently drop its row.
const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

/// Whether a cell says that it has no value.
pub(super) fn is_gap(cell: &str) -> bool {
    ["", "nan", "-nan", "na", "n/a", "#n/a", "null"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether it stands where a number should.
fn is_missing(cell: &str) -> bool {
    is_gap(cell)
        || cell.parse::<f64>().is_ok()
        || SPREADSHEET_ERRORS.contains(&cell)
        || cell.eq_ignore_ascii_case("none")
}

/// A line without its comment; `None` if it holds no more than separators.
pub(super) fn content(line: &str) -> Option<&str> {
    let starts_comment = |&(at, _): &(usize, &str)| !SPREADSHEET_ERRORS.iter().any(|word| line[at..].starts_with(word));
    let end = line.match_indices('#').find(starts_comment).map_or(line.len(), |mark| mark.0);
    Some(&line[..end]).filter(|line| !line.chars().all(|c| c.is_whitespace() || ",;\"".contains(c)))
}

/// Watches the numbers of a file for commas and points that may group thousands.
#[derive(Default)]
pub(super) struct Marks<'a> {
    comma: Option<(usize, &'a str)>,
    /// Whether some comma can only be a decimal one.
    is_decimal: bool,
    point: Option<(usize, &'a str)>,
}

impl<'a> Marks<'a> {
    pub fn see(&mut self, line: usize, cell: &'a str) {
        if cell.contains(',') {
            self.comma.get_or_insert((line, cell));
            self.is_decimal |= !may_group_thousands(cell, ',');
        } else if self.point.is_none() && may_group_thousands(cell, '.') {
            self.point = Some((line, cell));
        }
    }

    pub fn check(&self) -> Result<(), String> {
        let (mark, (line, cell)) = match (self.comma, self.point) {
            (Some(comma), _) if !self.is_decimal => ("comma", comma),
            (Some(_), Some(point)) => ("point", point),
            _ => return Ok(()),
        };
        Err(format!(
            ":{line}: the {mark} in {cell:?} may mark decimals or thousands; use a decimal point, and no grouping"
        ))
    }
}

fn is_title(cells: &[&str], columns: usize) -> bool {
    let words: Vec<&str> = cells.iter().flat_map(|cell| cell.split_whitespace()).collect();
    let numeric = |word: &&str| word.starts_with(|c: char| c.is_numeric() || "+-−.".contains(c));
    let prose = words.len() > columns && words.iter().any(|word| word.starts_with(char::is_alphabetic));
    let starts_with_number = cells.first().is_some_and(|cell| number(cell).is_some());
    !words.first().is_some_and(numeric) || prose && !(starts_with_number && cells.len() == columns)
}

fn may_group_thousands(cell: &str, mark: char) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(whole, rest)| {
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
            ("1,2\n#DIV/0!,4\n5,6", ":2: \"#DIV/0!\" is not a number"),
            ("10;1,500\n20;2,250", ":1: the comma"),
            ("0,5;1.500\n20;2", ":1: the point"),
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
