//! Oxygen, the reaction and the two heats. Twins: `shaders/porous/burn.wgsl` and `exchange.wgsl`.

use super::Trial;
use super::transport::{Terms, in_series};
use crate::numerics::grid::Side;
use crate::solvers::porous::kernels::Fault;
use crate::solvers::porous::properties::Cell;
use crate::solvers::porous::state::{CONVERSION, GAS, OXYGEN, OXYGEN_LEEWAY, SOLID, TEMPERATURES};

/// By how much van Leer's value at a face exceeds that of the cell `upwind` of it.
fn sharpening(upwind: Cell, side: Side) -> f64 {
    let ([before, after], near) =
        ([side.opposite(), side].map(|side| upwind.neighbour_or_self(side)), upwind.depth(side));
    let ahead = after.value(GAS) - upwind.value(GAS);
    let a = (upwind.value(GAS) - before.value(GAS)) * near / (near + before.depth(side));
    let b = ahead * near / (near + after.depth(side));
    if a * b > 0.0 { (2.0 * in_series(a.abs(), b.abs())).min(ahead.abs()).copysign(a) } else { 0.0 }
}

impl Trial<'_> {
    /// The conversion in this step for each unit of oxygen fraction. The cap keeps it from passing 1.
    fn reactivity(&self, cell: Cell) -> f64 {
        let rate = cell.bed().rate_constant * (-cell.bed().activation_temperature / cell.temperature(SOLID)).exp();
        (1.0 - cell.value(CONVERSION)).max(0.0) * (rate * self.step.length).min(1.0 / self.reactor.most_oxygen)
    }

    fn heating(&self, cell: Cell) -> f64 {
        let sources = self.reactor.sources.iter().zip(&self.step.heating);
        sources.filter(|(source, _)| self.reactor.grid.contains(&source.block, cell.index)).map(|own| own.1).sum()
    }

    fn capacity(&self, cell: Cell) -> f64 {
        cell.capacity(self.changes[CONVERSION][cell.index])
    }

    pub(super) fn burn(&mut self) -> Result<(), Fault> {
        let (dt, most) = (self.step.length, self.reactor.most_oxygen);
        let reactivities = self.each(|cell| self.reactivity(cell));
        self.changes[OXYGEN] = self.transport(1, OXYGEN, |trial, cell| {
            let sink = cell.bed().oxygen_use * reactivities[cell.index] / dt;
            Terms {
                holds: trial.carrying_density(cell),
                loses: sink,
                gains: -(sink + trial.release(cell)) * cell.value(OXYGEN),
            }
        })?;
        self.check(1, OXYGEN, |_, new| (-OXYGEN_LEEWAY..=most + OXYGEN_LEEWAY).contains(&new))?;
        self.changes[CONVERSION] = self.each(|cell| {
            reactivities[cell.index] * (cell.value(OXYGEN) + self.changes[OXYGEN][cell.index]).clamp(0.0, most)
        });
        self.conducted = self.transport(2, SOLID, |trial, cell| {
            let heat = cell.bed().heat_release - cell.value(SOLID) * cell.bed().capacity_gain;
            Terms {
                holds: trial.capacity(cell),
                loses: 0.0,
                gains: heat * trial.changes[CONVERSION][cell.index] / dt + trial.heating(cell)
                    - trial.old.given[cell.index],
            }
        })?;
        Ok(())
    }

    /// The solid's rise before it exchanges heat with the gas.
    fn unshared(&self, cell: Cell) -> f64 {
        self.conducted[cell.index] + self.old.given[cell.index] * self.step.length / self.capacity(cell)
    }

    /// If the gas warms by x, the solid cools by the first less the second times x.
    fn exchange(&self, cell: Cell) -> [f64; 2] {
        let (alpha, solid) = (cell.bed().heat_exchange, cell.value(SOLID) + self.unshared(cell));
        let released = self.release(cell) * self.reactor.air.specific_heat;
        [alpha * (solid - cell.value(GAS)) + released * solid, alpha]
            .map(|own| own / (self.capacity(cell) / self.step.length + alpha + released))
    }

    pub(super) fn warm(&mut self) -> Result<(), Fault> {
        let (air, dt) = (&self.reactor.air, self.step.length);
        self.changes[GAS] = self.transport(3, GAS, |trial, cell| {
            let sharpened = trial.reactor.grid.sides().filter_map(|side| {
                let (next, flow) = (cell.neighbour(side)?, trial.inward(cell, side));
                Some(flow * if flow > 0.0 { sharpening(next, side.opposite()) } else { sharpening(cell, side) })
            });
            let [given, loses] = trial.exchange(cell).map(|own| own * trial.capacity(cell) / dt);
            let gains = given
                + air.specific_heat * (sharpened.sum::<f64>() / cell.volume() - trial.release(cell) * cell.value(GAS));
            Terms { holds: trial.carrying_density(cell) * air.specific_heat, loses, gains }
        })?;
        let outcomes = self.each(|cell| {
            let [lost, returned] = self.exchange(cell);
            let cooling = lost - returned * self.changes[GAS][cell.index];
            (self.unshared(cell) - cooling, cooling * self.capacity(cell) / dt)
        });
        (self.changes[SOLID], self.given) = outcomes.into_iter().unzip();
        [SOLID, GAS]
            .into_iter()
            .try_for_each(|field| self.check(3, field, |_, new| TEMPERATURES.contains(&(air.temperature + new))))
    }
}
