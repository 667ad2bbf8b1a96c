//! The load history, step by step, with steps cut where they fail.

use std::time::{Duration, Instant};

use super::model::Model;
use super::newton::{Effort, Newton, Outcome};
use super::results::{self, Fields, Log};
use crate::error::Result;
use crate::gpu::Device;
use crate::numerics::communicator::Ranks;
use crate::numerics::vector;
use crate::output::Export;
use crate::solvers::{Progress, Results, Simulation, state};

/// A step is so many ticks.
const TICKS: u64 = 1 << 24;
/// A step is cut down to this part of itself, or of the way since the last row if that is less.
const FINEST: u64 = 1024;
/// A collapse lies within so many of those parts of the last load carried.
const BRACKET: u64 = 32;
/// Creep is followed by steps of this part of the shortest relaxation time, or of the time since the last row.
const CREEP_PARTS: u64 = 8;
/// Longer histories have frames at only some of their rows.
const MAX_FRAMES: usize = 200;

/// How far the history has come.
#[derive(Clone, Copy)]
struct Position {
    /// The row that lies ahead.
    row: usize,
    /// Since the row before.
    ticks: u64,
    /// Of the next step; zero once even the shortest has failed.
    stride: u64,
}

pub(super) struct PlateSimulation<'a> {
    model: &'a Model,
    newton: Newton<'a>,
    position: Position,
    is_in_step: bool,
    motion: Vec<f64>,
    largest_motion: f64,
    /// The increment per tick of the last step, if the next goes on in the same way.
    pace: Option<Vec<f64>>,
    /// The row and ticks of the last load under which the plate ran away.
    runaway: Option<(usize, u64)>,
    log: Log,
    exports: Vec<Export>,
    elapsed: Duration,
}

impl<'a> PlateSimulation<'a> {
    pub fn new(model: &'a Model, device: &Device, ranks: Ranks) -> Result<Self> {
        Ok(Self {
            model,
            newton: Newton::new(model, device, ranks)?,
            position: Position { row: 0, ticks: 0, stride: TICKS },
            is_in_step: false,
            motion: vec![0.0; model.unknowns()],
            largest_motion: 0.0,
            pace: None,
            runaway: None,
            log: Log::new(model),
            exports: Vec::new(),
            elapsed: Duration::ZERO,
        })
    }

    fn has_ended(&self) -> bool {
        self.position.row >= self.model.setup.steps.len() || self.position.stride == 0
    }

    /// Of the way to the next row.
    fn share(&self, ticks: u64) -> f64 {
        ticks as f64 / (TICKS * self.model.setup.steps[self.position.row]) as f64
    }

    fn finest(&self) -> u64 {
        (self.position.ticks.min(TICKS) / FINEST).max(1)
    }

    fn cut(&mut self) {
        self.position.stride = if self.position.stride > self.finest() { self.position.stride / 2 } else { 0 };
    }

    /// Creep is fastest just after a row, where the load changes its course.
    fn longest(&self) -> u64 {
        let (setup, Position { row, ticks, .. }) = (&self.model.setup, self.position);
        let shortest = setup
            .material
            .terms
            .iter()
            .filter(|_| setup.grades_steps)
            .map(|term| term.time)
            .fold(f64::INFINITY, f64::min);
        let duration =
            (setup.loading.rows[row].time - setup.loading.rows[row.saturating_sub(1)].time) / setup.steps[row] as f64;
        let relaxation = (shortest / duration * TICKS as f64) as u64;
        1 << (relaxation.max(ticks) / CREEP_PARTS).clamp(TICKS / FINEST, TICKS).ilog2()
    }

    /// The load at the end of the next step, and its duration.
    fn ahead(&self) -> (Vec<f64>, f64) {
        let Position { row, ticks, stride } = self.position;
        let [from, to] = [ticks, ticks + stride].map(|ticks| self.model.between_rows(row, self.share(ticks)));
        (self.model.load(&to), to.time - from.time)
    }

    fn begin_step(&mut self) -> Result<()> {
        self.position.stride = self.position.stride.min(self.longest());
        let guess = self.pace.take().map(|pace| vector::scaled(&pace, self.position.stride as f64));
        let (load, duration) = self.ahead();
        self.newton.begin(load, duration, self.largest_motion, guess)
    }

    fn end_step(&mut self) -> Result<()> {
        let borne = self.newton.commit()?;
        let start = Instant::now();
        vector::update(&mut self.motion, &self.newton.increment, |motion, increment| motion + increment);
        self.largest_motion = self.largest_motion.max(vector::largest(&self.motion));
        let Position { row, ticks, stride } = self.position;
        let ticks = ticks + stride;
        let fields = Fields::recover(self.model, &self.motion, &self.newton.kernels.sections()?);
        self.log.add(self.model, fields, &self.model.between_rows(row, self.share(ticks)), &borne, ticks % TICKS == 0);

        let rows = self.model.setup.steps.len();
        if self.share(ticks) < 1.0 {
            self.pace = Some(vector::scaled(&self.newton.increment, 1.0 / stride as f64));
            self.position =
                Position { row, ticks, stride: if ticks % (2 * stride) == 0 { TICKS.min(2 * stride) } else { stride } };
        } else {
            self.position = Position { row: row + 1, ticks: 0, stride: TICKS };
            if (rows - 1 - row).is_multiple_of(rows.div_ceil(MAX_FRAMES)) {
                self.exports.push(self.log.frame(self.model, row));
            }
        }
        self.newton.times.add("fields", start.elapsed().as_secs_f64());
        Ok(())
    }
}

impl Simulation for PlateSimulation<'_> {
    fn advance(&mut self) -> Result<Progress> {
        let start = Instant::now();
        if self.is_in_step {
            let outcome = self.newton.advance()?;
            self.is_in_step = outcome == Outcome::Pending;
            match outcome {
                Outcome::Pending => {}
                Outcome::Converged => self.end_step()?,
                Outcome::RanAway => {
                    let Position { row, ticks, stride } = self.position;
                    self.runaway = Some((row, ticks + stride));
                    self.cut();
                }
                Outcome::Failed if self.model.setup.material.is_plastic() => self.cut(),
                // A shorter step would be the same problem.
                Outcome::Failed => self.position.stride = 0,
            }
        } else if !self.has_ended() {
            self.begin_step()?;
            self.is_in_step = true;
        }
        self.elapsed += start.elapsed();
        let done = self.log.steps();
        Ok(Progress {
            done: done as u64,
            unit: "steps",
            fraction: (done > 0).then(|| done as f64 / self.model.setup.steps.iter().sum::<u64>() as f64),
            elapsed: self.elapsed,
            finished: self.has_ended(),
        })
    }

    fn save(&mut self) -> Result<Vec<u8>> {
        let (Position { row, ticks, stride }, Effort { solves, iterations, most_iterations }) =
            (self.position, &self.newton.effort);
        let counts =
            [row, ticks as usize, stride as usize, *solves, *iterations, *most_iterations].map(|count| count as f64);
        let (material, [diagonal, step, solve]) = (self.newton.kernels.state()?, self.newton.save(self.is_in_step)?);
        Ok(state::pack(&[
            &counts,
            &[self.elapsed.as_secs_f64(), self.largest_motion],
            &self.motion,
            material.as_flattened(),
            &self.log.save(),
            self.pace.as_deref().unwrap_or_default(),
            &self.runaway.map_or(Vec::new(), |(row, ticks)| vec![row as f64, ticks as f64]),
            &diagonal,
            &step,
            &solve,
        ]))
    }

    fn restore(&mut self, saved: &[u8]) -> Result<()> {
        let fields = self.model.element_count() * self.model.setup.material.fields_per_element();
        let lengths = [6, 2, self.motion.len(), 4 * fields];
        let [counts, sizes, motion, material, log, pace, runaway, newton @ ..] =
            state::unpack::<10>(saved, std::array::from_fn(|i| lengths.get(i).copied()))?;
        let [row, ticks, stride, solves, iterations, most_iterations] = std::array::from_fn(|i| counts[i] as usize);
        self.log.restore(&log).ok_or_else(state::misfit)?;
        self.position = Position { row, ticks: ticks as u64, stride: stride as u64 };
        self.newton.effort = Effort { solves, iterations, most_iterations };
        (self.elapsed, self.largest_motion, self.motion) =
            (Duration::try_from_secs_f64(sizes[0]).unwrap_or_default(), sizes[1], motion);
        self.pace = (pace.len() == self.motion.len()).then_some(pace);
        self.runaway = runaway.first_chunk().map(|&[row, ticks]| (row as usize, ticks as u64));
        self.newton.kernels.set_state(material.as_chunks().0);
        self.is_in_step = !newton[1].is_empty() && !self.has_ended();
        let step = self.is_in_step.then(|| self.ahead()).map(|(load, duration)| (load, duration, self.largest_motion));
        self.newton.restore(newton, step)
    }

    fn results(&mut self) -> Result<Results> {
        // A solver that is merely stuck says nothing of the plate.
        let Position { row, ticks, stride } = self.position;
        let collapsed = stride == 0
            && self
                .runaway
                .is_some_and(|runaway| runaway.0 == row && runaway.1.abs_diff(ticks) <= BRACKET * self.finest());
        let mut results = results::of(self.model, &self.log, &self.newton.effort, stride == 0, collapsed);
        results.exports.extend((row < self.model.setup.steps.len()).then(|| self.log.frame(self.model, row)));
        results.times = self.newton.times.clone();
        results.times.merge(&self.newton.kernels.times());
        Ok(results)
    }

    fn exports(&mut self) -> Vec<Export> {
        std::mem::take(&mut self.exports)
    }
}
