//! The ions at the start.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::particle::{ALIVE, Clock, Motion, Particle, WAITING, beam_axes};
use super::shapes::Boundary;
use super::species::Species;
use crate::numerics::random::Random;
use crate::numerics::vector;

/// With fewer ions than this, a sample's moments are left as they fall.
const MIN_MATCHED: usize = 32;

#[derive(Clone, Copy)]
pub(super) enum Profile {
    /// Cut at so many standard deviations in each coordinate, and then scaled to the moments asked for.
    Gaussian {
        cutoff: f64,
    },
    Ellipsoid,
    Cylinder,
    Cuboid,
}

/// Offsets from the reference ion, as (horizontal, vertical, longitudinal).
pub(super) struct Distribution {
    pub count: usize,
    pub seed: u64,
    pub profile: Profile,
    /// Standard deviations of a Gaussian; else half the extents.
    pub size: DVec3,
    /// The Gaussian spread of the two slopes that is not correlated with position.
    pub divergence: DVec2,
    /// Slope per unit of offset.
    pub tilt: DVec2,
    pub energy_spread: f64,
    /// One RF period of a continuous beam, along which the ions are spaced evenly.
    pub period: Option<f64>,
    /// The time over which they start, evenly.
    pub duration: f64,
}

impl Distribution {
    /// Offsets and slopes, the last of which stands for energy, in units of the sizes.
    fn sample(&self, index: usize) -> [f64; 6] {
        let mut random = Random::new(self.seed, index as u64);
        let cutoff = if let Profile::Gaussian { cutoff } = self.profile { cutoff } else { f64::INFINITY };
        let mut normal = || loop {
            let value = (-2.0 * random.uniform().ln()).sqrt() * (TAU * random.uniform()).cos();
            if value.abs() <= cutoff {
                return value;
            }
        };
        let mut sample = [(); 6].map(|()| normal());
        let even = DVec3::from([(); 3].map(|()| 2.0 * random.uniform() - 1.0));
        let offset = match self.profile {
            Profile::Gaussian { .. } => return sample,
            Profile::Ellipsoid => random.on_sphere() * random.uniform().cbrt(),
            Profile::Cylinder => (random.on_circle() * random.uniform().sqrt()).extend(even.z),
            Profile::Cuboid => even,
        };
        offset.write_to_slice(&mut sample);
        sample
    }

    pub fn ions(&self, species: &Species, position: DVec3, direction: DVec3, energy: f64) -> Vec<Motion> {
        let mut samples: Vec<[f64; 6]> = (0..self.count).into_par_iter().map(|index| self.sample(index)).collect();
        if self.count == 1 {
            samples[0] = [0.0; 6];
        } else if self.count >= MIN_MATCHED && matches!(self.profile, Profile::Gaussian { .. }) {
            whiten(&mut samples);
        }
        let axes = beam_axes(direction);
        let ion = |(index, sample): (usize, &[f64; 6])| {
            let mut offset = self.size * DVec3::from_slice(sample);
            if let Some(period) = self.period {
                offset.z = period * ((index as f64 + 0.5) / self.count as f64 - 0.5);
            }
            let slopes = self.tilt * offset.truncate() + self.divergence * DVec2::from_slice(&sample[3..]);
            let momentum = species.momentum((energy + self.energy_spread * sample[5]).max(0.0));
            Motion { position: position + axes * offset, momentum: momentum * (axes * slopes.extend(1.0).normalize()) }
        };
        samples.par_iter().enumerate().map(ion).collect()
    }
}

/// Gives the columns zero means, unit variances and no correlations, by Gram and Schmidt.
fn whiten(samples: &mut [[f64; 6]]) {
    let count = samples.len() as f64;
    let mut columns = vec![vec![1.0; samples.len()]];
    for index in 0..6 {
        let mut column: Vec<f64> = samples.par_iter().map(|sample| sample[index]).collect();
        for earlier in &columns {
            let share = vector::dot(earlier, &column) / count;
            column.par_iter_mut().zip(earlier).for_each(|(value, earlier)| *value -= share * earlier);
        }
        let rms = vector::norm(&column) / count.sqrt();
        column.par_iter_mut().zip(samples.par_iter_mut()).for_each(|(value, sample)| {
            *value /= rms;
            sample[index] = *value;
        });
        columns.push(column);
    }
}

pub(super) enum Ions {
    Drawn(Distribution),
    /// Each with the time by which it starts after the first.
    Listed(Vec<(Motion, f64)>),
}

pub(super) struct Bunch {
    /// The ion about which the others are drawn, or the centroid of a list.
    pub reference: Motion,
    pub direction: DVec3,
    pub ions: Ions,
    /// Of all the ions, without sign; 0 where the scene gives none.
    pub charge: f64,
    pub start_time: f64,
    /// By how much the reference ion starts after that.
    pub delay: f64,
    /// 1 if its first passage of the turn counter completes a turn, else 0.
    pub half_turns: u32,
    /// Whether it is one RF period of a continuous beam.
    pub continuous: bool,
}

impl Bunch {
    pub fn count(&self) -> usize {
        match &self.ions {
            Ions::Drawn(distribution) => distribution.count,
            Ions::Listed(ions) => ions.len(),
        }
    }

    /// Ions that a plane has recorded lie on it, but for rounding, and must not cross it again.
    pub fn move_past(&mut self, plane: Boundary) {
        let Ions::Listed(ions) = &mut self.ions else { return };
        for (Motion { position, .. }, _) in ions {
            let margin = 4e-7 * (position.length() + plane.point.length()) + 1e-9;
            if plane.depth(*position).abs() < margin {
                *position += (margin - plane.depth(*position)) * plane.normal;
            }
        }
    }

    /// Has a continuous beam start from one place over its `period`, rather than at one time along a straight line.
    pub fn stagger(&mut self, period: f64) {
        if let Ions::Drawn(drawn) = &mut self.ions {
            (drawn.period, drawn.duration, self.continuous) = (Some(0.0), period, false);
            (self.start_time, self.delay) = (self.start_time - period / 2.0, period / 2.0);
        }
    }

    /// By how much the last ion starts after the first.
    pub fn duration(&self) -> f64 {
        match &self.ions {
            Ions::Drawn(drawn) => drawn.duration,
            Ions::Listed(ions) => ions.iter().map(|ion| ion.1).fold(0.0, f64::max),
        }
    }

    pub fn particles(&self, species: &Species, clock: &Clock) -> Vec<Particle> {
        let Motion { position, momentum } = self.reference;
        match &self.ions {
            Ions::Drawn(drawn) => {
                let ions = drawn.ions(species, position, self.direction, species.energy(momentum.length()));
                let delay = |index: usize| drawn.duration * (index as f64 + 0.5) / drawn.count as f64;
                ions.into_par_iter()
                    .enumerate()
                    .map(|(index, motion)| Particle { motion, ..self.starting(delay(index), clock) })
                    .collect()
            }
            Ions::Listed(ions) => {
                ions.iter().map(|&(motion, delay)| Particle { motion, ..self.starting(delay, clock) }).collect()
            }
        }
    }

    /// The reference ion, if it started after `delay`.
    pub fn starting(&self, delay: f64, clock: &Clock) -> Particle {
        let ticks = clock.ticks(0, delay / clock.step);
        Particle {
            motion: self.reference,
            fate: if ticks > 0 { WAITING } else { ALIVE },
            half_turns: self.half_turns,
            ticks,
        }
    }

    /// No ion starts with much more than this.
    pub fn top_energy(&self, species: &Species) -> f64 {
        let energy = |ion: &Motion| species.energy(ion.momentum.length());
        match &self.ions {
            Ions::Drawn(drawn) => energy(&self.reference) + 7.0 * drawn.energy_spread,
            Ions::Listed(ions) => ions.iter().map(|ion| energy(&ion.0)).fold(0.0, f64::max),
        }
    }
}
