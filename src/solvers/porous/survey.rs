//! What is recorded of every step. Twin: `shaders/porous/survey.wgsl`.

use super::model::Reactor;
use super::properties::Cell;
use super::state::{CONVERSION, GAS, PROBED, SOLID, State};

/// Where there is no front.
const NOWHERE: f64 = -1.0;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Survey {
    /// The largest changes in a cell: of conversion, and of the solid's temperature.
    pub changes: [f64; 2],
    /// The inverse of the explicit scheme's stable step.
    pub stiffness: f64,
    /// The solid and the gas, above the ambient temperature.
    pub hottest: [f64; 2],
    pub reynolds: f64,
    /// From the end that it moves away from; negative if there is none.
    pub front: f64,
    pub most_conversion: f64,
    /// The fuel that has burnt so far.
    pub consumed: f64,
    /// The fuel that burnt in this step, and its heat.
    pub burnt: f64,
    pub heat: f64,
}

/// Per second through a patch, in this order.
pub(super) type Flows = [f64; 6];
pub(super) const INFLOW: usize = 0;
pub(super) const OUTFLOW: usize = 1;
/// With the gas and through the film; and with the gas that leaves.
pub(super) const OXYGEN_IN: usize = 2;
pub(super) const OXYGEN_OUT: usize = 3;
/// Net and inward: with the gas, and into the solid.
pub(super) const ENTHALPY: usize = 4;
pub(super) const SURFACE_HEAT: usize = 5;

#[derive(Clone)]
pub(super) struct Record {
    pub survey: Survey,
    /// Of the multigrid, for the pressure, oxygen, the solid's heat and the gas's.
    pub cycles: [u32; 4],
    pub flows: Vec<Flows>,
    pub probes: Vec<[f64; PROBED]>,
}

impl Reactor {
    /// From the end that the front moves away from, to a place along its axis.
    pub fn advance_to(&self, place: f64) -> f64 {
        (place - self.grid.lines[self.front.axis].ends()[usize::from(!self.front.upper)]).abs()
    }
}

fn front_beside(cell: Cell) -> f64 {
    let (side, line) = (cell.reactor.front, &cell.reactor.grid.lines[cell.reactor.front.axis]);
    let next = cell.neighbour_or_self(side);
    let [behind, ahead] = [cell, next].map(|own| own.value(CONVERSION));
    let mark = cell.reactor.front_conversion;
    if behind < mark || ahead >= mark || cell.bed().fuel.min(next.bed().fuel) == 0.0 {
        return NOWHERE;
    }
    cell.reactor.advance_to(line.centre(cell.place[side.axis]))
        + (cell.depth(side) + next.depth(side)) * (behind - mark) / (behind - ahead)
}

impl Survey {
    fn of(cell: Cell) -> Self {
        let fuel = cell.volume() * cell.bed().fuel;
        Self {
            changes: [cell.burnt(), 0.0],
            stiffness: 0.0,
            hottest: [SOLID, GAS].map(|field| cell.value(field)),
            reynolds: cell.mean_flux(0).hypot(cell.mean_flux(1)) * cell.bed().grain() / cell.viscosity(),
            front: front_beside(cell),
            most_conversion: cell.value(CONVERSION),
            consumed: fuel * cell.value(CONVERSION),
            burnt: fuel * cell.burnt(),
            heat: cell.volume() * cell.bed().heat_release * cell.burnt(),
        }
    }

    fn joined(self, other: Self) -> Self {
        Self {
            changes: [0, 1].map(|i| self.changes[i].max(other.changes[i])),
            stiffness: self.stiffness.max(other.stiffness),
            hottest: [0, 1].map(|i| self.hottest[i].max(other.hottest[i])),
            reynolds: self.reynolds.max(other.reynolds),
            front: self.front.max(other.front),
            most_conversion: self.most_conversion.max(other.most_conversion),
            consumed: self.consumed + other.consumed,
            burnt: self.burnt + other.burnt,
            heat: self.heat + other.heat,
        }
    }
}

impl Record {
    /// As far as a state alone tells it.
    pub fn of(reactor: &Reactor, state: &State) -> Self {
        let reading = |corners: [(usize, f64); 4], field: usize| {
            corners.iter().map(|&(cell, weight)| weight * state.fields[field][cell]).sum()
        };
        Self {
            survey: reactor.each(state, Survey::of).into_iter().reduce(Survey::joined).unwrap_or_default(),
            cycles: [0; 4],
            flows: vec![[0.0; 6]; reactor.patches.len()],
            probes: reactor
                .probes
                .iter()
                .map(|probe| std::array::from_fn(|field| reading(probe.corners, field)))
                .collect(),
        }
    }
}
