//! E or B on a grid in x, y and z, or in r and z.

use glam::DVec3;

use super::components::{self, Component};
use super::lattice::{self, Axis, Lattice};
use super::source::{LENGTH, Measure, Source, range};
use super::{Findings, GridMap};
use crate::error::Result;
use crate::formats::heading::Column;
use crate::formats::number::significant;
use crate::formats::table::{Rows, Table};
use crate::formats::{ansys, comsol, opera};
use crate::scene::{Field, units};

const FORMATS: [&str; 5] = ["opera", "comsol", "cst", "ansys", "csv"];
const RADIUS: &[&str] = &["r", "rho"];
const CARTESIAN: [&[&str]; 3] = [&["x"], &["y"], &["z"]];
/// What may stand for r, θ and z in an axisymmetric map, and the sign of θ.
const PLANES: [([&[&str]; 3], f64); 4] = [
    ([RADIUS, &["phi", "theta", "φ", "θ", "t"], &["z"]], 1.0),
    (CARTESIAN, 1.0),
    ([&["y"], &["x"], &["z"]], -1.0),
    ([&["x"], &["z"], &["y"]], -1.0),
];

pub(in crate::solvers::beam) fn grid_map(field: &Field, findings: &mut Findings) -> Result<GridMap> {
    let format = FORMATS[field.require("format")?.position("format", &FORMATS)?];
    let electric = field.require("field")?.choice("field", &[("electric", true), ("magnetic", false)])?;
    field.optional("grid", |grid| grid.keys(&["x", "y", "z"]))?;
    let mut source = Source::with_units(field, &["length", "field"])?;
    let text = source.export()?;
    let (table, counts, width) = source.check(match format {
        "opera" => opera::parse(&text).map(|(table, counts)| (table, Some(counts), None)),
        "ansys" => ansys::parse(&text).map(|(table, width)| (table, None, width)),
        "comsol" => comsol::parse(&text).map(|table| (table, None, None)),
        _ => Table::named(&text, &["x", "y", "z", "r"]).map(|table| (table, None, None)),
    })?;
    let has_radius = table.find(RADIUS).is_some() && table.find(&["x"]).is_none();
    let axisymmetric = field.flag_or("axisymmetric", has_radius)?;

    let counts = counts.filter(|_| table.find(&["x", "y", "z", "r"]).is_none());
    let stated = stated_axes(field, &source, counts, table.declared)?;
    let (names, sign) = match &stated {
        _ if !axisymmetric => (CARTESIAN, 1.0),
        Some(_) => PLANES[1],
        None => source.check(plane(&table))?,
    };
    // An r-z map needs no second coordinate, and no second component.
    let missing = |axis: &[&str]| {
        let hint = if axisymmetric { "" } else { "; for an r-z map, set \"axisymmetric\": true" };
        source.error(format!(": found no column {} among {}{hint}", axis[0], table.names()))
    };
    let needed = names.iter().step_by(1 + usize::from(axisymmetric)).filter(|_| stated.is_none());
    let coordinates = needed.map(|axis| table.find(axis).ok_or_else(|| missing(axis))).collect::<Result<Vec<_>>>()?;
    let components = match field.get("columns") {
        Some(list) => chosen(&list, &source, &table, &coordinates, axisymmetric)?,
        None => source.check(components::recognise(&table, &coordinates, electric, names, axisymmetric))?,
    };
    let parts = components.iter().flatten().flat_map(|&(real, imaginary)| [Some(real), imaginary]).flatten();
    let wanted: Vec<usize> = coordinates.iter().copied().chain(parts).collect();
    let measure = if electric { Measure::Plain("field", units::ELECTRIC_FIELD) } else { Measure::Magnetic };
    let unit = |(i, &column): (usize, &usize)| {
        source.unit(if i < coordinates.len() { LENGTH } else { measure }, &table.columns[column])
    };
    let sizes = wanted.iter().enumerate().map(unit).collect::<Result<Vec<_>>>()?;
    let rows = source.check(table.read(&wanted))?;

    let labels: Vec<&str> = coordinates.iter().map(|&column| &*table.columns[column].name).collect();
    let lattice = match stated {
        Some(axes) => Lattice::in_order(axes),
        None => source.check(Lattice::find(&rows, &labels, table.declared.is_some()))?,
    };
    let mut axes = lattice.axes.clone();
    axes.iter_mut().zip(&sizes[..coordinates.len()]).for_each(|(axis, &size)| *axis = axis.scaled(size));
    if let Some(width) = width.filter(|width| (axes[0].last() - axes[0].first - width).abs() > 0.5 * axes[0].step) {
        let found = range([axes[0].first, axes[0].last()]);
        let message = format!("its header gives a width of {} m, but x runs from {found} m", significant(width, 5));
        source.warn("unit_mismatch", message + "; check \"units\"");
    }
    if axes.len() == 2 {
        axes.insert(1, Axis::between(0.0, 0.0, 1));
    }
    let slot = |column: usize| wanted.iter().rposition(|&other| other == column).unwrap_or(0);
    let slots = components.map(|component| component.map(|(real, imaginary)| (slot(real), imaginary.map(slot))));
    let [real, imaginary] = gather(&lattice, &axes, &rows, slots, &sizes, sign);
    let mut map = GridMap {
        electric,
        axisymmetric,
        origin: DVec3::from([0, 1, 2].map(|i| axes[i].first)),
        spacing: DVec3::from([0, 1, 2].map(|i| axes[i].step)),
        counts: [0, 1, 2].map(|i| axes[i].count),
        real,
        imaginary: Some(imaginary).filter(|values| values.iter().any(|v| v.is_finite() && *v != DVec3::ZERO)),
    };
    if axisymmetric {
        drop_negative_radii(&mut map);
    }
    let found = examine(&map, &mut source)?;
    source.report(found, findings);
    Ok(map)
}

/// The axes of an OPERA table that has `counts` and no coordinates.
fn stated_axes(
    field: &Field,
    source: &Source,
    counts: Option<[usize; 3]>,
    rows: Option<usize>,
) -> Result<Option<Vec<Axis>>> {
    let (grid, counts) = match (field.get("grid"), counts) {
        (None, None) => return Ok(None),
        (Some(grid), None) => return Err(grid.error("this is only for OPERA tables that have no coordinate columns")),
        (None, Some(_)) => {
            return Err(
                source.error(": it has no coordinates; give \"grid\": {\"x\": [from, to], \"y\": ..., \"z\": ...}")
            );
        }
        (Some(grid), Some(counts)) => (grid, counts),
    };
    if rows != counts.iter().try_fold(1usize, |nodes, &count| nodes.checked_mul(count)) {
        return Err(source.error(": the file is truncated, or its counts are not those of a grid"));
    }
    let axis = |(key, count): (&str, usize)| {
        if count == 1 && grid.get(key).is_none() {
            return Ok(Axis::between(0.0, 0.0, 1));
        }
        let ends = grid.require(key)?;
        let [from, to] = ends.array(|end| end.quantity(units::LENGTH))?;
        (to > from || count == 1)
            .then(|| Axis::between(from, to, count))
            .ok_or_else(|| ends.error("the ends must rise"))
    };
    ["x", "y", "z"].into_iter().zip(counts).map(axis).collect::<Result<_>>().map(Some)
}

/// The plane that an axisymmetric map lies in. A third Cartesian coordinate must be zero.
fn plane(table: &Table) -> Result<([&'static [&'static str]; 3], f64), String> {
    let has = |axis: &[&str]| table.find(axis).is_some();
    let mut planes = PLANES.into_iter().filter(|(axes, _)| has(axes[0]) && has(axes[2]));
    let (Some(x), Some(y), Some(z)) = (table.find(&["x"]), table.find(&["y"]), table.find(&["z"])) else {
        return Ok(planes.next().unwrap_or(PLANES[0]));
    };
    let columns = table.read(&[y, x, z])?.columns;
    let sizes: Vec<f64> = columns.iter().map(|values| values.iter().fold(0.0, |size, x| x.abs().max(size))).collect();
    let zero = sizes.iter().position(|&size| size <= 1e-9 * sizes.iter().sum::<f64>());
    zero.map(|i| PLANES[1 + i]).ok_or(": an axisymmetric map must lie in the plane y = 0, x = 0 or z = 0".into())
}

/// The components that the scene's `list` names.
fn chosen(
    list: &Field,
    source: &Source,
    table: &Table,
    coordinates: &[usize],
    axisymmetric: bool,
) -> Result<[Option<Component>; 3]> {
    let find = |item: &Field| {
        let name = item.text()?;
        let found = source.check(components::named(table, coordinates, &Column::parse(name).key()))?;
        found.ok_or_else(|| item.error(format!("found no component {name:?} among {}", table.names())))
    };
    match list.items()?.iter().map(find).collect::<Result<Vec<_>>>()?[..] {
        [x, y, z] => Ok([Some(x), Some(y), Some(z)]),
        [r, z] if axisymmetric => Ok([Some(r), None, Some(z)]),
        _ => Err(list.error("expected the names of three components, or of two in an r-z map")),
    }
}

/// The real and imaginary parts at each node. `slots` and `sizes` refer to the columns of `rows`.
fn gather(
    lattice: &Lattice,
    axes: &[Axis],
    rows: &Rows,
    slots: [Option<Component>; 3],
    sizes: &[f64],
    sign: f64,
) -> [Vec<DVec3>; 2] {
    let parts = |row: usize, (real, imaginary): Component| {
        let joined = rows.imaginary[real].get(row).map_or(0.0, |part| part * sizes[real]);
        [rows.columns[real][row] * sizes[real], imaginary.map_or(joined, |slot| rows.columns[slot][row] * sizes[slot])]
    };
    let at = |node: usize| {
        let [x, y, z] =
            lattice.row(node).map(|row| slots.map(|slot| slot.map_or([0.0; 2], |slot| parts(row, slot))))?;
        let [real, imaginary] = [0, 1].map(|part| DVec3::new(x[part], sign * y[part], z[part]));
        (!real.is_nan() && !imaginary.is_nan()).then_some((real, imaginary))
    };
    let nodes = 0..axes.iter().map(|axis| axis.count).product();
    <(Vec<_>, Vec<_>)>::from_iter(nodes.map(|node| at(node).unwrap_or((DVec3::NAN, DVec3::NAN)))).into()
}

fn drop_negative_radii(map: &mut GridMap) {
    let (radii, below) = (map.counts[0], -map.origin.x / map.spacing.x);
    // A node that misses the axis by the rounding of the coordinates is on it.
    let on_axis = below > -0.01 && (below - below.round()).abs() < 0.01;
    let dropped = (if on_axis { below.round() } else { below.ceil() } as usize).min(radii);
    for values in [Some(&mut map.real), map.imaginary.as_mut()].into_iter().flatten() {
        *values = values.chunks(radii).flat_map(|row| &row[dropped..]).copied().collect();
    }
    map.origin.x = if on_axis { 0.0 } else { map.origin.x + dropped as f64 * map.spacing.x };
    map.counts[0] -= dropped;
}

/// Refuses a map that is of no use, warns of its gaps, and describes it.
fn examine(map: &GridMap, source: &mut Source) -> Result<String> {
    let names: &[(usize, &str)] =
        if map.axisymmetric { &[(0, "r"), (2, "z")] } else { &[(0, "x"), (1, "y"), (2, "z")] };
    let axis = |i: usize| Axis { first: map.origin[i], step: map.spacing[i], count: map.counts[i] };
    if map.axisymmetric && map.counts[1] > 1 {
        return Err(source.error(": an axisymmetric map must have one node along y"));
    } else if let Some((_, name)) = names.iter().find(|name| map.counts[name.0] < 2) {
        let hint = if map.axisymmetric { "r < 0 does not count" } else { "an r-z map needs \"axisymmetric\": true" };
        return Err(source.error(format!(": the grid needs two nodes along {name} ({hint}); is the file truncated?")));
    }
    let imaginary = map.imaginary.iter().flatten().chain(std::iter::repeat(&DVec3::ZERO));
    let strengths = map.real.iter().zip(imaginary).map(|(re, im)| (re.length_squared() + im.length_squared()).sqrt());
    source.check_size(strengths.clone().chain((0..3).flat_map(|i| [axis(i).first, axis(i).last()])))?;
    let (nodes, missing) = (map.real.len(), map.real.iter().filter(|value| value.is_nan()).count());
    if missing == nodes {
        return Err(source.error(": the field is missing at all points"));
    } else if let Some(node) = map.real.iter().position(|value| value.is_nan()) {
        let [nx, ny, _] = map.counts;
        let index = [node % nx, node / nx % ny, node / (nx * ny)];
        let place = names.iter().map(|&(i, name)| format!("{name} = {} m", significant(axis(i).at(index[i]), 5)));
        let place = place.collect::<Vec<_>>().join(", ");
        source.warn("missing_points", format!("{missing} of its {nodes} points are missing, the first at {place}"));
    }
    let shape = lattice::shape(&names.iter().map(|name| axis(name.0)).collect::<Vec<_>>());
    let ranges = names.iter().map(|&(i, name)| format!("{name} {}", range([axis(i).first, axis(i).last()])));
    let (symbol, unit) = if map.electric { ("E", "V/m") } else { ("B", "T") };
    let complex = if map.imaginary.is_some() { ", complex" } else { "" };
    Ok(format!(
        "{shape} nodes, {} m; |{symbol}| {} {unit}{complex}",
        ranges.collect::<Vec<_>>().join(", "),
        range(strengths)
    ))
}
