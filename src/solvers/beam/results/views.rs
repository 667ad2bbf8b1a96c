//! The machine to scale, from above and from the side, with orbits and losses on it.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::Tracked;
use super::charts::MAX_DOTS;
use crate::numerics::bounds::Bounds;
use crate::output::{Backdrop, Content, Curve, Figure, Label};
use crate::scene::units::{LENGTH, MAGNETIC_FIELD};
use crate::solvers::beam::model::Model;
use crate::solvers::beam::orbits::Finder;
use crate::solvers::beam::scan::Scan;

const PIXELS: usize = 240;
const MAX_PATH_POINTS: usize = 30_000;
const MAX_ORBITS: usize = 40;
/// Of the longer side: the shorter one's least length, and the margin.
const SLENDEREST: f64 = 0.3;
const MARGIN: f64 = 0.06;

/// A window on a plane through the origin, spanned by two of the axes.
#[derive(Clone, Copy)]
struct View {
    axes: [usize; 2],
    low: DVec2,
    high: DVec2,
}

impl View {
    /// From above, from the side, or both: whichever shows something of `points`.
    fn around(points: impl IntoIterator<Item = DVec3>) -> Vec<Self> {
        let Some(bounds) = Bounds::around(points.into_iter().filter(|point| point.is_finite())) else {
            return Vec::new();
        };
        let (size, center) = (bounds.size(), bounds.center());
        let view = |axes: [usize; 2]| {
            let [size, center] = [size, center].map(|vector| DVec2::from(axes.map(|axis| vector[axis])));
            let longer = size.max_element().max(1e-3);
            let half = size.max(DVec2::splat(SLENDEREST * longer)) / 2.0 + MARGIN * longer;
            Self { axes, low: center - half, high: center + half }
        };
        let (across, side) = (size.truncate().max_element(), [usize::from(size.y > 2.0 * size.x), 2]);
        [(across >= 0.05 * size.z).then_some([0, 1]), (size.z > 0.05 * across).then_some(side)]
            .into_iter()
            .flatten()
            .map(view)
            .collect()
    }

    fn project(&self, point: DVec3) -> [f64; 2] {
        self.axes.map(|axis| point[axis])
    }

    /// The part of a segment that is in the window.
    fn clip(&self, ends: [DVec3; 2]) -> Option<[[f64; 2]; 2]> {
        let [from, to] = ends.map(|end| DVec2::from(self.project(end)));
        let [enters, leaves] = Bounds::flat(self.low, self.high).crossings(from.extend(0.0), (to - from).extend(0.0));
        let (first, last) = (enters.max(0.0), leaves.min(1.0));
        (first < last).then(|| [first, last].map(|t| from.lerp(to, t).into()))
    }

    /// Where the parts cut the plane; the thin gaps; planes that are seen edge on; and from above, the probes.
    fn outlines(&self, model: &Model) -> Curve {
        let sight = DVec3::AXES[3 - self.axes[0] - self.axes[1]];
        let depth = |point: DVec3| point.dot(sight);
        let cut = |corners: &[DVec3; 3]| {
            let edges = (0..3)
                .map(|i| (corners[i], corners[(i + 1) % 3]))
                .filter(|&(a, b)| (depth(a) > 0.0) != (depth(b) > 0.0));
            Vec::from_iter(edges.map(|(a, b)| a.lerp(b, depth(a) / (depth(a) - depth(b))))).try_into().ok()
        };
        let gaps =
            model.fields.gaps.iter().map(|gap| gap.ends().map(|x| gap.mount.to_world.transform_point3(x * DVec3::X)));
        let probes = model.run.iter().flat_map(|run| &run.monitors.probes).filter(|_| self.axes == [0, 1]);
        let probes =
            probes.map(|probe| [0, probe.edges.len() - 1].map(|edge| (probe.edges[edge] * probe.outwards).extend(0.0)));
        let planes = model.run.iter().flat_map(|run| &run.monitors.planes);
        let planes = planes.filter(|plane| depth(plane.boundary.normal).abs() < 1e-6).map(|plane| {
            let half = plane.radius.min(model.bounds.size().length()) * plane.boundary.normal.cross(sight);
            [plane.boundary.point - half, plane.boundary.point + half]
        });
        let segments = model
            .surfaces
            .triangles
            .iter()
            .filter_map(|(corners, _)| cut(corners))
            .chain(gaps)
            .chain(probes)
            .chain(planes);
        Curve::guides("", segments.filter_map(|ends| self.clip(ends)))
    }

    fn backdrop(&self, model: &Model) -> Option<Backdrop> {
        let field = |pixel: usize| {
            let share = (DVec2::new((pixel / PIXELS) as f64, (pixel % PIXELS) as f64) + 0.5) / PIXELS as f64;
            model
                .fields
                .static_magnetic((self.low + share * (self.high - self.low)).extend(0.0))
                .map_or(f64::NAN, |field| field.z.abs())
        };
        let has_magnet = self.axes == [0, 1] && model.fields.magnets().next().is_some();
        let values: Vec<f64> = has_magnet.then(|| (0..PIXELS * PIXELS).into_par_iter().map(field).collect())?;
        let is_uniform = values.iter().all(|&value| value == values[0]);
        (!is_uniform).then(|| Backdrop { values, rows: PIXELS, label: Label::new("|Bz|", MAGNETIC_FIELD.unit) })
    }

    fn figure(&self, model: &Model, name: &str, title: &str, mut curves: Vec<Curve>) -> Figure {
        curves.push(self.outlines(model));
        let [x, y] = self.axes.map(|axis| Label::new(["x", "y", "z"][axis], LENGTH.unit));
        let (suffix, whence) = if self.axes == [0, 1] { ("", "above") } else { ("_side", "the side") };
        let content = Content::Plan { low: self.low, high: self.high, curves, backdrop: self.backdrop(model) };
        Figure { name: format!("{name}{suffix}"), title: format!("{title}, from {whence}"), x, y, content }
    }
}

pub(in crate::solvers::beam) fn set_up(model: &Model) -> Vec<Figure> {
    if let Some(run) = &model.run {
        let path = &run.reference.path;
        let drawn = |view: View| {
            let points = path.iter().step_by(path.len().div_ceil(MAX_PATH_POINTS)).map(|&point| view.project(point));
            view.figure(
                model,
                "reference",
                "The reference ion without parts or space charge",
                vec![Curve::line("", points.collect())],
            )
        };
        return View::around(path.iter().copied()).into_iter().map(drawn).collect();
    }
    let finder = Finder::new(&model.fields, &model.species, 1, 0.0);
    let energies = model.closed_orbits.iter().flat_map(|request| request.energies.iter().rev());
    let radius = energies
        .filter_map(|&energy| finder.circle(model.species.momentum(energy)))
        .next()
        .map_or(1.0, |circle| 1.1 * circle[0]);
    View::around([-radius, radius].map(|x| DVec3::new(x, x, 0.0)))
        .iter()
        .map(|view| view.figure(model, "magnet", "The magnet", Vec::new()))
        .collect()
}

pub(super) fn of_orbits(model: &Model, scan: &Scan) -> Vec<Figure> {
    let (periods, mut points) = (scan.request.periods, Vec::new());
    let orbits = Vec::from_iter(scan.entries.iter().filter_map(|entry| entry.orbit.as_ref().ok()));
    for orbit in orbits.iter().rev().step_by(orbits.len().div_ceil(MAX_ORBITS).max(1)) {
        for turn in (0..periods).map(|period| DVec2::from_angle(TAU * period as f64 / periods as f64)) {
            points.extend(orbit.path.iter().map(|&point| turn.rotate(point)).chain([DVec2::NAN]));
        }
    }
    let curve = Curve::line("", points.iter().map(|point| point.to_array()).collect());
    let views = View::around(points.iter().map(|point| point.extend(0.0)));
    views.iter().map(|view| view.figure(model, "closed_orbits", "Closed orbits", vec![curve.clone()])).collect()
}

pub(super) fn of_losses(tracked: &Tracked) -> Vec<Figure> {
    let lost = Vec::from_iter(tracked.state.particles.iter().filter(|ion| ion.is_lost()));
    let sample = Vec::from_iter(lost.iter().step_by(lost.len().div_ceil(MAX_DOTS).max(1)));
    let drawn = |view: View| {
        let dots = |(fate, name): (u32, &String)| {
            Curve::dots(
                name,
                sample.iter().filter(|ion| ion.fate == fate).map(|ion| view.project(ion.motion.position)).collect(),
            )
        };
        let curves = (1..).zip(&tracked.model.losses).map(dots).filter(|curve| !curve.points.is_empty());
        view.figure(tracked.model, "losses_map", "Where ions were lost", curves.collect())
    };
    let start = tracked.run.bunch.reference.position;
    let places = sample.iter().flat_map(|ion| [ion.motion.position, start]);
    View::around(places).into_iter().map(drawn).collect()
}
