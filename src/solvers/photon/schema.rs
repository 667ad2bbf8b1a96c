//! The keys of a scene, and their help in editors.

use super::geometry::solid::FACES;
use super::tally::SCORES;
use crate::scene::schema::forms::{self, bins, direction, length, point};
use crate::scene::schema::{Schema, amount, count, number, object, quantity, such_as, text, words};
use crate::scene::units::{ACTIVITY, ANGLE, AREA, DENSITY, ENERGY, FLUENCE, FLUENCE_RATE, LENGTH, RATE, TIME};

pub(super) fn keys() -> Schema {
    let target = forms::selection().required("relative", amount(), "The standard error that every value must reach.");
    let stop = object().key("time", quantity(TIME), "Of computing.").key(
        "uncertainty",
        target,
        "A relative error of one result.",
    );
    object()
        .key("materials", material().by_name(), "Your own, by name. They hide built-in ones.")
        .key("surroundings", material(), "The material outside all bodies, without end. Default vacuum.")
        .required("bodies", body().list(), "Up to 256.")
        .required("source", source(), "A beam, a spectrum and perhaps a strength.")
        .key("estimator", words(&["analog", "weighted"]), "Default analog. Weighting pays in thin bodies.")
        .key("max_collisions", count(), "Drops photons after so many collisions. This is biased.")
        .key("histories", count(), "The number of source photons.")
        .key("stop", stop, "Other ends than a number of histories. The first to be met holds.")
        .with(forms::seed())
        .key("kernels", words(&["fused", "staged"]), "Default fused. Staged is slower, but times each stage.")
        .key("tallies", tally().by_name(), "By name: a score, narrowed by filters and divided into bins.")
}

fn material() -> Schema {
    let name = such_as(&["vacuum", "air", "water", "Al", "Fe", "Pb"]);
    let defined = object()
        .key("name", name.clone(), "One of your own, or of those that `wgphys materials` lists.")
        .key("formula", text(), "In place of name: a chemical formula, such as Ca5(PO4)3OH.")
        .key("mass_fractions", amount().by_name(), "In place of name: by element or material. They add up to 1.")
        .key("density", quantity(DENSITY), "Default: that of the named material.");
    name.or(defined)
}

fn body() -> Schema {
    object()
        .required("name", text(), "For results and tallies: 1 to 64 characters, and no dots.")
        .required("material", material(), "A name, or a definition.")
        .required("shape", shape(), "In the body's own frame.")
        .key("priority", number(), "Where bodies overlap, the lowest number wins. Default 0.")
        .with(forms::placement())
}

fn shape() -> Schema {
    let (extent, ends) = (length().array(2), "[from, to].");
    let slab = object().required("z", extent.clone(), ends);
    let round = object().required("radius", length(), "About the origin.");
    let cone = slab.clone().required("radius", extent.clone(), "[at from, at to].");
    let cuboid = ["x", "y", "z"].iter().fold(object(), |keys, axis| keys.key(axis, extent.clone(), ends));
    let quadric = object()
        .key("a", quantity(AREA), "An area. Default 0.")
        .key("b", length(), "A length. Default 0.")
        .key("c", number(), "A number. Default 0.");
    object()
        .key("sphere", round.clone(), "About the origin.")
        .key("ellipsoid", object().required("semi_axes", point(), "Along x, y and z."), "About the origin.")
        .key("cylinder", round.with(slab.clone()), "Along z.")
        .key("cone", cone, "Along z, and perhaps truncated.")
        .key("box", cuboid.key("size", point(), "In place of x, y and z: about the origin."), "Along the axes.")
        .key("quadric", quadric.with(slab.clone()), "x² + y² ≤ a + b z + c z², within z.")
        .key("slab", slab, "Without end in x and y.")
        .variant()
}

fn source() -> Schema {
    object()
        .required("beam", beam(), "Where photons start, and which way they go.")
        .required("spectrum", spectrum(), "Lines, groups or a file, from 1 keV to 20 MeV.")
        .key("activity", quantity(ACTIVITY), "Of a point source, into 4π. Intensities are then photons per decay.")
        .key("photon_rate", quantity(RATE), "Photons of the beam per unit time.")
        .key("photons", number(), "Photons of the beam, over the exposure.")
        .key("fluence_rate", quantity(FLUENCE_RATE), "Across a disc or a rectangle.")
        .key("fluence", quantity(FLUENCE), "Across a disc or a rectangle.")
        .key("duration", quantity(TIME), "Turns an activity or a rate into totals.")
}

fn beam() -> Schema {
    let origin = object().required("position", point(), "Of the source.");
    let aim = object().required("direction", direction(), "Of the beam's axis.");
    let center = object().required("center", point(), "Of the field.");
    let field = object().with(center.clone()).required("size", length().array(2), "[width, height] of the field.").key(
        "width_direction",
        direction(),
        "Turns the field about the beam.",
    );
    let pencil = origin.clone().with(aim.clone());
    let cone = pencil.clone().required("half_angle", quantity(ANGLE), "Up to 180 deg.");
    let disc = center.with(aim.clone()).required("radius", length(), "Of the field.");
    object()
        .key("isotropic", origin.clone(), "From a point, into 4π.")
        .key("cone", cone, "From a point, into a cone.")
        .key("collimated", origin.with(field.clone()), "From a point, through a rectangular field.")
        .key("pencil", pencil, "One ray.")
        .key("disc", disc, "Parallel rays, from a disc.")
        .key("rectangle", field.with(aim), "Parallel rays, from a rectangle.")
        .variant()
}

fn spectrum() -> Schema {
    let weight = object().key("intensity", amount(), "Relative, or per decay. One that is alone needs none.");
    let line = weight.clone().required("energy", quantity(ENERGY), "Of the photons.");
    let group = weight.required("from", quantity(ENERGY), "The lowest energy.").required(
        "to",
        quantity(ENERGY),
        "The highest energy.",
    );
    object()
        .key("lines", line.list(), "Single energies.")
        .key("groups", group.list(), "Flat ranges of energy.")
        .key("file", text(), "Two columns: energy and intensity. The path is relative to the scene.")
        .key("energy_unit", such_as(&["keV", "MeV"]), "Of the file's first column.")
        .key("intensity", words(&["per_bin", "per_keV", "lines"]), "What the file's second column holds.")
}

fn tally() -> Schema {
    let axes = forms::along_axes(&bins(LENGTH), "Of a mesh in x, y and z, or in r and z.")
        .key("radius", bins(LENGTH), "Of a mesh of spherical shells.")
        .key("energy", bins(ENERGY), "Of the deposit, the photon or the pulse, as the score has it.")
        .key("source_energy", bins(ENERGY), "Gives a response matrix, for `wgphys fold`.");
    let broadening = object()
        .required("fwhm", amount(), "An energy, or a percentage of at.")
        .key("at", quantity(ENERGY), "Where the width is fwhm. Without it, the width is constant.")
        .key("noise", quantity(ENERGY), "The width at no energy. Default 0.");
    object()
        .required("score", words(&SCORES.map(|score| score.0)), "What is summed, per source photon.")
        .key("body", text(), "Scores in this body only.")
        .key("face", words(&FACES), "For escapes: in the body's own frame.")
        .key("by", words(&["body", "process"]).one_or_many(), "Divides the score by these.")
        .key("bins", axes, "Divides the score in space and energy.")
        .key("broadening", broadening, "For pulses: the detector's resolution.")
        .with(forms::placement())
}
