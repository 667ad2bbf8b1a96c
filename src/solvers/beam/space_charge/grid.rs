//! Where the grid lies for one solve. Twins: `shaders/beam/fit.wgsl` and `grid.wgsl`.

use std::f64::consts::PI;

use glam::{DMat3, DVec2, DVec3, IVec2, Vec3Swizzles};

use super::green::{MAX_RUNG, RUNGS};
use super::{Extent, SpaceCharge};
use crate::solvers::beam::moments::Moments;
use crate::solvers::beam::particle::Motion;

/// So that rounding leaves no ion outside a fitted grid.
pub(crate) const FIT_MARGIN: f64 = 1.002;
/// In metres. A finer grid would turn the rounding of f32 positions into forces.
pub(crate) const SMALLEST_CELL: f64 = 1e-6;
/// So that rounding does not lift a ratio that is on a rung to the next.
pub(crate) const RUNG_SLACK: f64 = 1e-3;

pub(crate) struct Grid {
    nodes: DVec3,
    grounded: bool,
    pub periodic: bool,
    pub axes: DMat3,
    center: DVec3,
    /// In the rest frame.
    pub cell: DVec3,
    /// From the laboratory to the rest frame.
    stretch: DVec3,
    /// The steps of the ladder from the cell's z to its x and y.
    pub rungs: IVec2,
    centroid: DVec3,
    /// From the rest frame's potential of a unit, times ε0 / Q, to that whose gradient is -du/dt.
    strength: f64,
    /// All the units of charge.
    charge: f64,
}

impl Grid {
    /// A moving charge's potential obeys ∇²φ - (β·∇)²φ = -ρ/ε0, and its force on a companion is -q∇φ/γ².
    /// Stretching each axis by 1/√(1 - β²) of that axis is exact when the motion is along one of them.
    pub fn fit(settings: &SpaceCharge, ions: &[Motion], periodic: bool) -> Self {
        let moments = Moments::of(ions);
        let (mut axes, mut center) = (moments.axes(), moments.about.position);
        let size = match settings.extent {
            Extent::Following { size } => size,
            Extent::Fixed { center: fixed, size } => {
                (axes, center) = (DMat3::IDENTITY, fixed);
                size
            }
            Extent::Fitted { .. } if ions.is_empty() => DVec3::ZERO,
            Extent::Fitted { reach } if settings.grounded => 2.0 * reach * moments.spreads(axes)[0],
            Extent::Fitted { reach } => {
                let (limit, to_beam) = (reach * moments.spreads(axes)[0], axes.transpose());
                let farthest = |sign: f64| {
                    ions.iter()
                        .fold(DVec3::ZERO, |far, ion| far.max(sign * (to_beam * (ion.position - center))))
                        .min(limit)
                };
                let (below, above) = (farthest(-1.0), farthest(1.0));
                center += axes * (above - below) / 2.0;
                FIT_MARGIN * (below + above)
            }
        };
        let (u, gamma) = (axes.transpose() * moments.about.momentum, moments.about.gamma());
        let stretch = gamma / (1.0 + u.yzx() * u.yzx() + u.zxy() * u.zxy()).map(f64::sqrt);
        let nodes = DVec3::from(settings.nodes.map(|nodes| nodes as f64));

        let mut cell = stretch * size / (nodes - if settings.grounded { 0.0 } else { 3.0 });
        let period = settings
            .periodic
            .filter(|_| periodic)
            .map(|periodic| (periodic.wavelength * u.length()).max(SMALLEST_CELL));
        cell.z = period.map_or(cell.z, |period| period / nodes.z);
        let least = (cell.max_element() * (-f64::from(MAX_RUNG - 1) / RUNGS).exp2()).max(SMALLEST_CELL);
        cell = cell.max(DVec3::new(least, least, if periodic { 0.0 } else { least }));
        let top = DVec2::splat(MAX_RUNG.into());
        let rungs = (RUNGS * (cell.xy() / cell.z).map(f64::log2) - RUNG_SLACK).ceil().clamp(-top, top);
        if !settings.grounded {
            cell = cell.z * (rungs / RUNGS).map(f64::exp2).extend(1.0);
        }
        // An ion alone has no force on it.
        let strength =
            if ions.len() > 1 { settings.strength * stretch.element_product() / (gamma * gamma) } else { 0.0 };
        let (centroid, charge) = (moments.about.position, moments.count * f64::from(settings.units));
        let (grounded, rungs) = (settings.grounded, rungs.as_ivec2());
        Self { nodes, grounded, periodic, axes, center, cell, stretch, rungs, centroid, strength, charge }
    }

    /// The first node of the cell that holds `position`, and the place within it; `None` beyond the grid.
    pub fn cell_of(&self, position: DVec3) -> Option<([usize; 3], DVec3)> {
        // Open space has no central difference at the outermost nodes.
        let margin = if self.grounded { 0.0 } else { 1.0 };
        let mut place =
            self.axes.transpose() * (position - self.center) * self.stretch / self.cell + (self.nodes - margin) / 2.0;
        let mut inside = place.cmpge(DVec3::splat(margin)) & place.cmplt(self.nodes - 2.0 * margin);
        if self.periodic {
            (place.z, inside.z) = (place.z.rem_euclid(self.nodes.z), true);
        }
        let node = place.floor().min(self.nodes - 1.0);
        inside.all().then(|| (node.to_array().map(|index| index as usize), place - node))
    }

    /// du/dt from the central differences of a potential that was solved with the cell's z as the unit of length.
    pub fn force(&self, differences: DVec3) -> DVec3 {
        self.axes * (-self.strength / self.cell.z * self.stretch / (2.0 * self.cell) * differences)
    }

    /// du/dt beyond the grid, where the bunch looks like a point or a line.
    pub fn far_force(&self, position: DVec3) -> DVec3 {
        let mut offset = self.axes.transpose() * (position - self.centroid) * self.stretch;
        offset.z *= f64::from(!self.periodic);
        let distance = offset.length().max(SMALLEST_CELL);
        let area = 2.0 * PI * distance * if self.periodic { self.cell.z * self.nodes.z } else { 2.0 * distance };
        f64::from(!self.grounded) * self.strength * self.charge / (area * distance)
            * (self.axes * (self.stretch * offset))
    }
}
