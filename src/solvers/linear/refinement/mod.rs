//! Conjugate gradients in f32, inside rounds of refinement whose residuals are recomputed in f64.

mod saving;
mod stage;

use std::sync::Arc;

use super::matrix::{SparseMatrix, power_of_two};
use super::model::Options;
use crate::error::{Error, Result};
use crate::gpu::{Device, StageTimes};
use crate::numerics::cg::{Cg, CpuCg, Driver, Goal, Verdict};
use crate::numerics::communicator::{Alone, Ranks};
use crate::numerics::strip::Strip;
use crate::numerics::vector::{self, norm};
use crate::output::Warning;
use stage::Stage;

/// The most that one round tries for, in f32 and in f64.
const DEEPEST: [f64; 2] = [1e-4, 1e-14];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Solved,
    Unreachable,
    OutOfIterations,
}

/// With what a round that is under way has gained.
pub(super) struct Findings {
    pub solution: Vec<f64>,
    pub residual: f64,
    pub estimates: Vec<f64>,
    pub rounds: Vec<[f64; 2]>,
}

pub(super) struct Refinement<'a> {
    matrix: &'a SparseMatrix,
    options: &'a Options,
    device: Device,
    ranks: Ranks,
    /// With several ranks, this one's rows. Only the iterations are divided.
    pub strip: Option<Arc<Strip>>,
    /// `rhs` and `x` are those of the scaled matrix, over `rhs_scale`.
    rhs: Vec<f64>,
    rhs_scale: f64,
    x: Vec<f64>,
    /// |b - A x| / |b|.
    pub residual: f64,
    /// The size of the last correction.
    correction: f64,
    pub stage: Stage,
    /// Whether f32 has stalled, and whether multigrid has broken down. Both hold on any device that resumes.
    has_stalled: bool,
    has_broken_down: bool,
    cg: Box<dyn Cg>,
    driver: Driver,
    /// The number of diagonals, if the GPU holds the matrix by those.
    pub diagonals: Option<usize>,
    /// The residual as estimated after each iteration of the rounds that have ended.
    estimates: Vec<f64>,
    /// The iterations so far, and the true residual, after each round.
    rounds: Vec<[f64; 2]>,
    pub ending: Option<Ending>,
    pub warnings: Vec<Warning>,
    pub times: StageTimes,
}

impl<'a> Refinement<'a> {
    pub fn new(
        matrix: &'a SparseMatrix,
        rhs: &[f64],
        options: &'a Options,
        device: &Device,
        ranks: Ranks,
    ) -> Result<Self> {
        let rhs_scale = power_of_two(vector::largest(rhs));
        let mut own = Self {
            matrix,
            options,
            device: device.clone(),
            ranks,
            strip: (!ranks.is_alone()).then(|| Arc::new(Strip::of_rows(ranks, &matrix.scaled))),
            rhs: vector::scaled(rhs, rhs_scale.recip()),
            rhs_scale,
            x: vec![0.0; rhs.len()],
            residual: if vector::largest(rhs) > 0.0 { 1.0 } else { 0.0 },
            correction: f64::INFINITY,
            stage: Stage::first(matrix, options, device, ranks),
            has_stalled: false,
            has_broken_down: false,
            cg: Box::new(CpuCg::new(matrix.scaled.clone(), &Alone)),
            driver: Driver::new(ranks),
            diagonals: None,
            estimates: Vec::new(),
            rounds: Vec::new(),
            ending: None,
            warnings: Vec::new(),
            times: StageTimes::default(),
        };
        own.enter_first_stage()?;
        own.begin_round();
        Ok(own)
    }

    pub fn findings(&mut self) -> Result<Findings> {
        let (mut x, mut residual, mut rounds) = (self.x.clone(), self.residual, self.rounds.clone());
        let estimates = Vec::from_iter(self.estimates.iter().copied().chain(self.round_estimates()));
        if self.ending.is_none() && self.driver.iterations() > 0 {
            (x, residual, _) = self.corrected()?;
            rounds.push([estimates.len() as f64, residual]);
        }
        let (size, factor) = (vector::largest(&x), self.rhs_scale / self.matrix.scale);
        if size != 0.0 && !(size * factor).is_normal() {
            return Err(Error::input("the solution is too large or too small for double precision"));
        }
        Ok(Findings { solution: if size == 0.0 { x } else { vector::scaled(&x, factor) }, residual, estimates, rounds })
    }

    pub fn iterations(&self) -> usize {
        self.estimates.len() + self.driver.iterations()
    }

    /// The residual as the iterations see it.
    pub fn estimate(&self) -> f64 {
        self.residual * self.driver.history().last().unwrap_or(1.0)
    }

    pub fn runs_on_gpu(&self) -> bool {
        self.device.gpu().is_some_and(|gpu| !self.stage.is_f64 || gpu.has_f64())
    }

    pub fn kernel_times(&self) -> StageTimes {
        self.cg.kernel_times()
    }

    fn residual_of(&self, x: &[f64]) -> Vec<f64> {
        let mut residual = vec![0.0; x.len()];
        self.matrix.scaled.residual(&self.rhs, x, &mut residual);
        residual
    }

    /// Starts from `x`, unless that is the answer.
    fn begin_round(&mut self) {
        let residual = self.residual_of(&self.x);
        self.residual = if self.residual == 0.0 { 0.0 } else { norm(&residual) / norm(&self.rhs) };
        if self.residual <= self.options.tolerance {
            self.ending = Some(Ending::Solved);
        } else if self.iterations() >= self.options.max_iterations {
            self.ending.get_or_insert(Ending::OutOfIterations);
        }
        // f32 goes by another norm than the tolerance does, and so needs a margin.
        let margin = if self.stage.is_f64 { 0.9 } else { 0.2 };
        let reduction =
            (margin * self.options.tolerance / self.residual).clamp(DEEPEST[usize::from(self.stage.is_f64)], 0.3);
        self.driver.start(&mut *self.cg, &residual, Goal { reduction, energy_norm: !self.stage.is_f64 });
    }

    /// Does about 100 ms of work.
    pub fn advance(&mut self) -> Result<()> {
        if self.ending.is_some() {
            return Ok(());
        }
        let limit = self.round_limit();
        let verdict = self.times.measure("iterations", || self.driver.advance(&mut *self.cg, limit))?;
        if verdict != Verdict::Running || self.driver.iterations() >= limit {
            let has_gained = self.end_round(verdict)?;
            self.decide(verdict, has_gained)?;
            self.begin_round();
        }
        Ok(())
    }

    fn round_estimates(&self) -> Vec<f64> {
        self.driver.history().map(|share| share * self.residual).collect()
    }

    /// x with the round's correction, its residual, and the size of that correction.
    fn corrected(&mut self) -> Result<(Vec<f64>, f64, f64)> {
        let mut x = self.driver.solution(&mut *self.cg)?;
        let correction = norm(&x);
        vector::update(&mut x, &self.x, |correction, x| x + correction);
        let residual = norm(&self.residual_of(&x)) / norm(&self.rhs);
        Ok((x, residual, correction))
    }

    /// Returns whether the round has halved the residual or, in f32, the correction.
    fn end_round(&mut self, verdict: Verdict) -> Result<bool> {
        let (x, residual, correction) = self.corrected()?;
        self.estimates.extend(self.round_estimates());
        self.rounds.push([self.estimates.len() as f64, residual]);
        self.driver.forget();
        // Rounding a good correction to f32 may leave a larger residual, but one that is easy to remove.
        let is_shrinking = !self.stage.is_f64 && verdict == Verdict::Converged && correction < 0.5 * self.correction;
        let has_gained = residual < 0.5 * self.residual || is_shrinking;
        if self.stage.is_f64
            && residual > self.options.tolerance
            && (verdict != Verdict::Running || !self.stage.is_on_trial)
        {
            self.matrix.judge_by(&self.cg.state()?.vectors[2])?;
            self.matrix.judge_by(&x)?;
        }
        // Conjugate gradients always lower the error, though not always the residual.
        if residual.is_finite() && (has_gained || residual < self.residual || verdict == Verdict::Running) {
            (self.x, self.residual, self.correction) = (x, residual, correction);
        }
        Ok(has_gained)
    }

    /// Why the tolerance was not met, if the iterations are over and it was not.
    pub fn failure(&self) -> Option<String> {
        let (tolerance, residual) = (self.options.tolerance, self.residual);
        match self.ending? {
            Ending::Solved => None,
            Ending::Unreachable => Some(format!(
                "a tolerance of {tolerance:e} is unreachable: in double precision the residual stalls at {residual:.1e}"
            )),
            Ending::OutOfIterations => Some(format!(
                "the residual is still {residual:.1e}, not {tolerance:e}, after max_iterations = {}; allow more, or try another preconditioner",
                self.options.max_iterations
            )),
        }
    }
}
