//! From loads to forces on nodes.

use glam::DVec2;
use rayon::prelude::*;

use super::mesh::shape::area_and_centroid;
use super::mesh::{bounds, weights};
use super::model::{Model, PER_TASK};
use super::scene::{Footprint, Load};
use crate::error::Result;

/// Of the load over E (t/2)², which is about the strain that it causes.
const RANGE: std::ops::RangeInclusive<f64> = 1e-20..=1e6;

/// A load of 1 Pa or 1 N.
pub(super) struct Pattern {
    /// Unknowns, with their forces in the model's units.
    pub entries: Vec<(usize, f64)>,
    /// In N.
    pub total: f64,
}

pub(super) fn pattern(model: &Model, load: &Load) -> Result<Pattern> {
    let mesh = &model.setup.mesh;
    let mut entries: Vec<(usize, f64)> = match &load.footprint {
        // A third of each element goes to each of its corners.
        Footprint::Everywhere => {
            let share =
                |node: usize| (3 * node, model.corners_at(node).map(|(element, _)| mesh.area(element) / 3.0).sum());
            (0..mesh.nodes.len()).into_par_iter().with_min_len(PER_TASK).map(share).collect()
        }
        Footprint::Patch(shape) => {
            let polygon = shape.as_polygon();
            let [low, high] = bounds(polygon.iter().copied());
            let shares = |element: usize| {
                let (corners, [from, to]) = (mesh.corners(element), bounds(mesh.corners(element)));
                (from.cmplt(high).all() && to.cmpgt(low).all()).then_some(())?;
                let (area, centroid) = area_and_centroid(&clip(&polygon, corners));
                (area > 1e-12 * mesh.area(element).min(shape.area())).then_some(())?;
                Some(
                    [0, 1, 2]
                        .map(|corner| (3 * model.nodes_of(element)[corner], area * weights(corners, centroid)[corner])),
                )
            };
            (0..model.element_count()).into_par_iter().filter_map(shares).flatten_iter().collect()
        }
        Footprint::Point(position) => {
            let spread = mesh.locate(*position).into_iter().flat_map(|site| {
                let shapes = model.element(site.triangle).deflection_shapes(site.weights);
                model
                    .nodes_of(site.triangle)
                    .into_iter()
                    .zip(shapes)
                    .flat_map(|(node, shape)| (3 * node..).zip(shape.to_array()))
            });
            spread.collect()
        }
    };
    if entries.is_empty() {
        return Err(load.place.error("this load is not on the plate"));
    }
    let total = entries.iter().filter(|entry| entry.0 % 3 == 0).map(|entry| entry.1).sum();
    entries.iter_mut().for_each(|entry| entry.1 /= model.force_unit);
    Ok(Pattern { entries, total })
}

/// The part of `polygon` within a triangle (Sutherland and Hodgman).
fn clip(polygon: &[DVec2], [a, b, c]: [DVec2; 3]) -> Vec<DVec2> {
    [(a, b), (b, c), (c, a)].into_iter().fold(polygon.to_vec(), |polygon, (from, to)| {
        let mut kept = Vec::new();
        for (&p, &q) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let [near, far] = [p, q].map(|point| (to - from).perp_dot(point - from));
            kept.extend((near >= 0.0).then_some(p));
            kept.extend(((near >= 0.0) != (far >= 0.0)).then(|| p + (q - p) * near / (near - far)));
        }
        kept
    })
}

pub(super) fn check_range(model: &Model) -> Result<()> {
    let loading = &model.setup.loading;
    let largest = loading.rows.iter().map(|row| model.total_load(row)[1] / model.force_unit).fold(0.0, f64::max);
    (largest == 0.0 || RANGE.contains(&largest)).then_some(()).ok_or_else(|| {
        loading.loads[0].place.error(format!(
            "the load would cause strains of about {largest:.0e}; check its unit, the thickness and Young's modulus"
        ))
    })
}
