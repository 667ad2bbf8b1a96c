//! The angles of Rayleigh and Compton scattering, as t = 1 - cos θ, which keeps small ones.
//!
//! With k = E/mc², r = 1/(1 + k t) and x² = (E/hc)² t/2, the densities in t are
//! (1 + cos²θ) F(x)² and r² (r + 1/r - sin²θ) S(x). There is no Doppler broadening.

use super::data::{DATA, ElementRecord};
use super::material::Material;
use super::{ELECTRON_MASS, HC};
use crate::numerics::random::Random;
use crate::numerics::spline::interval;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scattering {
    Rayleigh,
    Compton,
}

/// A function of x² that is a power law between the nodes of the data, which are even in ln x.
struct PowerLaws {
    first_node: f64,
    step: f64,
    logs: Vec<f64>,
    /// The power of x² below the first node.
    low_power: f64,
}

impl PowerLaws {
    fn new(material: &Material, per_atom: impl Fn(&ElementRecord, usize) -> f64, low_power: f64) -> Self {
        let x = &DATA.x;
        let total: f64 = material.atoms().map(|(_, atoms)| atoms).sum();
        let mean =
            |i| material.atoms().map(|(element, atoms)| atoms / total * per_atom(element.record, i)).sum::<f64>();
        Self {
            first_node: 2.0 * x[0].ln(),
            step: 2.0 * (x[x.len() - 1] / x[0]).ln() / (x.len() - 1) as f64,
            // The far tail of F is tabulated as zero.
            logs: (0..x.len()).map(|i| mean(i).max(1e-40).ln()).collect(),
            low_power,
        }
    }

    fn at(&self, log_x2: f64) -> f64 {
        let place = (log_x2 - self.first_node) / self.step;
        let i = (place as usize).min(self.logs.len() - 2);
        let slope = if place < 0.0 { self.low_power * self.step } else { self.logs[i + 1] - self.logs[i] };
        (self.logs[i] + slope * (place - i as f64)).exp()
    }

    /// From node i on, the integral over x² is `scale` (exp(`power` d) - 1), where d is the
    /// distance in ln x².
    fn integral_law(&self, i: usize) -> (f64, f64) {
        let power = 1.0 + (self.logs[i + 1] - self.logs[i]) / self.step;
        let power = if power == 0.0 { 1e-12 } else { power };
        ((self.logs[i] + self.node(i)).exp() / power, power)
    }

    fn node(&self, i: usize) -> f64 {
        self.first_node + self.step * i as f64
    }
}

/// The scattering laws of one material.
pub(crate) struct Angles {
    form_factor_squared: PowerLaws,
    scattering_function: PowerLaws,
    /// The integral of F² over x², up to each node.
    form_integral: Vec<f64>,
}

fn log_x2_max(energy: f64) -> f64 {
    2.0 * (energy / HC).ln()
}

impl Angles {
    pub fn new(material: &Material) -> Self {
        let form = PowerLaws::new(material, |record, i| record.form_factor[i].powi(2), 0.0);
        let mut form_integral = vec![(form.logs[0] + form.first_node).exp()];
        for i in 0..form.logs.len() - 1 {
            let (scale, power) = form.integral_law(i);
            form_integral.push(form_integral[i] + scale * (power * form.step).exp_m1());
        }
        let scattering_function = PowerLaws::new(material, |record, i| record.scattering_function[i], 1.0);
        Self { form_factor_squared: form, scattering_function, form_integral }
    }

    /// The density in t, not normalised, as a function of t and ln(t/2).
    pub fn density(&self, scattering: Scattering, energy: f64) -> impl Fn(f64, f64) -> f64 {
        let log_x2_max = log_x2_max(energy);
        move |t, log_half_t| {
            let (sin2, log_x2) = (t * (2.0 - t), log_x2_max + log_half_t);
            let r = 1.0 / (1.0 + energy / ELECTRON_MASS * t);
            match scattering {
                Scattering::Rayleigh => (2.0 - sin2) * self.form_factor_squared.at(log_x2),
                Scattering::Compton => r * (r * r + 1.0 - r * sin2) * self.scattering_function.at(log_x2),
            }
        }
    }

    /// Draws t by rejection, with no approximation.
    pub fn sample(&self, scattering: Scattering, energy: f64, random: &mut Random) -> f64 {
        match scattering {
            Scattering::Rayleigh => self.sample_rayleigh(energy, random),
            Scattering::Compton => self.sample_compton(energy, random),
        }
    }

    /// Draws x² from F², and accepts it with (1 + cos²θ)/2.
    fn sample_rayleigh(&self, energy: f64, random: &mut Random) -> f64 {
        let (form, integral, log_x2_max) = (&self.form_factor_squared, &self.form_integral, log_x2_max(energy));
        let last = ((log_x2_max - form.first_node) / form.step) as usize;
        let (scale, power) = form.integral_law(last);
        let total = integral[last] + scale * (power * (log_x2_max - form.node(last))).exp_m1();
        loop {
            let area = random.uniform() * total;
            let log_x2 = if area < integral[0] {
                area.ln() - form.logs[0]
            } else {
                let i = interval(integral, area);
                let (scale, power) = form.integral_law(i);
                form.node(i) + ((area - integral[i]) / scale).ln_1p() / power
            };
            let t = (2.0 * (log_x2 - log_x2_max).exp()).min(2.0);
            if 2.0 * random.uniform() < 2.0 - t * (2.0 - t) {
                return t;
            }
        }
    }

    /// Draws r from 1/r + r, and accepts it with [1 - r sin²θ/(1 + r²)] S(x)/S(x_max).
    fn sample_compton(&self, energy: f64, random: &mut Random) -> f64 {
        let (k, log_x2_max) = (energy / ELECTRON_MASS, log_x2_max(energy));
        let r_min = 1.0 / (1.0 + 2.0 * k);
        let (reciprocal_area, linear_area) = (-r_min.ln(), (1.0 - r_min * r_min) / 2.0);
        let s_max = self.scattering_function.at(log_x2_max);
        loop {
            let r = if random.uniform() * (reciprocal_area + linear_area) < reciprocal_area {
                (-reciprocal_area * random.uniform()).exp()
            } else {
                (1.0 - 2.0 * linear_area * random.uniform()).sqrt()
            };
            let t = ((1.0 - r) / (k * r)).min(2.0);
            let binding = self.scattering_function.at(log_x2_max + (t / 2.0).ln()) / s_max;
            if random.uniform() < (1.0 - r * t * (2.0 - t) / (1.0 + r * r)) * binding {
                return t;
            }
        }
    }
}
