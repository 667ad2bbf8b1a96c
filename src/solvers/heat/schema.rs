//! The keys of a scene, and their help in editors.

use crate::scene::schema::forms::{self, drive, length};
use crate::scene::schema::{Schema, amount, count, number, object, quantity, text, words};
use crate::scene::units::{
    CONDUCTIVITY, DENSITY, Dimension, HEAT_CAPACITY, HEAT_FLUX, HEAT_TRANSFER, POWER_DENSITY, SPECIFIC_HEAT,
    TEMPERATURE,
};

pub(super) fn keys() -> Schema {
    let region = forms::block().required("material", text(), "One of the materials.");
    let initial = object()
        .required("temperature", forms::cell_values(TEMPERATURE), "A constant, a formula or a file.")
        .key("electron_temperature", forms::cell_values(TEMPERATURE), "Default: the temperature.");
    forms::gridded("r; r and z; or any of x, y and z.")
        .required("materials", material().by_name(), "By name.")
        .required("regions", region.list(), "Later ones paint over earlier ones. Every cell needs one.")
        .key("contacts", contact().list(), "Imperfect joints. Default: all are perfect.")
        .key("sources", source().list(), "Of heat, in the volume or on a side.")
        .key("boundaries", boundary().list(), "What is left out is insulated.")
        .key("initial", initial, "The start of a transient.")
        .required("time", words(&["steady"]).or(time()), "A steady state, or a transient.")
        .key("precision", words(&["wide", "f32", "f64"]), "Of the state on a GPU. Default wide: 64-bit integers.")
}

fn property(dimension: Dimension) -> Schema {
    let range = object().key("range", quantity(TEMPERATURE).array(2), "The temperatures that the formula holds for.");
    quantity(dimension).or(forms::table().with(forms::formula("T")).with(range))
}

fn material() -> Schema {
    let law = object()
        .required("conductivity", property(CONDUCTIVITY), "A constant, or a table or a formula in temperature.")
        .key("heat_capacity", property(HEAT_CAPACITY), "Per volume.");
    let coupling = quantity(Dimension::of("W/m3/K"));
    let electrons = law.clone().required("coupling", coupling, "Their exchange with the lattice.");
    law.key("density", property(DENSITY), "With specific_heat, in place of heat_capacity.")
        .key("specific_heat", property(SPECIFIC_HEAT), "Per mass. A latent heat is a peak in it.")
        .key("electrons", electrons, "Gives the material a second temperature.")
}

fn contact() -> Schema {
    forms::name()
        .required("between", text().array(2), "Two materials.")
        .key("resistance", quantity(Dimension::of("m2*K/W")), "The jump in temperature per heat flux.")
        .key("conductance", quantity(HEAT_TRANSFER), "In place of resistance: its inverse.")
}

fn source() -> Schema {
    let bell = object().required("sigma", length(), "The standard deviation. A beam's 1/e² radius is twice that.").key(
        "center",
        length(),
        "Default 0.",
    );
    let varying = |dimension: Dimension| quantity(dimension).or(forms::formula("the grid's axes"));
    forms::source()
        .key("power_density", varying(POWER_DENSITY), "In place of power: per volume, at the Gaussian's peak.")
        .key("side", forms::side(), "Heats that surface, and not the volume.")
        .key("heat_flux", varying(HEAT_FLUX), "In place of power, on a side: per area, at the Gaussian's peak.")
        .key("material", text(), "Heats this material only.")
        .key("gaussian", forms::along_axes(&bell, "A bell along this axis."), "Its shape. Default: even.")
        .key("heats", words(&["electrons", "lattice"]), "Default: the electrons, where there are any.")
}

fn boundary() -> Schema {
    let ambient = object().required("ambient", drive(TEMPERATURE), "The temperature of the surroundings.");
    let convection = ambient.clone().required("coefficient", drive(HEAT_TRANSFER), "Of heat transfer.");
    forms::patch()
        .key("temperature", drive(TEMPERATURE), "Of the wall. It excludes the other conditions, which add up.")
        .key("heat_flux", drive(HEAT_FLUX), "Into the body.")
        .key("convection", convection, "A loss in proportion to the difference in temperature.")
        .key("radiation", ambient.required("emissivity", number(), "From 0 to 1."), "To the surroundings alone.")
}

fn time() -> Schema {
    forms::timeline()
        .key("method", words(&["rkl2", "euler"]), "Default rkl2, or euler if there is a step.")
        .key("tolerance", amount(), "The error of one step: in kelvin, or a percentage. Default 0.001 %.")
        .key("history", count(), "The fewest readings of probes and surfaces, up to 10,000. Default 100.")
}
