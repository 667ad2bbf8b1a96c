//! The line that names a table's columns and their units.

use super::columns::split;

#[derive(Clone, Debug, PartialEq)]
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

    /// `x [mm]`, `x (mm)`, `x/mm` or `x`.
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
        match parts.filter(|(name, _)| !is_function(name)).or_else(|| cell.split_once('/')) {
            Some((name, unit)) => Self::new(name, Some(unit)),
            None => Self::new(cell, None),
        }
    }

    /// The name without what people vary: `B_z` is `bz`.
    pub fn key(&self) -> String {
        self.name.chars().filter(|&c| !c.is_whitespace() && !"_-".contains(c)).flat_map(char::to_lowercase).collect()
    }
}

/// The columns that `line` names, and what separates them.
pub(super) fn parse(line: &str) -> (Vec<Column>, u8) {
    let separator = separator(line);
    (cells(line, separator).into_iter().map(Column::parse).collect(), separator)
}

pub(super) fn separator(line: &str) -> u8 {
    // One name may follow a column that has none.
    let leading = line.bytes().next().filter(|first| b";,".contains(first));
    b";\t,".iter().copied().find(|&separator| split(line, separator).len() > 1).or(leading).unwrap_or(b' ')
}

/// Empty cells at the start are kept: pandas gives its index no name.
pub(super) fn cells(line: &str, separator: u8) -> Vec<&str> {
    if separator != b' ' {
        let unnamed = line.trim_start().bytes().take_while(|&byte| byte == separator).count();
        return [vec![""; unnamed], split(line, separator)].concat();
    }
    // A blank within brackets, or before them, separates nothing.
    let (mut cells, mut start, mut depth, mut after_blank) = (Vec::new(), 0, 0, false);
    for (at, c) in line.char_indices() {
        if after_blank && depth == 0 && !c.is_whitespace() && !"([".contains(c) {
            cells.push(&line[start..at]);
            start = at;
        }
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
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
            "x(mm),real(Ex),\"imag(Ex) [kg*m/(s^3*A)]\",",
            "x / mm\t\treal(Ex)\timag(Ex)[kg*m/(s^3*A)]",
        ] {
            assert_eq!(parse(line).0, expected.map(|(name, unit)| Column::new(name, unit)), "{line}");
        }
    }
}
