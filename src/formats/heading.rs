//! The line that names a table's columns and their units.

use super::cells;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Column {
    pub name: String,
    /// As the file spells it.
    pub unit: Option<String>,
}

impl Column {
    pub fn new(name: &str, unit: Option<&str>) -> Self {
        let unit = unit.map(str::trim).filter(|unit| !unit.is_empty());
        Self { name: name.trim().into(), unit: unit.map(Into::into) }
    }

    /// `x [mm]`, `x (mm)`, `x/mm`, `x %` or `x`.
    pub fn parse(cell: &str) -> Self {
        let cell = cell.trim();
        let mut depth = 0;
        let opening = cell.rfind(|c| {
            depth += i32::from(")]".contains(c)) - i32::from("([".contains(c));
            depth == 0
        });
        let bracketed = opening.filter(|_| cell.ends_with([')', ']']));
        let parts = bracketed.map(|start| (&cell[..start], &cell[start + 1..cell.len() - 1]));
        // The brackets of real(Ex) hold no unit.
        let is_function = |name: &str| ["re", "im", "real", "imag", "abs"].contains(&&*name.to_lowercase());
        let percent = || Some((cell.strip_suffix('%')?, "%"));
        match parts.filter(|(name, _)| !is_function(name)).or_else(|| cell.split_once('/')).or_else(percent) {
            Some((name, unit)) => Self::new(name.trim_end_matches([' ', '/']), Some(unit)),
            None => Self::new(cell, None),
        }
    }

    /// The name without what people vary: `B_z` is `bz`.
    pub fn key(&self) -> String {
        self.name.chars().filter(|&c| !c.is_whitespace() && !"_-".contains(c)).flat_map(char::to_lowercase).collect()
    }
}

/// NumPy and MATLAB write the names as a comment. A lone % is a unit.
fn uncommented(line: &str) -> &str {
    line.strip_prefix('%').filter(|rest| cells::content(rest).is_some()).unwrap_or(line).trim_start_matches(['#', ' '])
}

/// The columns that `line` names, and what separates them.
pub(super) fn parse(line: &str) -> (Vec<Column>, char) {
    let line = uncommented(line);
    let separator = cells::separator(line);
    (names(line, separator).into_iter().map(Column::parse).collect(), separator)
}

/// The columns of a line that names just `N`. The name of a single one may have blanks.
pub(super) fn exactly<const N: usize>(line: &str) -> Option<[Column; N]> {
    let line = uncommented(line);
    let separator = Some(cells::separator(line)).filter(|&own| N > 1 || own != ' ').unwrap_or(',');
    Vec::from_iter(names(line, separator).into_iter().skip_while(|name| name.is_empty()).map(Column::parse))
        .try_into()
        .ok()
}

pub(super) fn names(line: &str, separator: char) -> Vec<&str> {
    match separator {
        ' ' => spaced_names(line),
        '\t' => cells::filled(line, separator),
        // Empty cells at the start are kept: pandas gives its index no name.
        _ => {
            let mut names = cells::split(line, separator);
            names.truncate(names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
            names
        }
    }
}

fn spaced_names(line: &str) -> Vec<&str> {
    // A blank within brackets or quotes, or before a unit, separates nothing.
    let (mut cells, mut start, mut depth, mut after_blank, mut is_quoted) = (Vec::new(), 0, 0, false, false);
    for (at, c) in line.char_indices() {
        if after_blank && depth == 0 && !is_quoted && !c.is_whitespace() && !"([%".contains(c) {
            cells.push(&line[start..at]);
            start = at;
        }
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        is_quoted ^= c == '"';
        after_blank = c.is_whitespace();
    }
    cells.push(&line[start..]);
    cells.into_iter().map(|cell| cell.trim().trim_matches('"')).filter(|cell| !cell.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_units_come_apart() {
        let expected = [("x", Some("mm")), ("real(Ex)", None), ("imag(Ex)", Some("kg*m/(s^3*A)"))];
        for line in [
            "  x [mm]  real(Ex) imag(Ex) (kg*m/(s^3*A))",
            "\"x / mm\" \"real(Ex)\" \"imag(Ex) [kg*m/(s^3*A)]\"",
            "x(mm),real(Ex),\"imag(Ex) [kg*m/(s^3*A)]\",",
            "x / mm\t\treal(Ex)\timag(Ex)[kg*m/(s^3*A)]",
            "% x/mm;real(Ex);imag(Ex)/(kg*m/(s^3*A))",
        ] {
            assert_eq!(parse(line).0, expected.map(|(name, unit)| Column::new(name, unit)), "{line}");
        }
    }
}
