//! The heat that flows into a cell, by finite volumes. Twin: `shaders/heat/balance.wgsl`.

use super::boundary::{Surface, mean_conductivity};
use super::law::Point;
use super::model::{Body, Loads};
use crate::numerics::grid::Side;

/// Fewer cells than this are not worth a thread.
pub(super) const CELLS_PER_TASK: usize = 2048;

/// A body with a level for each unknown.
pub(super) struct State<'a, L> {
    pub body: &'a Body,
    pub loads: &'a Loads,
    pub level: L,
}

/// Through one face, per area.
pub(super) struct Flow {
    /// Into the cell.
    pub flux: f64,
    /// Per kelvin between the cell and what lies beyond.
    pub conductance: f64,
    /// The face's part in Gershgorin's bound, per unit of level.
    stiffness: f64,
    /// On the boundary.
    pub surface: Option<f64>,
}

pub(super) struct Balance {
    /// Of the level.
    pub rate: f64,
    /// Euler's method is stable up to 2 over this.
    pub stiffness: f64,
    /// Of the cell and its surfaces.
    pub coldest: f64,
    pub hottest: f64,
}

impl<L: Fn(usize) -> f64> State<'_, L> {
    pub fn point(&self, unknown: usize) -> Point {
        self.body.law(unknown).at((self.level)(unknown))
    }

    /// Per volume, or per area on a `side`. A source heats the lattice where there are no electrons.
    pub fn heating(&self, unknown: usize, side: Option<Side>) -> f64 {
        let (body, (cell, field)) = (self.body, self.body.split(unknown));
        let sources = body.sources.iter().zip(&self.loads.strengths).filter(|(source, _)| {
            source.side == side && usize::from(source.heats_electrons && body.material(cell).coupling > 0.0) == field
        });
        sources
            .map(|(source, strength)| strength * source.density * source.shape(&body.grid, cell, body.painted[cell]))
            .sum()
    }

    /// Of a lattice, were its centre at `own`.
    pub fn surface(&self, cell: usize, own: &Point, side: Side) -> Surface {
        let grid = &self.body.grid;
        let condition = &self.loads.conditions[usize::from(self.body.face_patches[grid.face_index(cell, side)])];
        let depth = grid.lines[side.axis].depth(grid.position(cell, side.axis));
        condition.surface(own, self.body.law(cell), depth, self.heating(cell, Some(side)))
    }

    /// Between two cells' materials.
    pub fn contact(&self, a: usize, b: usize) -> f64 {
        let [a, b] = [a, b].map(|unknown| usize::from(self.body.painted[self.body.split(unknown).0]));
        self.body.contacts[a * self.body.materials.len() + b]
    }

    /// `position` is the cell's along the side's axis.
    pub fn flow(&self, unknown: usize, own: &Point, side: Side, position: usize) -> Flow {
        let (body, line, (cell, field)) = (self.body, &self.body.grid.lines[side.axis], self.body.split(unknown));
        let Some(next) = line.next(position, side.upper) else {
            let heating = self.heating(unknown, Some(side));
            if field > 0 {
                return Flow { flux: heating, conductance: 0.0, stiffness: 0.0, surface: None };
            }
            let Surface { flux, temperature, conductance, stiffness } = self.surface(cell, own, side);
            return Flow { flux: flux + heating, conductance, stiffness, surface: Some(temperature) };
        };
        let stride = body.grid.strides[side.axis];
        let neighbour = if side.upper { unknown + stride } else { unknown - stride };
        let (other, depths) = (self.point(neighbour), [line.depth(position), line.depth(next)]);
        if body.painted[cell] == body.painted[body.split(neighbour).0] {
            // Not the harmonic mean, which would block a front that enters cold material.
            let nearness = 1.0 / (depths[0] + depths[1]);
            let (flux, conductance) =
                (nearness * (other.potential - own.potential), nearness * mean_conductivity(own, &other));
            return Flow { flux, conductance, stiffness: 2.0 * nearness * own.slope, surface: None };
        }
        let conductance =
            1.0 / (depths[0] / own.conductivity + self.contact(unknown, neighbour) + depths[1] / other.conductivity);
        Flow {
            flux: conductance * (other.temperature - own.temperature),
            conductance,
            stiffness: 2.0 * conductance * own.warming,
            surface: None,
        }
    }

    pub fn balance(&self, unknown: usize) -> Balance {
        let (body, own) = (self.body, self.point(unknown));
        let mut sum = Balance {
            rate: self.heating(unknown, None),
            stiffness: 0.0,
            coldest: own.temperature,
            hottest: own.temperature,
        };
        for (axis, line) in body.grid.lines.iter().enumerate() {
            let position = body.grid.position(unknown, axis);
            for upper in [false, true] {
                let (flow, share) =
                    (self.flow(unknown, &own, Side { axis, upper }, position), line.exposure(position, upper));
                (sum.rate, sum.stiffness) = (sum.rate + share * flow.flux, sum.stiffness + share * flow.stiffness);
                if let Some(surface) = flow.surface {
                    (sum.coldest, sum.hottest) = (sum.coldest.min(surface), sum.hottest.max(surface));
                }
            }
        }
        if body.fields() > 1 {
            let (coupling, other) =
                (body.material(unknown).coupling, self.point((unknown + body.grid.cells) % body.unknowns()));
            sum.rate += coupling * (other.temperature - own.temperature);
            sum.stiffness += 2.0 * coupling * own.warming;
        }
        let capacity = body.law(unknown).capacity;
        Balance { rate: sum.rate / capacity, stiffness: sum.stiffness / capacity, ..sum }
    }

    /// Into the body through each face of the boundary, per area and without sources.
    pub fn face_fluxes(&self) -> impl Iterator<Item = f64> {
        self.body.grid.faces().map(|(cell, side)| self.surface(cell, &self.point(cell), side).flux)
    }
}

impl Body {
    /// The sum over each patch of what its faces have per area.
    pub fn by_patch(&self, per_area: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut sums = vec![0.0; self.patches.len() + 1];
        for (((cell, side), &patch), value) in self.grid.faces().zip(&self.face_patches).zip(per_area) {
            if patch > 0 && value != 0.0 {
                sums[usize::from(patch)] += value * self.grid.area(cell, side);
            }
        }
        sums.split_off(1)
    }
}
