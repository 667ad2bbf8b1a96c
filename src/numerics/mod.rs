//! Numerical tools that know no physics.

pub(crate) mod alias;
pub(crate) mod batches;
pub(crate) mod random;
pub(crate) mod spline;
