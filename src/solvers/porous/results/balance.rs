//! The balances of mass, oxygen and energy, in f64.

use super::log::Log;
use crate::solvers::porous::model::Reactor;
use crate::solvers::porous::state::{CONVERSION, DENSITY, GAS, OXYGEN, SOLID, State};
use crate::solvers::porous::survey::{ENTHALPY, INFLOW, OUTFLOW, OXYGEN_IN, OXYGEN_OUT, SURFACE_HEAT};

pub(super) const LAWS: [&str; 3] = ["mass", "oxygen", "energy"];
/// Where next to nothing moves, defects are measured against this fraction of oxygen, and this many kelvin.
const FLOORS: [f64; 2] = [1e-6, 1e-3];

/// Integrals over the bed.
#[derive(Default)]
pub(super) struct Inventory {
    pub fuel: f64,
    volume: f64,
    /// The solid's temperature above the ambient one, times volume.
    warmth: f64,
    gas: f64,
    /// The gas beyond that of still air, less what the fuel has released.
    gas_not_released: f64,
    oxygen: f64,
    oxygen_used: f64,
    capacity: f64,
    /// Above the ambient temperature; and the same in size.
    heat: [f64; 2],
    pub reaction_heat: f64,
}

impl Inventory {
    pub fn of(reactor: &Reactor, state: &State) -> Self {
        let mut sums = Self::default();
        for cell in (0..reactor.grid.cells).map(|index| reactor.cell(state, index)) {
            let (bed, volume, conversion) = (cell.bed(), cell.volume(), cell.value(CONVERSION));
            let (gas, capacity) = (volume * cell.stored_density(), volume * cell.capacity(0.0));
            let heats = [capacity * cell.value(SOLID), gas * reactor.air.specific_heat * cell.value(GAS)];
            sums.fuel += volume * bed.fuel;
            sums.volume += volume;
            sums.warmth += volume * cell.value(SOLID);
            sums.gas += gas;
            sums.gas_not_released += volume * (cell.value(DENSITY) - bed.gas_release * (conversion - cell.burnt()));
            sums.oxygen += gas * cell.value(OXYGEN);
            sums.oxygen_used += volume * bed.oxygen_use * conversion;
            sums.capacity += capacity;
            sums.heat = [sums.heat[0] + heats[0] + heats[1], sums.heat[1] + heats[0].abs() + heats[1].abs()];
            sums.reaction_heat += volume * bed.heat_release * conversion;
        }
        sums
    }

    pub fn mean_warmth(&self) -> f64 {
        self.warmth / self.volume
    }
}

/// For each of the [`LAWS`], over what there was at the start and what has come since.
pub(super) fn defects(log: &Log, now: &Inventory) -> [f64; 3] {
    let (first, passed) = (&log.first, |flow: usize| log.passed.iter().map(|sums| sums[flow]).sum::<f64>());
    let released = now.reaction_heat - first.reaction_heat;
    let supplied = passed(ENTHALPY) + passed(SURFACE_HEAT) + log.heated.iter().sum::<f64>();
    let gas = first.gas + passed(INFLOW);
    let oxygen_in: f64 = log.passed.iter().map(|sums| sums[OXYGEN_IN].abs()).sum();
    [
        (now.gas_not_released - first.gas_not_released - passed(INFLOW) + passed(OUTFLOW)) / gas,
        (now.oxygen - first.oxygen + (now.oxygen_used - first.oxygen_used) - passed(OXYGEN_IN) + passed(OXYGEN_OUT))
            / (first.oxygen + oxygen_in + FLOORS[0] * gas),
        (now.heat[0] - first.heat[0] - supplied - released)
            / (first.heat[1] + released.abs() + log.totals.heat_moved + FLOORS[1] * first.capacity),
    ]
}

/// That no defect may exceed. On a line the solves are exact, and otherwise the balances close to their residuals.
pub(super) fn tolerance(reactor: &Reactor, is_f64: bool) -> f64 {
    match (reactor.is_line(), is_f64) {
        (false, _) => 1e-3,
        (true, false) => 1e-5,
        (true, true) => 1e-10,
    }
}
