//! Source spectra, in keV.

use std::path::Path;

use glam::DVec3;

use super::physics::{MAX_ENERGY, MIN_ENERGY};
use crate::error::{Error, Result};
use crate::formats::columns::{self, Row};
use crate::formats::number::{significant, tidy};
use crate::numerics::alias::AliasTable;
use crate::numerics::random::Random;

/// A line, or a range over which the density is linear.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub low: f64,
    pub high: f64,
    pub intensity: f64,
    /// The density at `low` over the mean density: 1 if flat, and from 0 to 2.
    pub start_density: f64,
}

impl Piece {
    pub fn flat(low: f64, high: f64, intensity: f64) -> Self {
        Self { low, high, intensity, start_density: 1.0 }
    }

    /// Why photons of this piece cannot be followed, if they cannot.
    pub fn fault(&self) -> Option<String> {
        if self.intensity < 0.0 {
            return Some("an intensity must not be negative".into());
        }
        let outside = [self.low, self.high].into_iter().find(|energy| !(MIN_ENERGY..=MAX_ENERGY).contains(energy));
        let outside = outside.filter(|_| self.intensity > 0.0);
        outside
            .map(|energy| format!("{} keV is outside the range of the model, 1 keV to 20 MeV", significant(energy, 6)))
    }

    /// Its intensity within [from, to), and that times the mean of E and of E² there.
    fn moments(&self, from: f64, to: f64) -> DVec3 {
        let (low, width) = (self.low, self.high - self.low);
        if width == 0.0 {
            return DVec3::new(1.0, low, low * low) * if (from..to).contains(&low) { self.intensity } else { 0.0 };
        }
        let [a, b] = [from, to].map(|energy| ((energy - self.low) / width).clamp(0.0, 1.0));
        // Of s^n times the density d + 2 (1 - d) s.
        let integral = |n: i32| {
            let power = |m: i32| (b.powi(m) - a.powi(m)) / f64::from(m);
            self.intensity * (self.start_density * power(n + 1) + 2.0 * (1.0 - self.start_density) * power(n + 2))
        };
        DVec3::new(1.0, low, low * low) * integral(0)
            + DVec3::new(0.0, 1.0, 2.0 * low) * width * integral(1)
            + DVec3::Z * width * width * integral(2)
    }
}

/// The photons of a spectrum within a range of energies.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub share: f64,
    pub mean: f64,
    /// The standard deviation of their energy.
    pub spread: f64,
}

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

#[derive(Clone, Debug)]
pub(crate) struct Spectrum {
    pub pieces: Vec<Piece>,
    pub choice: AliasTable,
    /// The sum of the intensities: photons per decay, for a source with an activity.
    pub total: f64,
}

impl Spectrum {
    /// From pieces that have no fault.
    pub fn new(mut pieces: Vec<Piece>) -> Result<Self, &'static str> {
        pieces.retain(|piece| piece.intensity > 0.0);
        let intensities: Vec<f64> = pieces.iter().map(|piece| piece.intensity).collect();
        let total: f64 = intensities.iter().sum();
        if !total.is_normal() {
            return Err(if total < 1.0 {
                "the spectrum has no intensity"
            } else {
                "the intensities are too large to add"
            });
        }
        if pieces.len() > 1 << 16 {
            return Err("a spectrum may have 65,536 lines or groups at most");
        }
        Ok(Self { choice: AliasTable::new(&intensities), pieces, total })
    }

    /// Reads two columns: energies in a unit of `unit` keV, and intensities.
    pub fn read(path: &Path, unit: f64, intensity: Intensity) -> Result<Self> {
        let fail = |line: usize, cause: &str| Error::input(format!("{}:{line}: {cause}", path.display()));
        let mut rows = columns::read::<2>(path)?;
        rows.iter_mut().for_each(|row| row.values[0] = tidy(row.values[0] * unit));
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
        Self::new(pieces).map_err(|cause| Error::input(format!("{}: {cause}", path.display())))
    }

    pub fn max_energy(&self) -> f64 {
        self.pieces.iter().map(|piece| piece.high).fold(MIN_ENERGY, f64::max)
    }

    /// The photons in [from, to).
    pub fn within(&self, from: f64, to: f64) -> Part {
        let sums: DVec3 = self.pieces.iter().map(|piece| piece.moments(from, to)).sum();
        let mean = sums.y / sums.x;
        Part { share: sums.x / self.total, mean, spread: (sums.z / sums.x - mean * mean).abs().sqrt() }
    }

    pub fn mean_energy(&self) -> f64 {
        self.within(0.0, f64::INFINITY).mean
    }

    pub fn sample(&self, random: &mut Random) -> f64 {
        let Piece { low, high, start_density: d, .. } = self.pieces[self.choice.sample(random)];
        let u = random.uniform();
        // Solves d s + (1 - d) s² = u.
        low + (high - low) * 2.0 * u / (d + (d * d + 4.0 * (1.0 - d) * u).sqrt())
    }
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
