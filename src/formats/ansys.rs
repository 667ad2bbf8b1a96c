//! The field calculator's export in ANSYS HFSS and Maxwell: a line on the grid, a line on the data, and the rows.

use super::cells;
use super::heading::Column;
use super::numeral::{real, whole};
use super::table::Table;

const LENGTHS: [(&str, f64); 9] = [
    ("meter", 1.0),
    ("m", 1.0),
    ("cm", 1e-2),
    ("mm", 1e-3),
    ("um", 1e-6),
    ("nm", 1e-9),
    ("mil", 2.54e-5),
    ("in", 0.0254),
    ("ft", 0.3048),
];

/// The table, and the size of its grid along the first axis, in m, if the file says.
/// The error is what follows the file's name in a message.
pub(crate) fn parse(text: &str) -> Result<(Table<'_>, Option<f64>), String> {
    let mut grid = String::new();
    for (line, written) in (1..).zip(text.lines()) {
        let lower = written.to_lowercase();
        if lower.contains("grid output") {
            grid = lower;
        } else if lower.contains("scalar data") {
            return Err(format!(":{line}: this is a scalar; export the vector field"));
        } else if let Some((before, data)) = lower.split_once("vector data") {
            // The rows are in metres, whatever the unit of the grid's line, unless it ends in Unit: "mm".
            let unit = grid.split_once("unit:").and_then(|(_, rest)| cells::words(rest, true).next()).unwrap_or("m");
            let axes = cells::words(before, true).filter(|&word| word != "complex");
            let mut columns: Vec<Column> = axes.map(|axis| Column::new(axis, Some(unit))).collect();
            let listed = data.split(['<', '>']).nth(1).map(|list| Vec::from_iter(cells::words(list, true)));
            let parts: &[&str] = if before.contains("complex") { &["Re", "Im"] } else { &[""] };
            for name in listed.filter(|names| names.len() == 3).unwrap_or(vec!["vectorx", "vectory", "vectorz"]) {
                columns.extend(parts.iter().map(|part| Column::new(&format!("{name}{part}"), None)));
            }
            let (declared, size) = extent(&grid).unzip();
            return Ok((Table { columns, declared, text, skipped: line, separator: None }, size));
        }
    }
    Err(": found no line like X, Y, Z, Vector data \"<Ex,Ey,Ez>\"".into())
}

/// The number of points and the size along x of `min: [0mm 0mm 0mm] max: [...] grid size: [...]`.
fn extent(grid: &str) -> Option<(usize, f64)> {
    let length = |word: &str| LENGTHS.iter().find_map(|(unit, size)| Some(real(word.strip_suffix(unit)?)? * size));
    let words = grid.split(['[', ']']).skip(1).step_by(2).flat_map(|list| cells::words(list, false));
    let values: [f64; 9] = words.map(length).collect::<Option<Vec<_>>>()?.try_into().ok()?;
    let mut points = 1usize;
    for axis in 0..3 {
        let size = values[3 + axis] - values[axis];
        let steps = if size == 0.0 { 0.0 } else { size / values[6 + axis] };
        // Where the step does not divide the size, we do not know where the grid ends.
        let steps = whole(steps.round()).filter(|_| (steps - steps.round()).abs() < 1e-6)?;
        points = points.saturating_mul(steps + 1);
    }
    Some((points, values[3] - values[0]))
}
