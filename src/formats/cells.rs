//! The cells of a line, between spaces, tabs, commas or semicolons. A space stands for any run of blanks.

use super::numeral;

/// A line without its comment; `None` if it holds no more than separators.
pub(super) fn content(line: &str) -> Option<&str> {
    let mut is_quoted = false;
    let starts_comment = |&(at, c): &(usize, char)| {
        // A spreadsheet puts a whole comment in quotes.
        is_quoted ^= c == '"' && !(at == 0 && line.starts_with("\"#"));
        // Taken for a comment, an error in the first column would silently drop its row.
        c == '#' && !is_quoted && !numeral::is_spreadsheet_error(&line[at..])
    };
    let comment = line.contains('#').then(|| line.char_indices().find(starts_comment)).flatten();
    let line = &line[..comment.map_or(line.len(), |comment| comment.0)];
    Some(line).filter(|line| !line.trim_start().starts_with('%') && words(line, true).next().is_some())
}

/// For formats that have no empty cells: what lies between blanks, quotes and semicolons, and perhaps commas.
pub(super) fn words(line: &str, at_commas: bool) -> impl Iterator<Item = &str> {
    let separates = move |c: char| c.is_whitespace() || c == ';' || c == '"' || at_commas && c == ',';
    line.split(separates).filter(|word| !word.is_empty())
}

fn split_into<'a>(cells: &mut Vec<&'a str>, line: &'a str, separator: char) {
    cells.clear();
    if separator == ' ' {
        return cells.extend(line.split_whitespace().map(|cell| cell.trim_matches('"')));
    }
    let mut is_quoted = false;
    let separates = |c: char| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    };
    cells.extend(line.split(separates).map(|cell| cell.trim().trim_matches('"').trim()));
}

/// All cells, empty ones too.
pub(super) fn split(line: &str, separator: char) -> Vec<&str> {
    let mut cells = Vec::new();
    split_into(&mut cells, line, separator);
    cells
}

/// Those that are not empty.
pub(super) fn filled(line: &str, separator: char) -> Vec<&str> {
    split(line, separator).into_iter().filter(|cell| !cell.is_empty()).collect()
}

/// Fills `cells` with those of a row that should have `width`. Spare empty ones at its ends are dropped.
pub(super) fn split_row<'a>(cells: &mut Vec<&'a str>, line: &'a str, separator: char, width: usize) {
    split_into(cells, line, separator);
    while cells.len() > width && cells.pop_if(|cell| cell.is_empty()).is_some() {}
    let spare = cells.iter().take(cells.len().saturating_sub(width)).take_while(|cell| cell.is_empty()).count();
    cells.drain(..spare);
    // Tabs are repeated, and mixed with spaces, to line columns up.
    if separator == '\t' && cells.len() != width {
        split_into(cells, line, ' ');
    }
}

/// Whether `separator` can be that of this line of numbers.
pub(super) fn separates(separator: char, line: &str) -> bool {
    match separator {
        ' ' => {
            let words = split(line, ' ');
            words.len() > 1 && words.iter().all(|word| !word.starts_with(',') && numeral::complex(word).is_some())
        }
        '\t' => filled(line, '\t').len() > 1 && !line.contains(",\t"),
        _ => split(line, separator).len() > 1,
    }
}

/// That of a line of names or of numbers. Blanks come before commas, which are then decimal ones.
pub(super) fn separator(line: &str) -> char {
    [';', '\t', ' ', ','].into_iter().find(|&separator| separates(separator, line)).unwrap_or(' ')
}

/// Whether a line is mostly numbers.
pub(super) fn is_row(line: &str) -> bool {
    let cells = filled(line, separator(line));
    let numbers = cells.iter().filter(|cell| numeral::complex(cell).is_some()).count();
    numbers >= 2 && 2 * numbers >= cells.len()
}
