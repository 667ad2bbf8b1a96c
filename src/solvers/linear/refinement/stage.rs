//! The precision and the preconditioner of the rounds, and when those change.

use std::time::Instant;

use super::{Ending, Refinement};
use crate::error::Result;
use crate::gpu::Device;
use crate::numerics::cg::{CpuCg, Driver, Preconditioner, Verdict};
use crate::numerics::communicator::{Alone, Ranks};
use crate::numerics::multigrid::Hierarchy;
use crate::numerics::vector;
use crate::output::Warning;
use crate::solvers::linear::kernels;
use crate::solvers::linear::matrix::SparseMatrix;
use crate::solvers::linear::model::{Method, Options};

/// f32 has no room for the squares of a diagonal that lies further than this from 1.
const F32_RANGE: f64 = 1e10;
/// Up to so many rows, Jacobi is done before multigrid is set up.
const FEW_ROWS: usize = 5000;
/// The Jacobi iterations that cost about as much as setting up multigrid: on a GPU, and on the host.
const PATIENCE: [usize; 2] = [2000, 100];

/// How the rounds are being run.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::solvers::linear) struct Stage {
    pub is_f64: bool,
    pub multigrid: bool,
    /// Whether Jacobi will give way to multigrid if it is slow.
    pub is_on_trial: bool,
}

impl Stage {
    pub(super) fn first(matrix: &SparseMatrix, options: &Options, device: &Device, ranks: Ranks) -> Self {
        Self {
            is_f64: options.is_f64 || device.gpu().is_none(),
            multigrid: options.method == Method::Multigrid,
            is_on_trial: options.method == Method::Auto && matrix.rows() > FEW_ROWS && ranks.is_alone(),
        }
    }
}

impl Refinement<'_> {
    pub(super) fn enter_first_stage(&mut self) -> Result<()> {
        if !self.stage.is_f64 && vector::largest(&self.matrix.diagonal) > F32_RANGE {
            self.leave_f32("the diagonal spans too many decades for single precision");
        }
        self.set_up()
    }

    fn set_up(&mut self) -> Result<()> {
        let (matrix, start) = (self.matrix, Instant::now());
        self.times.merge(&self.cg.kernel_times());
        // Frees the old kernels first.
        (self.cg, self.driver) = (Box::new(CpuCg::new(matrix.scaled.clone(), &Alone)), Driver::new(self.ranks));
        let start_kernels = if self.stage.is_f64 { kernels::start::<f64> } else { kernels::start::<f32> };
        let gpu = self.device.gpu().filter(|_| self.runs_on_gpu());
        (self.cg, self.diagonals) = start_kernels(matrix, self.strip.as_ref(), self.options.storage, gpu)?;
        self.cg.precondition(match self.stage.multigrid {
            true => Preconditioner::Multigrid(Hierarchy::scalar(matrix.scaled.clone())),
            false => Preconditioner::Jacobi(matrix.diagonal.clone()),
        })?;
        self.times.add("set_up", start.elapsed().as_secs_f64());
        Ok(())
    }

    /// The most iterations that the present round may take.
    pub(super) fn round_limit(&self) -> usize {
        let left = self.options.max_iterations.saturating_sub(self.estimates.len());
        let patience =
            PATIENCE[usize::from(!self.runs_on_gpu() || self.device.gpu().is_some_and(|gpu| gpu.is_software()))];
        match self.stage {
            Stage { is_on_trial: true, .. } => left.min(patience.saturating_sub(self.estimates.len()).max(1)),
            // In exact arithmetic, as many iterations as rows suffice.
            Stage { is_f64: false, .. } => left.min(5 * self.matrix.rows() + 100),
            _ => left,
        }
    }

    /// Changes the stage, or gives up, if the round calls for it.
    pub(super) fn decide(&mut self, verdict: Verdict, has_gained: bool) -> Result<()> {
        let is_over = self.residual <= self.options.tolerance || self.iterations() >= self.options.max_iterations;
        match (verdict, self.stage) {
            _ if is_over => return Ok(()),
            (Verdict::Converged, _) if has_gained => return Ok(()),
            (Verdict::Running, Stage { is_on_trial: true, .. }) => {
                (self.stage.multigrid, self.stage.is_on_trial) = (true, false)
            }
            (_, Stage { is_f64: false, .. }) => self.stall(),
            (Verdict::BadPreconditioner | Verdict::Diverged, Stage { multigrid: true, .. }) => self.break_down(),
            _ => {
                self.ending = Some(Ending::Unreachable);
                return Ok(());
            }
        }
        if self.residual > 1.0 && verdict != Verdict::Running {
            self.x.fill(0.0);
        }
        self.change_stage()
    }

    /// A stage that the scene did not ask for must not end the run because it does not fit the GPU.
    pub(super) fn change_stage(&mut self) -> Result<()> {
        let cause = match self.set_up() {
            Err(cause) if cause.is_too_large && self.ranks.is_alone() => cause,
            outcome => return outcome,
        };
        let way_out = if self.stage.multigrid && self.options.method == Method::Auto {
            self.stage.multigrid = false;
            "with Jacobi"
        } else {
            (self.device, self.stage.is_f64) = (Device::open(Some("cpu"), false)?, true);
            "on the host"
        };
        self.warnings.push(Warning::new("too_large", format!("{cause}; so the iterations went on {way_out}")));
        self.change_stage()
    }

    pub(super) fn stall(&mut self) {
        self.has_stalled = true;
        if !self.stage.is_f64 {
            self.leave_f32("refinement in single precision stalled");
        }
    }

    pub(super) fn break_down(&mut self) {
        (self.has_broken_down, self.stage.multigrid) = (true, false);
        self.warnings
            .push(Warning::new("multigrid_failed", "multigrid broke down on this matrix, so Jacobi took over"));
    }

    fn leave_f32(&mut self, cause: &str) {
        self.stage.is_f64 = true;
        let place = if self.runs_on_gpu() { "on the GPU" } else { "on the host, since this device has none" };
        self.warnings
            .push(Warning::new("double_precision", format!("{cause}, so the iterations went on in f64 {place}")));
    }
}
