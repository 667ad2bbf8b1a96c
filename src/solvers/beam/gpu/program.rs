//! The tracking shader, specialised for a scene.

use super::self_field::with_grid;
use super::tables::{CONFINES, ELECTRIC, MAX_LEGS, MAX_PHASES, PRECEDENCE_SHIFT, STATIC, Tables};
use crate::gpu::{Shader, wgsl};
use crate::solvers::beam::fields::Shape;
use crate::solvers::beam::fields::inflector::NEWTON_STEPS;
use crate::solvers::beam::model::{Model, Run};
use crate::solvers::beam::monitors::{LENGTH_RANGE, MOMENTUM_RANGE, TURN_SUMS};
use crate::solvers::beam::particle;
use crate::solvers::beam::surfaces::MAX_LEAF;

pub(super) const TRACK_GROUP: usize = 64;

pub(crate) fn shader(tables: &Tables, model: &Model, run: &Run, has_int64: bool, is_software: bool) -> Shader {
    let (sources, monitors) = (&model.fields.sources, &run.monitors);
    let maps =
        || sources.iter().filter_map(|source| if let Shape::Map(map) = &source.shape { Some(map) } else { None });
    let mut sectors = sources
        .iter()
        .filter_map(|source| if let Shape::Sector(own) = &source.shape { Some(own.sectors) } else { None });
    let common_sectors = sectors.next().filter(|&first| sectors.all(|other| other == first));
    let mut shader = with_grid(Shader::default(), run.space_charge.as_ref()).wide_integers(has_int64);
    for (rank, kind) in (1..).zip(["POWER_LAW", "SECTOR", "MEDIAN_PLANE", "DEE", "BUNCHER", "INFLECTOR", "MAP"]) {
        shader =
            shader.constant(&format!("FIRST_{kind}"), sources.partition_point(|source| source.shape.rank() < rank));
    }
    shader
        .constant("WORKGROUP_SIZE", TRACK_GROUP)
        .constant("SOURCES", sources.len())
        .constant("GAPS", model.fields.gaps.len())
        .constant("OSCILLATORS", tables.oscillators.len())
        .constant("BOXES", model.surfaces.nodes.len())
        .constant("PROBES", monitors.probes.len())
        .constant("PLANES", monitors.planes.len())
        .constant("COUNTS_TURNS", monitors.counter.is_some())
        .constant("SPACE_CHARGE", run.space_charge.is_some())
        .constant("LATECOMERS", run.bunch.duration() > 0.0)
        .constant("PLACED", sources.iter().any(|source| source.mount.to_world != glam::DAffine3::IDENTITY))
        .constant("REGIONS", model.fields.mounts().any(|mount| mount.region.is_some()))
        .constant("PRECEDENCES", maps().any(|map| map.precedence > 0))
        .constant("AXISYMMETRIC_MAPS", maps().any(|map| map.grid.axisymmetric))
        .constant("COMMON_SECTORS", common_sectors.unwrap_or(0))
        .constant("CHECK_LOOPS", is_software)
        .constant("MAX_LEGS", MAX_LEGS)
        .constant("MAX_PHASES", MAX_PHASES)
        .constant("MAX_LEAF", MAX_LEAF)
        .constant("STATIC", STATIC)
        .constant("CONFINES", CONFINES)
        .constant("ELECTRIC", ELECTRIC)
        .constant("PRECEDENCE_SHIFT", PRECEDENCE_SHIFT)
        .constant("NEWTON_STEPS", NEWTON_STEPS)
        .constant("MEETING_STEPS", particle::MEETING_STEPS)
        .constant("TURN_SUMS", TURN_SUMS)
        .constant("LENGTH_RANGE", LENGTH_RANGE)
        .constant("MOMENTUM_RANGE", MOMENTUM_RANGE)
        .constant("LEFT_FIELD", particle::LEFT_FIELD)
        .constant("OUT_OF_BOUNDS", particle::OUT_OF_BOUNDS)
        .constant("STOPPED_IN_GAP", particle::STOPPED_IN_GAP)
        .constant("FIRST_PART", particle::FIRST_PART)
        .constant("WAITING", particle::WAITING)
        .constant("RECORDED", particle::RECORDED)
        .include(if is_software { wgsl!("beam/machine_storage.wgsl") } else { wgsl!("beam/machine_uniform.wgsl") })
        .include(wgsl!("common/dispatch.wgsl", "common/elementary.wgsl", "common/loop_cap.wgsl", "beam/particle.wgsl"))
        .include(wgsl!(
            "beam/machine.wgsl",
            "beam/trilinear.wgsl",
            "beam/fields.wgsl",
            "beam/magnets.wgsl",
            "beam/maps.wgsl"
        ))
        .include(wgsl!("beam/electrodes.wgsl", "beam/inflector.wgsl", "beam/piece.wgsl", "beam/gaps.wgsl"))
        .include(wgsl!("beam/losses.wgsl", "beam/monitors.wgsl", "beam/gather.wgsl", "beam/track.wgsl"))
}
