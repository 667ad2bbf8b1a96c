//! The set-up, and the histories.

use super::FIELDS;
use crate::output::{Figure, Layout, Quantity};
use crate::solvers::heat::model::Model;

/// Of the probes, among all the `results`.
pub(super) fn histories(results: &[Quantity]) -> Vec<Figure> {
    let figure = |(prefix, what): &(&str, &str)| {
        let name = format!("history.{prefix}temperature");
        let series = results.iter().filter_map(|own| Some((own.name.strip_prefix(&name)?.strip_prefix('.')?, own)));
        Figure::of_series(&name, &format!("The {what} at the probes"), ["time", what], &Vec::from_iter(series))
    };
    FIELDS.iter().filter_map(figure).collect()
}

pub(in crate::solvers::heat) fn set_up(model: &Model) -> Vec<Figure> {
    let (body, materials) = (&model.body, model.body.materials.len() as u8);
    let patches = body.patches.iter().map(|patch| format!("{} (boundary)", patch.name));
    let layout = Layout {
        grid: &body.grid,
        painted: &body.painted,
        names: body.material_names().into_iter().map(String::from).chain(patches).collect(),
        rim: &Vec::from_iter(body.face_patches.iter().map(|patch| Some(materials + patch.checked_sub(1)?))),
        probes: model.probes.iter().map(|probe| &probe.place[..]).collect(),
    };
    layout.figures("body", "The body and its boundaries")
}
