//! Solving without a scene.

use super::matrix::SparseMatrix;
use super::model::Options;
use super::refinement::Refinement;
use crate::error::{Error, Result};
use crate::gpu::Device;
use crate::numerics::communicator::Alone;
use crate::numerics::vector;
use crate::output::Warning;

/// What [`SparseMatrix::solve`] finds: an x whose residual, recomputed in f64, meets the tolerance.
#[derive(Clone, Debug)]
pub struct Solution {
    values: Vec<f64>,
    iterations: usize,
    relative_residual: f64,
    warnings: Vec<Warning>,
}

impl Solution {
    /// The entries of x.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The same, without a copy.
    pub fn into_values(self) -> Vec<f64> {
        self.values
    }

    /// The iterations of conjugate gradients. Their number depends on the device.
    pub fn iterations(&self) -> usize {
        self.iterations
    }

    /// |b − A x| / |b|, in the Euclidean norm; zero if b is. The error of x may be larger by the condition number.
    pub fn relative_residual(&self) -> f64 {
        self.relative_residual
    }

    /// Where the method had to change, or the file was in doubt.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl SparseMatrix {
    /// Solves A x = `rhs` by conjugate gradients, until |b − A x| ≤ `tolerance` |b|.
    ///
    /// Each call starts from x = 0, and loads the matrix onto the device anew. To choose the method, to watch the
    /// iterations or to stop them, run a [`Scene`](crate::Scene) of the solver `linear`.
    ///
    /// # Errors
    ///
    /// - [`Input`](crate::ErrorKind::Input), if `rhs` is not a finite number for each row, `tolerance` is not between
    ///   0 and 1, or the matrix proves to be indefinite or singular.
    /// - [`Run`](crate::ErrorKind::Run), if the tolerance is not reached, or the device fails or has too little memory.
    pub fn solve(&self, rhs: &[f64], tolerance: f64, device: &Device) -> Result<Solution> {
        if rhs.len() != self.rows() || !vector::largest(rhs).is_finite() {
            return Err(Error::input(format!("the right-hand side must be {} finite numbers", self.rows())));
        } else if !(f64::MIN_POSITIVE..1.0).contains(&tolerance) {
            return Err(Error::input("the tolerance must be between 0 and 1"));
        }
        let options = Options::new(self, tolerance);
        let mut refinement = Refinement::new(self, rhs, &options, device, &Alone)?;
        while refinement.ending.is_none() {
            refinement.advance()?;
        }
        refinement.failure().map_or(Ok(()), |cause| Err(Error::run(cause)))?;
        Ok(Solution {
            values: refinement.findings()?.solution,
            iterations: refinement.iterations(),
            relative_residual: refinement.residual,
            warnings: [self.warnings.clone(), refinement.warnings].concat(),
        })
    }
}
