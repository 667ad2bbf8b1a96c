//! The forms that several solvers share.

use super::{Schema, amount, count, flag, number, object, quantity, such_as, text, words};
use crate::scene::units::{ANGLE, Dimension, LENGTH, NAMED, NONE, POWER_DENSITY, TIME};

pub(crate) fn units() -> Schema {
    let base = object().key("base", words(&["SI"]), "For the dimensions that are not listed, but particle energies.");
    let chosen = NAMED.iter().fold(base, |keys, Dimension { name, example, .. }| {
        keys.key(name, such_as(&[example]), &format!("The unit of bare numbers of {}.", name.replace('_', " ")))
    });
    words(&["SI"]).or(chosen)
}

pub(crate) fn length() -> Schema {
    quantity(LENGTH)
}

pub(crate) fn point() -> Schema {
    length().array(3)
}

pub(crate) fn direction() -> Schema {
    number().array(3)
}

pub(crate) fn name() -> Schema {
    object().key("name", text(), "For results, messages and --set: 1 to 64 characters, and no dots.")
}

pub(crate) fn seed() -> Schema {
    object().key("seed", count(), "Of the random streams. Default 1.")
}

pub(crate) fn file(help: &str) -> Schema {
    object().required("file", text(), &format!("{help} The path is relative to the scene."))
}

/// The keys of a reference to a result.
pub(crate) fn selection() -> Schema {
    object().required("result", text(), "A result's name, as `wgphys check` lists them.").key(
        "index",
        count().one_or_many(),
        "For an array: fixes its leading axes. It counts from 0.",
    )
}

pub(crate) fn placement() -> Schema {
    let turn = object().required("axis", direction(), "Through the origin.").required(
        "angle",
        quantity(ANGLE),
        "Counter-clockwise about the axis.",
    );
    object()
        .key("axis", direction(), "The direction that its own z takes.")
        .key("rotation", turn.one_or_many(), "In place of axis: turns about the origin, in order.")
        .key("position", point(), "Where its origin goes, after turning.")
}

pub(crate) fn bins(dimension: Dimension) -> Schema {
    let segment = object()
        .required("to", quantity(dimension), "The segment's last edge.")
        .required("count", count(), "The number of its bins.")
        .key("growth", amount(), "Each bin is so many times as wide as the one before. Default 1.");
    object()
        .key("from", quantity(dimension), "The first edge.")
        .key("to", quantity(dimension), "The last edge of equal bins.")
        .key("count", count(), "The number of equal bins.")
        .key("segments", segment.list(), "In place of to and count: stretches of equal or graded bins.")
        .key("edges", quantity(dimension).list(), "In place of all other keys: every edge, rising.")
}

pub(crate) fn table() -> Schema {
    let stored = file("Two columns, or more under a header.")
        .required("units", text().array(2), "Of the abscissa and of the value.")
        .key("columns", text().array(2), "Picks the two columns by their names.");
    let help = "Rows of [abscissa, value], or a file. It is linear between rows; a repeated abscissa is a jump.";
    object().key("table", amount().array(2).list().or(stored), help)
}

pub(crate) fn formula(variables: &str) -> Schema {
    object().key("formula", text(), &format!("In {variables}, and in SI and kelvin.")).key(
        "units",
        words(&["SI"]),
        "Confirms that the formula is in SI, where the scene is not.",
    )
}

/// What varies with time.
pub(crate) fn drive(dimension: Dimension) -> Schema {
    let off = object().key("off", quantity(dimension), "The value at other times. Default 0, but for a temperature.");
    let pulses = object()
        .required("duration", quantity(TIME), "Of one pulse.")
        .key("period", quantity(TIME), "From the start of one pulse to that of the next.")
        .key("count", count(), "The number of pulses. Default: one, or with a period no end.")
        .key("start", quantity(TIME), "Of the first pulse. Default 0.")
        .key("on", quantity(dimension), "The value during a pulse. Default 1 for a factor.");
    let gaussian = object()
        .required("center", quantity(TIME), "The time of the peak.")
        .required("sigma", quantity(TIME), "The standard deviation.")
        .key("peak", quantity(dimension), "The value at the peak. Default 1 for a factor.");
    let shapes = object().key("pulses", pulses.with(off.clone()), "One square pulse, or a train.").key(
        "gaussian",
        gaussian.with(off),
        "A bell in time.",
    );
    quantity(dimension).or(table().with(formula("t")).with(shapes))
}

/// The keys of a transient's `time`.
pub(crate) fn timeline() -> Schema {
    object()
        .required("end", quantity(TIME), "The last time.")
        .key("start", quantity(TIME), "The first time. Default 0.")
        .key("outputs", times(), "When results are given: rising times, or their count. The end is always one.")
        .key("step", quantity(TIME), "A fixed step. Default: it adapts.")
}

pub(crate) fn times() -> Schema {
    quantity(TIME).one_or_many().or(object().required("count", count(), "So many, evenly spaced."))
}

pub(crate) fn side() -> Schema {
    such_as(&["x_min", "x_max", "y_min", "y_max", "z_min", "z_max", "r_min", "r_max"])
}

/// An object with a `value` for any of a grid's axes.
pub(crate) fn along_axes(value: &Schema, help: &str) -> Schema {
    ["x", "y", "z", "r"].iter().fold(object(), |keys, axis| keys.key(axis, value.clone(), help))
}

/// The keys of a block of cells.
pub(crate) fn block() -> Schema {
    name().with(along_axes(&length().array(2), "Limits [from, to], on faces of the grid. Default: the whole axis."))
}

/// The keys that say where a boundary's conditions hold.
pub(crate) fn patch() -> Schema {
    block().required("side", side().one_or_many(), "One such as r_max or y_min, a list of them, or all.")
}

/// The keys of a source of heat.
pub(crate) fn source() -> Schema {
    block()
        .key("power", amount(), "In all: in W, or in W/m or W/m2 where the grid lacks axes.")
        .key("power_density", quantity(POWER_DENSITY), "In place of power: per volume.")
        .key("time", drive(Dimension::of(NONE)), "A factor that varies with time. Default 1.")
}

/// A value for each cell.
pub(crate) fn cell_values(dimension: Dimension) -> Schema {
    let stored = object()
        .key("file", text(), "A .npy array of the grid's shape. The path is relative to the scene.")
        .key("unit", text(), "Of the file's values. A fraction needs none.");
    quantity(dimension).or(formula("the grid's axes").with(stored))
}

/// The keys at the top of a scene that has a grid of these `axes`.
pub(crate) fn gridded(axes: &str) -> Schema {
    object()
        .required("grid", along_axes(&bins(LENGTH), "The cells along this axis."), axes)
        .key("probes", length().one_or_many().by_name(), "By name: a place along the grid's axes.")
        .key("snapshots", flag(), "Whether fields are written at each output. Default: if there are several.")
}
