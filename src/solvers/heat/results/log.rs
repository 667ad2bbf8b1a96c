//! What is kept of a run as it goes.

use std::sync::Arc;

use rayon::prelude::*;

use super::Shown;
use crate::solvers::heat::balance::State;
use crate::solvers::heat::model::{Loads, Model};
use crate::solvers::heat::survey::Report;

/// Beyond so many rows, the history keeps every second one.
const MAX_HISTORY: usize = 20_000;
/// Sums in parts of this size are the same on any number of threads.
const CHUNK: usize = 1 << 14;

/// Steps that were taken between two surveys.
pub(crate) struct Round {
    pub report: Report,
    /// At its end.
    pub loads: Arc<Loads>,
    /// What each source has given.
    pub heat: Vec<f64>,
    pub steps: usize,
    pub step: f64,
}

/// The body at an output time. Powers and heats are into it: through each patch, and then from each source.
#[derive(Clone)]
pub(crate) struct Output {
    /// Each probe of the lattice, and then of the electrons.
    pub probes: Vec<f64>,
    /// Of each material's lattice, surfaces included.
    pub coldest: Vec<f64>,
    /// Of each field, and then of each material's lattice.
    pub hottest: Vec<f64>,
    pub powers: Vec<f64>,
    pub heats: Vec<f64>,
    /// The gain in enthalpy since the start, and the sum of its sizes in each cell.
    pub stored: [f64; 2],
}

pub(crate) struct Log {
    pub outputs: Vec<Output>,
    /// Rows of the time and the probes.
    pub history: Vec<Vec<f64>>,
    /// The highest that each probe has read, and then the lattice anywhere.
    pub peaks: Vec<f64>,
    heats: Vec<f64>,
    pub steps: f64,
    /// Rounds so far, and from one row of the history to the next.
    rounds: [f64; 2],
    /// The levels that the device began with.
    first: Vec<f64>,
}

fn read_probes(model: &Model, state: &State<impl Fn(usize) -> f64>) -> Vec<f64> {
    (0..model.body.fields())
        .flat_map(|field| model.probes.iter().map(move |probe| probe.temperature(state, field)))
        .collect()
}

impl Output {
    /// With nothing known.
    pub fn blank(model: &Model) -> Self {
        let (body, blank) = (&model.body, |len: usize| vec![f64::NAN; len]);
        let flows = blank(body.patches.len() + body.sources.len());
        let (probes, hottest) =
            (blank(body.fields() * model.probes.len()), blank(body.fields() + body.materials.len()));
        Self {
            probes,
            coldest: blank(body.materials.len()),
            hottest,
            powers: flows.clone(),
            heats: flows,
            stored: [f64::NAN; 2],
        }
    }

    pub fn lowest(&self) -> f64 {
        self.coldest.iter().copied().fold(f64::NAN, f64::min)
    }

    fn values(&mut self) -> impl Iterator<Item = &mut f64> {
        let lists = [&mut self.probes, &mut self.hottest, &mut self.powers, &mut self.heats, &mut self.coldest];
        lists.into_iter().flatten().chain(&mut self.stored)
    }
}

impl Log {
    pub fn new(model: &Model) -> Self {
        let Output { probes, heats, .. } = Output::blank(model);
        let (peaks, heats) = (vec![f64::NAN; probes.len() + 1], vec![0.0; heats.len()]);
        Self {
            outputs: Vec::new(),
            history: Vec::new(),
            peaks,
            heats,
            steps: 0.0,
            rounds: [0.0, 1.0],
            first: Vec::new(),
        }
    }

    pub fn begin(&mut self, model: &Model, start: &Shown, loads: &Loads) {
        self.add_row(
            start.time,
            read_probes(model, &State { body: &model.body, loads, level: |unknown: usize| start.levels[unknown] }),
            None,
        );
        self.first = start.levels.clone();
    }

    fn add_row(&mut self, time: f64, probes: Vec<f64>, hottest: Option<f64>) {
        self.peaks.iter_mut().zip(probes.iter().chain(&hottest)).for_each(|(peak, value)| *peak = peak.max(*value));
        if !probes.is_empty() && self.rounds[0] % self.rounds[1] == 0.0 {
            self.history.push([vec![time], probes].concat());
        }
        if self.history.len() > MAX_HISTORY {
            (self.history, self.rounds[1]) = (self.history.drain(..).step_by(2).collect(), 2.0 * self.rounds[1]);
        }
        self.rounds[0] += 1.0;
    }

    /// `level` knows the unknowns that the probes depend on.
    pub fn add_round(&mut self, model: &Model, time: f64, round: &Round, level: impl Fn(usize) -> f64) {
        let (body, extremes) = (&model.body, &round.report.extremes);
        self.add_row(
            time,
            read_probes(model, &State { body, loads: &round.loads, level }),
            Some(extremes.hottest_lattice),
        );
        let through_patches = body.by_patch(round.report.faces.iter().copied());
        self.heats.iter_mut().zip(through_patches.iter().chain(&round.heat)).for_each(|(sum, heat)| *sum += heat);
        self.steps += round.steps as f64;
    }

    pub fn add_output(&mut self, model: &Model, levels: &[f64], loads: &Loads) {
        let (body, mut output) = (&model.body, Output::blank(model));
        let state = State { body, loads, level: |unknown: usize| levels[unknown] };
        let cells = (0..levels.len())
            .filter(|&unknown| !body.is_idle(unknown))
            .map(|unknown| (unknown, state.point(unknown).temperature));
        let surfaces =
            body.grid.faces().map(|(cell, side)| (cell, state.surface(cell, &state.point(cell), side).temperature));
        for (unknown, temperature) in cells.chain(surfaces) {
            let (cell, field) = body.split(unknown);
            output.hottest[field] = output.hottest[field].max(temperature);
            if field == 0 {
                let material = usize::from(body.painted[cell]);
                let (low, high) = (&mut output.coldest[material], &mut output.hottest[body.fields() + material]);
                (*low, *high) = (low.min(temperature), high.max(temperature));
            }
        }
        let gain = |(unknown, first): (usize, &f64)| {
            (levels[unknown] - first) * body.law(unknown).capacity * body.grid.volume(unknown)
        };
        let add = |[sum, size]: [f64; 2], [gain, own]: [f64; 2]| [sum + gain, size + own];
        let part = |(part, first): (usize, &[f64])| {
            (part * CHUNK..).zip(first).map(gain).map(|gain| [gain, gain.abs()]).fold([0.0; 2], add)
        };
        let stored =
            self.first.par_chunks(CHUNK).enumerate().map(part).collect::<Vec<_>>().into_iter().fold([0.0; 2], add);
        let powers = body.by_patch(state.face_fluxes()).into_iter().chain(body.source_powers(loads)).collect();
        self.outputs.push(Output {
            probes: read_probes(model, &state),
            powers,
            heats: self.heats.clone(),
            stored,
            ..output
        });
    }

    pub fn save(&self) -> [Vec<f64>; 3] {
        let outputs =
            self.outputs.iter().flat_map(|output| Vec::from_iter(output.clone().values().map(|value| *value)));
        [[&self.peaks[..], &self.heats, &[self.steps], &self.rounds].concat(), outputs.collect(), self.history.concat()]
    }

    pub fn restore(&mut self, model: &Model, [totals, outputs, history]: [Vec<f64>; 3]) -> Option<()> {
        let own = Vec::from_iter(
            self.peaks.iter_mut().chain(&mut self.heats).chain([&mut self.steps]).chain(&mut self.rounds),
        );
        (own.len() == totals.len()).then(|| own.into_iter().zip(totals).for_each(|(own, saved)| *own = saved))?;
        let mut blank = Output::blank(model);
        let (width, columns) = (blank.values().count(), 1 + blank.probes.len());
        let filled = |saved: &[f64]| {
            let mut output = blank.clone();
            output.values().zip(saved).for_each(|(own, saved)| *own = *saved);
            output
        };
        self.outputs = outputs.chunks_exact(width).map(filled).collect();
        self.history = history.chunks_exact(columns).map(<[f64]>::to_vec).collect();
        (self.outputs.len() <= model.transient.as_ref()?.timeline.outputs.len()).then_some(())
    }
}
