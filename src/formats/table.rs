//! Long tables with named columns: CSV, CST's text, OPAL's lists, and the rows of other formats.
//!
//! An error is what follows the file's name in a message.

use super::cells::{self, content, is_row};
use super::heading::{self, Column};
use super::numeral::{self, Marks};
use super::text::quoted;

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
    pub(super) separator: Option<char>,
}

/// Some columns of a table. A cell that is empty or says NaN is NaN.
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
            if let Some((table, row)) = found.as_mut().zip(content(whole))
                && (is_row(row) || table.has_number(row, keys))
            {
                table.allow_for_index(row);
                break;
            }
            let (columns, separator) = heading::parse(whole);
            let is_header = columns.len() > 1 && columns.iter().any(|column| keys.contains(&&*column.key()));
            // A remark under the names may mention one of them.
            let is_remark = content(whole).is_none() && found.as_ref().is_some_and(|own| own.separator != Some(' '));
            match &mut found {
                _ if is_remark && separator == ' ' => {}
                _ if is_header => {
                    found = Some(Self { columns, declared: None, text, skipped: line, separator: Some(separator) });
                }
                Some(table) if whole.contains("---") && !whole.contains(char::is_alphanumeric) => table.skipped = line,
                Some(table) if table.skipped + 1 == line => table.skipped += usize::from(table.take_units(whole)),
                _ => {}
            }
        }
        found.ok_or_else(|| format!(": found no line that names the columns, such as {}", keys.join(" or ")))
    }

    /// The cells of a line that has one for each column.
    fn cells<'l>(&self, line: &'l str) -> Option<Vec<&'l str>> {
        let mut cells = Vec::new();
        cells::split_row(&mut cells, line, self.separator?, self.columns.len());
        (cells.len() == self.columns.len()).then_some(cells)
    }

    /// Whether a line has a number under one of `keys`, as the rows of a log do that are mostly text.
    fn has_number(&self, line: &str, keys: &[&str]) -> bool {
        self.cells(line).and_then(|cells| numeral::real(cells[self.find(keys)?])).is_some()
    }

    /// A tab before the names indents them, unless the `first` row has a cell there, as pandas writes its index.
    fn allow_for_index(&mut self, first: &str) {
        let is_indented = self.text.lines().take(self.skipped).last().is_some_and(|line| line.starts_with('\t'));
        if is_indented && cells::filled(first, '\t').len() == self.columns.len() + 1 {
            self.columns.insert(0, Column::default());
        }
    }

    fn take_units(&mut self, line: &str) -> bool {
        let is_unit = |cell: &&str| cell.is_empty() || numeral::real(cell).is_none() && !numeral::is_placeholder(cell);
        let has_none = self.columns.iter().all(|column| column.unit.is_none());
        let units = self.cells(line).filter(|cells| has_none && !line.starts_with('#') && cells.iter().all(is_unit));
        for (column, unit) in self.columns.iter_mut().zip(units.iter().flatten()) {
            let bare = unit.strip_prefix(['[', '(']).and_then(|rest| rest.strip_suffix([']', ')']));
            *column = Column::new(&column.name, bare.or(Some(unit)));
        }
        units.is_some()
    }

    /// A list as OPAL reads them: the number of rows, which may be left out, and columns with these `names`.
    pub fn counted(text: &'a str, names: &[&str]) -> Self {
        let columns = names.iter().map(|name| Column::new(name, None)).collect();
        let mut table = Self { columns, text, ..Self::default() };
        for whole in text.lines() {
            let line = content(whole).unwrap_or_default();
            let (named, _) = heading::parse(whole);
            let places = Vec::from_iter(names.iter().map(|name| named.iter().position(|own| own.key() == *name)));
            let known = places.iter().flatten().count();
            // A header may call some columns otherwise, but it is not passed over if it has them in another order.
            let is_reordered = (0..).zip(&places).any(|(usual, place)| place.is_some_and(|place| place != usual));
            if let [word] = Vec::from_iter(cells::words(line, true).take(2))[..]
                && let (None, Some(count)) = (table.declared, numeral::count(word))
            {
                table.declared = Some(count);
            } else if is_row(line) {
                break;
            } else if named.len() == names.len() && (known == names.len() || 2 * known >= names.len() && is_reordered) {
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
        self.columns.iter().take(24).map(|column| quoted(&column.name)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let lines = (1..).zip(self.text.lines()).skip(self.skipped);
        lines.filter_map(|(line, text)| Some((line, content(text)?)))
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
        let own = self.separator.filter(|&separator| cells::separates(separator, first));
        let separator = own.unwrap_or_else(|| cells::separator(first));
        while let Some((line, text)) = lines.next() {
            cells::split_row(&mut cells, text, separator, width);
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
                let (real, imaginary) = numeral::complex(cell).ok_or_else(|| {
                    let cut = if is_cut && column + 1 == width { "the file is truncated: " } else { "" };
                    format!(":{line}: {cut}{}", numeral::fault(cell))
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
        marks.check(separator == ';')?;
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
