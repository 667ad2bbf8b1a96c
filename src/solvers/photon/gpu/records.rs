//! The uniform buffers. Twin: `shaders/photon/bindings.wgsl`, which explains each field.

use glam::{DMat3, DVec3};

use super::tables::Tables;
use crate::gpu::record;
use crate::numerics::random::words;
use crate::solvers::photon::beam::Spread;
use crate::solvers::photon::geometry::solid::{Form, Profile, Solid};
use crate::solvers::photon::model::Model;
use crate::solvers::photon::tally::layout::Placement;
use crate::solvers::photon::tally::{self, Coordinate, Event, TallyAxis};

pub(super) const BOX: u32 = 0;
pub(super) const SLAB: u32 = 1;
pub(super) const QUADRIC: u32 = 2;
pub(super) const MAX_QUEUES: usize = 32;
pub(super) const ANY_FACE: u32 = u32::MAX;

type Matrix = [[f32; 4]; 3];

record! {
    struct Piece {
        first_history: [u32; 2],
        histories: u32,
        chunk: u32,
        steps: u32,
        lanes: u32,
        two: u32,
        queues: u32,
    }

    struct Scene {
        beam_frame: Matrix,
        beam_position: [f32; 3],
        spectrum_pieces: u32,
        beam_shape: [f32; 4],
        seed: [u32; 2],
        energy_scale: f32,
        weight_scale: f32,
        collision_limit: u32,
        intervals: u32,
        last_edge: f32,
        edge_count: u32,
        spectrum_base: u32,
        air_kerma_base: u32,
        edges_base: u32,
        edges_below_base: u32,
    }

    struct Body {
        to_local: Matrix,
        low: [f32; 3],
        form: u32,
        high: [f32; 3],
        a: f32,
        center: [f32; 3],
        b: f32,
        unused: [f32; 3],
        c: f32,
    }

    struct Axis {
        directions: [f32; 3],
        radial: u32,
        first_edge: f32,
        per_width: f32,
        count: u32,
        stride: u32,
        unused: [u32; 3],
        edges_base: u32,
    }

    struct Tally {
        to_local: Matrix,
        center: [f32; 3],
        scale: f32,
        mesh: [Axis; 3],
        energy: Axis,
        source_energy: Axis,
        first_bin: u32,
        first_extra: u32,
        body_stride: u32,
        process_stride: u32,
        first_region: u32,
        regions: u32,
        score: u32,
        face: u32,
        broadening: [f32; 2],
        first_column: u32,
        unused: u32,
    }

    struct Status {
        claimed: [[u32; 32]; MAX_QUEUES],
        finished: u32,
        loops_cut: u32,
    }
}

fn vector(vector: DVec3) -> [f32; 3] {
    vector.as_vec3().into()
}

fn matrix(matrix: DMat3) -> Matrix {
    std::array::from_fn(|column| matrix.col(column).as_vec3().extend(0.0).into())
}

impl Scene {
    pub fn new(model: &Model, tables: &mut Tables) -> Self {
        let beam_shape = match model.beam.spread {
            Spread::Pencil => DVec3::ZERO,
            Spread::Cone { t_max } => DVec3::splat(t_max),
            Spread::Pyramid { tangents } => {
                let quarter = std::f64::consts::PI * model.beam.solid_angle_fraction().unwrap_or_default();
                DVec3::new(quarter, 1.0 / tangents.y.atan().sin(), tangents.y)
            }
            Spread::Disc { radius } => DVec3::splat(radius),
            Spread::Rectangle { size } => size.extend(0.0),
        };
        let (grid, spectrum) = (&model.grid, &model.setup.source.spectrum);
        Self {
            beam_frame: matrix(model.beam.frame),
            beam_position: vector(model.beam.position - model.origin()),
            spectrum_pieces: spectrum.pieces.len() as u32,
            beam_shape: beam_shape.as_vec3().extend(0.0).into(),
            seed: words(model.setup.seed),
            energy_scale: model.layout.energy_scale as f32,
            weight_scale: model.layout.weight_scale as f32,
            collision_limit: model.collision_limit(),
            intervals: grid.intervals.len() as u32,
            last_edge: grid.edges.last().map_or(0.0, |&edge| edge as f32),
            edge_count: grid.edges.len() as u32,
            spectrum_base: tables.add_spectrum(spectrum),
            air_kerma_base: tables.add_lines(&model.air_kerma),
            edges_base: tables.add_floats(grid.edges.iter().copied()),
            edges_below_base: tables.add_words(grid.edges_below_cells().map(|count| count as u32)),
        }
    }
}

impl Body {
    /// `origin` is the world's point that the kernels call zero.
    pub fn new(solid: &Solid, origin: DVec3) -> Self {
        let shift = solid.to_local.transform_point3(origin);
        // Expanded about its middle, where the coefficients are smallest.
        let center = solid.bounds.center();
        let (form, Profile { a, b, c }) = match solid.form {
            Form::Box => (BOX, Profile::default()),
            Form::Slab => (SLAB, Profile::default()),
            Form::Quadric(profile) => (QUADRIC, profile.about(center.z)),
        };
        Self {
            to_local: matrix(solid.to_local.matrix3),
            low: vector(solid.planes.low - shift),
            form,
            high: vector(solid.planes.high - shift),
            a: a as f32,
            center: vector(center - shift),
            b: (b / 2.0) as f32,
            unused: [0.0; 3],
            c: c as f32,
        }
    }
}

impl Tally {
    /// In the order of their events.
    pub fn all(model: &Model, tables: &mut Tables) -> Vec<Self> {
        let mut tallies: Vec<_> = model.setup.tallies.iter().zip(&model.layout.tallies).collect();
        tallies.sort_by_key(|(tally, _)| tally.score.event());
        tallies.into_iter().map(|(tally, placement)| Self::new(model, tally, placement, tables)).collect()
    }

    fn new(model: &Model, tally: &tally::Tally, placement: &Placement, tables: &mut Tables) -> Self {
        let shift = tally.to_local.transform_point3(model.origin());
        let mut axis = |axis: Option<&TallyAxis>| {
            axis.map(|axis| Axis::new(axis, tally.stride(axis.coordinate), shift, tables)).unwrap_or_default()
        };
        let bodies = model.setup.bodies.len();
        let takes_surroundings = !tally.is_within_bodies() && tally.score.event() != Event::Escape;
        let regions = tally.regions(bodies + usize::from(takes_surroundings));
        let broadening = tally.broadening.unwrap_or_default();
        Self {
            to_local: matrix(tally.to_local.matrix3),
            center: vector(-shift),
            scale: placement.scale as f32,
            mesh: std::array::from_fn(|i| axis(tally.spatial_axes().nth(i))),
            energy: axis(tally.axis(Coordinate::Energy)),
            source_energy: axis(tally.axis(Coordinate::SourceEnergy)),
            first_bin: placement.first_bin as u32,
            first_extra: placement.first_extra as u32,
            body_stride: tally.stride(Coordinate::Body) as u32,
            process_stride: tally.stride(Coordinate::Process) as u32,
            first_region: regions.start as u32,
            regions: regions.len() as u32,
            score: tally.score as u32,
            face: tally.face.map_or(ANY_FACE, |face| face as u32),
            broadening: [broadening.variance as f32, broadening.per_energy as f32],
            first_column: placement.first_column as u32,
            unused: 0,
        }
    }
}

impl Axis {
    fn new(axis: &TallyAxis, stride: usize, shift: DVec3, tables: &mut Tables) -> Self {
        let coordinate = axis.coordinate;
        // The edges move, in f64, instead of every position, in f32.
        let offset = if coordinate.is_radial() { 0.0 } else { coordinate.of(shift) };
        Self {
            directions: vector(coordinate.directions()),
            radial: coordinate.is_radial().into(),
            first_edge: (axis.edges[0] - offset) as f32,
            per_width: axis.even_width().map_or(0.0, |width| (1.0 / width) as f32),
            count: axis.len() as u32,
            stride: stride as u32,
            unused: [0; 3],
            edges_base: tables.add_floats(axis.edges.iter().map(|edge| edge - offset)),
        }
    }
}
