//! Conduction and upwind flow, as oxygen and both heats have them. Twin: `shaders/porous/transport.wgsl`.

use super::Trial;
use crate::numerics::grid::Side;
use crate::numerics::structured::cpu::Row;
use crate::solvers::porous::kernels::Fault;
use crate::solvers::porous::properties::Cell;
use crate::solvers::porous::state::{DENSITY, GAS, OXYGEN, SOLID};
use crate::solvers::porous::survey::Flows;

/// Per volume, a cell `holds` so much of a field for each unit, `loses` so much a second for each unit of change, and
/// `gains` so much a second.
pub(super) struct Terms {
    pub holds: f64,
    pub loses: f64,
    pub gains: f64,
}

pub(super) fn in_series(a: f64, b: f64) -> f64 {
    if a + b > 0.0 { a * b / (a + b) } else { 0.0 }
}

impl Trial<'_> {
    /// How much of a field a kilogram of gas carries.
    fn carried(&self, field: usize) -> f64 {
        if field == GAS { self.reactor.air.specific_heat } else { f64::from(field == OXYGEN) }
    }

    /// The density that multiplies a change, so that the scheme conserves what the gas carries.
    pub(super) fn carrying_density(&self, cell: Cell) -> f64 {
        cell.stored_density()
            + if self.reactor.is_explicit {
                self.changes[DENSITY][cell.index]
            } else {
                self.release(cell) * self.step.length
            }
    }

    /// Through a face of the boundary: by how much the flow falls as the cell's value rises, and the flow at its old
    /// value. Gas that comes in counts with what it has more than the cell.
    fn surface(&self, field: usize, cell: Cell, side: Side) -> [f64; 2] {
        let (outside, inner) = (self.condition(cell, side), cell.conductivity(field) / cell.depth(side));
        if field == SOLID {
            let outer = outside.heat_transfer;
            let share = cell.area(side) * if outer > 0.0 { inner / (inner + outer) } else { 1.0 };
            return [share * outer, share * (outside.heat_flux + outer * (outside.ambient - cell.value(SOLID)))];
        }
        let (film, value) = match field {
            OXYGEN => (cell.area(side) * in_series(inner, outside.oxygen_transfer), outside.oxygen),
            _ => (0.0, outside.temperature),
        };
        let coupling = self.carried(field) * self.inward(cell, side).max(0.0) + film;
        [coupling, coupling * (value - cell.value(field))]
    }

    /// The change of a field.
    pub(super) fn transport(
        &mut self,
        solve: usize,
        field: usize,
        terms: impl Fn(&Self, Cell) -> Terms + Sync,
    ) -> Result<Vec<f64>, Fault> {
        let conductivities = self.each(|cell| cell.conductivity(field));
        let posed = self.each(|cell| {
            let Terms { holds, loses, gains } = terms(self, cell);
            let (mut couplings, mut outer, mut rhs, mut outflow) = ([0.0; 4], 0.0, cell.volume() * gains, 0.0);
            for side in self.reactor.grid.sides() {
                let flow = self.carried(field) * self.inward(cell, side);
                outflow += (-flow).max(0.0);
                if let Some(next) = cell.neighbour(side) {
                    let [near, far] = [cell, next].map(|own| conductivities[own.index] / own.depth(side));
                    couplings[side.number()] = cell.area(side) * in_series(near, far) + flow.max(0.0);
                    rhs += couplings[side.number()] * (next.value(field) - cell.value(field));
                } else {
                    let [coupling, flow] = self.surface(field, cell, side);
                    (outer, rhs) = (outer + coupling, rhs + flow);
                }
            }
            let own =
                cell.volume() * (holds / self.step.length + loses) + if self.reactor.is_explicit { 0.0 } else { outer };
            // Van Leer's values can double what the flow takes.
            let taken = couplings.iter().sum::<f64>() + outer + if field == GAS { outflow } else { 0.0 };
            ((Row { couplings, own }, rhs), taken / (cell.volume() * holds))
        });
        if self.reactor.is_explicit {
            self.stiffness = posed.iter().map(|own| own.1).fold(self.stiffness, f64::max);
            return Ok(posed.iter().map(|((row, rhs), _)| rhs / row.own).collect());
        }
        self.solve(solve, posed.into_iter().map(|own| own.0).collect())
    }

    /// Of a field through a face of the boundary: what comes in, and what the gas takes out.
    fn crossing(&self, field: usize, cell: Cell, side: Side) -> [f64; 2] {
        let changes = if field == SOLID { &self.conducted } else { &self.changes[field] };
        let x = if self.reactor.is_explicit { 0.0 } else { changes[cell.index] };
        let ([coupling, flow], inward) = (self.surface(field, cell, side), self.inward(cell, side));
        let carried = self.carried(field) * (cell.value(field) + x);
        [flow - coupling * x + inward.max(0.0) * carried, (-inward).max(0.0) * carried]
    }

    pub(super) fn flows(&self, patch: usize) -> Flows {
        self.reactor.faces_of(patch).fold([0.0; 6], |sums, (cell, side)| {
            let cell = self.reactor.cell(self.old, cell);
            let (inward, [oxygen, gas, solid]) =
                (self.inward(cell, side), [OXYGEN, GAS, SOLID].map(|field| self.crossing(field, cell, side)));
            let own = [inward.max(0.0), (-inward).max(0.0), oxygen[0], oxygen[1], gas[0] - gas[1], solid[0]];
            std::array::from_fn(|i| sums[i] + own[i])
        })
    }
}
