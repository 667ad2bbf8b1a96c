//! Size after size, and wave after wave of replicas, from time to time.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::automaton::Automaton;
use super::kernels::{self, Kernels};
use super::log::Log;
use super::model::{Ensemble, Model};
use super::replica::{HEAD, Replica};
use super::results;
use crate::error::Result;
use crate::gpu::{Device, Pacer, StageTimes};
use crate::solvers::{Progress, Results, Simulation, state};

/// An advance goes on to more work while it is younger than this.
const PATIENCE: Duration = Duration::from_millis(50);
/// The turns of the first piece of work, times the words of a wave.
const FIRST_PIECE: usize = 1 << 16;

/// What runs one ensemble.
struct Engine {
    automaton: Arc<Automaton>,
    kernels: Box<dyn Kernels>,
    capacity: usize,
    /// In turns of a wave. One that is not full takes no longer.
    pacer: Pacer,
}

pub(super) struct TasepSimulation<'a> {
    model: &'a Model,
    device: Device,
    logs: Vec<Log>,
    /// The ensemble under way, or their number at the end.
    current: usize,
    engine: Engine,
    /// Its replicas; between two waves, none.
    wave: Range<u64>,
    /// Those that the wave has made, with its warm-up.
    turns: u64,
    /// The times that it has been read at.
    readings: usize,
    times: StageTimes,
    elapsed: Duration,
}

impl Engine {
    /// It has room for at least so many `replicas`.
    fn new(ensemble: &Ensemble, replicas: usize, device: &Device) -> Result<Self> {
        let automaton = Arc::new(Automaton::new(&ensemble.process));
        let is_hardware = device.gpu().is_some_and(|gpu| !gpu.is_software());
        let capacity = kernels::wave_size(automaton.sites, ensemble.samples, is_hardware).max(replicas);
        let pacer = Pacer::new(FIRST_PIECE.div_ceil(capacity * automaton.words()) as u64, u64::MAX);
        Ok(Self { kernels: kernels::start(automaton.clone(), capacity, device)?, automaton, capacity, pacer })
    }
}

impl<'a> TasepSimulation<'a> {
    pub fn new(model: &'a Model, device: &Device) -> Result<Self> {
        Ok(Self {
            model,
            device: device.clone(),
            logs: results::empty_logs(model),
            current: 0,
            engine: Engine::new(&model.ensembles[0], 0, device)?,
            wave: 0..0,
            turns: 0,
            readings: 0,
            times: StageTimes::default(),
            elapsed: Duration::ZERO,
        })
    }

    fn change_engine(&mut self, replicas: usize) -> Result<()> {
        if let Some(ensemble) = self.model.ensembles.get(self.current) {
            self.times.merge(&self.engine.kernels.times());
            self.engine = Engine::new(ensemble, replicas, &self.device)?;
        }
        Ok(())
    }

    /// Begins a wave, marches it some way, or reads it.
    fn work(&mut self, ensemble: &Ensemble) -> Result<()> {
        let Engine { automaton, kernels, capacity, pacer } = &mut self.engine;
        if self.wave.is_empty() {
            self.wave.end = ensemble.samples.min(self.wave.start + *capacity as u64);
            let first = ensemble.stream(self.wave.start);
            return kernels.begin(self.model.seed, first..first + (self.wave.end - self.wave.start));
        }
        let per_step = ensemble.process.turns_per_step();
        let (warm, due) = (ensemble.warm_up * per_step, (ensemble.warm_up + ensemble.times[self.readings]) * per_step);
        if self.turns < due {
            let (turns, start) =
                (pacer.next((if self.turns < warm { warm } else { due }) - self.turns), Instant::now());
            kernels.march(turns)?;
            pacer.record(turns, start.elapsed());
            self.turns += turns;
            if self.turns == warm {
                kernels.reset();
            }
            return Ok(());
        }
        let readings = kernels.readings()?;
        let set = if self.model.has_profiles { kernels.occupations()? } else { Vec::new() };
        let log = &mut self.logs[self.current];
        self.times.measure("sums", || log.add(self.readings, automaton, self.wave.clone(), &readings, &set));
        self.readings += 1;
        if self.readings == ensemble.times.len() {
            (self.wave.start, self.turns, self.readings) = (self.wave.end, 0, 0);
        }
        if self.wave.start == ensemble.samples {
            (self.current, self.wave) = (self.current + 1, 0..0);
            self.change_engine(0)?;
        }
        Ok(())
    }

    fn updates_done(&self) -> u64 {
        let (ended, rest) = self.model.ensembles.split_at(self.current);
        let under_way = rest.first().map_or(0, |own| {
            let each = self.turns / own.process.turns_per_step() * own.process.updates_per_step();
            self.wave.start * own.updates() + (self.wave.end - self.wave.start) * each
        });
        under_way + ended.iter().map(|own| own.samples * own.updates()).sum::<u64>()
    }
}

impl Simulation for TasepSimulation<'_> {
    fn advance(&mut self) -> Result<Progress> {
        let (start, ensembles) = (Instant::now(), &self.model.ensembles);
        while let Some(ensemble) = ensembles.get(self.current).filter(|_| start.elapsed() < PATIENCE) {
            self.work(ensemble)?;
        }
        self.elapsed += start.elapsed();
        let (done, all) = (self.updates_done(), ensembles.iter().map(|own| own.samples * own.updates()).sum::<u64>());
        Ok(Progress {
            done,
            unit: if ensembles[0].process.ends.is_some() { "site updates" } else { "particle updates" },
            fraction: (done > 0).then(|| done as f64 / all as f64),
            elapsed: self.elapsed,
            finished: self.current == ensembles.len(),
        })
    }

    /// With the wave that is under way, which may have taken hours.
    fn save(&mut self) -> Result<Vec<u8>> {
        let place = [self.current as u64, self.wave.start, self.turns, self.readings as u64].map(|own| own as f64);
        let replicas = if self.wave.is_empty() { Vec::new() } else { self.engine.kernels.replicas()? };
        let (words, mut logs) = (replicas.iter().flat_map(Replica::to_words).map(f64::from), Vec::new());
        self.logs.iter().for_each(|log| log.save(&mut logs));
        Ok(state::pack(&[&place, &[self.elapsed.as_secs_f64()], &logs, &Vec::from_iter(words)]))
    }

    fn restore(&mut self, saved: &[u8]) -> Result<()> {
        let [place, seconds, logs, words] = state::unpack(saved, [Some(4), Some(1), None, None])?;
        let [current, first, turns, readings] = std::array::from_fn(|index| place[index] as u64);
        let ensemble = self.model.ensembles.get(current as usize).ok_or_else(state::misfit)?;
        let words = Vec::from_iter(words.iter().map(|&word| word as u32));
        let replicas = words.chunks_exact(HEAD + ensemble.process.sites.div_ceil(32)).map(Replica::from_words);
        let (replicas, mut logs) = (Vec::from_iter(replicas), logs.iter().map(|&own| own as u64));
        let fits = first + replicas.len() as u64 <= ensemble.samples && (readings as usize) < ensemble.times.len();
        self.logs.iter_mut().try_for_each(|log| log.restore(&mut logs)).filter(|()| fits).ok_or_else(state::misfit)?;
        (self.current, self.wave) = (current as usize, first..first + replicas.len() as u64);
        (self.turns, self.readings) = (turns, readings as usize);
        self.elapsed = Duration::try_from_secs_f64(seconds[0]).unwrap_or_default();
        self.change_engine(replicas.len())?;
        self.engine.kernels.set_replicas(replicas);
        Ok(())
    }

    fn results(&mut self) -> Result<Results> {
        let mut results = results::of(self.model, &self.logs, self.current == self.model.ensembles.len());
        results.times = self.times.clone();
        results.times.merge(&self.engine.kernels.times());
        Ok(results)
    }
}
