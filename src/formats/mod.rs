//! Other people's file formats, in and out.

pub(crate) mod ansys;
pub(crate) mod carboncycl;
mod cells;
pub(crate) mod columns;
pub(crate) mod comsol;
pub(crate) mod file;
pub(crate) mod gmsh;
pub(crate) mod heading;
pub(crate) mod markup;
pub(crate) mod matrix_market;
pub(crate) mod npy;
pub(crate) mod number;
pub(crate) mod numeral;
pub(crate) mod opera;
pub(crate) mod psi_ring;
pub(crate) mod stl;
pub(crate) mod table;
pub(crate) mod text;
pub(crate) mod vtk;
