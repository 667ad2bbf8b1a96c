//! `fields`.

use super::{corners, file_units, placement};
use crate::scene::schema::forms::{self, length};
use crate::scene::schema::{Schema, count, flag, number, object, quantity, text, words};
use crate::scene::units::{ANGLE, ELECTRIC_FIELD, ENERGY, FREQUENCY, MAGNETIC_FIELD, VOLTAGE};

pub(super) fn source() -> Schema {
    let uniform = object().key("electric", quantity(ELECTRIC_FIELD).array(3), "Along x, y and z.").key(
        "magnetic",
        quantity(MAGNETIC_FIELD).array(3),
        "Along x, y and z.",
    );
    forms::name()
        .key("median_plane", median_plane(), "Bz(r, θ) from a file.")
        .key("map", map(), "E or B on a grid, from a file.")
        .key("uniform", uniform, "The same field everywhere.")
        .key("power_law", power_law(), "Bz = field (r / radius)^−index.")
        .key("sector", sector(), "An isochronous magnet, with a valley on the x axis.")
        .key("dee", dee(), "Dees in phase, the first centred on x.")
        .key("buncher", buncher(), "A Gaussian gap across z, or a drift tube with two.")
        .key("gap", gap(), "A thin gap, which accelerates along +y.")
        .key("inflector", inflector(), "An ideal spiral inflector, entered along −z.")
        .with(placement())
        .key("scale", number(), "A factor. Default 1.")
        .key("frequency", quantity(FREQUENCY), "\"rf\" is the rf_frequency: the default for dee, buncher and gap.")
        .key("phase", quantity(ANGLE), "φ in cos(ωt + φ). Default 0.")
        .key("region", corners(), "In its own frame. It has no field outside.")
}

fn outside() -> Schema {
    object().key(
        "outside",
        words(&["lost", "no_field"]),
        "Beyond the map. Default lost for a static magnet without precedence.",
    )
}

fn median_plane() -> Schema {
    forms::file("The map.")
        .required("format", words(&["carboncycl", "psi_ring", "csv"]), "The first two store minus the field.")
        .key("symmetry", count(), "The number of equal sectors. Default 1.")
        .with(file_units(&["length", "angle", "field"]))
        .with(outside())
}

fn map() -> Schema {
    let grid = ["x", "y", "z"].iter().fold(object(), |keys, axis| keys.key(axis, length().array(2), "[from, to]."));
    forms::file("The map.")
        .required("format", words(&["opera", "comsol", "cst", "ansys", "csv"]), "The program that wrote it.")
        .required("field", words(&["electric", "magnetic"]), "What it holds.")
        .with(file_units(&["length", "field"]))
        .key("columns", text().list(), "The names of the components. Default: found by their names.")
        .key("axisymmetric", flag(), "Whether this is an r-z map. Default: if it has r, and no x.")
        .key("grid", grid, "For an OPERA table without coordinates.")
        .key("precedence", count(), "Where it has points, it replaces the sources that have less. Default 0.")
        .with(outside())
}

fn magnet(field: &str) -> Schema {
    object().required("field", quantity(MAGNETIC_FIELD), field).key(
        "outer_radius",
        length(),
        "Beyond it, ions are lost.",
    )
}

fn power_law() -> Schema {
    magnet("Bz at the radius.").required("radius", length(), "Where the field is given.").required(
        "index",
        number(),
        "The field index n.",
    )
}

fn sector() -> Schema {
    magnet("Bz at the centre.")
        .required("sectors", count(), "From 2 to 31.")
        .required("flutter", number(), "The relative amplitude of hills and valleys.")
        .required("core_radius", length(), "Within it, the flutter fades.")
        .key("isochronism", number(), "A factor on the field's rise with radius. Default 1.")
        .key("flutter_correction", number(), "A factor on the allowance for scalloped orbits. Default 1.")
}

fn electrode() -> Schema {
    object().required("voltage", quantity(VOLTAGE), "The peak.")
}

fn dee() -> Schema {
    electrode()
        .required("angle", quantity(ANGLE), "That one dee spans.")
        .required("gap_sigma", quantity(ANGLE), "Of the Gaussian gaps.")
        .key("count", count(), "The number of dees. Default 1.")
        .key("inner_radius", length(), "Where they begin. Default 0.")
}

fn buncher() -> Schema {
    electrode()
        .required("gap_sigma", length(), "Of the Gaussian gaps.")
        .key("spacing", length(), "Between the two gaps of a drift tube. Default 0: one gap.")
        .key("gridded", flag(), "A gridded gap does not focus. Default false.")
}

fn gap() -> Schema {
    electrode()
        .key("width", length(), "Gives the transit time. Default 0.")
        .key("offset", length(), "The y of its plane. Default 0.")
        .key("from", length(), "The x of its inner end. Default: none.")
        .key("to", length(), "The x of its outer end. Default: none.")
        .key("profile", text(), "OPAL's file of the voltage along it. The path is relative to the scene.")
}

fn inflector() -> Schema {
    object()
        .required("height", length(), "The z of its entrance.")
        .required("gap", length(), "Between its electrodes.")
        .required("width", length(), "Of its electrodes.")
        .key("fringe", length(), "Over which its field fades. Default: the gap.")
        .key("energy", quantity(ENERGY), "That it is shaped for. Default: the bunch's.")
        .key("magnetic_field", quantity(MAGNETIC_FIELD), "That it is shaped for. Default: the one it stands in.")
}
