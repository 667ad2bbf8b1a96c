//! The kernels on the host.

mod burn;
mod flow;
mod transport;

use super::kernels::{Fault, Kernels, Rejection};
use super::model::{Condition, Reactor, Step};
use super::properties::Cell;
use super::state::State;
use super::survey::Record;
use crate::error::Result;
use crate::numerics::grid::Side;
use crate::numerics::structured::cpu::{Matrix, Row};
use crate::numerics::vector::largest;

pub(super) struct CpuKernels<'a> {
    pub reactor: &'a Reactor,
    pub state: State,
}

/// A step under way. Its cells are in the old state.
struct Trial<'a> {
    reactor: &'a Reactor,
    old: &'a State,
    step: &'a Step,
    flux: Vec<f64>,
    /// Of each field.
    changes: [Vec<f64>; 6],
    /// The solid's rise, if it gave the gas as much as in the last step; and what it does give.
    conducted: Vec<f64>,
    given: Vec<f64>,
    stiffness: f64,
    cycles: [u32; 4],
}

impl<'a> Trial<'a> {
    fn each<T: Clone + Default + Send>(&self, value: impl Fn(Cell<'a>) -> T + Sync) -> Vec<T> {
        self.reactor.each(self.old, value)
    }

    fn condition(&self, cell: Cell, side: Side) -> &Condition {
        &self.step.conditions[usize::from(self.reactor.face_patches[self.reactor.grid.face_index(cell.index, side)])]
    }

    /// Per volume and second: the gas of what burnt in the last step.
    fn release(&self, cell: Cell) -> f64 {
        cell.bed().gas_release * cell.burnt() / self.step.length
    }

    /// The mass that enters through a face in a second.
    fn inward(&self, cell: Cell, side: Side) -> f64 {
        -side.outward() * self.flux[cell.face(side)] * cell.area(side)
    }

    fn solve(&mut self, solve: usize, rows: Vec<(Row, f64)>) -> Result<Vec<f64>, Fault> {
        let (rows, rhs) = rows.into_iter().unzip();
        let solved = Matrix { counts: self.reactor.counts(), rows }.solve(rhs, self.reactor.methods()[solve]);
        let (x, cycles) = solved.ok_or(Fault::Unsolved(solve))?;
        self.cycles[solve] = self.cycles[solve].max(cycles);
        Ok(x)
    }

    /// `holds` is given each cell and its new value of the field.
    fn check(&self, solve: usize, field: usize, holds: impl Fn(Cell, f64) -> bool + Sync) -> Result<(), Fault> {
        let held = self.each(|cell| holds(cell, cell.value(field) + self.changes[field][cell.index]));
        held.iter().rposition(|held| !held).map_or(Ok(()), |cell| Err(Fault::Beyond { solve, cell }))
    }

    fn take(reactor: &'a Reactor, old: &'a State, step: &'a Step) -> Result<(State, Record), Fault> {
        let [flux, conducted, given] = Default::default();
        let mut trial = Self {
            reactor,
            old,
            step,
            flux,
            changes: Default::default(),
            conducted,
            given,
            stiffness: 0.0,
            cycles: [0; 4],
        };
        trial.flow()?;
        trial.burn()?;
        trial.warm()?;
        let flows = (0..reactor.patches.len()).map(|patch| trial.flows(patch)).collect();
        let fields =
            std::array::from_fn(|field| trial.each(|cell| cell.value(field) + trial.changes[field][cell.index]));
        let [solid, _, _, burnt, ..] = trial.changes;
        let new = State { fields, flux: trial.flux, burnt, given: trial.given };
        let mut record = Record { cycles: trial.cycles, flows, ..Record::of(reactor, &new) };
        (record.survey.changes[1], record.survey.stiffness) = (largest(&solid), trial.stiffness);
        Ok((new, record))
    }
}

impl Kernels for CpuKernels<'_> {
    fn march(&mut self, steps: &[Step]) -> Result<(Vec<Record>, Option<Rejection>)> {
        let mut records = Vec::new();
        for step in steps {
            let (new, record) = match Trial::take(self.reactor, &self.state, step) {
                Ok(taken) => taken,
                Err(fault) => return Ok((records, Some(Rejection::Failed(fault)))),
            };
            let survey = record.survey;
            if (0..2).any(|i| survey.changes[i] > step.limits[i]) || survey.stiffness * step.length > 1.0 {
                return Ok((records, Some(Rejection::TooLong(survey))));
            }
            self.state = new;
            records.push(record);
        }
        Ok((records, None))
    }

    fn state(&mut self) -> Result<State> {
        Ok(self.state.clone())
    }

    fn set_state(&mut self, state: &State, _: &[f64]) {
        self.state = state.clone();
    }
}
