//! Equilibrium at the end of one step, by Newton's method with a line search.
//!
//! The host keeps the increment and the residual in f64, and the device solves only for
//! corrections. With a linear material this is iterative refinement.

use std::sync::Arc;

use super::kernels::{self, Kernels};
use super::material::{Mode, Step};
use super::model::Model;
use super::preconditioner;
use crate::error::Result;
use crate::gpu::{Device, StageTimes};
use crate::numerics::cg::{self, Driver, Goal, Preconditioner, Verdict};
use crate::numerics::communicator::Ranks;
use crate::numerics::multigrid::Transfer;
use crate::numerics::vector;
use crate::solvers::state;

/// Of the largest motion so far: a smaller correction ends a step.
const TOLERANCE: f64 = 1e-6;
const MAX_ITERATIONS: usize = 40;
/// What a solve gains: if it may be the only one, and if others follow.
const REDUCTIONS: [f64; 2] = [1e-6, 1e-3];
/// Under multigrid, in one solve.
const MAX_CG_ITERATIONS: usize = 1000;
/// The iterations that cost about as much as new coarse levels: on a GPU, and on the host's cores.
const REBUILD_COST: [usize; 2] = [80, 10];
/// Of the strain at first yield: a step that moves so far is hundreds of times any elastic one.
const RUNAWAY: f64 = 200.0;

#[derive(PartialEq)]
pub(super) enum Outcome {
    Pending,
    Converged,
    /// The plate moved without bound.
    RanAway,
    Failed,
}

/// The work so far.
#[derive(Default)]
pub(super) struct Effort {
    pub solves: usize,
    pub iterations: usize,
    /// Of one solve.
    pub most_iterations: usize,
}

/// How the preconditioner has aged since the stiffness that it was made of.
#[derive(Default)]
struct Age {
    /// The iterations of its first solve.
    when_new: Option<usize>,
    /// By which later solves have exceeded that.
    excess: usize,
}

pub(super) struct Newton<'a> {
    model: &'a Model,
    pub kernels: Box<dyn Kernels + 'a>,
    transfers: Vec<Arc<Transfer>>,
    driver: Driver,
    age: Option<Age>,
    /// Jacobi's, which a checkpoint keeps so that a long solve can go on where it was.
    diagonal: Vec<f64>,
    rebuild_cost: usize,

    step: Step,
    load: Vec<f64>,
    /// The largest motion before this step.
    scale: f64,
    pub increment: Vec<f64>,
    residual: Vec<f64>,
    /// In which that was found.
    mode: Mode,
    /// Whether the stiffness is the true tangent.
    is_consistent: bool,
    iteration: usize,

    pub effort: Effort,
    pub times: StageTimes,
}

impl<'a> Newton<'a> {
    pub fn new(model: &'a Model, device: &Device, ranks: Ranks) -> Result<Self> {
        let is_on_host = !device.is_hardware();
        Ok(Self {
            model,
            kernels: kernels::start(model, device, ranks)?,
            transfers: preconditioner::transfers(model),
            driver: Driver::new(ranks),
            age: None,
            diagonal: Vec::new(),
            rebuild_cost: REBUILD_COST[usize::from(is_on_host)],
            step: model.setup.material.step(0.0),
            load: Vec::new(),
            scale: 0.0,
            increment: Vec::new(),
            residual: Vec::new(),
            mode: Mode::Predict,
            is_consistent: false,
            iteration: 0,
            effort: Effort::default(),
            times: StageTimes::default(),
        })
    }

    /// Starts a step towards `load`: from a `guess` of its increment, or else elastically from zero.
    pub fn begin(&mut self, load: Vec<f64>, duration: f64, scale: f64, guess: Option<Vec<f64>>) -> Result<()> {
        let (material, mode) = (&self.model.setup.material, if guess.is_some() { Mode::Trial } else { Mode::Predict });
        (self.step, self.load, self.scale, self.iteration) = (material.step(duration), load, scale, 0);
        self.is_consistent = guess.is_some() || !material.is_plastic();
        self.increment = guess.unwrap_or_else(|| vec![0.0; self.model.unknowns()]);
        self.evaluate(mode)?;
        self.begin_solve()
    }

    /// The load less the internal forces, supports included.
    fn unbalanced(&mut self, mode: Mode) -> Result<Vec<f64>> {
        self.times.measure("forces", || {
            let mut forces = vec![0.0; self.load.len()];
            self.model.gather(&self.kernels.respond(&self.increment, &self.step, mode)?, &mut forces);
            vector::update(&mut forces, &self.load, |internal, load| load - internal);
            Ok(forces)
        })
    }

    fn evaluate(&mut self, mode: Mode) -> Result<()> {
        (self.residual, self.mode) = (self.unbalanced(mode)?, mode);
        self.model.project(&mut self.residual);
        Ok(())
    }

    /// Makes the step's outcome the material's state, and returns what the supports must bear.
    pub fn commit(&mut self) -> Result<Vec<f64>> {
        self.unbalanced(Mode::Commit)
    }

    /// Whether new coarse levels could help.
    fn is_stale(&self) -> bool {
        let setup = &self.model.setup;
        setup.multigrid && setup.material.is_plastic() && self.age.as_ref().is_some_and(|age| age.when_new.is_some())
    }

    fn precondition(&mut self, preconditioner: Preconditioner) -> Result<()> {
        if let Preconditioner::Jacobi(diagonal) = &preconditioner {
            self.diagonal = diagonal.clone();
        }
        self.age = Some(Age::default());
        self.times.measure("load_preconditioner", || self.kernels.cg().precondition(preconditioner))
    }

    /// Coarse levels are not saved, so under multigrid a solve, which is short, starts again.
    pub fn save(&mut self, is_in_step: bool) -> Result<[Vec<f64>; 3]> {
        let flags = [(self.mode == Mode::Trial).into(), self.is_consistent.into(), self.iteration as f64];
        let step = if is_in_step { [&flags[..], &self.increment].concat() } else { Vec::new() };
        let is_long = is_in_step && !self.model.setup.multigrid;
        let solve = if is_long { self.driver.save(self.kernels.cg())? } else { Vec::new() };
        Ok([if self.age.is_some() { self.diagonal.clone() } else { Vec::new() }, step, solve])
    }

    /// `step` has the first three arguments of [`Self::begin`], if one was under way.
    pub fn restore(
        &mut self,
        [diagonal, saved, solve]: [Vec<f64>; 3],
        step: Option<(Vec<f64>, f64, f64)>,
    ) -> Result<()> {
        let unknowns = self.model.unknowns();
        if diagonal.len() == unknowns {
            self.precondition(Preconditioner::Jacobi(diagonal))?;
        }
        let Some((load, duration, scale)) = step else { return Ok(()) };
        let (&[is_trial, is_consistent, iteration], increment) =
            saved.split_first_chunk().filter(|(_, increment)| increment.len() == unknowns).ok_or_else(state::misfit)?;
        (self.step, self.load, self.scale) = (self.model.setup.material.step(duration), load, scale);
        (self.is_consistent, self.iteration, self.increment) =
            (is_consistent > 0.0, iteration as usize, increment.into());
        self.evaluate(if is_trial > 0.0 { Mode::Trial } else { Mode::Predict })?;
        self.begin_solve()?;
        if solve.is_empty() {
            Ok(())
        } else {
            self.driver.restore(self.kernels.cg(), &solve, unknowns).ok_or_else(state::misfit)
        }
    }

    fn begin_solve(&mut self) -> Result<()> {
        if self.age.as_ref().is_none_or(|age| age.excess > self.rebuild_cost && self.is_stale()) {
            let stiffnesses = self.times.measure("read_stiffness", || self.kernels.stiffnesses())?;
            let built = self
                .times
                .measure("build_preconditioner", || preconditioner::build(self.model, &stiffnesses, &self.transfers));
            self.precondition(built)?;
        }
        // Jacobi's norm hardly sees smooth errors, so it must always go deep.
        let setup = &self.model.setup;
        let is_deep = !setup.multigrid || self.iteration == 0 && !setup.material.is_plastic();
        let goal = Goal { reduction: REDUCTIONS[usize::from(!is_deep)], energy_norm: true };
        self.times.measure("iterations", || self.driver.start(self.kernels.cg(), &self.residual, goal));
        Ok(())
    }

    /// Does about 100 ms of work.
    pub fn advance(&mut self) -> Result<Outcome> {
        let limit = match &self.age {
            Some(Age { when_new: Some(fresh), .. }) if self.is_stale() => 2 * fresh + self.rebuild_cost,
            _ if self.model.setup.multigrid => MAX_CG_ITERATIONS,
            _ => (30 * self.model.unknowns()).min(cg::MAX_ITERATIONS),
        };
        let verdict = self.times.measure("iterations", || self.driver.advance(self.kernels.cg(), limit))?;
        let iterations = self.driver.iterations();
        if verdict == Verdict::Running && iterations < limit {
            return Ok(Outcome::Pending);
        }
        log::debug!(
            "Newton iteration {}: {verdict:?} after {iterations} of conjugate gradients; increment {:e}",
            self.iteration,
            vector::largest(&self.increment)
        );
        self.effort.solves += 1;
        self.effort.iterations += iterations;
        self.effort.most_iterations = self.effort.most_iterations.max(iterations);
        if verdict != Verdict::Converged {
            let may_retry = self.is_stale();
            self.age = None;
            return if may_retry { self.begin_solve().map(|()| Outcome::Pending) } else { Ok(Outcome::Failed) };
        }
        if let Some(age) = &mut self.age {
            age.excess += iterations.saturating_sub(*age.when_new.get_or_insert(iterations));
        }
        let mut correction = self.times.measure("iterations", || self.driver.solution(self.kernels.cg()))?;
        self.model.project(&mut correction);
        self.correct(&correction)
    }

    fn has_run_away(&self) -> bool {
        let (size, yield_stress) = (vector::largest(&self.increment), self.model.setup.material.yield_stress);
        // Just past the limit load, the floor under the tangent keeps the motion slow.
        let is_drifting = self.iteration + 1 >= MAX_ITERATIONS && size > self.scale && self.scale > 0.0;
        is_drifting || yield_stress.is_some_and(|stress| size > RUNAWAY * stress / self.step.moduli.y)
    }

    fn correct(&mut self, correction: &[f64]) -> Result<Outcome> {
        let material = &self.model.setup.material;
        let (size, opening_slope) = (vector::largest(correction), vector::dot(correction, &self.residual));
        vector::update(&mut self.increment, correction, |increment, correction| increment + correction);
        let share = size / self.scale.max(vector::largest(&self.increment));
        // Near collapse, rounding alone moves the plate by more than the tolerance. It then suffices that the load is met.
        let is_load_met =
            || share <= TOLERANCE.sqrt() && opening_slope <= TOLERANCE * vector::dot(correction, &self.load).abs();
        if size == 0.0 || self.is_consistent && (share <= TOLERANCE || material.can_collapse() && is_load_met()) {
            return Ok(Outcome::Converged);
        }
        (self.iteration, self.is_consistent) = (self.iteration + 1, true);
        if self.iteration >= MAX_ITERATIONS || !size.is_finite() {
            return Ok(Outcome::Failed);
        }
        // The energy is convex. Back off while it rises steeply at the end of the correction.
        let mut length = 1.0;
        loop {
            self.evaluate(Mode::Trial)?;
            let slope = vector::dot(correction, &self.residual);
            if !material.is_plastic() || slope >= -0.5 * opening_slope || slope.is_nan() || length < 1e-9 {
                break;
            }
            let shorter = length * (opening_slope / (opening_slope - slope)).clamp(0.1, 0.6);
            vector::update(&mut self.increment, correction, |increment, correction| {
                increment + (shorter - length) * correction
            });
            length = shorter;
        }
        if !vector::largest(&self.residual).is_finite() {
            return Ok(Outcome::Failed);
        } else if material.can_collapse() && self.has_run_away() {
            return Ok(Outcome::RanAway);
        }
        self.begin_solve()?;
        Ok(Outcome::Pending)
    }
}
