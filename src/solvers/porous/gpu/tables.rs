//! The shader for a reactor, and what it reads.

use bytemuck::{Pod, cast_slice};

use crate::gpu::{Shader, record, wgsl};
use crate::numerics::fixed::Quantum;
use crate::numerics::grid::Line;
use crate::numerics::structured::gpu::plane;
use crate::solvers::porous::model::{self, Reactor, Step};
use crate::solvers::porous::properties::DIFFUSION_TEMPERATURE;
use crate::solvers::porous::state::{
    LEAST_PRESSURE, MOST_OVERPRESSURE, OXYGEN, OXYGEN_LEEWAY, PRESSURE, PROBED, SOLID, TEMPERATURES,
};

pub(super) const WORKGROUP_SIZE: usize = 256;
/// The values of a survey in a record. Four counts of cycles follow, and then the flows.
pub(super) const SURVEYED: usize = 12;
pub(super) const FLOWS: usize = SURVEYED + 4;
/// The code of the gravest fault: that the first solve failed. Each solve has two.
pub(super) const UNSOLVED: u32 = 8;
/// The powers of two that each field is counted in.
pub(super) const QUANTA: [i32; 6] = [-44, -44, -60, -60, -35, -44];
const MAX_SURVEY_GROUPS: usize = 512;

record! {
    struct Air {
        temperature: f32,
        gravity: f32,
        gas_constant: f32,
        specific_heat: f32,
        conductivity: f32,
        sutherland_coefficient: f32,
        sutherland_temperature: f32,
        most_oxygen: f32,
    }

    struct Bed {
        porosity: f32,
        porosity_gain: f32,
        permeability: f32,
        added_mass: f32,
        heat_exchange: f32,
        conductivity: f32,
        diffusivity: f32,
        capacity: f32,
        capacity_gain: f32,
        fuel: f32,
        gas_release: f32,
        oxygen_use: f32,
        heat_release: f32,
        ln_rate: f32,
        activation_temperature: f32,
        grain: f32,
    }

    struct Span {
        centre: f32,
        depth: f32,
        measure: f32,
        girths: [f32; 2],
        pressure: f32,
        density: f32,
    }

    struct Source {
        first: [u32; 2],
        end: [u32; 2],
    }

    struct Probe {
        cells: [u32; 4],
        weights: [f32; 4],
    }

    struct Condition {
        is_open: u32,
        pressure: [u32; 2],
        flux: f32,
        temperature: f32,
        oxygen: f32,
        oxygen_transfer: f32,
        heat_flux: f32,
        heat_transfer: f32,
        ambient: f32,
    }
}

/// A record with these fields of `source` in f32, and those after the semicolon as they are given.
macro_rules! narrowed {
    ($name:ident, $source:expr, $($field:ident),+; $($rest:tt)*) => {
        $name { $($field: $source.$field as f32,)+ $($rest)* }
    };
}

pub(super) fn quantum(field: usize) -> Quantum {
    Quantum(2f64.powi(QUANTA[field]))
}

fn words<T: Pod>(values: impl IntoIterator<Item = T>) -> Vec<u32> {
    cast_slice(&Vec::from_iter(values)).into()
}

pub(super) fn survey_groups(reactor: &Reactor) -> usize {
    reactor.grid.cells.div_ceil(WORKGROUP_SIZE).min(MAX_SURVEY_GROUPS)
}

pub(super) fn record_length(reactor: &Reactor) -> usize {
    FLOWS + 6 * reactor.patches.len() + PROBED * reactor.probes.len()
}

fn spans(reactor: &Reactor) -> Vec<Span> {
    let lines = &reactor.grid.lines;
    let span = |axis: usize, line: &Line, position: usize| {
        let pressure = if axis + 1 == lines.len() { reactor.still_pressures[position] } else { 0.0 };
        Span {
            centre: reactor.advance_to(line.centre(position)) as f32,
            depth: line.depth(position) as f32,
            measure: line.measure(position) as f32,
            girths: [0, 1].map(|edge| line.girth(line.edges[position + edge]) as f32),
            pressure: pressure as f32,
            density: (pressure / (reactor.air.gas_constant * reactor.air.temperature)) as f32,
        }
    };
    let own = lines
        .iter()
        .enumerate()
        .flat_map(|(axis, line)| (0..line.count()).map(move |position| span(axis, line, position)));
    own.chain((lines.len() == 1).then(|| Span { measure: 1.0, ..Span::default() })).collect()
}

/// The shader's `Tables`.
pub(super) fn tables(reactor: &Reactor) -> Vec<u32> {
    let air = narrowed!(Air, reactor.air, temperature, gravity, gas_constant, specific_heat, conductivity, sutherland_coefficient,
        sutherland_temperature; most_oxygen: reactor.most_oxygen as f32);
    let bed = |own: &model::Bed| {
        narrowed!(Bed, own, porosity, porosity_gain, permeability, added_mass, heat_exchange, conductivity, diffusivity,
            capacity, capacity_gain, fuel, gas_release, oxygen_use, heat_release, activation_temperature;
            ln_rate: own.rate_constant.ln().max(-1e3) as f32, grain: own.grain() as f32)
    };
    let source = |own: &model::Source| {
        let ranges = [0, 1].map(|axis| own.block.get(axis).cloned().unwrap_or(0..1));
        Source { first: ranges.each_ref().map(|range| range.start as u32), end: ranges.map(|range| range.end as u32) }
    };
    let probe = |own: &model::Probe| Probe {
        cells: own.corners.map(|own| own.0 as u32),
        weights: own.corners.map(|own| own.1 as f32),
    };
    let (mut starts, mut faces) = (vec![0], Vec::new());
    for patch in 0..reactor.patches.len() {
        faces.extend(reactor.faces_of(patch).map(|(cell, side)| (4 * cell + side.number()) as u32));
        starts.push(faces.len() as u32);
    }
    [
        words([air]),
        words(reactor.beds.iter().map(bed)),
        words(spans(reactor)),
        words(reactor.sources.iter().map(source).chain([Source::default()])),
        words(reactor.probes.iter().map(probe).chain([Probe::default()])),
        starts,
        faces,
        vec![0],
        bytemuck::pod_collect_to_vec(&[&reactor.painted[..], &reactor.face_patches].concat()),
    ]
    .concat()
}

/// The shader's `Step`.
pub(super) fn step(step: &Step) -> Vec<u32> {
    let condition = |own: &model::Condition| {
        narrowed!(Condition, own, temperature, oxygen, oxygen_transfer, heat_flux, heat_transfer, ambient;
            is_open: own.is_open.into(), flux: own.forcing as f32,
            pressure: bytemuck::cast(quantum(PRESSURE).count(own.forcing, None)))
    };
    let narrow = |values: &[f64]| words(values.iter().map(|value| value.min(f32::MAX.into()) as f32));
    [
        narrow(&[step.length]),
        narrow(&step.limits),
        words(step.conditions.iter().map(condition)),
        narrow(&step.heating),
        vec![0],
    ]
    .concat()
}

pub(super) fn shader(reactor: &Reactor) -> Shader {
    let (counts, axes) = (reactor.counts(), reactor.grid.lines.len());
    Shader::default()
        .real::<f32>()
        .constant("WORKGROUP_SIZE", WORKGROUP_SIZE)
        .constant("EXPLICIT", reactor.is_explicit)
        .constant("ACROSS", counts[0])
        .constant("ALONG", counts[1])
        .constant("CELLS", reactor.grid.cells)
        .constant("FACES", reactor.faces())
        .constant("PLANE", plane(counts))
        .constant("SIDES", 2 * axes)
        .constant("VERTICAL", axes - 1)
        .constant("FRONT_SIDE", reactor.front.number())
        .constant("FRONT_CONVERSION", reactor.front_conversion)
        .constant("BEDS", reactor.beds.len())
        .constant("SOURCES", reactor.sources.len())
        .constant("PROBES", reactor.probes.len())
        .constant("PATCHES", reactor.patches.len())
        .constant("PATCH_FACES", reactor.face_patches.iter().filter(|&&patch| patch > 0).count())
        .constant("SURVEY_GROUPS", survey_groups(reactor))
        .constant("SURVEYED", SURVEYED)
        .constant("FLOWS", FLOWS)
        .constant("PROBED", PROBED)
        .constant("RECORD", record_length(reactor))
        .constant("UNSOLVED", UNSOLVED)
        .constant("QUANTUM", quantum(SOLID).0)
        .constant("FRACTION_QUANTUM", quantum(OXYGEN).0)
        .constant("PRESSURE_QUANTUM", quantum(PRESSURE).0)
        .constant("DIFFUSION_TEMPERATURE", DIFFUSION_TEMPERATURE)
        .constant("COLDEST", *TEMPERATURES.start())
        .constant("HOTTEST", *TEMPERATURES.end())
        .constant("LEAST_PRESSURE", LEAST_PRESSURE)
        .constant("MOST_OVERPRESSURE", MOST_OVERPRESSURE)
        .constant("OXYGEN_LEEWAY", OXYGEN_LEEWAY)
        .include(wgsl!("common/dispatch.wgsl", "common/finite.wgsl", "common/fixed_point.wgsl", "common/reduce.wgsl"))
        .include(wgsl!("numerics/structured/system.wgsl", "porous/bindings.wgsl", "porous/cells.wgsl"))
        .include(wgsl!(
            "porous/properties.wgsl",
            "porous/momentum.wgsl",
            "porous/pressure.wgsl",
            "porous/transport.wgsl"
        ))
        .include(wgsl!("porous/burn.wgsl", "porous/exchange.wgsl", "porous/survey.wgsl", "porous/judge.wgsl"))
}

#[cfg(test)]
mod tests {
    use crate::scene::Document;

    #[test]
    fn shaders_translate() {
        for example in crate::solvers::porous::SOLVER.examples {
            for setting in ["transport=implicit", "transport=explicit"] {
                let document = Document::parse(example.scene, "scene.json".as_ref(), &[setting]).unwrap();
                let shader = super::shader(&crate::solvers::porous::scene::read(&document.root()).unwrap().reactor);
                shader.assert_translates(true);
                shader.assert_layouts(super::RECORDS);
            }
        }
    }
}
