//! Lists of particles.

use glam::{DVec3, Vec3Swizzles};

use super::super::species::Species;
use super::source::{LENGTH, Measure, Source, extent, range};
use super::{Findings, ParticleList};
use crate::error::Result;
use crate::formats::heading::Column;
use crate::formats::npy;
use crate::formats::number::significant;
use crate::formats::table::Table;
use crate::scene::units::constants::SPEED_OF_LIGHT;
use crate::scene::{Field, units};

const FORMATS: [&str; 3] = ["opal", "csv", "npy"];
/// The columns in the order of a .npy file, and their names in others. The last two are optional.
const NAMES: [&[&str]; 8] =
    [&["x"], &["y"], &["z"], &["ux", "px"], &["uy", "py"], &["uz", "pz"], &["t", "time"], &["charge"]];

/// Those of the columns in `NAMES` that a file has, in its units.
type Columns = Vec<Option<(Column, Vec<f64>)>>;

pub(in crate::solvers::beam) fn particles(
    field: &Field,
    species: &Species,
    findings: &mut Findings,
) -> Result<ParticleList> {
    let format = FORMATS[field.require("format")?.position("format", &FORMATS)?];
    let relative = field.flag_or("relative", format == "opal")?;
    let mut source = Source::with_units(field, &["length", "momentum", "time", "charge"])?;
    let columns = if format == "npy" {
        source.check(from_npy(&source.bytes()?).map_err(|cause| format!(": {cause}")))?
    } else {
        let text = source.export()?;
        source.check(from_text(&text, format == "opal"))?
    };

    let momentum = Measure::Momentum(species.mass * SPEED_OF_LIGHT);
    let (time, charge) = (Measure::Plain("time", units::TIME), Measure::Plain("charge", units::CHARGE));
    let measures = [LENGTH, LENGTH, LENGTH, momentum, momentum, momentum, time, charge];
    let mut scaled: [Vec<f64>; 8] = Default::default();
    for ((column, measure), scaled) in columns.into_iter().zip(measures).zip(&mut scaled) {
        let Some((column, values)) = column else { continue };
        let size = source.unit(measure, &column)?;
        *scaled = values.into_iter().map(|value| value * size).collect();
        source.check_size(scaled.iter().copied())?;
    }
    let [x, y, z, ux, uy, uz, times, charges] = scaled;
    // OPAL's offsets are radial, along the motion, and vertical.
    let order = if format == "opal" && relative { DVec3::xzy } else { DVec3::xyz };
    let vectors = |[x, y, z]: [Vec<f64>; 3]| (0..x.len()).map(|i| order(DVec3::new(x[i], y[i], z[i]))).collect();
    let note = extent(&(0..x.len()).map(|i| DVec3::new(x[i], y[i], z[i])).collect::<Vec<_>>());
    if let Some(other) = charges.iter().position(|charge| (charge - charges[0]).abs() > 1e-6 * charges[0].abs()) {
        let (first, found, other) = (significant(charges[0], 7), significant(charges[other], 7), other + 1);
        return Err(source.error(format!(
            ": all particles must carry the same charge, but the first has {first} C, and particle {other} has {found} C"
        )));
    }
    let list = ParticleList {
        positions: vectors([x, y, z]),
        momenta: vectors([ux, uy, uz]),
        times: Some(times).filter(|times| !times.is_empty()),
        charge: Some(charges.iter().sum::<f64>().abs()).filter(|&charge| charge > 0.0),
        relative,
    };
    let kind = if relative { " as offsets" } else { "" };
    let momenta = range(list.momenta.iter().map(|momentum| momentum.length()));
    let charge = list.charge.map_or(String::new(), |charge| format!("; {} C in all", significant(charge, 5)));
    source.report(format!("{} particles{kind}, {note} m; |βγ| {momenta}{charge}", list.positions.len()), findings);
    Ok(list)
}

fn from_text(text: &str, is_opal: bool) -> Result<Columns, String> {
    let mut table =
        if is_opal { Table::counted(text, &["x", "px", "y", "py", "z", "pz"]) } else { Table::named(text, &["x"])? };
    let find = |(i, names): (usize, &&[&str])| if i < 6 { table.require(names).map(Some) } else { table.only(names) };
    let places = NAMES.iter().enumerate().map(find).collect::<Result<Vec<_>, _>>()?;
    for &place in places[..3].iter().flatten().filter(|_| is_opal) {
        table.columns[place].unit.get_or_insert("m".into());
    }
    let wanted: Vec<usize> = places.iter().flatten().copied().collect();
    let rows = table.read(&wanted)?;
    rows.check_real(&wanted.iter().map(|&place| &*table.columns[place].name).collect::<Vec<_>>())?;
    let mut values = rows.columns.into_iter();
    Ok(places.iter().map(|&place| Some((table.columns[place?].clone(), values.next()?))).collect())
}

fn from_npy(bytes: &[u8]) -> Result<Columns, String> {
    let (values, width) = npy::matrix(bytes)?;
    if width < 6 || values.is_empty() {
        let rows = values.len() / width.max(1);
        return Err(format!(
            "expected rows of x y z ux uy uz, and perhaps t and charge; found {rows} × {width} numbers"
        ));
    }
    let column = |i: usize| {
        let values: Vec<f64> = values.iter().skip(i).step_by(width).copied().collect();
        match values.iter().position(|value| !value.is_finite()) {
            Some(row) => Err(format!("{} of particle {} is not finite", NAMES[i][0], row + 1)),
            None => Ok(Some((Column::new(NAMES[i][0], None), values))),
        }
    };
    (0..width.min(8)).map(column).collect()
}
