//! Other people's file formats, in and out.

pub(crate) mod columns;
pub(crate) mod gmsh;
pub(crate) mod markup;
pub(crate) mod matrix_market;
pub(crate) mod npy;
pub(crate) mod number;
pub(crate) mod text;
pub(crate) mod vtk;
