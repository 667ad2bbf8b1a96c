//! The solution, how it was reached, and pictures.

use super::model::Model;
use super::refinement::{Findings, Refinement};
use crate::error::Result;
use crate::formats::number::significant;
use crate::output::{Axis, Check, Content, Curve, Export, Figure, Label, Quantity, Shading, Warning};
use crate::scene::units::NONE;
use crate::solvers::Results;

/// Of a curve, and along a side of the picture of a matrix.
const PLOTTED: [usize; 2] = [2000, 200];
/// Of a strip's own rows: a larger halo costs more than they do.
const WIDE_HALO: f64 = 0.5;

pub(super) fn of(model: &Model, found: &Findings, refinement: &Refinement) -> Result<Results> {
    if model.has_unit_solution {
        // A singular matrix lets x differ from the ones that b was made of.
        model.matrix.judge_by(&found.solution.iter().map(|x| x - 1.0).collect::<Vec<_>>())?;
    }
    let met =
        format!("|b − A x| / |b| = {}; allowed {:e}", significant(refinement.residual, 2), model.options.tolerance);
    let check = Check {
        name: "convergence".into(),
        passed: refinement.failure().is_none(),
        detail: refinement.failure().unwrap_or(met),
    };
    let mut times = refinement.times.clone();
    times.merge(&refinement.kernel_times());
    Ok(Results {
        quantities: quantities(model, Some(found)),
        checks: refinement.ending.map(|_| check).into_iter().collect(),
        warnings: refinement.warnings.iter().cloned().chain(wide_halo(refinement)).collect(),
        notes: (refinement.iterations() > 0).then(|| method(refinement)).into_iter().collect(),
        figures: vec![convergence(model, found)],
        exports: vec![Export::Column { name: "solution", values: found.solution.clone() }],
        times,
        ..Results::default()
    })
}

/// Without their values.
pub(super) fn planned(model: &Model) -> Vec<Quantity> {
    quantities(model, None)
}

fn method(refinement: &Refinement) -> String {
    let place = match (refinement.runs_on_gpu(), refinement.diagonals) {
        (false, _) => "on the host".into(),
        (true, Some(count)) => format!("with the matrix stored by diagonals ({count} in a triangle)"),
        (true, None) => "with the matrix in compressed rows".into(),
    };
    format!(
        "The last iterations were preconditioned by {}, and ran in {} {place}.",
        if refinement.stage.multigrid { "multigrid" } else { "Jacobi" },
        if refinement.stage.is_f64 { "f64" } else { "f32" }
    )
}

fn wide_halo(refinement: &Refinement) -> Option<Warning> {
    let share = refinement.strip.as_ref().map(|strip| strip.halo_share()).filter(|&share| share > WIDE_HALO)?;
    let cause = format!("a rank needs {} values of the others for each of its own rows", significant(share, 2));
    Some(Warning::new("wide_halo", format!("{cause}; use fewer ranks, or reorder the matrix to a narrow band")))
}

fn convergence(model: &Model, found: &Findings) -> Figure {
    let estimates =
        (0..).zip([1.0].iter().chain(&found.estimates)).map(|(iteration, &estimate)| [f64::from(iteration), estimate]);
    let end = found.estimates.len() as f64;
    let curves = vec![
        Curve::line(
            "as the iterations estimate it",
            estimates.step_by(found.estimates.len() / PLOTTED[0] + 1).collect(),
        ),
        Curve::dots("recomputed in f64", found.rounds.clone()),
        Curve::line("tolerance", [0.0, end].map(|x| [x, model.options.tolerance]).into()),
    ];
    Figure {
        name: "convergence".into(),
        title: "Convergence".into(),
        x: Label::new("iteration", NONE),
        y: Label::new("relative residual", NONE),
        content: Content::Curves { curves, logarithmic: true },
    }
}

fn quantities(model: &Model, found: Option<&Findings>) -> Vec<Quantity> {
    let solution = found.map_or(Vec::new(), |found| found.solution.clone());
    let number = |name: &str, description: &str, value: Option<f64>| {
        Quantity::exact(name, description, NONE, value.unwrap_or(f64::NAN))
    };
    let error = solution.iter().map(|x| (x - 1.0).abs()).reduce(f64::max);
    let rows = model.matrix.rows();
    let mut quantities = vec![
        number("relative_residual", "|b − A x| / |b|, recomputed in f64", found.map(|found| found.residual)),
        number("iterations", "Iterations of conjugate gradients", found.map(|found| found.estimates.len() as f64)),
        number("unknowns", "Rows of the matrix", Some(rows as f64)),
        number("entries", "Its entries, in both triangles", Some(model.matrix.scaled.values.len() as f64)),
        number("rounds", "Rounds of refinement", found.map(|found| found.rounds.len() as f64)),
    ];
    quantities.extend(
        model.has_unit_solution.then(|| number("max_error", "Largest |x − 1|, since b is A times ones", error)),
    );
    quantities.push(Quantity {
        axes: vec![Axis::indices("row", rows)],
        values: solution,
        ..number("solution", "x", None)
    });
    quantities
}

/// Where the matrix has its entries.
pub(super) fn set_up(model: &Model) -> Figure {
    let matrix = &model.matrix.scaled;
    let (rows, cells) = (matrix.rows(), matrix.rows().min(PLOTTED[1]));
    let mut values = vec![0.0; cells * cells];
    for row in 0..rows {
        // Rows run down the page.
        let height = cells - 1 - row * cells / rows;
        matrix
            .row_columns(row)
            .iter()
            .for_each(|&column| values[column as usize * cells / rows * cells + height] += 1.0);
    }
    let edges = |first: f64| (0..=cells).map(|edge| first + (edge * rows) as f64 / cells as f64).collect();
    Figure {
        name: "matrix".into(),
        title: "The matrix's entries".into(),
        x: Label::new("column", NONE),
        y: Label::new("−row", NONE),
        content: Content::Map {
            range: None,
            shading: Shading::Amounts,
            lines: Vec::new(),
            x_edges: edges(0.0),
            y_edges: edges(-(rows as f64)),
            values,
            label: Label::new("entries in a cell", NONE),
        },
    }
}
