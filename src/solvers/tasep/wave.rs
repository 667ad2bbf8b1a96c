//! Replicas that are marched together, and the kernels that hold this rank's part of them.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use super::automaton::Automaton;
use super::kernels::{self, Kernels};
use super::model::{Ensemble, Model};
use super::replica::{HEAD, Replica};
use super::results::Log;
use crate::error::Result;
use crate::gpu::{Device, Pacer, StageTimes};
use crate::numerics::communicator::Ranks;

/// The turns of the first piece of work, times the words of a wave.
const FIRST_PIECE: usize = 1 << 16;

/// Where some replicas stand.
#[derive(Clone)]
pub(super) struct Wave {
    pub ensemble: usize,
    /// On all ranks.
    pub replicas: Range<u64>,
    /// Those that it has made, with its warm-up.
    pub turns: u64,
    /// The times that it has been read at.
    pub readings: usize,
}

/// A wave that no device holds.
pub(super) struct Parked {
    pub wave: Wave,
    /// Of one replica after another.
    pub words: Vec<u32>,
}

/// What runs one ensemble.
pub(super) struct Engine {
    pub ensemble: usize,
    /// Of all ranks together.
    pub capacity: u64,
    ranks: Ranks,
    automaton: Arc<Automaton>,
    kernels: Box<dyn Kernels>,
    /// In turns of a wave. One that is not full takes no longer.
    pacer: Pacer,
}

fn count(replicas: &Range<u64>) -> usize {
    (replicas.end - replicas.start) as usize
}

fn words_per_replica(ensemble: &Ensemble) -> usize {
    HEAD + ensemble.process.sites.div_ceil(32)
}

impl Parked {
    /// Takes off the first `most` replicas.
    pub fn split(&mut self, most: u64) -> Self {
        let (each, replicas) = (self.words.len() / count(&self.wave.replicas), &mut self.wave.replicas);
        let first = replicas.start..replicas.end.min(replicas.start + most);
        replicas.start = first.end;
        Self { words: self.words.drain(..each * count(&first)).collect(), wave: Wave { replicas: first, ..self.wave } }
    }

    pub fn save(&self, put: &mut dyn FnMut(u64)) {
        let Wave { ensemble, ref replicas, turns, readings } = self.wave;
        let head = [ensemble as u64, replicas.start, replicas.end, turns, readings as u64];
        head.into_iter().chain(self.words.iter().map(|&word| word.into())).for_each(put);
    }

    pub fn restore(model: &Model, saved: &mut dyn Iterator<Item = u64>) -> Option<Self> {
        let [ensemble, start, end, turns, readings] = Vec::from_iter(saved.take(5)).try_into().ok()?;
        let wave = Wave { ensemble: ensemble as usize, replicas: start..end, turns, readings: readings as usize };
        let own = model.ensembles.get(wave.ensemble).filter(|own| start < end && wave.readings < own.times.len())?;
        let length = count(&wave.replicas).checked_mul(words_per_replica(own))?;
        let words = Vec::from_iter(saved.take(length).map(|word| word as u32));
        (words.len() == length).then_some(Self { wave, words })
    }
}

impl Engine {
    /// For so many `replicas` in all.
    pub fn new(model: &Model, ensemble: usize, replicas: u64, device: &Device, ranks: Ranks) -> Result<Self> {
        let automaton = Arc::new(Automaton::new(&model.ensembles[ensemble].process));
        let capacity =
            kernels::wave_size(automaton.sites, replicas.div_ceil(ranks.size() as u64), device.is_hardware());
        Ok(Self {
            ensemble,
            capacity: (capacity * ranks.size()) as u64,
            ranks,
            pacer: Pacer::new(FIRST_PIECE.div_ceil(capacity * automaton.words()) as u64, u64::MAX),
            kernels: kernels::start(automaton.clone(), capacity, device)?,
            automaton,
        })
    }

    /// This rank's replicas, if it has any.
    fn own(&self, wave: &Wave) -> Option<Range<u64>> {
        Some(self.ranks.share(wave.replicas.clone())).filter(|own| !own.is_empty())
    }

    pub fn begin(&mut self, model: &Model, wave: &Wave) -> Result<()> {
        let Some(own) = self.own(wave) else { return Ok(()) };
        let first = model.ensembles[wave.ensemble].stream(own.start);
        self.kernels.begin(model.seed, first..first + count(&own) as u64)
    }

    pub fn take(&mut self, Parked { wave, words }: &Parked) {
        if let Some(own) = self.own(wave) {
            let all = words.chunks(words.len() / count(&wave.replicas));
            let own = all.skip((own.start - wave.replicas.start) as usize).take(count(&own));
            self.kernels.set_replicas(own.map(Replica::from_words).collect());
        }
    }

    /// Only rank 0 gets the words.
    pub fn park(&mut self, wave: &Wave) -> Result<Parked> {
        let replicas = if self.own(wave).is_some() { self.kernels.replicas()? } else { Vec::new() };
        let parts = self.ranks.gather(replicas.iter().flat_map(Replica::to_words).flat_map(u32::to_le_bytes).collect());
        let words = parts.iter().flat_map(|part| part.as_chunks().0).map(|&word| u32::from_le_bytes(word));
        Ok(Parked { wave: wave.clone(), words: words.collect() })
    }

    /// Marches the wave some way, or reads it into this rank's `log`.
    pub fn work(&mut self, model: &Model, wave: &mut Wave, log: &mut Log, times: &mut StageTimes) -> Result<()> {
        let (ensemble, own) = (&model.ensembles[wave.ensemble], self.own(wave));
        let [warm, due] = [0, ensemble.times[wave.readings]]
            .map(|time| (ensemble.warm_up + time) * ensemble.process.turns_per_step());
        if wave.turns < due {
            let (turns, start) =
                (self.pacer.next((if wave.turns < warm { warm } else { due }) - wave.turns), Instant::now());
            wave.turns += turns;
            if own.is_some() {
                self.kernels.march(turns)?;
                if wave.turns == warm {
                    self.kernels.reset();
                }
            }
            self.pacer.record(turns, self.ranks.slowest(start.elapsed()));
            return Ok(());
        }
        if let Some(own) = own {
            let readings = self.kernels.readings()?;
            let set = if model.has_profiles { self.kernels.occupations()? } else { Vec::new() };
            times.measure("sums", || log.add(wave.readings, &self.automaton, own, &readings, &set));
        }
        wave.readings += 1;
        Ok(())
    }

    pub fn times(&self) -> StageTimes {
        self.kernels.times()
    }
}
