//! A spectrum from a file of two columns.

use std::path::Path;

use super::{MAX_ENERGY, MIN_ENERGY, Piece, Spectrum};
use crate::error::{Error, Result};
use crate::formats::columns::{self, Columns, Row};
use crate::formats::heading::Column;
use crate::formats::number::tidy;
use crate::scene::units::{self, ENERGY};

/// What the second column of a spectrum file holds.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Intensity {
    /// Photons in a bin centred on each energy; bins meet halfway
    #[value(name = "per_bin")]
    PerBin,
    /// Photons per keV, linear between the energies
    #[value(name = "per_keV")]
    PerKev,
    /// Photons of exactly each energy
    Lines,
}

impl Spectrum {
    /// Reads two columns: energies in a unit of `unit` keV, and intensities.
    pub fn read(path: &Path, unit: f64, intensity: Intensity) -> Result<Self> {
        let fail = |line: usize, cause: &str| Error::within(path, format!(":{line}: {cause}"));
        let mut rows = read_rows(path, unit)?;
        if let Some(row) = rows.iter().find(|row| row.values[1] < 0.0) {
            return Err(fail(row.line, "an intensity must not be negative"));
        }
        if intensity != Intensity::Lines {
            if rows[0].values[0] > rows[rows.len() - 1].values[0] {
                rows.reverse();
            }
            let in_order = |a: f64, b: f64| a < b || a == b && intensity == Intensity::PerKev;
            if let Some(pair) = rows.windows(2).find(|pair| !in_order(pair[0].values[0], pair[1].values[0])) {
                return Err(fail(pair[1].line, "this energy is out of order, or repeated"));
            }
            if let [only] = &rows[..] {
                return Err(fail(only.line, "one row has no width; declare the intensity as \"lines\""));
            }
        }
        let pieces = pieces_of(&rows, intensity);
        if let Some((row, fault)) = rows.iter().zip(&pieces).find_map(|(row, piece)| Some((row, piece.fault()?))) {
            return Err(fail(row.line, &fault));
        }
        Self::new(pieces).map_err(|cause| Error::within(path, format!(": {cause}")))
    }
}

/// With the energy first, and in keV.
fn read_rows(path: &Path, unit: f64) -> Result<Vec<Row<2>>> {
    let Columns { mut headings, mut rows } = columns::read(path)?;
    let is_energy = |heading: &Column| ["e", "energy", "photonenergy"].contains(&&*heading.key());
    if is_energy(&headings[1]) && !is_energy(&headings[0]) {
        headings.reverse();
        rows.iter_mut().for_each(|row| row.values.reverse());
    }
    if let Some(stated) = &headings[0].unit
        && units::factor(stated, ENERGY).is_ok_and(|size| tidy(size / unit) != 1.0)
    {
        return Err(Error::within(path, format!(": its energies are in {stated}, but another unit was given")));
    }
    rows.iter_mut().for_each(|row| row.values[0] = tidy(row.values[0] * unit));
    Ok(rows)
}

/// The piece that starts at, or is centred on, each row.
fn pieces_of(rows: &[Row<2>], intensity: Intensity) -> Vec<Piece> {
    let piece = |i: usize| {
        let [energy, value] = rows[i].values;
        let neighbour = |j: usize| rows.get(j).map(|row| row.values);
        match intensity {
            Intensity::Lines => Some(Piece::flat(energy, energy, value)),
            Intensity::PerBin => {
                let below = neighbour(i.wrapping_sub(1)).map(|[other, _]| (energy - other) / 2.0);
                let above = neighbour(i + 1).map(|[other, _]| (other - energy) / 2.0);
                let (low, high) = (tidy(energy - below.or(above)?), tidy(energy + above.or(below)?));
                // A bin whose centre is in range ends where the range does.
                Some(Piece::flat(low.max(MIN_ENERGY.min(energy)), high.min(MAX_ENERGY.max(energy)), value))
            }
            Intensity::PerKev => neighbour(i + 1).map(|[high, next]| {
                let mean = (value + next) / 2.0;
                Piece { low: energy, high, intensity: mean * (high - energy), start_density: value / mean }
            }),
        }
    };
    (0..rows.len()).filter_map(piece).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str, intensity: Intensity) -> Result<Spectrum, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Spectrum::read(file.path(), 1.0, intensity).map_err(|error| error.to_string())
    }

    #[test]
    fn the_header_is_heeded() {
        for text in ["10,1\n50,3", "E [keV],photons/keV\n10,1\n50,3", "Counts,Energy (keV)\n1,10\n3,50"] {
            assert_eq!(read(text, Intensity::Lines).unwrap().mean_energy(), 40.0, "{text}");
        }
        let error = read("E [MeV],N\n1,1\n5,3", Intensity::Lines).unwrap_err();
        assert!(error.ends_with("its energies are in MeV, but another unit was given"), "{error}");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_rows_are_refused_or_lie_in_the_models_range(
            text in "((0|1|5|20|2e4|-1|1e308|1e-320),(0|1|3|-1|1e308|1e-320)\n){0,4}",
            intensity in prop::sample::select(&[Intensity::PerBin, Intensity::PerKev, Intensity::Lines][..]),
        ) {
            for piece in read(&text, intensity).map(|spectrum| spectrum.pieces).unwrap_or_default() {
                prop_assert!(MIN_ENERGY <= piece.low && piece.low <= piece.high && piece.high <= MAX_ENERGY);
                prop_assert!(piece.intensity.is_finite() && (0.0..=2.0).contains(&piece.start_density));
            }
        }
    }
}
