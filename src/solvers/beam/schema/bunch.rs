//! `bunch`.

use super::file_units;
use crate::scene::schema::forms::{self, direction, length, point};
use crate::scene::schema::{Schema, count, flag, number, object, quantity, words};
use crate::scene::units::{ANGLE, CHARGE, CURRENT, EMITTANCE, ENERGY, TIME};

const SIZES: &str = "Horizontal, vertical and along the motion. Two for a continuous beam.";

pub(super) fn keys() -> Schema {
    let divergence = object().key("divergence", quantity(ANGLE).array(2), "Horizontal and vertical, rms.");
    let cutoff = object().key("cutoff", number(), "In σ. Default: none.");
    let gaussian = object().required("sigma", length().list(), SIZES).with(divergence.clone()).with(cutoff.clone());
    let uniform = object()
        .required("radii", length().list(), SIZES)
        .key("shape", words(&["ellipsoid", "cylinder", "box"]), "Default ellipsoid, or cylinder if continuous.")
        .with(divergence);
    object()
        .key("energy", quantity(ENERGY), "Of the reference ion: kinetic, per ion, or in MeV/u.")
        .key("position", point(), "Of the reference ion. Default: the origin.")
        .key("direction", direction(), "Of the reference ion.")
        .key("start_time", quantity(TIME), "Default 0.")
        .key("particles", count(), "Up to 1e8. A distribution needs it. Default: the reference ion alone.")
        .key("current", quantity(CURRENT), "A bunch carries this over the rf_frequency.")
        .key("charge", quantity(CHARGE), "In place of current: that of the bunch.")
        .key("energy_spread", quantity(ENERGY), "Gaussian, rms. Default 0.")
        .key("continuous", flag(), "One period of rf_frequency of a continuous beam. Default false.")
        .key("gaussian", gaussian, "A normal distribution.")
        .key("uniform", uniform, "An evenly filled shape.")
        .key("twiss", twiss().with(cutoff), "A normal distribution with these Twiss parameters.")
        .key("list", list(), "Ions from a file.")
}

fn twiss() -> Schema {
    object()
        .required("alpha", number().array(2), "Horizontal and vertical.")
        .required("beta", length().array(2), "Horizontal and vertical.")
        .key("emittance", quantity(EMITTANCE).array(2), "Horizontal and vertical, rms.")
        .key("normalised_emittance", quantity(EMITTANCE).array(2), "In place of emittance: times βγ.")
        .key("length", length(), "Rms. A continuous beam has none.")
}

fn list() -> Schema {
    forms::file("A row for each ion.")
        .required("format", words(&["opal", "csv", "npy"]), "The lists that a run writes are csv.")
        .with(file_units(&["length", "momentum", "time", "charge"]))
        .key("relative", flag(), "Whether the rows are offsets from the reference ion. Default: for opal.")
}
