//! The balance of energy in a transient, and of power in a steady state.

use super::log::{Log, Output};
use crate::formats::number::significant;
use crate::numerics::grid::Side;
use crate::output::Check;
use crate::solvers::heat::model::{Body, Model};

/// Where nothing moves, rounding is all there is: that of this share of the temperature.
const ROUNDING: f64 = 1e-11;

pub(super) struct Ledger {
    /// What is conserved.
    pub law: &'static str,
    unit: String,
    /// Of all that has moved.
    allowed: f64,
    /// The defect that rounding may leave.
    floor: f64,
    /// At each output: the defect, and all that has moved.
    terms: Vec<[f64; 2]>,
}

fn capacity(body: &Body) -> f64 {
    (0..body.grid.cells).map(|cell| body.law(cell).capacity * body.grid.volume(cell)).sum()
}

/// From the outermost centres to the surface.
fn conductance(body: &Body) -> f64 {
    let link = |(cell, side): (usize, Side)| {
        let depth = body.grid.lines[side.axis].depth(body.grid.position(cell, side.axis));
        body.law(cell).rows[0].conductivity * body.grid.area(cell, side) / depth
    };
    body.grid.faces().map(link).sum()
}

impl Ledger {
    pub fn of(model: &Model, log: &Log) -> Self {
        let (body, is_steady) = (&model.body, model.transient.is_none());
        // Faces sum a batch's heat in f32.
        let (law, unit, allowed) = if is_steady { ("power", "W", 1e-6) } else { ("energy", "J", 1e-4) };
        let terms = |output: &Output| {
            let (flows, [stored, size]) =
                if is_steady { (&output.powers, [0.0; 2]) } else { (&output.heats, output.stored) };
            [stored - flows.iter().sum::<f64>(), size + flows.iter().map(|flow| flow.abs()).sum::<f64>()]
        };
        let floor = log.outputs.last().map_or(0.0, |last| {
            ROUNDING * last.hottest[0].abs().max(1e-6) * if is_steady { conductance(body) } else { capacity(body) }
        });
        let unit = format!("{unit}{}", body.grid.basis().0);
        Self { law, unit, allowed, floor, terms: log.outputs.iter().map(terms).collect() }
    }

    /// The share that is unaccounted for; NaN at an output that has not been reached.
    pub fn imbalance(&self, output: usize) -> f64 {
        self.terms.get(output).map_or(f64::NAN, |[defect, moved]| defect / (moved + self.floor / self.allowed))
    }

    pub fn check(&self) -> Option<Check> {
        let size = |output: usize| self.imbalance(output).abs();
        let worst = (0..self.terms.len()).max_by(|&a, &b| size(a).total_cmp(&size(b)))?;
        let [defect, moved] = self.terms[worst].map(|value| significant(value, 3));
        Some(Check {
            name: format!("{}_balance", self.law),
            passed: size(worst) <= self.allowed,
            detail: format!("{defect} {} are unaccounted for, of {moved} that moved", self.unit),
        })
    }
}
