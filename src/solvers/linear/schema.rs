//! The keys of a scene, and their help in editors.

use crate::scene::schema::{Schema, amount, count, object, text, words};

pub(super) fn keys() -> Schema {
    object()
        .required("matrix", text(), "A Matrix Market file, symmetric and positive definite.")
        .key("rhs", text(), "A Matrix Market file of one column. Default: the matrix times ones.")
        .key("tolerance", amount(), "The relative residual to reach. Default 1e-8.")
        .key("max_iterations", count(), "Of all rounds together. Default: 1000, and 30 more for each row.")
        .key(
            "preconditioner",
            words(&["auto", "jacobi", "multigrid"]),
            "Default auto: Jacobi, and then multigrid if that is slow.",
        )
        .key("precision", words(&["mixed", "f64"]), "Mixed, the default, iterates in f32 and refines in f64.")
        .key("storage", words(&["auto", "diagonals", "csr"]), "Of the matrix on a GPU. Default auto, the smaller.")
}
