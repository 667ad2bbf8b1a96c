//! A matrix that has passed the checks that need no iteration.

use std::cmp::Ordering;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::formats::matrix_market::{self, Entry};
use crate::numerics::sparse::{Sparse, group_by};
use crate::numerics::vector;
use crate::output::Warning;

/// Of √(a_ii a_jj): what printing with ten digits may leave between a_ij and a_ji.
const ASYMMETRY: f64 = 1e-9;

/// A sparse, symmetric, positive definite matrix.
///
/// It is held on the host, belongs to no device, and shares its entries with its clones. Making one checks its symmetry
/// and its diagonal; a matrix that passes may still prove indefinite or singular in [`Self::solve`].
///
/// ```
/// use wgphys::{Device, SparseMatrix};
///
/// let matrix = SparseMatrix::from_entries(2, [(0, 0, 2.0), (0, 1, 1.0), (1, 0, 1.0), (1, 1, 3.0)])?;
/// let solution = matrix.solve(&[3.0, 4.0], 1e-10, &Device::open(None, false)?)?;
/// assert!(solution.values().iter().all(|x| (x - 1.0).abs() < 1e-9));
/// # Ok::<(), wgphys::Error>(())
/// ```
#[derive(Clone)]
pub struct SparseMatrix {
    /// The matrix over `scale`, which brings its diagonal near 1.
    pub(super) scaled: Arc<Sparse>,
    /// A power of two, so that scaling loses nothing.
    pub(super) scale: f64,
    pub(super) diagonal: Vec<f64>,
    pub(super) warnings: Vec<Warning>,
    /// How messages name it.
    label: String,
}

impl std::fmt::Debug for SparseMatrix {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("SparseMatrix").field("rows", &self.rows()).finish_non_exhaustive()
    }
}

impl SparseMatrix {
    /// Reads a Matrix Market file, which may be gzipped.
    ///
    /// # Errors
    ///
    /// [`Input`](crate::ErrorKind::Input), if the file cannot be read or is malformed, or its matrix is not square, not
    /// symmetric, or plainly not positive definite. Messages count rows from 1, as the file does.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (matrix, label) = (matrix_market::read(path.as_ref())?, path.as_ref().display().to_string());
        match matrix.shape {
            [rows, columns] if rows == columns => {
                Ok(Self { warnings: doubts(&matrix, path.as_ref()), ..Self::gather(rows, &matrix.entries, label, 1)? })
            }
            [rows, columns] => Err(Error::input(format!("{label}: the matrix is {rows} × {columns}, not square"))),
        }
    }

    /// From (row, column, value) for both triangles. Indices count from 0, and entries at one place add up.
    ///
    /// # Errors
    ///
    /// [`Input`](crate::ErrorKind::Input), if an entry is not finite or lies outside the matrix, or that is not
    /// symmetric, or plainly not positive definite.
    pub fn from_entries(rows: usize, entries: impl IntoIterator<Item = (usize, usize, f64)>) -> Result<Self> {
        let check = |(row, column, value): (usize, usize, f64)| match u32::try_from(row.max(column)) {
            Ok(index) if (index as usize) < rows && value.is_finite() => Ok((row as u32, column as u32, value)),
            _ => Err(Error::input(format!(
                "the entry ({row}, {column}, {value}) is not finite, or lies outside {rows} rows"
            ))),
        };
        Self::gather(rows, &entries.into_iter().map(check).collect::<Result<Vec<_>>>()?, "from_entries".into(), 0)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.scaled.rows()
    }

    /// Messages count rows from `first_index`.
    fn gather(rows: usize, entries: &[Entry], label: String, first_index: usize) -> Result<Self> {
        let cause = match entries.len() {
            _ if rows == 0 => "the matrix has no rows".into(),
            count if count < rows => format!("the matrix is singular: {count} entries cannot fill {rows} rows"),
            count if count > u32::MAX as usize => "a matrix may have 2^32 entries at most".into(),
            _ => String::new(),
        };
        if !cause.is_empty() {
            return Err(Error::input(format!("{label}: {cause}")));
        }
        let (starts, order) = group_by(rows, entries.iter().map(|entry| entry.0 as usize));
        let matrix = Sparse::from_rows(rows, rows, [1, 1], |index, row| {
            let own = order[starts[index]..starts[index + 1]].iter().map(|&entry| entries[entry as usize]);
            own.filter(|entry| entry.2 != 0.0).for_each(|(_, column, value)| row.add(column as usize, &[value]));
        });
        Self::new(matrix, label, first_index)
    }

    pub(super) fn new(mut matrix: Sparse, label: String, first_index: usize) -> Result<Self> {
        let diagonal = matrix.diagonal();
        if let Some(cause) = fault(&matrix, &diagonal, first_index) {
            return Err(Error::input(format!("{label}: the matrix is {cause}")));
        }
        let least = diagonal.iter().copied().fold(f64::MAX, f64::min);
        let scale = power_of_two(least.sqrt() * vector::largest(&diagonal).sqrt());
        matrix.values.par_iter_mut().for_each(|value| *value /= scale);
        Ok(Self {
            scaled: Arc::new(matrix),
            scale,
            diagonal: vector::scaled(&diagonal, scale.recip()),
            warnings: Vec::new(),
            label,
        })
    }

    /// An error if `shape` shows that the matrix is not positive definite.
    pub(super) fn judge_by(&self, shape: &[f64]) -> Result<()> {
        let shape = vector::scaled(shape, vector::largest(shape).recip());
        let weight: f64 = shape.iter().zip(&self.diagonal).map(|(x, diagonal)| x * x * diagonal).sum();
        let image = self.scaled.times(&shape);
        let strain: f64 = image.iter().zip(&self.diagonal).map(|(y, diagonal)| y * y / diagonal).sum();
        let cause = match vector::dot(&shape, &image) / weight {
            quotient if quotient < 1e-15 && strain < 1e-9 * weight => {
                "singular: for one vector, A x vanishes within rounding"
            }
            quotient if quotient < 1e-15 => "indefinite: for one vector, xᵀAx is not positive",
            _ => return Ok(()),
        };
        Err(Error::input(format!(
            "{}: the matrix is {cause}; conjugate gradients need a positive definite one",
            self.label
        )))
    }
}

pub(super) fn doubts(file: &matrix_market::Matrix, path: &Path) -> Vec<Warning> {
    let message = format!("{} ends with no line break: if it was cut short, its last number is wrong", path.display());
    file.ends_abruptly.then(|| Warning::new("unterminated_file", message)).into_iter().collect()
}

/// One near `value`, with a reciprocal.
pub(super) fn power_of_two(value: f64) -> f64 {
    value.log2().round().clamp(-1000.0, 1000.0).exp2()
}

/// What completes "the matrix is ...".
fn fault(matrix: &Sparse, diagonal: &[f64], first_index: usize) -> Option<String> {
    let place = |row: usize, column: usize| format!("({}, {})", row + first_index, column + first_index);
    if !vector::largest(&matrix.values).is_finite() {
        return Some("too large for double precision".into());
    }
    let unlike = |row: usize| {
        matrix.row(row).find_map(|(column, value)| {
            let (value, mirror) = (value[0], matrix.get(column, row).map_or(0.0, |mirror| mirror[0]));
            let is_alike = value == mirror
                || (value - mirror).abs() <= ASYMMETRY * diagonal[row].abs().sqrt() * diagonal[column].abs().sqrt();
            (!is_alike).then(|| {
                format!(
                    "not symmetric: entry {} is {value:?}, but {} is {mirror:?}",
                    place(row, column),
                    place(column, row)
                )
            })
        })
    };
    let rows = || (0..matrix.rows()).into_par_iter().with_min_len(matrix.rows_per_task());
    if let Some(cause) = rows().find_map_first(unlike) {
        let lacks = |side| rows().all(|row| matrix.row(row).all(|(column, _)| column.cmp(&row) != side));
        let hint = "; one triangle is empty: give both, or declare a file as symmetric";
        return Some(cause + if lacks(Ordering::Less) || lacks(Ordering::Greater) { hint } else { "" });
    }
    if let Some(row) = diagonal.iter().position(|&entry| entry <= 0.0) {
        return Some(match matrix.row(row).all(|(_, value)| value[0] == 0.0) {
            true => format!("singular: row {} is empty", row + first_index),
            false if diagonal.iter().all(|&entry| entry < 0.0) => {
                "not positive definite: its diagonal is negative; change its sign".into()
            }
            false => format!("indefinite: its diagonal entry {} is {:?}", place(row, row), diagonal[row]),
        });
    }
    let is_balanced =
        |row: usize| matrix.row(row).map(|(_, value)| value[0]).sum::<f64>().abs() <= 1e-14 * diagonal[row];
    rows().all(is_balanced).then(|| "singular: every row adds up to zero, as when no boundary value is fixed".into())
}
