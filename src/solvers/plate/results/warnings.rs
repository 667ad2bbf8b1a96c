//! Where a plate leaves the range of the model.

use std::collections::HashSet;

use super::fields::Field;
use super::log::Log;
use super::singularities::{self, KINK};
use crate::formats::number::significant;
use crate::output::Warning;
use crate::solvers::plate::model::Model;

/// With fewer elements between the supports and the largest deflection, that is over 2 % off.
const FEWEST_ELEMENTS: usize = 4;
/// So many corners on a simple support suggest that it stands for a curve.
const MANY_KINKS: usize = 10;

pub(crate) fn notes(model: &Model) -> Vec<String> {
    let mut notes = vec![
        "Kirchhoff bending with small deflections: no shear deformation, membrane force or inertia. Deflections and \
        reactions are positive along a positive load, and sagging moments are positive."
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
    let pieces = mesh.pieces().enumerate().filter(|(node, piece)| node == piece).count();
    let kinks = singularities::all(model).iter().filter(|place| place.1 == KINK).count();
    let warnings = [
        (
            pieces > 1,
            "separate_pieces",
            format!(
                "the mesh is {pieces} separate plates, which may overlap; to join them, let their surfaces share nodes"
            ),
        ),
        (
            kinks >= MANY_KINKS,
            "kinked_support",
            format!(
                "the simple support has {kinks} corners, and so stiffens as the mesh is refined; if it stands for a curve, give a circle, or more digits"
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

/// About the place of the largest deflection: whether the plate is thin there, and the mesh fine.
fn span_warnings(model: &Model, log: &Log) -> Vec<Warning> {
    let (peak, _) = log.peak_fields.as_ref().unwrap_or(&log.fields).peak(Field::Deflection);
    let (nodes, is_held) = (&model.setup.mesh.nodes, |node: &usize| model.freedoms[*node].0[0] == 0.0);
    let grow = |near: HashSet<usize>, _| {
        near.iter().flat_map(|&node| model.corners_at(node)).flat_map(|(element, _)| model.nodes_of(element)).collect()
    };
    if (1..FEWEST_ELEMENTS).fold(HashSet::from([peak]), grow).iter().any(is_held) {
        let message = format!(
            "under {FEWEST_ELEMENTS} elements lie between the supports and the largest deflection; use a finer mesh"
        );
        return vec![Warning::new("coarse_mesh", message)];
    }
    let reach = (0..nodes.len()).filter(is_held).map(|node| nodes[node].distance(nodes[peak])).fold(f64::MAX, f64::min);
    let thicknesses = 2.0 * reach / model.setup.thickness;
    let message = format!(
        "the span is only {} thicknesses; below 10, shear adds deflection that this model leaves out",
        significant(thicknesses, 2)
    );
    (thicknesses < 9.95).then(|| Warning::new("thick_plate", message)).into_iter().collect()
}

pub(super) fn run_warnings(model: &Model, log: &Log, collapsed: bool) -> Vec<Warning> {
    let mesh = &model.setup.mesh;
    let mut warnings = if log.peaks.load > 0.0 { span_warnings(model, log) } else { Vec::new() };
    if collapsed {
        let latest = |name: &str| significant(log.latest(name).unwrap_or(f64::NAN), 4);
        let pressure = log
            .latest("pressure")
            .map(|_| format!(", with a pressure of {} Pa", latest("pressure")))
            .unwrap_or_default();
        warnings.push(Warning::new(
            "collapse",
            format!("the plate collapsed; the last load carried is {} N{pressure}. A mesh overestimates that, most where hinges form along clamped edges: refine it", latest("load")),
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
        singularities::all(model).into_iter().find(|(place, _)| place.distance(peak) <= reach && log.peaks.stress > 0.0)
    {
        let [x, y] = place.to_array().map(|coordinate| significant(coordinate, 4));
        let message = format!(
            "the stress peaks at {what}, ({x}, {y}) m, where elastic theory gives no finite value: the peak depends on the mesh"
        );
        warnings.push(Warning::new("singular_stress", message));
    }
    warnings
}
