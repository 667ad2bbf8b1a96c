//! A run: the closed orbits, and then the bunch from mark to mark.

use std::time::{Duration, Instant};

use glam::DVec3;

use super::kernels::{self, Kernels, State};
use super::model::{Model, Run};
use super::moments::Moments;
use super::particle::{MAX_HALF_TURNS, Motion, Particle, WAITING};
use super::results::{self, Tracked};
use super::scan::Scan;
use crate::error::Result;
use crate::gpu::{Device, Pacer};
use crate::numerics::random::words;
use crate::output::Export;
use crate::solvers::{PATIENCE, Progress, Results, Simulation, state};

/// The numbers that stand for an ion in a checkpoint.
const SAVED: usize = 9;

struct Flight<'a> {
    run: &'a Run,
    kernels: Box<dyn Kernels + 'a>,
    pacer: Pacer,
    step: u32,
    /// At each mark so far.
    history: Vec<Moments>,
}

pub(super) struct BeamSimulation<'a> {
    model: &'a Model,
    scan: Option<Scan<'a>>,
    flight: Option<Flight<'a>>,
    exports: Vec<Export>,
    elapsed: Duration,
    scan_time: Duration,
}

impl Flight<'_> {
    fn is_done(&self) -> bool {
        self.history.len() == self.run.marks.len()
    }

    /// Some steps, and the measurement if they end at a mark.
    fn advance(&mut self, model: &Model) -> Result<Option<Export>> {
        let run = self.run;
        if let Some(last) = self.history.last() {
            let (start, remaining) = (Instant::now(), run.next_mark(self.step) - self.step);
            let is_empty = last.count == 0.0 && run.bunch.duration() == 0.0;
            let steps = if is_empty { remaining } else { self.pacer.next(remaining.into()) as u32 };
            if !is_empty {
                self.kernels.run(&run.legs(self.step, self.step + steps))?;
                self.pacer.record(steps.into(), start.elapsed());
            }
            self.step += steps;
        }
        if !run.is_mark(self.step) {
            return Ok(None);
        }
        self.history.push(self.kernels.moments()?);
        let Ok(number) = run.snapshots.binary_search(&self.step) else { return Ok(None) };
        Ok(Some(results::snapshot(model, &self.kernels.state()?.particles, run.clock.time(self.step.into()), number)))
    }
}

impl<'a> BeamSimulation<'a> {
    pub fn new(model: &'a Model, device: &Device) -> Result<Self> {
        let flight = |run: &'a Run| {
            let kernels = kernels::start(model, run, device)?;
            Ok(Flight { run, kernels, pacer: Pacer::new(1, 1 << 16), step: 0, history: Vec::new() })
        };
        Ok(Self {
            model,
            scan: model.closed_orbits.as_ref().map(|request| Scan::new(model, request)),
            flight: model.run.as_ref().map(flight).transpose()?,
            exports: Vec::new(),
            elapsed: Duration::ZERO,
            scan_time: Duration::ZERO,
        })
    }

    fn is_done(&self) -> bool {
        self.scan.as_ref().is_none_or(Scan::is_done) && self.flight.as_ref().is_none_or(Flight::is_done)
    }
}

fn flatten(particles: &[Particle]) -> Vec<f64> {
    let numbers = |ion: &Particle| {
        let counts = DVec3::new(ion.fate.into(), ion.half_turns.into(), ion.ticks.into());
        [ion.motion.position, ion.motion.momentum, counts].into_iter().flat_map(|vector| vector.to_array())
    };
    particles.iter().flat_map(numbers).collect()
}

fn unflatten(numbers: &[f64]) -> Vec<Particle> {
    let ion = |own: &[f64]| Particle {
        motion: Motion { position: DVec3::from_slice(own), momentum: DVec3::from_slice(&own[3..]) },
        fate: (own[6] as u32).min(WAITING),
        half_turns: (own[7] as u32).min(MAX_HALF_TURNS),
        ticks: own[8] as u32,
    };
    numbers.chunks_exact(SAVED).map(ion).collect()
}

impl Simulation for BeamSimulation<'_> {
    fn advance(&mut self) -> Result<Progress> {
        let start = Instant::now();
        while !self.is_done() && start.elapsed() < PATIENCE && self.exports.is_empty() {
            if let Some(scan) = self.scan.as_mut().filter(|scan| !scan.is_done()) {
                let start = Instant::now();
                scan.advance();
                self.scan_time += start.elapsed();
            } else if let Some(flight) = &mut self.flight {
                self.exports.extend(flight.advance(self.model)?);
            }
        }
        self.elapsed += start.elapsed();
        let (done, all, unit) = match (&self.flight, &self.scan) {
            (Some(flight), _) => (flight.step as usize, flight.run.clock.steps as usize, "steps"),
            (None, scan) => scan
                .as_ref()
                .map_or((0, 1, "orbits"), |scan| (scan.entries.len(), scan.request.energies.len(), "orbits")),
        };
        let fraction = (done > 0).then(|| done as f64 / all as f64);
        Ok(Progress { done: done as u64, unit, fraction, elapsed: self.elapsed, finished: self.is_done() })
    }

    fn save(&mut self) -> Result<Vec<u8>> {
        let (mut step, mut history, mut all) = (0, Vec::new(), State::default());
        if let Some(flight) = &mut self.flight {
            (step, history, all) =
                (flight.step, flight.history.iter().flat_map(Moments::save).collect(), flight.kernels.state()?);
        }
        let sums = Vec::from_iter(all.sums.iter().flat_map(|&sum| words(sum)).map(f64::from));
        let ledger = bytemuck::cast::<_, [u32; 4]>(all.ledger).map(f64::from);
        let counts = [step.into(), self.elapsed.as_secs_f64()];
        let (particles, records) = (flatten(&all.particles), flatten(&all.records));
        let orbits = self.scan.as_ref().map_or(Vec::new(), Scan::save);
        Ok(state::pack(&[&counts, &orbits, &history, &particles, &records, &sums, &ledger]))
    }

    fn restore(&mut self, saved: &[u8]) -> Result<()> {
        let [counts, orbits, history, particles, records, sums, ledger] =
            state::unpack(saved, [Some(2), None, None, None, None, None, Some(4)])?;
        self.elapsed = Duration::try_from_secs_f64(counts[1]).unwrap_or_default();
        self.scan.iter_mut().try_for_each(|scan| scan.restore(&orbits)).ok_or_else(state::misfit)?;
        let Some(flight) = &mut self.flight else { return Ok(()) };
        let (run, ions) = (flight.run, SAVED * flight.run.bunch.count());
        let lengths = [ions, ions * run.monitors.planes.len(), 2 * self.model.sums(run)];
        (flight.step, flight.history) =
            (counts[0] as u32, history.chunks_exact(Moments::LENGTH).map(Moments::restore).collect());
        let passed = run.marks.partition_point(|&mark| mark <= flight.step);
        if flight.step > run.clock.steps
            || [&particles, &records, &sums].map(Vec::len) != lengths
            || (flight.history.len() != passed && (flight.step, flight.history.len()) != (0, 0))
        {
            return Err(state::misfit());
        }
        flight.kernels.set_state(State {
            particles: unflatten(&particles),
            records: unflatten(&records),
            sums: sums
                .as_chunks()
                .0
                .iter()
                .map(|&[low, high]| u64::from(low as u32) | u64::from(high as u32) << 32)
                .collect(),
            ledger: bytemuck::cast::<[u32; 4], _>(std::array::from_fn(|word| ledger[word] as u32)),
        });
        Ok(())
    }

    fn results(&mut self) -> Result<Results> {
        let mut results = Results::default();
        if let Some(scan) = &self.scan {
            results::add_orbits(self.model, scan, &mut results);
            results.times.add("closed_orbits", self.scan_time.as_secs_f64());
        }
        if let Some(Flight { run, kernels, step, history, .. }) = &mut self.flight {
            results::add_tracking(
                &Tracked { model: self.model, run, step: *step, state: &kernels.state()?, history },
                &mut results,
            );
            results.times.merge(&kernels.times());
        }
        Ok(results)
    }

    fn exports(&mut self) -> Vec<Export> {
        std::mem::take(&mut self.exports)
    }
}
