//! The shader, specialised for a scene: what the scene does not use is compiled out.

use glam::DMat3;

use super::angle_table;
use super::records::{ANY_FACE, BOX, MAX_QUEUES, QUADRIC};
use crate::gpu::{Shader, wgsl};
use crate::solvers::photon::beam::Spread;
use crate::solvers::photon::geometry::FAR;
use crate::solvers::photon::geometry::solid::{Form, Solid};
use crate::solvers::photon::model::{Model, ROULETTE, STACK_SIZE};
use crate::solvers::photon::physics::attenuation::CELL_BITS;
use crate::solvers::photon::physics::{ELECTRON_MASS, MIN_ENERGY};
use crate::solvers::photon::scene::{Estimator, Fusion, Setup};
use crate::solvers::photon::tally::layout::{Counter, Extra, Layout, MAX_TRACK_COUNTS};
use crate::solvers::photon::tally::{Coordinate, Event, FULL_ENERGY_TOLERANCE, Score, Tally};

pub(super) const WORKGROUP_SIZE: u32 = 256;
/// Up to so many convex bodies keep their chords in registers.
const FEW_BODIES: usize = 6;
/// Two-word sums that fit in WebGPU's 16 KiB of workgroup memory, beside one counter.
const LOCAL_SLOTS: usize = 2040;
/// The 16-byte fields that the staged kernels hand on.
const STAGED_FIELDS: usize = 5;

pub(super) fn entries(fusion: Fusion) -> &'static [&'static str] {
    match fusion {
        Fusion::Fused => &["fused"],
        Fusion::Staged => &["generate_stage", "trace_stage", "interact_stage", "tally_stage"],
    }
}

pub(super) fn shader(model: &Model, has_fluorescence: bool, has_int64: bool) -> Shader {
    let setup = &model.setup;
    let shader = Shader::default()
        .constant("WORKGROUP_SIZE", WORKGROUP_SIZE)
        .constant("MAX_QUEUES", MAX_QUEUES)
        .constant("PULSE_FIELDS", pulse_fields(setup))
        .constant("LANE_FIELDS", lane_fields(setup))
        .constant("STAGED_FIELDS", STAGED_FIELDS)
        .wide_integers(has_int64)
        .include(wgsl!(
            "common/accumulate.wgsl",
            "common/dispatch.wgsl",
            "common/elementary.wgsl",
            "common/loop_cap.wgsl",
            "common/random.wgsl",
            "photon/bindings.wgsl",
            "photon/state.wgsl",
            "photon/materials.wgsl",
            "photon/solids.wgsl",
            "photon/bins.wgsl",
            "photon/track_length.wgsl",
            "photon/generate.wgsl",
            "photon/trace.wgsl",
            "photon/interact.wgsl",
            "photon/tally.wgsl",
        ))
        .include(match has_few_bodies(setup) {
            true => wgsl!("photon/walk_few.wgsl").to_vec(),
            false => wgsl!("photon/ring.wgsl", "photon/walk_many.wgsl").to_vec(),
        })
        .include(match setup.fusion {
            Fusion::Fused => wgsl!("photon/fused.wgsl"),
            Fusion::Staged => wgsl!("photon/staged.wgsl"),
        });
    sums(tallies(geometry(source(physics(shader, setup, has_fluorescence), model), setup), setup), model)
}

fn pulse_fields(setup: &Setup) -> usize {
    count(setup, Event::Pulse).div_ceil(4)
}

fn lane_fields(setup: &Setup) -> usize {
    5 + pulse_fields(setup)
}

/// The 16-byte fields of one lane, in `state` and in `stack`.
pub(super) fn fields(setup: &Setup) -> [usize; 2] {
    let staged = if setup.fusion == Fusion::Staged { STAGED_FIELDS } else { 0 };
    [lane_fields(setup) + staged, if setup.estimator == Estimator::Analog { 2 * STACK_SIZE } else { 0 }]
}

fn count(setup: &Setup, event: Event) -> usize {
    setup.tallies.iter().filter(|tally| tally.score.event() == event).count()
}

fn has_few_bodies(setup: &Setup) -> bool {
    setup.solids.len() <= FEW_BODIES && !setup.solids.iter().any(Solid::may_be_concave)
}

fn max_crossings(setup: &Setup) -> usize {
    setup.solids.iter().map(|solid| if solid.may_be_concave() { 4 } else { 2 }).sum()
}

/// A generous bound on the turns of all loops in one step, for devices that cap them.
pub(super) fn turns_per_step(setup: &Setup) -> usize {
    let (bodies, crossings) = (setup.bodies.len(), max_crossings(setup) + 1);
    let (per_segment, sorting) = match has_few_bodies(setup) {
        true => (bodies + 2, 0),
        false => (2 * bodies.div_ceil(32) + 3, 2 * crossings * (crossings.ilog2() as usize + 3)),
    };
    let tally = |tally: &Tally| {
        let searches = 12 + tally.axes.iter().map(|axis| axis.len().ilog2() as usize + 3).sum::<usize>();
        // Lanes in step share the budget, and cross their cells in different segments.
        let cells: usize = tally.spatial_axes().map(|axis| 2 * axis.len()).sum();
        if tally.score.event() == Event::Track {
            crossings * (searches + 20) + 20 * cells * crossings.min(8)
        } else {
            4 * searches
        }
    };
    let elements = setup.materials.iter().map(|material| material.atoms().count()).max().unwrap_or(0);
    64 + elements + sorting + 3 * crossings * per_segment + setup.tallies.iter().map(tally).sum::<usize>()
}

fn physics(shader: Shader, setup: &Setup, has_fluorescence: bool) -> Shader {
    let weighted = setup.estimator == Estimator::Weighted;
    let has_pairs = setup.source.spectrum.max_energy() > 2.0 * ELECTRON_MASS;
    shader
        .constant("WEIGHTED", weighted)
        .constant("FIXED_LENGTH", setup.max_collisions.is_some())
        .constant("HAS_FLUORESCENCE", has_fluorescence)
        .constant("HAS_PAIRS", has_pairs)
        .constant("HAS_SECONDARIES", !weighted && (has_fluorescence || has_pairs))
        .constant("STACK_SIZE", STACK_SIZE)
        .constant("ROULETTE_THRESHOLD", ROULETTE[0])
        .constant("ROULETTE_SURVIVOR", ROULETTE[1])
        .constant("ELECTRON_MASS", ELECTRON_MASS)
        .constant("MIN_ENERGY", MIN_ENERGY)
        .constant("CELL_BITS", CELL_BITS)
        .constant("ROWS_PER_OCTAVE", angle_table::ROWS_PER_OCTAVE)
        .constant("ANGLE_CELLS", angle_table::CELLS)
        .constant("ANGLE_WARP", angle_table::WARP)
        .constant("ANGLE_SCALE", angle_table::SCALE)
}

fn source(shader: Shader, model: &Model) -> Shader {
    let beam: u32 = match model.beam.spread {
        Spread::Pencil => 0,
        Spread::Cone { .. } => 1,
        Spread::Pyramid { .. } => 2,
        Spread::Disc { .. } => 3,
        Spread::Rectangle { .. } => 4,
    };
    let shader = (0_u32..)
        .zip(["PENCIL", "CONE", "PYRAMID", "DISC"])
        .fold(shader, |shader, (id, name)| shader.constant(name, id));
    let monoenergetic = matches!(model.setup.source.spectrum.pieces[..], [line] if line.low == line.high);
    shader.constant("BEAM", beam).constant("MONOENERGETIC", monoenergetic)
}

fn geometry(shader: Shader, setup: &Setup) -> Shader {
    let any = |test: fn(&Solid) -> bool| setup.solids.iter().any(test);
    shader
        .constant("FAR", FAR)
        .constant("BOX", BOX)
        .constant("QUADRIC", QUADRIC)
        .constant("BODY_COUNT", setup.bodies.len())
        .constant("RING_SIZE", max_crossings(setup).next_power_of_two())
        .constant("IN_VACUUM", setup.in_vacuum())
        .constant("SKIPS_VACUUM", setup.in_vacuum() && count(setup, Event::Track) == 0)
        .constant("ANY_BOX", any(|solid| matches!(solid.form, Form::Box)))
        .constant("ANY_QUADRIC", any(|solid| matches!(solid.form, Form::Quadric(_))))
        .constant("ANY_CONCAVE", any(Solid::may_be_concave))
        .constant("ANY_BODY_TURNED", any(|solid| solid.to_local.matrix3 != DMat3::IDENTITY))
}

fn tallies(shader: Shader, setup: &Setup) -> Shader {
    let end = |event| setup.tallies.iter().filter(|tally| tally.score.event() <= event).count();
    let any_by = |coordinate| setup.tallies.iter().any(|tally| tally.axis(coordinate).is_some());
    shader
        .constant("DEPOSITS_END", end(Event::Deposit))
        .constant("TRACKS_END", end(Event::Track))
        .constant("ESCAPES_END", end(Event::Escape))
        .constant("PULSES_END", end(Event::Pulse))
        .constant("DOSE", Score::Dose as u32)
        .constant("EVENTS", Score::Events as u32)
        .constant("AIR_KERMA", Score::AirKerma as u32)
        .constant("ESCAPE", Score::Escape as u32)
        .constant("ANY_FACE", ANY_FACE)
        .constant("FULL_ENERGY_TOLERANCE", FULL_ENERGY_TOLERANCE)
        .constant("MAX_TRACK_COUNTS", MAX_TRACK_COUNTS)
        .constant("MESH_AXES", setup.tallies.iter().map(|tally| tally.spatial_axes().count()).max().unwrap_or(0))
        .constant("ANY_BY_BODY", any_by(Coordinate::Body))
        .constant("ANY_BY_ENERGY", any_by(Coordinate::Energy))
        .constant("ANY_BY_SOURCE_ENERGY", any_by(Coordinate::SourceEnergy))
        .constant("ANY_RADIAL_MESH", any_by(Coordinate::R) || any_by(Coordinate::Radius))
        .constant(
            "ANY_UNEVEN_MESH",
            setup.tallies.iter().flat_map(Tally::spatial_axes).any(|axis| axis.even_width().is_none()),
        )
        .constant("ANY_MESH_TURNED", setup.tallies.iter().any(|tally| tally.to_local.matrix3 != DMat3::IDENTITY))
}

fn sums(shader: Shader, model: &Model) -> Shader {
    let layout = &model.layout;
    // Whole tallies come into workgroup memory while they fit; copies of the head fill the rest.
    let ends = layout.tallies.iter().map(|placement| placement.end);
    let local = ends.filter(|&end| end <= LOCAL_SLOTS).max().unwrap_or(layout.head);
    let copies = 1_usize << ((LOCAL_SLOTS - (local - layout.head)) / layout.head).min(32).ilog2();
    shader
        .constant("HOT_BINS", layout.head)
        .constant("HOT_COPIES", copies)
        .constant("LOCAL_BINS", local)
        .constant("FIRST_REGION", Layout::FIRST_REGION)
        .constant("EMITTED", Counter::Emitted as u32)
        .constant("ESCAPED", Counter::Escaped as u32)
        .constant("LEFT_OVER", Counter::LeftOver as u32)
        .constant("UNCOLLIDED", Counter::Uncollided as u32)
        .constant("MISSED", Counter::Missed as u32)
        .constant("CAPPED", Counter::Capped as u32)
        .constant("OVERFLOWED", Counter::Overflowed as u32)
        .constant("CLIPPED", Counter::Clipped as u32)
        .constant("OUTSIDE", Extra::Outside as u32)
        .constant("ANY_ENERGY", Extra::AnyEnergy as u32)
        .constant("FULL_ENERGY", Extra::FullEnergy as u32)
}
