//! Constants of nature, in SI (CODATA 2018).

pub(crate) const SPEED_OF_LIGHT: f64 = 299_792_458.0;
pub(crate) const ELEMENTARY_CHARGE: f64 = 1.602_176_634e-19;
pub(crate) const ATOMIC_MASS: f64 = 1.660_539_066_60e-27;
pub(crate) const VACUUM_PERMITTIVITY: f64 = 8.854_187_812_8e-12;
pub(crate) const GAS_CONSTANT: f64 = 8.314_462_618;
/// The unit of particle energies, in joules.
pub(crate) const KEV: f64 = 1e3 * ELEMENTARY_CHARGE;
