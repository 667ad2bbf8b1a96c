//! Closed orbits against energy, and the phase that ions on them slip against the RF.

use std::f64::consts::TAU;

use super::model::Model;
use super::orbits::{Finder, Orbit, Reason};

pub(super) struct Request {
    /// Rising.
    pub energies: Vec<f64>,
    /// Equal sectors of the magnet.
    pub periods: usize,
    pub azimuth: f64,
    /// The most that an ion gains in a turn.
    pub energy_gain: Option<f64>,
}

pub(super) struct Entry {
    pub orbit: Result<Orbit, Reason>,
    /// The RF phase by which an ion falls behind in a turn.
    pub phase_slip: f64,
    /// The change of its sine since the first orbit: ∫ slip dT / gain.
    pub integrated_slip: f64,
}

pub(super) struct Scan<'a> {
    model: &'a Model,
    pub request: &'a Request,
    finder: Finder<'a>,
    last: Option<Orbit>,
    harmonic: Option<f64>,
    /// The energy, slip and integrated slip of the last orbit.
    slip: Option<[f64; 3]>,
    pub entries: Vec<Entry>,
}

impl<'a> Scan<'a> {
    pub fn new(model: &'a Model, request: &'a Request) -> Self {
        let finder = Finder::new(&model.fields, &model.species, request.periods, request.azimuth);
        Self { model, request, finder, last: None, harmonic: model.rf.harmonic, slip: None, entries: Vec::new() }
    }

    pub fn is_done(&self) -> bool {
        self.entries.len() == self.request.energies.len()
    }

    /// Finds the next orbit. The integral runs over all those on the way to it too.
    pub fn advance(&mut self) {
        let (rf, gain) = (self.model.rf.frequency.unwrap_or(f64::NAN), self.request.energy_gain.unwrap_or(f64::NAN));
        let visit = |orbit: &Orbit| {
            let harmonic = *self.harmonic.get_or_insert((rf / orbit.frequency).round().max(1.0));
            let (energy, slip) = (self.model.species.energy(orbit.momentum), TAU * (rf / orbit.frequency - harmonic));
            let integral =
                self.slip.map_or(0.0, |[from, before, sum]| sum + (before + slip) / 2.0 * (energy - from) / gain);
            self.slip = Some([energy, slip, integral]);
        };
        let orbit = self.finder.find(self.request.energies[self.entries.len()], &mut self.last, visit);
        let [_, phase_slip, integrated_slip] = self.slip.filter(|_| orbit.is_ok()).unwrap_or([f64::NAN; 3]);
        self.entries.push(Entry { orbit, phase_slip, integrated_slip });
    }

    pub fn save(&self) -> Vec<f64> {
        let mut out = [&[self.harmonic.unwrap_or(f64::NAN)], &self.slip.unwrap_or([f64::NAN; 3])[..]].concat();
        out.push(self.last.is_some().into());
        self.last.iter().for_each(|orbit| orbit.save(&mut out));
        for Entry { orbit, phase_slip, integrated_slip } in &self.entries {
            out.extend([
                *phase_slip,
                *integrated_slip,
                orbit.as_ref().map_or_else(|&reason| reason as u8 as f64, |_| -1.0),
            ]);
            orbit.iter().for_each(|orbit| orbit.save(&mut out));
        }
        out
    }

    pub fn restore(&mut self, saved: &[f64]) -> Option<()> {
        let (&[harmonic, energy, slip, integral, has_last], mut rest) = saved.split_first_chunk()?;
        (self.harmonic, self.slip) =
            ((!harmonic.is_nan()).then_some(harmonic), (!energy.is_nan()).then_some([energy, slip, integral]));
        self.last = if has_last > 0.0 { Some(Orbit::restore(&mut rest)?) } else { None };
        while let Some(&[phase_slip, integrated_slip, reason]) = rest.split_off(..3) {
            let orbit =
                if reason < 0.0 { Ok(Orbit::restore(&mut rest)?) } else { Err(*Reason::ALL.get(reason as usize)?) };
            self.entries.push(Entry { orbit, phase_slip, integrated_slip });
        }
        (self.entries.len() <= self.request.energies.len()).then_some(())
    }
}
