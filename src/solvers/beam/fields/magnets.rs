//! Analytic magnets, given in the median plane. Twin: `shaders/beam/magnets.wgsl`.

use glam::{DVec2, DVec3};

/// Stands for r = 0 in a divisor.
pub(crate) const TINY_RADIUS: f64 = 1e-9;

/// The field at `p` to first order in z, from Bz, ∂Bz/∂r and ∂Bz/∂θ in the plane.
pub(super) fn off_plane(p: DVec3, bz: f64, by_radius: f64, by_angle: f64) -> DVec3 {
    let r = p.truncate().length().max(TINY_RADIUS);
    (p.z * (p.truncate() / r).rotate(DVec2::new(by_radius, by_angle / r))).extend(bz)
}

/// Bz = `field` (r / `radius`)^-`index`.
pub(crate) struct PowerLaw {
    pub field: f64,
    pub radius: f64,
    pub index: f64,
    pub outer_radius: f64,
}

impl PowerLaw {
    pub(super) fn at(&self, p: DVec3) -> Option<DVec3> {
        let r = p.truncate().length().max(TINY_RADIUS);
        let bz = self.field * (r / self.radius).powf(-self.index);
        (r <= self.outer_radius).then(|| off_plane(p, bz, -self.index * bz / r, 0.0))
    }
}

/// An isochronous magnet with N radial sectors:
/// Bz = `field` (1 - f cos Nθ) / [√(1 - `rise` r²) (1 + `correction` f² (1 + N (1 - s)))],
/// with f = `flutter` s and s = r^N / (r^N + `core_radius`^N).
pub(crate) struct Sector {
    pub field: f64,
    pub sectors: u32,
    pub flutter: f64,
    pub core_radius: f64,
    pub rise: f64,
    pub correction: f64,
    pub outer_radius: f64,
}

impl Sector {
    pub(super) fn at(&self, p: DVec3) -> Option<DVec3> {
        let (r, n) = (p.truncate().length().max(TINY_RADIUS), f64::from(self.sectors));
        let s = 1.0 / (1.0 + (self.core_radius / r).powi(self.sectors as i32));
        let s_slope = n * s * (1.0 - s) / r;
        let (f, f_slope) = (self.flutter * s, self.flutter * s_slope);
        let (relativity, shape) = (1.0 - self.rise * r * r, 1.0 + n * (1.0 - s));
        let scallop = 1.0 + self.correction * f * f * shape;
        let scallop_slope = self.correction * f * (2.0 * f_slope * shape - n * f * s_slope);
        let mean = self.field / (relativity.sqrt() * scallop);
        let wave = DVec2::from_angle(n * p.y.atan2(p.x));
        let bz = mean * (1.0 - f * wave.x);
        let by_radius = bz * (self.rise * r / relativity - scallop_slope / scallop) - mean * f_slope * wave.x;
        (r <= self.outer_radius).then(|| off_plane(p, bz, by_radius, mean * f * n * wave.y))
    }
}
