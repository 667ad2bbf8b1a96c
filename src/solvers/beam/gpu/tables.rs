//! The machine as the tracking kernel reads it.

use std::f64::consts::TAU;

use glam::DVec3;
use rayon::prelude::*;

use super::records::{self, Monitor, Setup, floats};
use crate::scene::units::constants::SPEED_OF_LIGHT;
use crate::solvers::beam::fields::gap::Gap;
use crate::solvers::beam::fields::magnets::TINY_RADIUS;
use crate::solvers::beam::fields::maps::Map;
use crate::solvers::beam::fields::{Mount, Oscillation, Shape, Source};
use crate::solvers::beam::model::{Model, Run};
use crate::solvers::beam::particle::Clock;
use crate::solvers::beam::schedule::Leg;
use crate::solvers::beam::shapes::Boundary;
use crate::solvers::beam::surfaces::{MAX_LEAF, Surfaces};

/// What one submission can hold.
pub(super) const MAX_LEGS: usize = 64;
pub(super) const MAX_PHASES: usize = 8192;
pub(super) const STATIC: u32 = u32::MAX;
// A source's flags, below its precedence.
pub(super) const CONFINES: u32 = 1;
pub(super) const ELECTRIC: u32 = 2;
pub(super) const PRECEDENCE_SHIFT: u32 = 2;
/// Stands for no limit, which f32 shaders need not know as infinity.
const FAR: f64 = 1e15;

/// What is needed after the upload.
pub(crate) struct Tables {
    /// The columns of the schedule's phases.
    pub(super) oscillators: Vec<Oscillation>,
    step: f64,
}

#[derive(Default)]
pub(crate) struct Contents {
    pub machine: Vec<u8>,
    pub maps: Vec<[f32; 4]>,
    pub rows: Vec<[u32; 4]>,
}

fn row(vector: DVec3, word: usize) -> [u32; 4] {
    let [x, y, z] = floats(vector).map(f32::to_bits);
    [x, y, z, word as u32]
}

fn padded(values: &[f64]) -> [[f32; 4]; 3] {
    std::array::from_fn(|i| std::array::from_fn(|j| values.get(4 * i + j).map_or(0.0, |value| value.min(FAR) as f32)))
}

/// Each with 0 after it.
fn vectors(vectors: &[DVec3]) -> Vec<f64> {
    vectors.iter().flat_map(|vector| vector.extend(0.0).to_array()).collect()
}

impl Contents {
    fn add_surfaces(&mut self, surfaces: &Surfaces) {
        for node in &surfaces.nodes {
            let triangles = node.triangles.start * MAX_LEAF + node.triangles.len();
            self.rows.extend([row(node.bounds.low, node.next), row(node.bounds.high, triangles)]);
        }
        self.rows.extend(
            surfaces.triangles.iter().flat_map(|(corners, fate)| corners.map(|corner| row(corner, *fate as usize))),
        );
    }

    /// Their first row, and their number.
    fn add_rows(&mut self, rows: impl Iterator<Item = DVec3>) -> [u32; 2] {
        let first = self.rows.len();
        self.rows.extend(rows.map(|vector| row(vector, 0)));
        [first as u32, (self.rows.len() - first) as u32]
    }

    /// Each node says whether the cell that it starts has all its corners.
    fn add_map(&mut self, map: &Map) {
        let is_known = |node: &usize| map.values.get(*node).is_some_and(|value| value.is_finite());
        self.maps.par_extend(map.values.par_iter().enumerate().map(|(node, &value)| {
            let whole = map.grid.corners(node).iter().all(is_known);
            (if is_known(&node) { value } else { DVec3::ZERO }).extend(f64::from(whole)).as_vec4().to_array()
        }));
    }

    /// The parameters in the order that the shader names them, and three integers.
    fn add_shape(&mut self, shape: &Shape) -> (Vec<f64>, [usize; 3]) {
        let first = self.maps.len();
        match shape {
            Shape::Uniform(field) => (vectors(&[field.electric, field.magnetic]), [0; 3]),
            Shape::PowerLaw(own) => (vec![own.field, own.radius, own.index, own.outer_radius], [0; 3]),
            Shape::Sector(own) => (
                vec![own.field, own.flutter, own.core_radius, own.rise, own.correction, own.outer_radius],
                [own.sectors as usize, 0, 0],
            ),
            Shape::MedianPlane(own) => {
                self.maps.extend(own.coefficients.iter().map(|four| four.as_vec4().to_array()));
                (
                    vec![own.first_radius, 1.0 / own.radial_step, own.first_angle / TAU, own.symmetry as f64],
                    [first, own.radii, own.angles],
                )
            }
            Shape::Dee(own) => {
                let (count, inner_radius) = (f64::from(own.count), own.inner_radius.max(TINY_RADIUS));
                (
                    vec![own.voltage, count, own.angle / 2.0 * count / TAU, 1.0 / own.sigma, inner_radius, TAU / count],
                    [0; 3],
                )
            }
            Shape::Buncher(own) => {
                (vec![own.voltage, 1.0 / own.sigma, own.spacing, if own.gridded { 0.0 } else { -0.5 }], [0; 3])
            }
            Shape::Inflector(own) => {
                let ray = [own.height, own.twist, own.field, own.fringe / (2.0 * own.height)];
                ([&ray[..], &own.exit().extend(own.reach()).to_array(), &own.channel().to_array()].concat(), [0; 3])
            }
            Shape::Map(own) => {
                self.add_map(own);
                let ([_, y, z], grid) = (own.grid.strides(), own.grid);
                (
                    vectors(&[
                        grid.origin,
                        grid.spacing.map(|side| if side > 0.0 { 1.0 / side } else { 0.0 }),
                        grid.last(),
                    ]),
                    [first, y, z],
                )
            }
        }
    }
}

impl Tables {
    pub fn new(model: &Model, run: &Run) -> (Self, Contents) {
        let (mut tables, mut contents) = (Self { oscillators: Vec::new(), step: run.clock.step }, Contents::default());
        contents.add_surfaces(&model.surfaces);
        let mut sources: Vec<_> =
            model.fields.sources.iter().map(|source| tables.source(source, &mut contents)).collect();
        sources.extend(model.fields.gaps.iter().map(|gap| tables.gap(model, gap, &mut contents)));
        // An array cannot be empty.
        sources.push(records::Source::default());
        let (setup, monitors) = (tables.setup(model, run), monitors(run, &mut contents));
        contents.machine =
            [bytemuck::bytes_of(&setup), bytemuck::cast_slice(&sources), bytemuck::cast_slice(&monitors)].concat();
        (tables, contents)
    }

    /// Of the maps and the parts.
    pub fn bytes(model: &Model) -> usize {
        let rows = model.fields.sources.iter().map(|source| match &source.shape {
            Shape::MedianPlane(map) => map.coefficients.len(),
            Shape::Map(map) => map.values.len(),
            _ => 0,
        });
        16 * (rows.sum::<usize>() + 2 * model.surfaces.nodes.len() + 3 * model.surfaces.triangles.len())
    }

    /// Its column of the phases, and its periods a step.
    fn oscillator(&mut self, oscillation: Option<Oscillation>) -> (u32, f32) {
        let Some(oscillation) = oscillation else { return (STATIC, 0.0) };
        let column = self.oscillators.iter().position(|&known| known == oscillation).unwrap_or_else(|| {
            self.oscillators.push(oscillation);
            self.oscillators.len() - 1
        });
        (column as u32, (oscillation.frequency * self.step) as f32)
    }

    fn mount(&mut self, mount: &Mount) -> records::Source {
        let (frame, (oscillator, rate)) = (mount.to_world, self.oscillator(mount.oscillation));
        let [low, high] =
            mount.region.map_or([-FAR, FAR].map(DVec3::splat), |region| [region.low, region.high]).map(floats);
        let (origin, frame) =
            (floats(frame.translation), padded(&vectors(&[frame.x_axis, frame.y_axis, frame.z_axis])));
        records::Source { frame, origin, scale: mount.scale as f32, low, oscillator, high, rate, ..Default::default() }
    }

    fn source(&mut self, Source { mount, shape }: &Source, contents: &mut Contents) -> records::Source {
        let (parameters, [a, b, c]) = contents.add_shape(shape);
        let mut flags = CONFINES * u32::from(shape.confines());
        if let Shape::Map(map) = shape {
            flags |= (ELECTRIC * u32::from(map.grid.electric)) | (map.precedence << PRECEDENCE_SHIFT);
        }
        records::Source {
            shape: padded(&parameters),
            table: [a as u32, b as u32, c as u32, flags],
            ..self.mount(mount)
        }
    }

    fn gap(&mut self, model: &Model, gap: &Gap, contents: &mut Contents) -> records::Source {
        let ([first, rows], [from, to]) = (contents.add_rows(gap.profile.iter().map(|&row| row.into())), gap.ends());
        let voltage = gap.mount.scale * gap.voltage / model.species.rest_voltage();
        let shape = padded(&[voltage, gap.width, TAU * gap.oscillation.frequency / SPEED_OF_LIGHT, 0.0, from, to]);
        records::Source { shape, table: [first, rows, 0, 0], ..self.mount(&gap.mount) }
    }

    fn setup(&mut self, model: &Model, run: &Run) -> Setup {
        let (counter, light_step) = (run.monitors.counter.as_ref(), SPEED_OF_LIGHT * self.step);
        let (oscillator, rate) = self.oscillator(counter.map(|counter| counter.oscillation));
        Setup {
            low: floats(model.bounds.low),
            unused: 0,
            high: floats(model.bounds.high),
            light_step: light_step as f32,
            electric: (light_step / model.species.rest_voltage()) as f32,
            magnetic: (self.step * model.species.charge / model.species.mass) as f32,
            oscillator,
            rate,
            energy_range: counter.map_or([1.0; 2], |counter| counter.energy_range.map(|range| range as f32)),
            turns: run.monitors.turns() as u32,
            two: 2,
            fate_sums: run.monitors.fate_sum(0) as u32,
            cut_off_sum: run.monitors.cut_off_sum() as u32,
            loop_cap_sum: model.sums(run) as u32,
            tick_bits: run.clock.tick_bits(),
        }
    }

    pub fn steps_per_schedule(&self) -> u32 {
        (MAX_PHASES / self.oscillators.len().max(1)) as u32
    }

    /// The legs, and each oscillator's phase at each of their steps.
    pub fn schedule(&self, legs: &[Leg], clock: &Clock) -> Vec<u32> {
        let (first, last) = (legs[0].first, legs[legs.len() - 1]);
        let narrow = |leg: &Leg| records::Leg {
            first: leg.first,
            steps: leg.steps,
            kick: leg.kick as f32,
            row: leg.first - first,
        };
        let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(&Vec::from_iter(legs.iter().map(narrow)));
        words.resize(4 * MAX_LEGS, 0);
        for time in (first..last.first + last.steps).map(|step| clock.time(step.into())) {
            words.extend(self.oscillators.iter().map(|oscillation| (oscillation.turns(time) as f32).to_bits()));
        }
        words
    }
}

/// The turn counter, the probes and the planes.
fn monitors(run: &Run, contents: &mut Contents) -> Vec<Monitor> {
    let at = |plane: Boundary, radius: f64| Monitor {
        point: floats(plane.point),
        radius: radius.min(FAR) as f32,
        normal: floats(plane.normal),
        ..Default::default()
    };
    let counter =
        run.monitors.counter.as_ref().map(|counter| at(Boundary::radial(counter.outwards), counter.inner_radius));
    let probes = run.monitors.probes.iter().enumerate().map(|(number, probe)| {
        let [first_edge, edges] = contents.add_rows(probe.edges.iter().map(|&edge| edge * DVec3::X));
        Monitor {
            first_edge,
            edges,
            first_sum: run.monitors.probe_sums(number).start as u32,
            ..at(Boundary::radial(probe.outwards), 0.0)
        }
    });
    let planes = run.monitors.planes.iter().map(|plane| Monitor {
        fate: plane.fate,
        after_turns: plane.after_turns,
        ..at(plane.boundary, plane.radius)
    });
    [counter.unwrap_or_default()].into_iter().chain(probes).chain(planes).collect()
}
