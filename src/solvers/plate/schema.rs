//! The keys of a scene, and their help in editors.

use crate::scene::schema::forms::{self, length};
use crate::scene::schema::{Schema, amount, count, flag, number, object, quantity, such_as, words};
use crate::scene::units::{Dimension, FORCE, PRESSURE, STRESS, TIME};

pub(super) fn keys() -> Schema {
    let prop = object().required("position", point(), "[x, y]. The deflection is held there.");
    let supports = words(&["simple", "clamped", "symmetry", "free"]).or(prop).by_name();
    object()
        .required("geometry", geometry(), "An outline with holes, or a mesh.")
        .required("thickness", length(), "The same everywhere.")
        .required("material", material(), "Isotropic. It may creep and yield.")
        .required("supports", supports, "By edge, such as left, rim, side1, hole1 or outline; or points, by name.")
        .required("load", load(), "Each size is a constant, or a table in time.")
        .key("probes", point().by_name(), "By name: a point [x, y].")
        .key(
            "steps",
            count().one_or_many(),
            "Between two rows of a history, or a list. Default 20 with creep, else 10.",
        )
        .key("layers", count(), "Gauss points through half the thickness, for plasticity: 2 to 32. Default 6.")
        .key("preconditioner", words(&["multigrid", "jacobi"]), "Default multigrid, which is far faster.")
}

fn point() -> Schema {
    length().array(2)
}

fn shape() -> Schema {
    let rectangle = object().required("x", point(), "[from, to].").required("y", point(), "[from, to].");
    let circle = object().required("center", point(), "[x, y].").required("radius", length(), "Of the circle.");
    let polygon = object().required("points", point().list(), "Its corners, either way round.");
    object()
        .key("rectangle", rectangle, "As an outline, its edges are left, right, bottom and top.")
        .key("circle", circle, "As an outline, its edge is rim.")
        .key("polygon", polygon, "As an outline, its edges are side1, side2 and so on.")
        .variant()
}

fn geometry() -> Schema {
    let mesh = forms::file("Gmsh's MSH 2.2 or 4.1.").required("unit", such_as(&["m", "mm"]), "Of its coordinates.");
    object()
        .key("outline", shape(), "The plate's outer edge.")
        .key("holes", shape().list(), "Their edges are hole1, hole2 and so on.")
        .key("element_size", length(), "The typical side of a triangle. An outline needs it.")
        .key("smooth_polygons", flag(), "Whether gentle polygons are bent to curves. Default: if simply supported.")
        .key("mesh", mesh, "In place of all other keys. Its physical groups name the edges.")
}

fn material() -> Schema {
    let term = object().required("fraction", amount(), "g, the share of the modulus that relaxes.").required(
        "time",
        quantity(TIME),
        "τ, the relaxation time.",
    );
    object()
        .required("young_modulus", quantity(STRESS), "The instant one, E₀.")
        .required("poisson_ratio", number(), "From -0.99 to 0.5.")
        .key("yield_stress", quantity(STRESS), "Von Mises. Without it, the plate never yields.")
        .key("hardening_modulus", quantity(STRESS), "The rise of the yield stress per plastic strain. Default 0.")
        .key("prony", term.list(), "Creep: E(t) = E₀ (1 − Σ g (1 − exp(−t/τ))).")
}

fn load() -> Schema {
    let size = |dimension: Dimension| quantity(dimension).or(forms::table());
    let patch = object().required("shape", shape(), "The area that is loaded.").required(
        "pressure",
        size(PRESSURE),
        "On that area.",
    );
    let force = object().required("position", point(), "[x, y].").required("force", size(FORCE), "At that point.");
    object()
        .key("pressure", size(PRESSURE), "On all the material, and not over the holes.")
        .key("patches", patch.list(), "Pressures on parts of the plate.")
        .key("points", force.list(), "Forces at points.")
}
