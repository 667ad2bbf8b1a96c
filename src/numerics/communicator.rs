//! What processes that each hold a strip of a matrix's rows need from one another.

pub(crate) trait Communicator: Sync {
    /// Replaces each of `values` by its sum over all processes.
    fn sum(&self, values: &mut [f64]);

    /// Brings in the entries of `vector` that this strip's rows reach but other processes own.
    fn exchange_halo(&self, vector: &mut [f64]);
}

/// One process, with all the rows.
pub(crate) struct Alone;

impl Communicator for Alone {
    fn sum(&self, _: &mut [f64]) {}

    fn exchange_halo(&self, _: &mut [f64]) {}
}
