//! A cell's geometry and closures. Twins: `shaders/porous/cells.wgsl` and `properties.wgsl`.

use super::model::{Bed, Reactor};
use super::state::{CONVERSION, DENSITY, GAS, PRESSURE, SOLID, State};
use crate::numerics::grid::Side;
use crate::numerics::structured::cpu::tabulate;

/// That the diffusivity is given for.
pub(super) const DIFFUSION_TEMPERATURE: f64 = 273.0;

/// A cell in some state.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub reactor: &'a Reactor,
    state: &'a State,
    pub index: usize,
    pub place: [usize; 2],
}

impl Bed {
    /// The diameter of spheres with its permeability, by Kozeny and Carman.
    pub fn grain(&self) -> f64 {
        (180.0 * self.permeability / self.porosity.powi(3)).sqrt() * (1.0 - self.porosity)
    }
}

impl Reactor {
    pub fn cell<'a>(&'a self, state: &'a State, index: usize) -> Cell<'a> {
        Cell { reactor: self, state, index, place: [index / self.counts()[1], index % self.counts()[1]] }
    }

    /// A value for each cell.
    pub fn each<'a, T: Clone + Default + Send>(
        &'a self,
        state: &'a State,
        value: impl Fn(Cell<'a>) -> T + Sync,
    ) -> Vec<T> {
        let counts = self.counts();
        tabulate(counts, |place| value(Cell { reactor: self, state, index: place[0] * counts[1] + place[1], place }))
    }
}

impl<'a> Cell<'a> {
    pub fn neighbour(self, side: Side) -> Option<Self> {
        let mut place = self.place;
        place[side.axis] = self.reactor.grid.lines[side.axis].next(place[side.axis], side.upper)?;
        Some(Self { index: place[0] * self.reactor.grid.strides[0] + place[1], place, ..self })
    }

    pub fn neighbour_or_self(self, side: Side) -> Self {
        self.neighbour(side).unwrap_or(self)
    }

    /// From the centre to a face.
    pub fn depth(self, side: Side) -> f64 {
        self.reactor.grid.lines[side.axis].depth(self.place[side.axis])
    }

    fn measure(self, axis: usize) -> f64 {
        self.reactor.grid.lines.get(axis).map_or(1.0, |line| line.measure(self.place[axis]))
    }

    pub fn volume(self) -> f64 {
        self.measure(0) * self.measure(1)
    }

    pub fn area(self, side: Side) -> f64 {
        let line = &self.reactor.grid.lines[side.axis];
        line.girth(line.edges[self.place[side.axis] + usize::from(side.upper)]) * self.measure(1 - side.axis)
    }

    pub fn face(self, side: Side) -> usize {
        let (along, upper) = (self.reactor.grid.strides[0], usize::from(side.upper));
        self.index
            + if side.axis == 0 { upper * along } else { self.reactor.grid.cells + along + self.place[0] + upper }
    }

    pub fn bed(self) -> &'a Bed {
        &self.reactor.beds[usize::from(self.reactor.painted[self.index])]
    }

    pub fn value(self, field: usize) -> f64 {
        self.state.fields[field][self.index]
    }

    pub fn flux(self, side: Side) -> f64 {
        self.state.flux[self.face(side)]
    }

    /// At its centre. It is zero along an axis that the grid lacks.
    pub fn mean_flux(self, axis: usize) -> f64 {
        let sides = self.reactor.grid.sides().filter(|side| side.axis == axis);
        sides.fold(0.0, |sum, side| sum + self.flux(side) / 2.0)
    }

    /// In the last step.
    pub fn burnt(self) -> f64 {
        self.state.burnt[self.index]
    }

    pub fn porosity(self) -> f64 {
        self.bed().porosity + self.bed().porosity_gain * self.value(CONVERSION)
    }

    pub fn temperature(self, field: usize) -> f64 {
        self.reactor.air.temperature + self.value(field)
    }

    pub fn still_pressure(self) -> f64 {
        self.reactor.still_pressures[self.place[self.reactor.grid.lines.len() - 1]]
    }

    pub fn still_density(self) -> f64 {
        self.still_pressure() / (self.reactor.air.gas_constant * self.reactor.air.temperature)
    }

    /// How much denser than the still atmosphere the gas law makes the gas, as a share of that.
    pub fn compression(self) -> f64 {
        (self.value(PRESSURE) * self.reactor.air.temperature / self.still_pressure() - self.value(GAS))
            / self.temperature(GAS)
    }

    /// Within the pores.
    pub fn true_density(self) -> f64 {
        self.still_density() * (1.0 + self.compression())
    }

    /// What the gas law gives for the field [`DENSITY`].
    pub fn density_by_law(self) -> f64 {
        self.still_density()
            * (self.porosity() * self.compression() + self.bed().porosity_gain * self.value(CONVERSION))
    }

    /// The gas that a volume of bed holds.
    pub fn stored_density(self) -> f64 {
        self.bed().porosity * self.still_density() + self.value(DENSITY)
    }

    /// Of that, by pressure.
    pub fn compressibility(self) -> f64 {
        self.porosity() / (self.reactor.air.gas_constant * self.temperature(GAS))
    }

    /// Sutherland's law.
    pub fn viscosity(self) -> f64 {
        let (air, t) = (&self.reactor.air, self.temperature(GAS));
        air.sutherland_coefficient * t * t.sqrt() / (t + air.sutherland_temperature)
    }

    /// The flux of a field down a unit gradient.
    pub fn conductivity(self, field: usize) -> f64 {
        match field {
            SOLID => (1.0 - self.porosity()) * self.bed().conductivity,
            GAS => self.porosity() * self.reactor.air.conductivity,
            _ => {
                // (T / 273 K)^1.75
                let ratio = self.temperature(GAS) / DIFFUSION_TEMPERATURE;
                self.stored_density() * self.bed().diffusivity * ratio * (ratio * ratio.sqrt()).sqrt()
            }
        }
    }

    /// Of the solid, once so much more has `burnt`.
    pub fn capacity(self, burnt: f64) -> f64 {
        self.bed().capacity + self.bed().capacity_gain * (self.value(CONVERSION) + burnt)
    }
}
