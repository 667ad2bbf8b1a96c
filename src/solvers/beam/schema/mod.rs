//! The keys of a scene, and their help in editors.

mod bunch;
mod fields;

use crate::scene::schema::forms::{self, direction, length, point};
use crate::scene::schema::{Schema, amount, count, flag, number, object, quantity, such_as, text, words};
use crate::scene::units::{ANGLE, ENERGY, FREQUENCY, LENGTH, TIME};

pub(super) fn keys() -> Schema {
    let probe = object().required("radius", forms::bins(LENGTH), "The bins in which crossings are counted.").key(
        "azimuth",
        quantity(ANGLE),
        "Default 0.",
    );
    object()
        .required("species", species(), "A name, any nuclide such as 12C6+, or a charge and a mass.")
        .key("rf_frequency", quantity(FREQUENCY), "Of the dees, and of the bunches.")
        .key("harmonic", count(), "RF periods in a turn. Default: the nearest whole number.")
        .key("fields", fields::source().list(), "Their sum acts. What oscillates is its peak × cos(ωt + φ).")
        .key("closed_orbits", closed_orbits(), "Finds orbits and tunes in the static magnetic field.")
        .key("bunch", bunch::keys(), "The ions to track.")
        .with(forms::seed())
        .key("tracking", tracking(), "The length of the run, in turns or as a time.")
        .key("space_charge", flag().or(space_charge()), "The bunch's own field. Default false.")
        .key("parts", part().list(), "What ions can hit. Up to 1000.")
        .key("bounds", corners(), "A box beyond which ions are lost. Default ±1 km.")
        .key("turn_counter", turn_counter(), "The half-plane at which turns are counted and measured.")
        .key("probes", probe.by_name(), "By name: radial probes, which stop no ion.")
        .key("planes", plane().list(), "Each records every ion's first crossing.")
        .key("snapshots", forms::times(), "When the live ions are written: times, or their count.")
        .key("save_particles", flag(), "Whether lists of the ions are written. Default: up to 1e6 of them.")
}

fn corners() -> Schema {
    object().required("from", point(), "The lowest x, y and z.").required("to", point(), "The highest x, y and z.")
}

fn placement() -> Schema {
    forms::placement().key("azimuth", quantity(ANGLE), "A last turn, about the machine's z axis.")
}

/// The `units` of a file's columns.
fn file_units(keys: &[&str]) -> Schema {
    let units = keys.iter().fold(object(), |units, key| units.key(key, text(), "The unit of such columns."));
    object().key("units", units, "Default: those that the file or its format states.")
}

fn species() -> Schema {
    let defined = object().required("charge", amount(), "A whole number of e, or a quantity.").required(
        "mass",
        amount(),
        "Of the ion, such as \"12 u\".",
    );
    such_as(&["proton", "H-", "deuteron", "alpha", "H2+", "electron", "12C6+"]).or(defined)
}

fn closed_orbits() -> Schema {
    let range = object()
        .required("from", quantity(ENERGY), "The lowest.")
        .required("to", quantity(ENERGY), "The highest.")
        .required("count", count(), "So many, evenly spaced.");
    object()
        .required("energies", quantity(ENERGY).one_or_many().or(range), "Kinetic, and rising.")
        .key("azimuth", quantity(ANGLE), "Where the radius is taken. Default 0.")
        .key("symmetry", count(), "The equal sectors of the magnet. Default: from its sources.")
        .key("energy_gain", quantity(ENERGY), "The most that an ion gains in a turn, for the integrated phase slip.")
}

fn tracking() -> Schema {
    object()
        .key("turns", number(), "The duration, in turns. It may be a fraction.")
        .key("steps_per_turn", count(), "With turns. Default 500.")
        .key("time", quantity(TIME), "In place of turns: the duration.")
        .key("steps", count(), "With time: in all.")
        .key("history", count(), "The bunch is measured so many times. Default 100.")
}

fn space_charge() -> Schema {
    object()
        .key("nodes", count().one_or_many(), "A power of two from 8 to 512, or three of them. Default 32.")
        .key("boundary", words(&["open", "grounded"]), "Open space, the default, or a grounded box.")
        .key("every", count(), "Steps from one solve to the next. Default 1.")
        .key("reach", number(), "The grid follows the bunch, and holds all ions within so many σ. Default 6.")
        .key("size", length().list(), "In place of reach: the grid's sides. Two for a continuous beam.")
        .key("box", corners(), "In place of reach: a grid that stands still.")
        .key("periodic_until", quantity(TIME), "From then on, a continuous beam is one bunch. Default: once it bends.")
}

fn part() -> Schema {
    let round = object().key("sides", count(), "Of the polygon that stands for a circle. Default 64.");
    let circle = round.clone().required("radius", length(), "The outer one.");
    let cylinder = circle.clone().required("length", length(), "Centred along z.");
    let mesh = forms::file("STL, as text or binary.").required("unit", such_as(&["m", "mm"]), "Of its coordinates.");
    object()
        .required("name", text(), "For its losses. Parts of one name are counted together.")
        .key("stl", mesh, "Triangles from a file.")
        .key("box", object().required("size", point(), "Along x, y and z."), "Centred on the origin.")
        .key("cylinder", cylinder.clone(), "With ends.")
        .key("tube", cylinder, "Without ends.")
        .key("disc", circle.key("inner_radius", length(), "Of an aperture. Default 0."), "In the plane z = 0.")
        .key("revolved", round.required("points", length().array(2).list(), "Each [r, z]."), "An outline about z.")
        .with(placement())
}

fn turn_counter() -> Schema {
    object()
        .key("azimuth", quantity(ANGLE), "Default: that of the start.")
        .key("inner_radius", length(), "Crossings within it do not count. Default 0, but for an inflector.")
        .key("phase", quantity(ANGLE), "Is added to ωt in the phases that it reports. Default 0.")
}

fn plane() -> Schema {
    object()
        .required("name", text(), "For its results: 1 to 64 characters, and no dots.")
        .required("position", point(), "A point of the plane.")
        .required("normal", direction(), "The direction in which crossings count.")
        .key("radius", length(), "About its position. Default: no end.")
        .key("after_turns", count(), "Earlier crossings do not count. Default 0.")
        .key("stop", flag(), "Whether ions end here. Default false.")
}
