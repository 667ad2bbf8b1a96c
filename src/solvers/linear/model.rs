//! The checked system, and how it is to be solved.

use super::matrix::SparseMatrix;
use crate::numerics::cg;
use crate::numerics::sparse::Sparse;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    Auto,
    Jacobi,
    Multigrid,
}

/// How a GPU holds the matrix.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    Auto,
    Diagonals,
    Rows,
}

impl Storage {
    /// Those of the diagonals to store, or `None` for rows.
    pub fn offsets(self, matrix: &Sparse) -> Option<Vec<usize>> {
        // An entry of a row takes two words, its value and its column.
        let is_smaller = |offsets: &Vec<usize>| offsets.len() * matrix.rows() <= 2 * matrix.values.len();
        (self != Self::Rows)
            .then(|| matrix.diagonal_offsets())?
            .filter(|offsets| self == Self::Diagonals || is_smaller(offsets))
    }
}

pub(super) struct Options {
    pub tolerance: f64,
    pub max_iterations: usize,
    pub method: Method,
    pub is_f64: bool,
    pub storage: Storage,
}

impl Options {
    pub fn new(matrix: &SparseMatrix, tolerance: f64) -> Self {
        let max_iterations = (30 * matrix.rows() + 1000).min(cg::MAX_ITERATIONS);
        Self { tolerance, max_iterations, method: Method::Auto, is_f64: false, storage: Storage::Auto }
    }
}

pub(super) struct Model {
    pub matrix: SparseMatrix,
    pub rhs: Vec<f64>,
    /// Whether `rhs` is the matrix times a vector of ones.
    pub has_unit_solution: bool,
    pub options: Options,
}
