//! Momentum and pressure. Twins: `shaders/porous/momentum.wgsl` and `pressure.wgsl`.

use glam::DVec4;

use super::Trial;
use crate::numerics::grid::Side;
use crate::numerics::structured::cpu::{Row, tabulate};
use crate::solvers::porous::kernels::Fault;
use crate::solvers::porous::properties::Cell;
use crate::solvers::porous::state::{DENSITY, LEAST_PRESSURE, MOST_OVERPRESSURE, PRESSURE};

fn velocity(cell: Cell, side: Side) -> f64 {
    2.0 * cell.flux(side) / (cell.stored_density() + cell.neighbour_or_self(side).stored_density())
}

/// v·∇v at a face, upwind.
fn advection(cell: Cell, side: Side) -> f64 {
    let (next, v) = (cell.neighbour_or_self(side), velocity(cell, side));
    let along = match cell.neighbour(side) {
        _ if v * side.outward() > 0.0 => (v - velocity(cell, side.opposite())) / (2.0 * cell.depth(side)),
        Some(next) => (v - velocity(next, side)) / (2.0 * next.depth(side)),
        None => 0.0,
    };
    if cell.reactor.grid.lines.len() == 1 {
        return v.abs() * along;
    }
    let [lower, upper] = [false, true].map(|upper| Side { axis: 1 - side.axis, upper });
    let across = (velocity(cell, lower) + velocity(cell, upper) + velocity(next, lower) + velocity(next, upper)) / 4.0;
    let upwind = cell.neighbour_or_self(if across < 0.0 { upper } else { lower });
    v.abs() * along + across.abs() * (v - velocity(upwind, side)) / (cell.depth(lower) + upwind.depth(lower))
}

impl<'a> Trial<'a> {
    /// What is averaged over the way across a face: inertia, μ/k, the weight of the gas less the still air's, and S/a.
    fn momentum_terms(&self, cell: Cell) -> DVec4 {
        let (bed, a) = (cell.bed(), cell.porosity());
        DVec4::new(
            (1.0 + bed.added_mass * (1.0 - a)) / a,
            cell.viscosity() / bed.permeability,
            cell.still_density() * cell.compression(),
            self.release(cell) / a,
        )
    }

    /// A face's flux, with the drag implicit, and how that grows with the drop in pressure.
    fn predicted(&self, cell: Cell, side: Side) -> (f64, f64) {
        let (next, dt, own) = (cell.neighbour_or_self(side), self.step.length, cell.value(PRESSURE));
        let (rise, density, far) = if next.index != cell.index {
            (next.value(PRESSURE) - own, cell.true_density().midpoint(next.true_density()), next.depth(side))
        } else if self.condition(cell, side).is_open {
            let rise = self.condition(cell, side).forcing - own;
            (rise, cell.true_density() * (1.0 + 0.5 * rise / (cell.still_pressure() + own)), 0.0)
        } else {
            return (-side.outward() * self.condition(cell, side).forcing, 0.0);
        };
        let way = cell.depth(side) + far;
        let [inertia, drag, weight, dilution] =
            ((cell.depth(side) * self.momentum_terms(cell) + far * self.momentum_terms(next)) / way).to_array();
        let gravity = if side.axis + 1 == self.reactor.grid.lines.len() { self.reactor.air.gravity } else { 0.0 };
        let (mut resistance, mut momentum) = (inertia / dt + drag / density, cell.flux(side) / dt);
        if self.reactor.is_explicit {
            let held = (cell.porosity() * cell.true_density()).midpoint(next.porosity() * next.true_density());
            momentum = held * (velocity(cell, side) / dt - advection(cell, side));
            resistance += dilution / held;
        }
        ((inertia * momentum - side.outward() * rise / way - gravity * weight) / resistance, 1.0 / (way * resistance))
    }

    /// A value for each face, from a cell beside it.
    fn each_face<T: Clone + Default + Send>(&self, value: impl Fn(Cell<'a>, Side) -> T + Sync) -> Vec<T> {
        let counts = self.reactor.counts();
        let across = |axis: usize| {
            tabulate([counts[0] + 1 - axis, counts[1] + axis], |mut place| {
                let upper = place[axis] == counts[axis];
                place[axis] -= usize::from(upper);
                value(self.reactor.cell(self.old, place[0] * counts[1] + place[1]), Side { axis, upper })
            })
        };
        Vec::from_iter((0..self.reactor.grid.lines.len()).map(across)).concat()
    }

    pub(super) fn flow(&mut self) -> Result<(), Fault> {
        let mobility: Vec<f64>;
        (self.flux, mobility) = self.each_face(|cell, side| self.predicted(cell, side)).into_iter().unzip();
        self.changes[DENSITY] = self.each(|cell| cell.density_by_law() - cell.value(DENSITY));
        self.changes[PRESSURE] = vec![0.0; self.reactor.grid.cells];
        (0..self.step.pressure_passes).try_for_each(|_| self.correct(&mobility))
    }

    fn correct(&mut self, mobility: &[f64]) -> Result<(), Fault> {
        let dt = self.step.length;
        let rows = self.each(|cell| {
            let mut row = Row { own: cell.volume() * cell.compressibility() / dt, ..Row::default() };
            let mut rhs = cell.volume() * (self.release(cell) - self.changes[DENSITY][cell.index] / dt);
            for side in self.reactor.grid.sides() {
                row.couplings[side.number()] = mobility[cell.face(side)] * cell.area(side);
                rhs += self.inward(cell, side);
            }
            (row, rhs)
        });
        let x = self.solve(0, rows)?;
        self.flux = self.each_face(|cell, side| {
            let rise = cell.neighbour(side).map_or(0.0, |next| x[next.index]) - x[cell.index];
            self.flux[cell.face(side)] - mobility[cell.face(side)] * side.outward() * rise
        });
        self.changes[DENSITY] =
            self.each(|cell| self.changes[DENSITY][cell.index] + cell.compressibility() * x[cell.index]);
        self.changes[PRESSURE] = self.each(|cell| self.changes[PRESSURE][cell.index] + x[cell.index]);
        self.check(0, PRESSURE, |cell, new| {
            ((LEAST_PRESSURE - 1.0) * cell.still_pressure()..=MOST_OVERPRESSURE).contains(&new)
        })
    }
}
