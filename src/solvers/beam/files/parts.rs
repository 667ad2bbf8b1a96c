//! Parts of the machine: the voltage along a gap, and the surface of an electrode.

use glam::DVec3;

use super::Findings;
use super::source::{Source, extent, range};
use crate::error::Result;
use crate::formats::stl;
use crate::formats::table::Table;
use crate::scene::{Field, units};

/// Rows of position (rising from 0 to 1), relative voltage and its slope. `field` is the path.
pub(in crate::solvers::beam) fn gap_profile(field: &Field, findings: &mut Findings) -> Result<Vec<[f64; 3]>> {
    const NAMES: [&str; 3] = ["position", "voltage", "slope"];
    let source = Source::new(field)?;
    let text = source.text()?;
    let table = Table::counted(&text, &NAMES);
    let wanted: Vec<usize> = source.check(NAMES.iter().map(|name| table.require(&[name])).collect())?;
    let rows = source.check(table.read(&wanted))?;
    source.check(rows.check_real(&NAMES))?;
    source.check_size(rows.columns.concat())?;
    let (positions, last) = (&rows.columns[0], rows.lines.len() - 1);
    if let Some(row) = (1..=last).find(|&row| positions[row] <= positions[row - 1]) {
        return Err(source.error(format!(":{}: the positions must rise", rows.lines[row])));
    } else if positions[0].abs() > 1e-6 || (positions[last] - 1.0).abs() > 1e-6 {
        let hint = if table.declared.is_none() && positions[last] < 1.0 { "; is the file truncated?" } else { "" };
        let found = range(positions.iter().copied());
        return Err(source.error(format!(": the positions must run from 0 to 1, not from {found}{hint}")));
    }
    let voltages = range(rows.columns[1].iter().copied());
    source.report(format!("{} positions from 0 to 1; relative voltage {voltages}", last + 1), findings);
    Ok((0..=last).map(|row| [0, 1, 2].map(|column| rows.columns[column][row])).collect())
}

pub(in crate::solvers::beam) fn mesh(field: &Field, findings: &mut Findings) -> Result<Vec<[DVec3; 3]>> {
    let source = Source::new(&field.require("file")?)?;
    let unit = field.get("unit").ok_or_else(|| field.error("STL states no unit; give it as in \"unit\": \"mm\""))?;
    let size = unit.unit(units::LENGTH)?.factor;
    let stored = source.check(stl::parse(source.bytes()?))?;
    let mut triangles: Vec<[DVec3; 3]> = stored.iter().map(|corners| corners.map(|x| DVec3::from(x) * size)).collect();
    source.check_size(triangles.as_flattened().iter().map(|corner| corner.abs().max_element()))?;
    triangles.retain(|&[a, b, c]| (b - a).cross(c - a).length() > 1e-12 * (b - a).length() * (c - a).length());
    if triangles.is_empty() {
        return Err(source.error(": it has no triangle with an area"));
    }
    let dropped = match stored.len() - triangles.len() {
        0 => String::new(),
        count => format!(" (and {count} of no area, left out)"),
    };
    let (count, extent) = (triangles.len(), extent(triangles.as_flattened()));
    source.report(format!("{count} triangles{dropped}, {extent} m; length in {} (given)", unit.text()?), findings);
    Ok(triangles)
}
