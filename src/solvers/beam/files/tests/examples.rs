//! A sound file of each format, for the tests that treat all formats alike.

use super::super::{grid_map, mesh, polar_map};
use super::{flat, grids, lists, meshes, polar, profile, protons, read};

/// Reads a file with some keys, checks what the solver relies on, and gives all the numbers read.
type Numbers = fn(&[u8], &str) -> Result<Vec<f64>, String>;

pub(super) struct Example {
    pub bytes: Vec<u8>,
    keys: &'static str,
    numbers: Numbers,
}

impl Example {
    /// Reads `bytes` in place of the example's own.
    pub fn read(&self, bytes: &[u8]) -> Result<Vec<f64>, String> {
        (self.numbers)(bytes, self.keys)
    }
}

fn example(bytes: impl Into<Vec<u8>>, keys: &'static str, numbers: Numbers) -> Example {
    Example { bytes: bytes.into(), keys, numbers }
}

/// The text files that a spreadsheet may have saved.
pub(super) fn tables() -> Vec<Example> {
    vec![
        example(grids::csv(), grids::CSV, of_grid),
        example(RADIAL, grids::CSV, of_grid),
        example(polar::csv(), polar::CSV, of_polar),
        example(lists::WRITTEN, lists::CSV, of_particles),
    ]
}

/// The text files whose numbers are separated by blanks.
pub(super) fn exports() -> Vec<Example> {
    vec![
        example(grids::opera(), grids::OPERA, of_grid),
        example(grids::comsol(), grids::COMSOL, of_grid),
        example(grids::cst(), grids::CST, of_grid),
        example(grids::ansys(), grids::ANSYS, of_grid),
        example(polar::carboncycl(), polar::CARBONCYCL, of_polar),
        example(polar::psi_ring(), polar::PSI_RING, of_polar),
        example(lists::FROMFILE, lists::OPAL, of_particles),
        example(lists::PROFILE, "", of_profile),
        example(meshes::text(), meshes::MM, of_mesh),
    ]
}

pub(super) fn texts() -> Vec<Example> {
    tables().into_iter().chain(exports()).collect()
}

pub(super) fn all() -> Vec<Example> {
    let binaries =
        [example(meshes::binary(), meshes::MM, of_mesh), example(lists::npy(2, 6), lists::NPY, of_particles)];
    texts().into_iter().chain(binaries).collect()
}

const RADIAL: &str = "r [cm],z [cm],Br [G],Bz [G]\n0,-1,0,10.5\n2.5,-1,3,4\n0,1,0,20\n2.5,1,6.25,8\n";

fn finite(numbers: Vec<f64>) -> Vec<f64> {
    assert!(!numbers.is_empty() && numbers.iter().all(|x| x.is_finite()), "{numbers:?}");
    numbers
}

fn of_grid(bytes: &[u8], keys: &str) -> Result<Vec<f64>, String> {
    let (map, _) = read(grid_map, bytes, keys)?;
    let [nx, ny, nz] = map.counts;
    assert!(nx >= 2 && nz >= 2 && (ny == 1) == map.axisymmetric && map.spacing.min_element() > 0.0);
    let mut vectors = vec![map.origin, map.spacing];
    for part in [Some(map.real), map.imaginary].into_iter().flatten() {
        assert_eq!(part.len(), nx * ny * nz);
        vectors.extend(part.into_iter().filter(|value| !value.is_nan()));
    }
    Ok(finite(flat(&vectors)))
}

fn of_polar(bytes: &[u8], keys: &str) -> Result<Vec<f64>, String> {
    let (map, _) = read(polar_map, bytes, keys)?;
    assert!(map.values.len().is_multiple_of(map.angles) && map.values.len() >= 4 * map.angles);
    assert!(map.first_radius >= 0.0 && map.radial_step > 0.0);
    Ok(finite([vec![map.first_radius, map.radial_step, map.first_angle], map.values].concat()))
}

fn of_particles(bytes: &[u8], keys: &str) -> Result<Vec<f64>, String> {
    let (list, _) = read(protons, bytes, keys)?;
    let count = list.positions.len();
    assert!(list.momenta.len() == count && list.times.as_ref().is_none_or(|times| times.len() == count));
    let (times, charge) = (list.times.unwrap_or_default(), Vec::from_iter(list.charge));
    Ok(finite([flat(&list.positions), flat(&list.momenta), times, charge].concat()))
}

fn of_profile(bytes: &[u8], keys: &str) -> Result<Vec<f64>, String> {
    let (rows, _) = read(profile, bytes, keys)?;
    assert!(rows.len() >= 2 && rows.is_sorted_by(|a, b| a[0] < b[0]));
    Ok(finite(rows.concat()))
}

fn of_mesh(bytes: &[u8], keys: &str) -> Result<Vec<f64>, String> {
    Ok(finite(flat(read(mesh, bytes, keys)?.0.as_flattened())))
}
