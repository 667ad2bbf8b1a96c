//! Source spectra, in keV.

mod file;

use glam::DVec3;

use super::physics::{MAX_ENERGY, MIN_ENERGY};
use crate::formats::number::significant;
use crate::numerics::alias::AliasTable;
use crate::numerics::random::Random;
pub(crate) use file::Intensity;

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
