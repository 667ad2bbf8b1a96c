//! From the log of a run to named results.

mod fields;
mod figures;
mod log;
mod singularities;
mod warnings;

pub(super) use fields::Fields;
pub(super) use figures::set_up;
pub(super) use log::Log;
pub(super) use warnings::{notes, scene_warnings};

use super::model::Model;
use super::newton::Effort;
use crate::formats::number::significant;
use crate::output::{Axis, Check, Quantity};
use crate::scene::units::{LENGTH, NONE, STRESS, TIME};
use crate::solvers::Results;
use fields::Field;
use log::Gauge;

/// Of the largest load.
const BALANCE_TOLERANCE: f64 = 1e-5;
/// Of the largest moment, at each supported node.
const ROUNDING: f64 = 50.0 * f32::EPSILON as f64;

/// `is_stuck` if even the shortest step found no equilibrium.
pub(super) fn of(model: &Model, log: &Log, effort: &Effort, is_stuck: bool, collapsed: bool) -> Results {
    let mut checks = vec![force_balance(log)];
    if is_stuck && !collapsed {
        let detail = format!(
            "no equilibrium was found in step {}, and no collapse either; look for very slender elements or plates",
            log.steps() + 1
        );
        checks.push(Check { name: "convergence".into(), passed: false, detail });
    }
    Results {
        collapsed,
        quantities: [quantities(model, log, effort), fields(model, Some(log))].concat(),
        checks,
        warnings: warnings::run_warnings(model, log, collapsed),
        figures: figures::of(model, log, collapsed),
        ..Results::default()
    }
}

fn force_balance(log: &Log) -> Check {
    // A reaction is a small difference of an element's moments, and so carries their rounding.
    let rounding = ROUNDING * log.peaks.moment * (log.bearing_nodes() as f64).sqrt();
    let (imbalance, allowed) = (log.peaks.imbalance, BALANCE_TOLERANCE * log.peaks.load + rounding);
    let [found, most] = [imbalance, allowed].map(|force| significant(force / log.peaks.load.max(f64::MIN_POSITIVE), 2));
    let detail = format!("reactions and loads differ by {found} of the largest load at most; allowed {most}");
    Check { name: "force_balance".into(), passed: imbalance <= allowed, detail }
}

/// Without their values.
pub(super) fn planned(model: &Model) -> Vec<Quantity> {
    [quantities(model, &Log::new(model), &Effort::default()), fields(model, None)].concat()
}

fn quantities(model: &Model, log: &Log, effort: &Effort) -> Vec<Quantity> {
    let (setup, is_history) = (&model.setup, model.setup.loading.is_history);
    let ends: Vec<usize> = setup
        .steps
        .iter()
        .scan(0, |done, &steps| {
            *done += steps as usize;
            Some(*done - 1)
        })
        .collect();
    let step_count = ends[ends.len() - 1] + 1;
    let reading = |step: usize, channel: usize| {
        log.whole_steps.get(step).and_then(|start| log.readings.get(start + channel)).copied().unwrap_or(f64::NAN)
    };
    let rows =
        is_history.then(|| Axis::points("time", TIME.unit, setup.loading.rows.iter().map(|row| row.time).collect()));
    let steps = Axis::points("step", NONE, (1..=step_count).map(|step| step as f64).collect());

    let (mut at_rows, mut at_end, mut at_steps) = (Vec::new(), Vec::new(), Vec::new());
    for (index, channel) in log.channels.iter().enumerate() {
        let named = |prefix: &str, words: &str| {
            Quantity::exact(
                format!("{prefix}{}", channel.name),
                format!("{}{words}", channel.description),
                channel.unit,
                log.latest[index],
            )
        };
        if !matches!(channel.gauge, Gauge::Time | Gauge::Extreme) {
            at_rows.push(Quantity {
                axes: rows.iter().cloned().collect(),
                values: ends.iter().map(|&step| reading(step, index)).collect(),
                ..named("", "")
            });
        }
        if step_count > 1 && !matches!(channel.gauge, Gauge::Extreme) {
            at_steps.push(Quantity {
                axes: vec![steps.clone()],
                values: (0..step_count).map(|step| reading(step, index)).collect(),
                ..named("history.", ", after each step")
            });
        }
        let is_kept = match channel.gauge {
            Gauge::Max(Field::Deflection) => is_history || setup.material.can_collapse(),
            Gauge::Load | Gauge::Pressure => setup.material.can_collapse(),
            Gauge::Time => is_history && setup.material.can_collapse(),
            _ => false,
        };
        at_end.extend(is_kept.then(|| named("last.", ", at the last equilibrium")));
    }
    let peaks = [
        Quantity::exact("peak_deflection", "Largest deflection of any step", LENGTH.unit, log.peaks.deflection),
        Quantity::exact("peak_stress", "Largest surface stress of any step", STRESS.unit, log.peaks.stress),
    ];
    let counts = [
        ("unknowns", "Three for each node", model.unknowns()),
        ("elements", "Triangles", model.element_count()),
        ("solves", "Linear solves", effort.solves),
        ("iterations", "Iterations of conjugate gradients in all of them", effort.iterations),
        ("peak_iterations", "The most in one", effort.most_iterations),
    ];
    let counts = counts.map(|(name, description, count)| Quantity::exact(name, description, NONE, count as f64));
    [&at_rows[..], &peaks[..if is_history { 2 } else { 0 }], &at_end, &counts, &at_steps].concat()
}

/// The mesh, and the fields on it at the last equilibrium.
fn fields(model: &Model, log: Option<&Log>) -> Vec<Quantity> {
    let (mesh, nodes) = (&model.setup.mesh, Axis::indices("node", model.positions.len()));
    let array =
        |name: &str, description: &str, unit: &str, axes: &[Axis], values: &dyn Fn(&Log) -> Vec<f64>| Quantity {
            axes: axes.into(),
            values: log.map(values).unwrap_or_default(),
            ..Quantity::exact(name, description, unit, 0.0)
        };
    let coordinates = |_: &Log| mesh.nodes.iter().flat_map(|node| node.to_array()).collect();
    let corners = |_: &Log| mesh.triangles.as_flattened().iter().copied().map(f64::from).collect();
    let mut arrays = vec![
        array(
            "mesh.nodes",
            "x and y of each node",
            LENGTH.unit,
            &[nodes.clone(), Axis::indices("coordinate", 2)],
            &coordinates,
        ),
        array(
            "mesh.triangles",
            "The nodes of each triangle",
            NONE,
            &[Axis::indices("triangle", mesh.triangles.len()), Axis::indices("corner", 3)],
            &corners,
        ),
    ];
    for &(field, name, description, unit) in fields::present(model) {
        arrays.push(array(&format!("field.{name}"), description, unit, std::slice::from_ref(&nodes), &|log| {
            log.fields.values(field)
        }));
    }
    arrays
}
