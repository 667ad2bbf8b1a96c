//! One collision. Twin: `shaders/photon/interact.wgsl`.

use glam::{DVec3, DVec4};

use super::{Photon, Worker};
use crate::numerics::random::Random;
use crate::scene::frame_along;
use crate::solvers::photon::beam::tilted;
use crate::solvers::photon::geometry::Ray;
use crate::solvers::photon::model::{ROULETTE, STACK_SIZE};
use crate::solvers::photon::physics::angles::Scattering;
use crate::solvers::photon::physics::material::Material;
use crate::solvers::photon::physics::{ELECTRON_MASS, MIN_ENERGY};
use crate::solvers::photon::scene::Estimator;
use crate::solvers::photon::tally::layout::Counter;

// The channels of an attenuation coefficient. Less one, they number the tallies' processes.
const RAYLEIGH: usize = 0;
const COMPTON: usize = 1;
const PHOTO: usize = 2;
const PAIR: usize = 3;

/// An index in proportion to `weights`, which add up to `total`; `None` for what they leave over.
fn choose(weights: impl IntoIterator<Item = f64>, total: f64, random: &mut Random) -> Option<usize> {
    let mut left = random.uniform() * total;
    weights.into_iter().position(|weight| {
        left -= weight;
        left < 0.0
    })
}

/// The X-rays of one photoeffect, hardest first.
fn x_rays(material: &Material, energy: f64, random: &mut Random) -> Vec<f64> {
    let rates = || material.atoms().map(|(element, atoms)| atoms * element.photo(energy));
    let element = choose(rates(), rates().sum(), random).and_then(|index| material.atoms().nth(index));
    let Some((element, _)) = element else { return Vec::new() };
    let shell = choose(element.vacancies(energy).map(|vacancy| vacancy.1), 1.0, random);
    let mut vacancy = shell.and_then(|index| element.vacancies(energy).nth(index)).map(|vacancy| vacancy.0);
    let mut x_rays = Vec::new();
    while let Some(transitions) = vacancy.map(|shell| &element.record.relaxation[shell]) {
        let Some(index) = choose(transitions.iter().map(|transition| transition.probability), 1.0, random) else {
            break;
        };
        x_rays.extend(Some(transitions[index].energy).filter(|&energy| energy >= MIN_ENERGY));
        vacancy = transitions[index].vacancy.as_deref();
    }
    x_rays.sort_by(|a, b| b.total_cmp(a));
    x_rays
}

impl Photon {
    fn heading(self, direction: DVec3, energy: f64) -> Self {
        Self { ray: Ray { direction, ..self.ray }, energy, ..self }
    }
}

impl Worker<'_> {
    /// Scores the deposits, and returns the photon to go on with.
    pub(super) fn interact(&mut self, mut photon: Photon) -> Option<Photon> {
        let region = photon.region?;
        let mu = self.model.grid.locate(photon.energy).read(&self.model.medium(region).attenuation).max(DVec4::ZERO);
        let shares = mu / mu.element_sum();
        photon.collisions += 1;
        let next = match self.model.setup.estimator {
            Estimator::Analog => self.collide_analog(photon, region, shares),
            Estimator::Weighted => self.collide_weighted(photon, region, shares),
        };
        next.filter(|next| !self.truncate(next))
    }

    fn collide_analog(&mut self, photon: Photon, region: usize, shares: DVec4) -> Option<Photon> {
        match choose(shares.to_array(), 1.0, &mut self.random).unwrap_or(COMPTON) {
            PHOTO => {
                let mut x_rays = x_rays(self.model.setup.material(region), photon.energy, &mut self.random);
                let softest = x_rays.pop();
                let mut deposit = photon.energy - softest.unwrap_or(0.0);
                for energy in x_rays {
                    let x_ray = photon.heading(self.random.on_sphere(), energy);
                    deposit -= if self.push(x_ray) { energy } else { 0.0 };
                }
                self.deposit(&photon, PHOTO, deposit);
                softest.map(|energy| photon.heading(self.random.on_sphere(), energy))
            }
            PAIR => {
                let axis = self.random.on_sphere();
                let photons = if self.push(photon.heading(-axis, ELECTRON_MASS)) { 2.0 } else { 1.0 };
                self.deposit(&photon, PAIR, photon.energy - photons * ELECTRON_MASS);
                Some(photon.heading(axis, ELECTRON_MASS))
            }
            channel => self.scatter(photon, region, channel),
        }
    }

    /// Both absorbing channels deposit, by their shares. One photon goes on, for all that leave.
    fn collide_weighted(&mut self, mut photon: Photon, region: usize, shares: DVec4) -> Option<Photon> {
        if photon.collisions == 1 {
            self.first_weight = photon.weight;
        }
        let x_rays = x_rays(self.model.setup.material(region), photon.energy, &mut self.random);
        for (channel, emitted) in [(PHOTO, x_rays.iter().sum()), (PAIR, 2.0 * ELECTRON_MASS)] {
            self.deposit(
                &Photon { weight: photon.weight * shares[channel], ..photon },
                channel,
                photon.energy - emitted,
            );
        }
        let yields = shares * DVec4::new(1.0, 1.0, x_rays.len() as f64, 2.0);
        photon.weight *= yields.element_sum();
        let mut next = match choose(yields.to_array(), yields.element_sum(), &mut self.random)? {
            PHOTO => {
                photon.heading(self.random.on_sphere(), x_rays[(self.random.uniform() * x_rays.len() as f64) as usize])
            }
            PAIR => photon.heading(self.random.on_sphere(), ELECTRON_MASS),
            channel => self.scatter(photon, region, channel)?,
        };
        let [threshold, survivor] = ROULETTE.map(|share| share * self.first_weight);
        if self.model.setup.max_collisions.is_none() && next.weight < threshold {
            next.weight = (self.random.uniform() * survivor < next.weight).then_some(survivor)?;
        }
        Some(next)
    }

    fn scatter(&mut self, photon: Photon, region: usize, channel: usize) -> Option<Photon> {
        let scattering = if channel == RAYLEIGH { Scattering::Rayleigh } else { Scattering::Compton };
        let t = self.model.medium(region).angles.as_ref()?.sample(scattering, photon.energy, &mut self.random);
        let mut energy = photon.energy;
        if channel == COMPTON {
            energy =
                Some(energy / (1.0 + energy / ELECTRON_MASS * t)).filter(|&left| left >= MIN_ENERGY).unwrap_or(0.0);
            self.deposit(&photon, COMPTON, photon.energy - energy);
        }
        let direction = (frame_along(photon.ray.direction) * tilted(t, &mut self.random)).normalize();
        (energy > 0.0).then(|| photon.heading(direction, energy))
    }

    fn deposit(&mut self, photon: &Photon, channel: usize, energy: f64) {
        if energy > 0.0 && photon.weight > 0.0 {
            self.scorer.deposit(photon, channel - 1, energy, &self.random);
        }
    }

    /// Returns whether the secondary leaves the collision.
    fn push(&mut self, secondary: Photon) -> bool {
        if self.truncate(&secondary) {
            return true;
        }
        let has_room = self.stack.len() < STACK_SIZE;
        if has_room {
            self.stack.push(secondary)
        } else {
            self.scorer.count(Counter::Overflowed)
        }
        has_room
    }

    /// Ends a photon at the limit on collisions, and returns whether it did.
    fn truncate(&mut self, photon: &Photon) -> bool {
        let at_limit = photon.collisions >= self.model.collision_limit();
        if at_limit {
            if self.model.setup.max_collisions.is_none() {
                self.scorer.count(Counter::Capped);
            }
            self.scorer.energy(Counter::LeftOver as usize, photon.weight * photon.energy, &self.random);
        }
        at_limit
    }
}
