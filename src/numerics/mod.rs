//! Numerical methods that more than one solver can use.

pub(crate) mod alias;
pub(crate) mod batches;
pub(crate) mod bisection;
pub(crate) mod bounds;
pub(crate) mod cg;
pub(crate) mod communicator;
mod dense;
pub(crate) mod fft;
pub(crate) mod fixed;
pub(crate) mod grid;
pub(crate) mod multigrid;
pub(crate) mod random;
pub(crate) mod shard;
pub(crate) mod sparse;
pub(crate) mod spline;
pub(crate) mod strip;
pub(crate) mod structured;
pub(crate) mod tridiagonal;
pub(crate) mod vector;
