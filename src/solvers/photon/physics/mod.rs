//! What photons do in matter. Units: keV, cm, g/cm³.

pub(super) mod angles;
pub(super) mod attenuation;
pub(super) mod data;
pub(super) mod element;
pub(crate) mod material;

/// keV. A softer photon deposits its energy where it is.
pub(crate) const MIN_ENERGY: f64 = 1.0;
/// keV.
pub(crate) const MAX_ENERGY: f64 = 20_000.0;
/// m c² in keV (CODATA 2018).
pub(crate) const ELECTRON_MASS: f64 = 510.998_95;
/// h c in keV Å (CODATA 2018).
pub(crate) const HC: f64 = 12.398_419_84;
/// Avogadro's number times one barn in cm².
pub(crate) const AVOGADRO_BARN: f64 = 0.602_214_076;
/// Gy in 1 keV/g.
pub(crate) const GRAY_PER_KEV_PER_GRAM: f64 = 1.602_176_634e-13;

/// The practical range in g/cm² of an electron of `energy` keV (Katz and Penfold, 1952).
pub(crate) fn electron_range(energy: f64) -> f64 {
    let mev = energy / 1000.0;
    if mev < 2.5 { 0.412 * mev.powf(1.265 - 0.0954 * mev.ln()) } else { 0.530 * mev - 0.106 }
}

/// Roughly, the share of its energy that an electron radiates as it stops in an element.
pub(crate) fn radiation_yield(energy: f64, atomic_number: f64) -> f64 {
    let ratio = 6e-7 * atomic_number * energy;
    ratio / (1.0 + ratio)
}

#[cfg(test)]
mod tests;
