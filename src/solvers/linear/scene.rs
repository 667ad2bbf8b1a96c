//! What the user wrote.

use std::path::Path;

use super::matrix::{SparseMatrix, doubts};
use super::model::{Method, Model, Options, Storage};
use crate::error::{Error, Result};
use crate::formats::matrix_market;
use crate::numerics::cg;
use crate::numerics::vector;
use crate::scene::Field;

const DEFAULT_TOLERANCE: f64 = 1e-8;

pub(super) fn read(root: &Field) -> Result<Model> {
    let below_one =
        |field: &Field| Some(field.ratio()?).filter(|&ratio| ratio < 1.0).ok_or_else(|| field.error("must be below 1"));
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
    let rhs = given.unwrap_or_else(|| vector::scaled(&matrix.scaled.times(&vec![1.0; matrix.rows()]), matrix.scale));
    if !vector::largest(&rhs).is_finite() {
        return Err(root.error("the right-hand side is too large for double precision"));
    }
    let defaults = Options::new(&matrix, tolerance);
    let max_iterations = limit.map_or(defaults.max_iterations, |limit| limit as usize);
    root.assume("tolerance", tolerance);
    root.assume("max_iterations", max_iterations);
    Ok(Model {
        matrix,
        rhs,
        has_unit_solution,
        options: Options { max_iterations, method, is_f64, storage, ..defaults },
    })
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
