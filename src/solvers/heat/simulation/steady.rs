//! The steady state, by defect correction: the net power into each cell is found in f64, and conjugate gradients with
//! multigrid find the change of temperature that would remove it. Aitken's relaxation tames k(T) and radiation.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::error::Result;
use crate::formats::number::significant;
use crate::gpu::{Device, StageTimes};
use crate::numerics::bisection;
use crate::numerics::cg::{Cg, CpuCg, Driver, Goal, Preconditioner, Verdict};
use crate::numerics::communicator::Alone;
use crate::numerics::multigrid::Hierarchy;
use crate::numerics::vector::{self, dot};
use crate::output::{Check, Warning};
use crate::scene::drive::Moment;
use crate::solvers::heat::balance::State;
use crate::solvers::heat::model::{Body, Loads, Model, Precision};
use crate::solvers::heat::network::Network;
use crate::solvers::heat::results::{self, Log, Shown};
use crate::solvers::{Progress, Results, Simulation, state};

/// Of the range of temperatures: the last correction is smaller.
const TOLERANCE: f64 = 1e-8;
/// By how much one solve lowers the residual: in a linear problem, and in another.
const REDUCTION: [f64; 2] = [1e-4, 1e-2];
/// The matrix is made anew when a conductance has changed by this factor.
const STALE: f64 = 1.2;
/// With tables or radiation, no correction changes a temperature by a larger factor: k(T) may be quite another there.
const LARGEST_CHANGE: f64 = 1.5;
const MAX_CORRECTIONS: usize = 300;
const MAX_ITERATIONS: usize = 400;

/// A network, and the solver that was set up for it over `scale`.
struct Solver {
    network: Network,
    scale: f64,
    cg: Box<dyn Cg>,
}

pub(super) struct SteadySimulation<'a> {
    model: &'a Model,
    device: Device,
    loads: Loads,
    levels: Vec<f64>,
    solver: Option<Solver>,
    is_f64: bool,
    driver: Driver,
    is_solving: bool,
    /// The last correction as it was solved, and the share of it that was taken.
    last: Option<(Vec<f64>, f64)>,
    corrections: usize,
    iterations: usize,
    verdict: Option<Check>,
    warnings: Vec<Warning>,
    times: StageTimes,
    elapsed: Duration,
}

/// The one temperature at which the whole body would give off what it takes in.
fn lumped_temperature(body: &Body, loads: &Loads) -> f64 {
    let heating: f64 = body.source_powers(loads).sum();
    let gains = |temperature: f64| {
        let state = State { body, loads, level: |unknown: usize| body.law(unknown).level_of(temperature) };
        heating + body.by_patch(state.face_fluxes()).iter().sum::<f64>() > 0.0
    };
    bisection::narrowed([1e-4, 1e8].map(f64::ln), 16, |log| gains(log.exp()))[1].exp()
}

impl<'a> SteadySimulation<'a> {
    pub fn new(model: &'a Model, device: &Device) -> Result<Self> {
        let (body, loads) = (&model.body, model.body.loads(Moment { time: 0.0, within: 0.0 }));
        let guess = lumped_temperature(body, &loads);
        model.check_precision(device)?;
        // Multigrid's finest matrix has a word for each neighbour, one for the cell, and one for the row's start.
        let words = 2 * body.grid.lines.len() + body.fields() + 1;
        let each = body.fields() * words * if model.precision == Precision::Double { 8 } else { 4 };
        device.gpu().map(|gpu| gpu.check_fit(body.grid.cells, "cells of a steady problem", each as f64)).transpose()?;
        Ok(Self {
            model,
            device: device.clone(),
            levels: (0..body.unknowns()).into_par_iter().map(|unknown| body.law(unknown).level_of(guess)).collect(),
            loads,
            solver: None,
            is_f64: model.precision == Precision::Double || device.gpu().is_none(),
            driver: Driver::new(&Alone),
            is_solving: false,
            last: None,
            corrections: 0,
            iterations: 0,
            verdict: None,
            warnings: Vec::new(),
            times: StageTimes::default(),
            elapsed: Duration::ZERO,
        })
    }

    fn set_up(&mut self, network: Network) -> Result<()> {
        if let Some(old) = self.solver.take() {
            self.times.merge(&old.cg.kernel_times());
        }
        let (scale, start) = (network.largest(), Instant::now());
        let matrix = Arc::new(network.matrix(scale));
        let mut cg = match self.device.gpu() {
            Some(gpu) if !self.is_f64 => network.on_gpu::<f32>(gpu, scale)?,
            Some(gpu) if gpu.has_f64() => network.on_gpu::<f64>(gpu, scale)?,
            _ => Box::new(CpuCg::new(matrix.clone(), &Alone)),
        };
        cg.precondition(Preconditioner::Multigrid(Hierarchy::scalar(matrix)))?;
        self.solver = Some(Solver { network, scale, cg });
        self.times.add("set_up", start.elapsed().as_secs_f64());
        Ok(())
    }

    fn begin_solve(&mut self) -> Result<()> {
        let (body, start) = (&self.model.body, Instant::now());
        let state = State { body, loads: &self.loads, level: |unknown: usize| self.levels[unknown] };
        let power =
            |unknown: usize| state.balance(unknown).rate * body.law(unknown).capacity * body.grid.volume(unknown);
        let residual: Vec<f64> = (0..body.unknowns()).into_par_iter().map(power).collect();
        let network = (self.solver.is_none() || !body.is_linear()).then(|| Network::new(&state));
        self.times.add("residuals", start.elapsed().as_secs_f64());
        if let Some(network) =
            network.filter(|new| self.solver.as_ref().is_none_or(|old| new.change(&old.network) > STALE))
        {
            self.set_up(network)?;
        }
        if let Some(Solver { scale, cg, .. }) = &mut self.solver {
            let goal = Goal { reduction: REDUCTION[usize::from(!body.is_linear())], energy_norm: true };
            self.driver.start(&mut **cg, &vector::scaled(&residual, scale.recip()), goal);
        }
        Ok(())
    }

    fn correct(&mut self, correction: Vec<f64>) {
        let body = &self.model.body;
        let share = self.last.take().filter(|_| !body.is_linear()).map_or(1.0, |(before, share)| {
            let change = Vec::from_iter(correction.iter().zip(&before).map(|(now, before)| now - before));
            Some(-share * dot(&before, &change) / dot(&change, &change))
                .filter(|&share| share > 0.0)
                .map_or(1.0, |share| share.clamp(0.02, 2.0))
        });
        let extremes = self.levels.par_iter_mut().zip(&correction).enumerate().map(|(unknown, (level, change))| {
            let (law, before) = (body.law(unknown), body.law(unknown).at(*level).temperature);
            let tamed = (before + share * change).max(before / LARGEST_CHANGE).min(before * LARGEST_CHANGE);
            let after = if body.is_linear() { before + change } else { tamed };
            *level = law.level_of(after);
            if body.is_idle(unknown) { [f64::MAX, f64::MIN] } else { [after; 2] }
        });
        let [coldest, hottest] = extremes.reduce(|| [f64::MAX, f64::MIN], |a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let size = vector::largest(&correction);
        (self.last, self.corrections) = (Some((correction, share)), self.corrections + 1);
        let passed = size <= TOLERANCE * (hottest - coldest) + 1e-11 * hottest.abs().max(coldest.abs()).max(1e-6);
        if passed || self.corrections >= MAX_CORRECTIONS {
            let detail = format!("correction {} was {} K at the most", self.corrections, significant(size, 2));
            let hint = if passed { "" } else { "; there may be no steady state above absolute zero" };
            self.verdict = Some(Check { name: "convergence".into(), passed, detail: detail + hint });
        }
    }

    fn leave_f32(&mut self) {
        (self.is_f64, self.solver) = (true, None);
        let place = if self.device.gpu().is_some_and(|gpu| gpu.has_f64()) { "on the GPU" } else { "on the host" };
        self.warnings
            .push(Warning::new("double_precision", format!("the solve stalled in f32, and went on in f64 {place}")));
    }

    fn iterate(&mut self) -> Result<()> {
        let Some(Solver { cg, .. }) = &mut self.solver else { return Ok(()) };
        let verdict = self.times.measure("iterations", || self.driver.advance(&mut **cg, MAX_ITERATIONS))?;
        if verdict == Verdict::Running && self.driver.iterations() < MAX_ITERATIONS {
            return Ok(());
        }
        (self.is_solving, self.iterations) = (false, self.iterations + self.driver.iterations());
        let correction = self.driver.solution(&mut **cg)?;
        if verdict == Verdict::Converged || (self.is_f64 && verdict == Verdict::Running) {
            self.correct(correction);
        } else if self.is_f64 {
            let detail = "conjugate gradients broke down: the conductances are too far apart for f64".into();
            self.verdict = Some(Check { name: "convergence".into(), passed: false, detail });
        } else {
            self.leave_f32();
        }
        Ok(())
    }
}

impl Simulation for SteadySimulation<'_> {
    fn advance(&mut self) -> Result<Progress> {
        let start = Instant::now();
        if !self.is_solving && self.verdict.is_none() {
            self.begin_solve()?;
            self.is_solving = true;
        }
        if self.is_solving {
            self.iterate()?;
        }
        self.elapsed += start.elapsed();
        Ok(Progress {
            done: self.iterations as u64,
            unit: "iterations",
            fraction: None,
            elapsed: self.elapsed,
            finished: self.verdict.is_some(),
        })
    }

    /// A solve that is under way starts again.
    fn save(&mut self) -> Result<Vec<u8>> {
        let (last, share) = self.last.as_ref().map_or((&[][..], 1.0), |(last, share)| (last, *share));
        let has_stalled = !self.warnings.is_empty();
        let head =
            [self.corrections as f64, self.iterations as f64, self.elapsed.as_secs_f64(), share, has_stalled.into()];
        Ok(state::pack(&[&head, &self.levels, last]))
    }

    fn restore(&mut self, saved: &[u8]) -> Result<()> {
        let [counts, levels, last] = state::unpack(saved, [Some(5), Some(self.levels.len()), None])?;
        self.last = (last.len() == levels.len()).then_some((last, counts[3]));
        (self.corrections, self.iterations, self.levels) = (counts[0] as usize, counts[1] as usize, levels);
        if counts[4] > 0.0 && !self.is_f64 {
            self.leave_f32();
        }
        self.elapsed = Duration::try_from_secs_f64(counts[2]).unwrap_or_default();
        Ok(())
    }

    fn results(&mut self) -> Result<Results> {
        let (body, mut log) = (&self.model.body, Log::new(self.model));
        log.add_output(self.model, &self.levels, &self.loads);
        let mut results =
            results::of(self.model, &log, &Shown { time: 0.0, levels: self.levels.clone(), peaks: Vec::new() });
        results
            .quantities
            .extend(results::effort(self.model, [self.corrections as f64, self.iterations as f64, f64::NAN]));
        match &self.verdict {
            Some(verdict) => results.checks.insert(0, verdict.clone()),
            None => results.checks.clear(),
        }
        if let Some(unknown) = body.furthest_beyond(&self.levels, f64::MAX).filter(|_| self.verdict.is_some()) {
            results.checks.push(results::departure(body, Some((unknown, self.levels[unknown])), None));
        }
        results.warnings.extend(
            self.warnings
                .iter()
                .cloned()
                .chain(results::below_zero(log.outputs[0].lowest(), log.outputs[0].hottest[0])),
        );
        results.times = self.times.clone();
        self.solver.iter().for_each(|solver| results.times.merge(&solver.cg.kernel_times()));
        Ok(results)
    }
}
