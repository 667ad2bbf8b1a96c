//! The keys of a scene, and their help in editors.

use crate::scene::schema::{Schema, amount, count, object, text, words};

pub(super) fn keys() -> Schema {
    object()
        .required("matrix", text(), "A Matrix Market file, symmetric and positive definite.")
        .key("rhs", text(), "A Matrix Market file of one column. Default: the matrix times ones.")
        .key("tolerance", amount(), "The relative residual to reach. Default 1e-8.")
        .key("max_iterations", count(), "In all. Default: 30 a row, and 1000.")
        .key("preconditioner", words(&["auto", "jacobi", "multigrid"]), "Default auto.")
        .key("precision", words(&["mixed", "f64"]), "Mixed, the default, iterates in f32 and refines in f64.")
        .key("storage", words(&["auto", "diagonals", "csr"]), "Of the matrix on a GPU. Default auto, the smaller.")
}
