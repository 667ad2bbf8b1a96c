//! Scoring. Twins: `shaders/photon/tally.wgsl` and `track_length.wgsl`.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::DVec3;

use super::Photon;
use crate::numerics::random::Random;
use crate::solvers::photon::geometry::{Ray, Segment};
use crate::solvers::photon::model::Model;
use crate::solvers::photon::tally::layout::{Counter, Extra, Layout, MAX_TRACK_COUNTS, Placement};
use crate::solvers::photon::tally::{Coordinate, Event, FULL_ENERGY_TOLERANCE, Score, Tally, TallyAxis};

/// So many sums are gathered by each thread for itself, since all threads want them.
const LOCAL_BINS: usize = 2048;

/// What decides the bin of an event.
#[derive(Clone, Copy, Default)]
struct Sample {
    position: DVec3,
    region: usize,
    energy: f64,
    process: usize,
}

pub(super) struct Scorer<'a> {
    model: &'a Model,
    /// Empty to score nothing.
    shared: &'a [AtomicU64],
    local: Vec<u64>,
    /// What this history has left in each tally's detector.
    pulses: Vec<f64>,
    source_energy: f64,
}

impl Drop for Scorer<'_> {
    fn drop(&mut self) {
        for (shared, &local) in self.shared.iter().zip(&self.local).filter(|(_, local)| **local > 0) {
            shared.fetch_add(local, Ordering::Relaxed);
        }
    }
}

impl<'a> Scorer<'a> {
    pub fn new(model: &'a Model, shared: &'a [AtomicU64]) -> Self {
        let local = vec![0; shared.len().min(LOCAL_BINS)];
        Self { model, shared, local, pulses: vec![0.0; model.setup.tallies.len()], source_energy: 0.0 }
    }

    fn add(&mut self, bin: usize, counts: f64, dither: f64) {
        let counts = (counts + dither) as u64;
        if let Some(local) = self.local.get_mut(bin) {
            *local += counts;
        } else if let Some(shared) = self.shared.get(bin) {
            shared.fetch_add(counts, Ordering::Relaxed);
        }
    }

    pub fn count(&mut self, counter: Counter) {
        self.add(counter as usize, 1.0, 0.0);
    }

    pub fn energy(&mut self, bin: usize, energy: f64, random: &Random) {
        self.add(bin, energy * self.model.layout.energy_scale, random.dither());
    }

    pub fn begin_history(&mut self, energy: f64, random: &Random) {
        self.source_energy = energy;
        self.energy(Counter::Emitted as usize, energy, random);
        for (tally, placement) in self.model.setup.tallies.iter().zip(&self.model.layout.tallies) {
            if let Some(column) = tally.axis(Coordinate::SourceEnergy).and_then(|axis| axis.bin(energy)) {
                self.add(placement.first_column + column, 1.0, 0.0);
            }
        }
    }

    /// The tallies of `event` that take `region`, with their indices.
    fn tallies(&self, event: Event, region: usize) -> impl Iterator<Item = (usize, &'a Tally, Placement)> + use<'a> {
        let model = self.model;
        let in_body = region < model.setup.bodies.len();
        let takes = move |tally: &Tally| tally.body.map_or(in_body || !tally.is_within_bodies(), |body| body == region);
        let all =
            model.setup.tallies.iter().enumerate().map(|(index, tally)| (index, tally, model.layout.tallies[index]));
        all.filter(move |(_, tally, _)| tally.score.event() == event && takes(tally))
    }

    fn score(&mut self, tally: &Tally, placement: Placement, sample: Sample, amount: f64, random: &Random) {
        let point = tally.to_local.transform_point3(sample.position);
        let bin = tally.axes.iter().try_fold(0, |bin, axis| {
            let value = match axis.coordinate {
                Coordinate::Body => self.model.setup.bodies[sample.region].listed as f64,
                Coordinate::Energy => sample.energy,
                Coordinate::SourceEnergy => self.source_energy,
                Coordinate::Process => sample.process as f64,
                spatial => spatial.of(point),
            };
            Some(bin * axis.len() + axis.bin(value)?)
        });
        let bin = bin.map_or(placement.first_extra + Extra::Outside as usize, |bin| placement.first_bin + bin);
        self.add(bin, amount * placement.scale, random.dither());
    }

    pub fn deposit(&mut self, photon: &Photon, process: usize, energy: f64, random: &Random) {
        let Some(region) = photon.region else { return };
        self.energy(Layout::FIRST_REGION + region, photon.weight * energy, random);
        let sample = Sample { position: photon.ray.origin, region, energy, process };
        for (_, tally, placement) in self.tallies(Event::Deposit, region) {
            let amount = match tally.score {
                Score::Events => 1.0,
                Score::Dose => energy * self.model.setup.specific_volume(region),
                _ => energy,
            };
            self.score(tally, placement, sample, photon.weight * amount, random);
        }
        for (index, ..) in self.tallies(Event::Pulse, region) {
            self.pulses[index] += energy;
        }
    }

    /// `photon` leaves for good along `segments`.
    pub fn escape(&mut self, photon: &Photon, segments: &[Segment], random: &Random) {
        let (setup, weight_counts) = (&self.model.setup, photon.weight * self.model.layout.weight_scale);
        self.energy(Counter::Escaped as usize, photon.weight * photon.energy, random);
        let last = segments.iter().rfind(|segment| segment.region < setup.bodies.len());
        let last = last.map(|segment| (segment.region, segment.end)).or(photon.region.map(|region| (region, 0.0)));
        let Some((region, distance)) = last else {
            return self.add(Counter::Missed as usize, weight_counts, random.dither());
        };
        if photon.collisions == 0 {
            self.add(Counter::Uncollided as usize, weight_counts, random.dither());
        }
        let sample = Sample { position: photon.ray.at(distance), region, energy: photon.energy, process: 0 };
        for (_, tally, placement) in self.tallies(Event::Escape, region) {
            if tally.face.is_none_or(|face| face == setup.solids[region].face(sample.position)) {
                let amount = if tally.score == Score::Escape { 1.0 } else { photon.energy };
                self.score(tally, placement, sample, photon.weight * amount, random);
            }
        }
    }

    /// The weight of `photon` is that at the start of `segment`, and falls off with `mu` along it.
    pub fn track(&mut self, photon: &Photon, segment: Segment, mu: f64, random: &Random) {
        for (_, tally, placement) in self.tallies(Event::Track, segment.region) {
            let response = match tally.score {
                Score::AirKerma => self.model.grid.locate(photon.energy).read(&self.model.air_kerma),
                _ => 1.0,
            };
            let to_local = tally.to_local;
            let ray = Ray {
                origin: to_local.transform_point3(photon.ray.origin),
                direction: to_local.transform_vector3(photon.ray.direction),
            };
            let mut cuts: Vec<f64> = tally.spatial_axes().flat_map(|axis| crossings(axis, &ray)).collect();
            cuts.retain(|cut| (segment.start..segment.end).contains(cut));
            cuts.extend([segment.start, segment.end]);
            cuts.sort_by(f64::total_cmp);
            for &[start, end] in cuts.array_windows() {
                let middle = (start + end) / 2.0;
                if tally.spatial_axes().any(|axis| axis.bin(axis.coordinate.of(ray.at(middle))).is_none()) {
                    continue;
                }
                let length = if mu > 0.0 { -(-mu * (end - start)).exp_m1() / mu } else { end - start };
                let mut amount = photon.weight * (-mu * (start - segment.start)).exp() * length * response;
                if amount * placement.scale > MAX_TRACK_COUNTS {
                    amount = MAX_TRACK_COUNTS / placement.scale;
                    self.count(Counter::Clipped);
                }
                let sample = Sample {
                    position: photon.ray.at(middle),
                    region: segment.region,
                    energy: photon.energy,
                    process: 0,
                };
                self.score(tally, placement, sample, amount, random);
            }
        }
    }

    /// Scores the pulses.
    pub fn end_history(&mut self, random: &mut Random) {
        let model = self.model;
        for (index, (tally, &placement)) in model.setup.tallies.iter().zip(&model.layout.tallies).enumerate() {
            let mut energy = std::mem::take(&mut self.pulses[index]);
            if energy == 0.0 {
                continue;
            }
            self.add(placement.first_extra + Extra::AnyEnergy as usize, placement.scale, 0.0);
            if (energy / self.source_energy - 1.0).abs() <= FULL_ENERGY_TOLERANCE {
                energy = self.source_energy;
                self.add(placement.first_extra + Extra::FullEnergy as usize, placement.scale, 0.0);
            }
            if let Some(broadening) = tally.broadening {
                let variance = broadening.variance + broadening.per_energy * energy;
                energy += (-2.0 * variance * random.uniform().ln()).sqrt() * random.on_circle().x;
            }
            self.score(tally, placement, Sample { energy, ..Sample::default() }, 1.0, random);
        }
    }
}

/// The distances at which the line of `ray` crosses an edge of `axis`.
fn crossings(axis: &TallyAxis, ray: &Ray) -> impl Iterator<Item = f64> {
    let (p, d) = (ray.origin * axis.coordinate.directions(), ray.direction * axis.coordinate.directions());
    let nearest = -p.dot(d) / d.length_squared();
    let at_edge = move |&edge: &f64| {
        if axis.coordinate.is_radial() {
            let half = ((edge * edge - (p + nearest * d).length_squared()) / d.length_squared()).sqrt();
            [nearest - half, nearest + half]
        } else {
            [(edge - p.element_sum()) / d.element_sum(), f64::NAN]
        }
    };
    axis.edges.iter().flat_map(at_edge).filter(|distance| distance.is_finite())
}
