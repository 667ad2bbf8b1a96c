//! What the user wrote.

use std::path::Path;

use super::matrix::{SparseMatrix, doubts};
use crate::error::{Error, Result};
use crate::formats::matrix_market;
use crate::numerics::cg;
use crate::numerics::sparse::Sparse;
use crate::numerics::vector;
use crate::scene::Field;

const DEFAULT_TOLERANCE: f64 = 1e-8;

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

pub(super) struct System {
    pub matrix: SparseMatrix,
    pub rhs: Vec<f64>,
    /// Whether `rhs` is the matrix times a vector of ones.
    pub has_unit_solution: bool,
    pub options: Options,
}

impl System {
    pub fn read(root: &Field) -> Result<Self> {
        let below_one = |field: &Field| {
            Some(field.ratio()?).filter(|&ratio| ratio < 1.0).ok_or_else(|| field.error("must be below 1"))
        };
        let tolerance = root.optional("tolerance", below_one)?.unwrap_or(DEFAULT_TOLERANCE);
        let methods = [("auto", Method::Auto), ("jacobi", Method::Jacobi), ("multigrid", Method::Multigrid)];
        let method = root.choice_or_first("preconditioner", &methods)?;
        let is_f64 = root.choice_or_first("precision", &[("mixed", false), ("f64", true)])?;
        let storage = root.choice_or_first(
            "storage",
            &[("auto", Storage::Auto), ("diagonals", Storage::Diagonals), ("csr", Storage::Rows)],
        )?;
        let limit = root.optional("max_iterations", |field| field.count(1..=cg::MAX_ITERATIONS as u64))?;

        let mut matrix = SparseMatrix::read(root.require("matrix")?.file()?)?;
        if storage == Storage::Diagonals && storage.offsets(&matrix.scaled).is_none() {
            return Err(root
                .require("storage")?
                .error("this matrix has over 4096 diagonals in a triangle, too many to be stored by them"));
        }
        let given = root.optional("rhs", |field| read_column(&field.file()?, &mut matrix))?;
        let has_unit_solution = given.is_none();
        let rhs =
            given.unwrap_or_else(|| vector::scaled(&matrix.scaled.times(&vec![1.0; matrix.rows()]), matrix.scale));
        if !vector::largest(&rhs).is_finite() {
            return Err(root.error("the right-hand side is too large for double precision"));
        }
        let defaults = Options::new(&matrix, tolerance);
        let max_iterations = limit.map_or(defaults.max_iterations, |limit| limit as usize);
        root.assume("tolerance", tolerance);
        root.assume("max_iterations", max_iterations);
        Ok(Self {
            matrix,
            rhs,
            has_unit_solution,
            options: Options { max_iterations, method, is_f64, storage, ..defaults },
        })
    }
}

fn read_column(path: &Path, matrix: &mut SparseMatrix) -> Result<Vec<f64>> {
    let (file, rows) = (matrix_market::read(path)?, matrix.rows());
    matrix.warnings.extend(doubts(&file, path));
    let matrix_market::Matrix { shape, entries, .. } = file;
    if shape != [rows, 1] && shape != [1, rows] {
        let [height, width] = shape;
        return Err(Error::input(format!(
            "{}: the right-hand side is {height} × {width}, and must be {rows} × 1",
            path.display()
        )));
    }
    let mut column = vec![0.0; rows];
    entries.into_iter().for_each(|(i, j, value)| column[i.max(j) as usize] += value);
    Ok(column)
}
