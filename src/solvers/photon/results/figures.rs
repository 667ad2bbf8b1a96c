//! Sections through the bodies, with a few tracks.

use glam::{DVec2, DVec3};

use crate::output::{Content, Figure, Label, Section};
use crate::scene::units::LENGTH;
use crate::solvers::photon::cpu;
use crate::solvers::photon::geometry::{Bounds, Ray, Walker};
use crate::solvers::photon::model::Model;
use crate::solvers::photon::scene::CM_PER_M;

const TRACKS: u64 = 40;
/// Cells along the longer side of a section.
const RESOLUTION: f64 = 900.0;
const AXES: [&str; 3] = ["x", "y", "z"];

/// Two planes along the beam: the first with the source, if it is near enough; the second close up.
pub(crate) fn set_up(model: &Model) -> Vec<Figure> {
    let flights = cpu::flights(model, TRACKS);
    let source = model.beam.position;
    let finite = model.setup.solids.iter().filter(|solid| !solid.is_slab()).flat_map(|solid| solid.corners());
    // A slab is drawn around the place where the beam meets it.
    let slabs = model.setup.solids.iter().filter(|solid| solid.is_slab()).flat_map(|slab| {
        let hit = flights.iter().find_map(|(ray, _)| slab.chords(ray).next().map(|chord| ray.at(chord[0].max(0.0))));
        let shift = (hit.unwrap_or(source) - slab.center()).reject_from(slab.to_world.z_axis);
        slab.corners().map(|corner| corner + shift)
    });
    let collisions =
        || Bounds::around(flights.iter().filter_map(|flight| flight.1).chain([source - 1.0, source + 1.0]));
    let Some(close) = Bounds::around(finite.chain(slabs)).or_else(collisions) else { return Vec::new() };
    let is_near = source.distance(close.center()) < 3.0 * close.size().length();
    let wide = Bounds::around(close.corners().into_iter().chain(is_near.then_some(source))).unwrap_or(close);

    // A plane through the innermost body shows the most.
    let innermost = model.setup.solids.first().filter(|solid| !solid.is_slab());
    let through = innermost.map_or(close.center(), |solid| solid.center());
    let direction = model.beam.direction().abs();
    let along = if direction.z >= direction.max_element() - 1e-9 { 2 } else { direction.max_position() };
    let mut across = [(along + 1) % 3, (along + 2) % 3];
    across.sort_by(|&a, &b| direction[b].total_cmp(&direction[a]));
    vec![
        section(model, &flights, wide, through, [along, across[0]]),
        section(model, &flights, close, through, [along, across[1]]),
    ]
}

fn section(
    model: &Model,
    flights: &[(Ray, Option<DVec3>)],
    view: Bounds,
    through: DVec3,
    [x, y]: [usize; 2],
) -> Figure {
    let project = |point: DVec3| DVec2::new(point[x], point[y]);
    // With a margin, and no more oblong than suits a page.
    let size = project(view.size()) * 1.25;
    let size = size.max(DVec2::new(size.y * 1.3, size.x * 0.45));
    let low = project(view.center()) - size / 2.0;
    let [columns, rows] = (size / size.x * RESOLUTION).to_array().map(|count| count as usize);

    let setup = &model.setup;
    let mut cells = vec![None; columns * rows];
    let mut walker = Walker::default();
    for row in 0..rows {
        let mut origin = through;
        (origin[x], origin[y]) = (low.x, low.y + size.y * (row as f64 + 0.5) / rows as f64);
        let mut segments = walker.walk(&setup.solids, &Ray { origin, direction: DVec3::AXES[x] }).to_vec();
        // The shortest last, and at least a cell wide, so that foils show.
        segments.sort_by(|a, b| b.length().total_cmp(&a.length()));
        for segment in segments.iter().filter(|segment| segment.region < setup.bodies.len()) {
            let [first, end] = [segment.start, segment.end].map(|at| (at / size.x * columns as f64).round() as usize);
            for column in first..end.max(first.saturating_add(1)).min(columns) {
                cells[column * rows + row] = Some(setup.bodies[segment.region].listed);
            }
        }
    }
    let label = |region: usize| {
        let body = &setup.bodies[region];
        body.material_name.as_ref().map_or(body.name.clone(), |material| format!("{} ({material})", body.name))
    };
    let in_si = |point: DVec3| (project(point) / CM_PER_M).to_array();
    let end = |(ray, end): &(Ray, Option<DVec3>)| {
        end.unwrap_or(ray.at(ray.origin.distance(view.center()) + 2.0 * size.length()))
    };
    Figure {
        name: format!("setup_{}{}", AXES[x], AXES[y]),
        title: format!("Section in the {}–{} plane, with {TRACKS} histories projected onto it", AXES[x], AXES[y]),
        x: Label::new(AXES[x], LENGTH.unit),
        y: Label::new(AXES[y], LENGTH.unit),
        content: Content::Section(Section {
            low: (low / CM_PER_M).into(),
            high: ((low + size) / CM_PER_M).into(),
            rows,
            cells,
            regions: setup.regions_as_listed().into_iter().map(label).collect(),
            tracks: flights.iter().map(|flight| [in_si(flight.0.origin), in_si(end(flight))]).collect(),
            dots: flights.iter().filter_map(|flight| flight.1).map(in_si).collect(),
            source: Some(in_si(model.beam.position)),
        }),
    }
}
