//! A system under way, and its results.

use std::time::{Duration, Instant};

use super::refinement::{Findings, Refinement};
use super::scene::System;
use crate::error::Result;
use crate::formats::number::significant;
use crate::gpu::Device;
use crate::numerics::communicator::Ranks;
use crate::numerics::sparse::Sparse;
use crate::output::{Axis, Check, Content, Curve, Export, Figure, Label, Quantity, Shading, Warning};
use crate::scene::units::NONE;
use crate::solvers::{Progress, Results, Simulation, state};

/// Of a curve, and along a side of the picture of a matrix.
const PLOTTED: [usize; 2] = [2000, 200];
/// Of a strip's own rows: a larger halo costs more than they do.
const WIDE_HALO: f64 = 0.5;

pub(super) struct LinearSimulation<'a> {
    system: &'a System,
    refinement: Refinement<'a>,
    elapsed: Duration,
}

impl<'a> LinearSimulation<'a> {
    pub fn new(system: &'a System, device: &Device, ranks: Ranks) -> Result<Self> {
        let refinement = Refinement::new(&system.matrix, &system.rhs, &system.options, device, ranks)?;
        Ok(Self { system, refinement, elapsed: Duration::ZERO })
    }

    fn method(&self) -> String {
        let own = &self.refinement;
        let place = match (own.runs_on_gpu(), own.diagonals) {
            (false, _) => "on the host".into(),
            (true, Some(count)) => format!("with the matrix stored by diagonals ({count} in a triangle)"),
            (true, None) => "with the matrix in compressed rows".into(),
        };
        format!(
            "The last iterations were preconditioned by {}, and ran in {} {place}.",
            if own.stage.multigrid { "multigrid" } else { "Jacobi" },
            if own.stage.is_f64 { "f64" } else { "f32" }
        )
    }

    fn wide_halo(&self) -> Option<Warning> {
        let share =
            self.refinement.strip.as_ref().map(|strip| strip.halo_share()).filter(|&share| share > WIDE_HALO)?;
        let cause = format!("a rank needs {} values of the others for each of its own rows", significant(share, 2));
        Some(Warning::new("wide_halo", format!("{cause}; use fewer ranks, or reorder the matrix to a narrow band")))
    }

    fn convergence(&self, own: &Findings) -> Figure {
        let estimates = (0..)
            .zip([1.0].iter().chain(&own.estimates))
            .map(|(iteration, &estimate)| [f64::from(iteration), estimate]);
        let end = own.estimates.len() as f64;
        let curves = vec![
            Curve::line(
                "as the iterations estimate it",
                estimates.step_by(own.estimates.len() / PLOTTED[0] + 1).collect(),
            ),
            Curve::dots("recomputed in f64", own.rounds.clone()),
            Curve::line("tolerance", [0.0, end].map(|x| [x, self.system.options.tolerance]).into()),
        ];
        Figure {
            name: "convergence".into(),
            title: "Convergence".into(),
            x: Label::new("iteration", NONE),
            y: Label::new("relative residual", NONE),
            content: Content::Curves { curves, logarithmic: true },
        }
    }
}

impl Simulation for LinearSimulation<'_> {
    fn advance(&mut self) -> Result<Progress> {
        let start = Instant::now();
        self.refinement.advance()?;
        self.elapsed += start.elapsed();
        let fraction = self.refinement.estimate().ln() / self.system.options.tolerance.ln();
        Ok(Progress {
            done: self.refinement.iterations() as u64,
            unit: "iterations",
            fraction: (fraction > 0.0).then_some(fraction.min(1.0)),
            elapsed: self.elapsed,
            finished: self.refinement.ending.is_some(),
        })
    }

    fn save(&mut self) -> Result<Vec<u8>> {
        let [head, x, estimates, rounds, round] = self.refinement.save()?;
        Ok(state::pack(&[&[self.elapsed.as_secs_f64()], &head, &x, &estimates, &rounds, &round]))
    }

    fn restore(&mut self, saved: &[u8]) -> Result<()> {
        let [elapsed, own @ ..] = state::unpack(saved, [Some(1), None, None, None, None, None])?;
        self.elapsed = Duration::try_from_secs_f64(elapsed[0]).unwrap_or_default();
        self.refinement.restore(own)
    }

    fn results(&mut self) -> Result<Results> {
        let (found, own) = (self.refinement.findings()?, &self.refinement);
        if self.system.has_unit_solution {
            // A singular matrix lets x differ from the ones that b was made of.
            self.system.matrix.judge_by(&found.solution.iter().map(|x| x - 1.0).collect::<Vec<_>>())?;
        }
        let met =
            format!("|b − A x| / |b| = {}; allowed {:e}", significant(own.residual, 2), self.system.options.tolerance);
        let check =
            Check { name: "tolerance".into(), passed: own.failure().is_none(), detail: own.failure().unwrap_or(met) };
        let mut times = own.times.clone();
        times.merge(&own.kernel_times());
        Ok(Results {
            quantities: quantities(self.system, Some(&found)),
            checks: own.ending.map(|_| check).into_iter().collect(),
            warnings: own.warnings.iter().cloned().chain(self.wide_halo()).collect(),
            notes: (own.iterations() > 0).then(|| self.method()).into_iter().collect(),
            figures: vec![self.convergence(&found)],
            exports: vec![Export::Column { name: "solution", values: found.solution }],
            times,
            ..Results::default()
        })
    }
}

pub(super) fn quantities(system: &System, found: Option<&Findings>) -> Vec<Quantity> {
    let solution = found.map_or(Vec::new(), |own| own.solution.clone());
    let number = |name: &str, description: &str, value: Option<f64>| {
        Quantity::exact(name, description, NONE, value.unwrap_or(f64::NAN))
    };
    let error = solution.iter().map(|x| (x - 1.0).abs()).reduce(f64::max);
    let rows = system.matrix.rows();
    let mut quantities = vec![
        number("relative_residual", "|b − A x| / |b|, recomputed in f64", found.map(|own| own.residual)),
        number("iterations", "Iterations of conjugate gradients", found.map(|own| own.estimates.len() as f64)),
        number("unknowns", "Rows of the matrix", Some(rows as f64)),
        number("entries", "Its entries, in both triangles", Some(system.matrix.scaled.values.len() as f64)),
        number("rounds", "Rounds of refinement", found.map(|own| own.rounds.len() as f64)),
    ];
    quantities.extend(
        system.has_unit_solution.then(|| number("max_error", "Largest |x − 1|, since b is A times ones", error)),
    );
    quantities.push(Quantity {
        axes: vec![Axis::indices("row", rows)],
        values: solution,
        ..number("solution", "x", None)
    });
    quantities
}

/// Where the matrix has its entries.
pub(super) fn pattern(matrix: &Sparse) -> Figure {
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
