//! Conjugate gradients over the matrix, or over this rank's strip of it, on a GPU or on the host.

use std::sync::Arc;

use super::matrix::SparseMatrix;
use super::model::Storage;
use crate::error::Result;
use crate::gpu::{Gpu, Real};
use crate::numerics::cg::{Cg, CpuCg, GpuCg, Strips};
use crate::numerics::communicator::Alone;
use crate::numerics::strip::Strip;

/// The number of diagonals comes too, if a GPU stores the matrix by those.
pub(super) fn start<T: Real>(
    matrix: &SparseMatrix,
    strip: Option<&Arc<Strip>>,
    storage: Storage,
    gpu: Option<&Arc<Gpu>>,
) -> Result<(Box<dyn Cg>, Option<usize>)> {
    let matrix = &matrix.scaled;
    let (cg, offsets): (Box<dyn Cg>, _) = match (gpu, strip) {
        (None, None) => (Box::new(CpuCg::new(matrix.clone(), &Alone)), None),
        (None, Some(strip)) => (Box::new(Strips::on_host(strip, matrix)), None),
        (Some(gpu), None) => {
            let offsets = storage.offsets(matrix);
            (Box::new(GpuCg::<T>::new(gpu, matrix.rows(), |z| matrix.operator(gpu, offsets.as_deref(), z))?), offsets)
        }
        (Some(gpu), Some(strip)) => {
            let [interior, coupling] = strip.split(matrix);
            let offsets = storage.offsets(&interior);
            let cg = Strips::on_gpu(gpu, strip, |z, rim| {
                let within = interior.operator::<T>(gpu, offsets.as_deref(), z)?;
                coupling.strip_operator(gpu, (within, interior.rows()), &strip.border, [z, rim])
            })?;
            (Box::new(cg), offsets)
        }
    };
    Ok((cg, offsets.map(|offsets| offsets.len())))
}
