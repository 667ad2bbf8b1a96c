//! The space-time picture of one replica.

use crate::output::{Content, Figure, Label, Shading};
use crate::scene::units::NONE;
use crate::solvers::tasep::automaton::Automaton;
use crate::solvers::tasep::model::Model;
use crate::solvers::tasep::replica::Replica;

/// At most, along each side. Beyond that, sites are averaged and steps are skipped.
const PIXELS: usize = 400;

/// The host runs the first replica of the largest size again, which comes out as on any device.
pub(super) fn space_time(model: &Model) -> Figure {
    let ensemble = &model.ensembles[model.ensembles.len() - 1];
    let (automaton, per_step) = (Automaton::new(&ensemble.process), ensemble.process.turns_per_step());
    let edges = |count: u64| {
        let pixels = count.min(PIXELS as u64);
        Vec::from_iter((0..=pixels).map(|pixel| pixel * count / pixels))
    };
    let (sites, steps) = (edges(automaton.sites as u64), edges(model.picture_steps));
    let mut replica = Replica::new(&automaton, model.seed, ensemble.stream(0));
    replica.march(&automaton, ensemble.warm_up * per_step);
    let rows = steps.len() - 1;
    let mut values = vec![0.0; (sites.len() - 1) * rows];
    for (row, times) in steps.windows(2).enumerate() {
        for (column, own) in sites.windows(2).enumerate() {
            let set = (own[0]..own[1]).filter(|&site| replica.is_set(automaton.bit(site as usize))).count();
            values[column * rows + row] =
                automaton.particles(set as u64, own[1] - own[0]) as f64 / (own[1] - own[0]) as f64;
        }
        replica.march(&automaton, (times[1] - times[0]) * per_step);
    }
    let [x_edges, y_edges] = [sites, steps].map(|edges| edges.into_iter().map(|edge| edge as f64).collect());
    Figure {
        name: "space_time".into(),
        title: "The first replica".into(),
        x: Label::new("site", NONE),
        y: Label::new("time", "steps"),
        content: Content::Map {
            range: None,
            x_edges,
            y_edges,
            values,
            label: Label::new("occupation", NONE),
            shading: Shading::Occupations,
            lines: Vec::new(),
        },
    }
}
