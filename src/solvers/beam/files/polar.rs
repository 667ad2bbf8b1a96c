//! Bz in the median plane.

use std::f64::consts::TAU;

use super::lattice::{Axis, Lattice};
use super::source::{LENGTH, Measure, Source, range};
use super::{Findings, PolarMap};
use crate::error::Result;
use crate::formats::heading::Column;
use crate::formats::number::significant;
use crate::formats::table::Table;
use crate::formats::{carboncycl, psi_ring};
use crate::scene::{Field, units};

const ANGLE: Measure = Measure::Plain("angle", units::ANGLE);
const RADII: &[&str] = &["r", "radius", "rho"];
const ANGLES: &[&str] = &["theta", "θ", "phi", "φ", "angle", "azimuth"];
/// What should repeat may differ by this share of the peak field.
const REPEATS: f64 = 1e-4;

/// The radii, the angles, and the field that acts, azimuth fastest; in SI.
type Samples = (Axis, Axis, Vec<f64>);
type Parser = fn(&str) -> Result<carboncycl::Map, String>;

pub(in crate::solvers::beam) fn polar_map(field: &Field, findings: &mut Findings) -> Result<PolarMap> {
    let formats: [(_, Option<Parser>); 3] =
        [("psi_ring", Some(psi_ring::parse)), ("carboncycl", Some(carboncycl::parse)), ("csv", None)];
    let parser = field.require("format")?.choice("format", &formats)?;
    let symmetry = field.count_or("symmetry", 1..=360, 1)? as usize;
    let mut source = Source::with_units(field, &["length", "angle", "field"])?;
    let text = source.export()?;
    let (radii, stored, values) = match parser {
        Some(parse) => from_opal(source.check(parse(&text))?, &mut source)?,
        None => from_csv(&text, &mut source)?,
    };
    source.check_size(values.iter().copied().chain([radii.first, radii.last(), stored.first, stored.last()]))?;
    if radii.count < 4 || radii.first < 0.0 || radii.step <= 0.0 {
        let found = format!("{} radii from {} m", radii.count, range([radii.first, radii.last()]));
        return Err(source.error(format!(": a map needs four radii or more, rising and not negative; found {found}")));
    }

    let angles = source.check(sector(stored, symmetry))?;
    let rings = || values.chunks(stored.count);
    let misfits = rings().flat_map(|ring| (angles..ring.len()).map(move |i| (ring[i] - ring[i % angles]).abs()));
    let misfit = misfits.fold(0.0, f64::max);
    if misfit > REPEATS * values.iter().fold(0.0, |peak, value| value.abs().max(peak)) {
        let differ = format!("differ by up to {} T", significant(misfit, 3));
        if stored.count > angles + 1 {
            let cause = format!(": it covers {} sectors, which {differ}", stored.count / angles);
            return Err(source.error(cause + &advice(stored)));
        }
        source.warn("open_map", format!("the first and the closing angle {differ}; the closing one is left out"));
    }
    let values: Vec<f64> = rings().flat_map(|ring| &ring[..angles]).copied().collect();

    let azimuths = match angles {
        1 => "axisymmetric".into(),
        _ => {
            let [cover, first] = [TAU / symmetry as f64, stored.first].map(|angle| significant(angle.to_degrees(), 5));
            let kept =
                if stored.count > angles { format!(" (of {} in the file)", stored.count) } else { String::new() };
            format!("{angles} angles{kept} over {cover}° from {first}°")
        }
    };
    let (span, strength) = (range([radii.first, radii.last()]), range(values.iter().copied()));
    let sign = if parser.is_some() { " (minus the stored field)" } else { "" };
    source.report(format!("{} radii from {span} m, {azimuths}; Bz {strength} T{sign}", radii.count), findings);
    Ok(PolarMap {
        first_radius: radii.first,
        radial_step: radii.step,
        first_angle: stored.first,
        symmetry,
        angles,
        values,
    })
}

fn from_opal(map: carboncycl::Map, source: &mut Source) -> Result<Samples> {
    let mut unit = |measure, name, unit| source.unit(measure, &Column::new(name, Some(unit)));
    let (length, angle) = (unit(LENGTH, "r", "mm")?, unit(ANGLE, "theta", "deg")?);
    let strength = unit(Measure::Magnetic, "Bz", "kG")?;
    let axis = |i: usize, count| Axis { first: map.first[i], step: map.step[i], count };
    let values = map.values.iter().map(|value| -value * strength).collect();
    Ok((axis(0, map.values.len() / map.angles).scaled(length), axis(1, map.angles).scaled(angle), values))
}

fn from_csv(text: &str, source: &mut Source) -> Result<Samples> {
    let table = source.check(Table::named(text, RADII))?;
    let strength = source.check(table.require(if table.find(&["bz"]).is_some() { &["bz"] } else { &["bz", "b"] }))?;
    let mut wanted = vec![(source.check(table.require(RADII))?, LENGTH, "r")];
    wanted.extend(source.check(table.only(ANGLES))?.map(|column| (column, ANGLE, "theta")));
    wanted.push((strength, Measure::Magnetic, "Bz"));
    let sizes = wanted.iter().map(|&(column, measure, _)| source.unit(measure, &table.columns[column]));
    let sizes = sizes.collect::<Result<Vec<_>>>()?;
    let (columns, names): (Vec<_>, Vec<_>) = wanted.iter().map(|&(column, _, name)| (column, name)).unzip();
    let (rows, last) = (source.check(table.read(&columns))?, columns.len() - 1);
    source.check(rows.check_real(&names))?;
    let lattice = source.check(Lattice::find(&rows, &names[..last], false))?;
    let (radii, angles) = (lattice.axes[0], lattice.axes.get(1).copied().unwrap_or(Axis::between(0.0, 0.0, 1)));
    // A spline runs through all of the map, so it can have no gaps.
    let value = |index: usize| {
        let (i, j) = (index / angles.count, index % angles.count);
        lattice.row(j * radii.count + i).map(|row| rows.columns[last][row] * sizes[last]).ok_or_else(|| {
            let (nodes, [r, theta]) =
                (radii.count * angles.count, [radii.at(i), angles.at(j)].map(|x| significant(x, 6)));
            let missing = nodes - rows.lines.len();
            source
                .error(format!(": {missing} of its {nodes} points are missing, the first at r = {r}, theta = {theta}"))
        })
    };
    let values = (0..radii.count * angles.count).map(value).collect::<Result<_>>()?;
    Ok((radii.scaled(sizes[0]), angles.scaled(sizes[last - 1]), values))
}

/// Whether `steps` of the `stored` angles make up one of `symmetry` sectors, but for rounding.
fn spans(stored: Axis, steps: usize, symmetry: f64) -> bool {
    (steps as f64 * stored.step - TAU / symmetry).abs() < (0.25 * stored.step).min(2e-3 * TAU / symmetry)
}

/// The number of angles in a sector. The file holds whole sectors, and perhaps the closing angle.
fn sector(stored: Axis, symmetry: usize) -> Result<usize, String> {
    let angles = (TAU / symmetry as f64 / stored.step).round() as usize;
    if stored.count == 1 {
        Ok(1)
    } else if (1..=stored.count).contains(&angles)
        && stored.count % angles <= 1
        && spans(stored, angles, symmetry as f64)
    {
        Ok(angles)
    } else {
        let [step, cover] = [stored.step, TAU / symmetry as f64].map(|angle| significant(angle.to_degrees(), 6));
        let (count, advice) = (stored.count, advice(stored));
        Err(format!(": its {count} angles, {step}° apart, do not make up the {cover}° of symmetry {symmetry}{advice}"))
    }
}

fn advice(stored: Axis) -> String {
    let fitting = |steps: usize| {
        let symmetry = (TAU / (steps as f64 * stored.step)).round();
        (symmetry >= 1.0 && spans(stored, steps, symmetry)).then(|| format!("\"symmetry\": {symmetry}"))
    };
    match (fitting(stored.count), fitting(stored.count - 1)) {
        (Some(open), Some(closed)) => format!("; {open} fits, or {closed} if the last angle closes the sector"),
        (Some(only), None) | (None, Some(only)) => format!("; {only} fits"),
        (None, None) => "; no symmetry fits, so the file may be truncated, or its angles in another unit".into(),
    }
}
