//! OPERA's tables: three counts, a line `1 X [CM]` for each column, a line `0`, and the rows.

use super::cells::{self, content};
use super::heading::Column;
use super::numeral::{count, real};
use super::table::Table;

/// The table, and its counts along x, y and z. The error is what follows the file's name in a message.
pub(crate) fn parse(text: &str) -> Result<(Table<'_>, [usize; 3]), String> {
    let words = |line| cells::words(content(line).unwrap_or_default(), true);
    let mut lines = (1..).zip(text.lines()).map(|(line, text)| (line, words(text).collect::<Vec<_>>()));
    let first = lines.find(|(_, words)| words.len() >= 3 && words.iter().all(|word| real(word).is_some()));
    let (line, words) = first.ok_or(": found no line with the three counts of an OPERA table")?;
    let [Some(x @ 1..), Some(y @ 1..), Some(z @ 1..)] = [0, 1, 2].map(|i| count(words[i])) else {
        return Err(format!(":{line}: expected the three counts of an OPERA table"));
    };
    let mut columns = Vec::new();
    for (line, words) in lines {
        match words[..] {
            [] => {}
            [zero, ..]
                if count(zero) == Some(0)
                    && !columns.is_empty()
                    && words.get(1).is_none_or(|word| real(word).is_none()) =>
            {
                let mut table = Table { columns, text, skipped: line, ..Table::default() };
                // Some tables give the number of rows three times.
                let is_total = x == y && y == z && table.lines().take(x + 1).count() == x;
                table.declared = Some(if is_total { x } else { x.saturating_mul(y).saturating_mul(z) });
                return Ok((table, [x, y, z]));
            }
            [index, name, ..] if index.parse() == Ok(columns.len() + 1) && real(name).is_none() => {
                let mut column = Column::parse(&words[1..].join(" "));
                // A placeholder, such as LENGU or FLUXU, stands for whichever unit the model had.
                column.unit.take_if(|unit| unit == "1" || unit.len() == 5 && unit.ends_with(['U', 'u']));
                columns.push(column);
            }
            _ => return Err(format!(":{line}: expected a column such as \"{} BX [TESLA]\", or 0", columns.len() + 1)),
        }
    }
    Err(": the file is truncated: it ends in its header".into())
}
