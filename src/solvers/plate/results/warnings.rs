//! Where a plate leaves the range of the model.

use std::collections::HashMap;

use glam::DVec2;

use super::log::Log;
use crate::formats::number::significant;
use crate::output::Warning;
use crate::solvers::plate::model::Model;
use crate::solvers::plate::scene::Footprint;
use crate::solvers::plate::supports::Kind;

pub(crate) fn notes(model: &Model) -> Vec<String> {
    let mut notes = vec![
        "Kirchhoff bending with small deflections: no shear deformation, membrane force or inertia. Deflections and \
        reactions are positive with the load, and sagging moments are positive."
            .to_owned(),
    ];
    if model.setup.loading.is_history {
        notes.push(
            "The plate is unloaded until the first row of its history. Fields in .npy files are those at the end."
                .into(),
        );
    }
    notes
}

pub(crate) fn scene_warnings(model: &Model) -> Vec<Warning> {
    let (setup, mesh) = (&model.setup, &model.setup.mesh);
    let mirrored = if setup.supports.iter().any(|support| support.kind == Kind::Symmetry) { 2.0 } else { 1.0 };
    let width = |degrees: i32| {
        let across = DVec2::from_angle(f64::from(degrees).to_radians());
        let places = mesh.outline.iter().map(|edge| mesh.nodes[edge[0] as usize].dot(across));
        places.clone().fold(f64::MIN, f64::max) - places.fold(f64::MAX, f64::min)
    };
    let thicknesses = mirrored * (0..180).map(width).fold(f64::MAX, f64::min) / setup.thickness;
    let warnings = [
        (
            thicknesses < 10.0 * (1.0 - 1e-9),
            "thick_plate",
            format!(
                "the plate is only {} thicknesses across; below 10, shear adds deflection that this model leaves out",
                significant(thicknesses, 2)
            ),
        ),
        (
            mesh.least_slenderness() < 0.02,
            "slender_elements",
            "some triangles are over 50 times as long as high; moments near them are poor".into(),
        ),
        (
            setup.is_smoothed,
            "polygon_as_curve",
            "a simply supported polygon that turns gently is taken for the curve through its corners, since a true \
            polygon is stiffer however many sides it has; choose with \"smooth_polygons\""
                .into(),
        ),
        (
            !setup.material.terms.is_empty() && !setup.loading.is_history,
            "no_history",
            "creep needs a load table; this is the instant response".into(),
        ),
    ];
    warnings.into_iter().filter(|warning| warning.0).map(|(_, code, message)| Warning::new(code, message)).collect()
}

/// The places where elastic moments are infinite, and what each is.
fn singularities(model: &Model) -> Vec<(DVec2, &'static str)> {
    let (setup, mesh) = (&model.setup, &model.setup.mesh);
    let at = |node: u32| mesh.nodes[node as usize];
    let loads = setup
        .loading
        .loads
        .iter()
        .filter_map(|load| if let Footprint::Point(position) = load.footprint { Some(position) } else { None });
    let points = setup.supports.iter().flat_map(|support| &support.points).map(|&node| (at(node), "a point support"));
    let sides = setup
        .supports
        .iter()
        .flat_map(|support| support.edges.iter().flat_map(|&[a, b]| [([a, b], support.kind), ([b, a], support.kind)]));
    let (kinds, next): (HashMap<_, _>, HashMap<_, _>) =
        (sides.collect(), mesh.outline.iter().map(|&[from, to]| (from, to)).collect());
    let corners = mesh.outline.iter().filter_map(|&[before, node]| {
        let after = *next.get(&node)?;
        let turn = (at(node) - at(before)).angle_to(at(after) - at(node)).to_degrees();
        let what = match [[before, node], [node, after]].map(|side| kinds.get(&side)) {
            _ if turn < -30.5 => "an inward corner",
            [Some(Kind::Simple), Some(Kind::Simple)] if (30.5..89.0).contains(&turn) => {
                "an obtuse corner between simple supports"
            }
            [a, b] if a != b && turn < 80.0 => "a change of support",
            _ => return None,
        };
        Some((at(node), what))
    });
    loads.map(|position| (position, "a point load")).chain(points).chain(corners).collect()
}

pub(super) fn run_warnings(model: &Model, log: &Log, collapsed: bool) -> Vec<Warning> {
    let (mesh, mut warnings) = (&model.setup.mesh, Vec::new());
    if collapsed {
        let latest = |name: &str| significant(log.latest(name).unwrap_or(f64::NAN), 5);
        let pressure = log
            .latest("pressure")
            .map(|_| format!(", with a pressure of {} Pa", latest("pressure")))
            .unwrap_or_default();
        warnings.push(Warning::new(
            "collapse",
            format!("the plate collapsed; the last load carried is {} N{pressure}", latest("load")),
        ));
    }
    let thicknesses = log.peaks.deflection / model.setup.thickness;
    if thicknesses > 0.5 {
        let message = format!(
            "the deflection reaches {} thicknesses; beyond half of one a real plate stiffens by stretching, and this model does not",
            significant(thicknesses, 2)
        );
        warnings.push(Warning::new("large_deflection", message));
    }
    let peak = mesh.nodes[log.peaks.stress_node];
    let reach = 2.0
        * model
            .corners_at(log.peaks.stress_node)
            .flat_map(|(element, _)| mesh.corners(element))
            .map(|corner| corner.distance(peak))
            .fold(0.0, f64::max);
    if let Some((place, what)) =
        singularities(model).into_iter().find(|(place, _)| place.distance(peak) <= reach && log.peaks.stress > 0.0)
    {
        let [x, y] = place.to_array().map(|coordinate| significant(coordinate, 4));
        let message = format!(
            "the stress peaks at {what}, ({x}, {y}) m, where elastic theory gives no finite value: the peak depends on the mesh"
        );
        warnings.push(Warning::new("singular_stress", message));
    }
    warnings
}
