//! The keys of a scene, and their help in editors.

use crate::scene::schema::{Schema, amount, count, flag, forms, number, object, text, words};

pub(super) fn keys() -> Schema {
    let scaled =
        object().required("scaled", number().one_or_many(), "Times in τ = λ √χ t / L^(3/2), on a ring of like sites.");
    let updates = words(&["backward", "parallel", "generalised", "forward", "random"]);
    let starts = words(&["empty", "stationary", "step", "flat", "bernoulli"]);
    object()
        .required("lattice", lattice(), "A ring, or an open chain. Sites count from 0.")
        .key("update", updates, "The order in which particles hop. Default backward.")
        .required("hop_probability", hops(), "p: one for all sites, or one for each.")
        .key("follow_probability", amount(), "μ, of the generalised update.")
        .key("start", starts, "Default: stationary on a ring, and empty on a chain.")
        .key(
            "bond",
            count().or(words(&["entry", "exit"])),
            "The site that the counted bond leaves; on a chain also entry or exit.",
        )
        .key("warm_up", count(), "Steps before time 0. Default 0, unless a stationary start needs them.")
        .required("times", count().one_or_many().or(scaled), "The rising steps at which results are taken.")
        .key("rates_from", number(), "One of the times. Long-time rates are from there to the last.")
        .required("samples", count().one_or_many(), "The number of replicas: for all sizes, or for each.")
        .with(forms::seed())
        .key("profiles", flag(), "Whether the density of each site is kept. Default: for one size.")
        .key("histogram_bins", count(), "At most so many, up to 256. Default 64.")
        .key("picture_steps", count(), "Of the space-time picture; 0 leaves it out. Default 2L, up to 4096.")
}

fn lattice() -> Schema {
    let ring = object()
        .required("sites", count().one_or_many(), "L, or a rising list of sizes.")
        .key("particles", count().one_or_many(), "At the start: for all sizes, or for each.")
        .key("density", amount(), "In place of particles: their share of the sites.");
    let ends = object().required("entry", amount(), "α, the probability that an empty first site is filled.").required(
        "exit",
        amount(),
        "β, the probability that the last site is left.",
    );
    object()
        .key("ring", ring.clone(), "The last site leads to the first.")
        .key("open", ring.with(ends), "Particles enter at one end, and leave at the other.")
        .variant()
}

fn hops() -> Schema {
    let defect =
        forms::name().required("site", count(), "That the hop leaves.").required("value", amount(), "Its probability.");
    let listed = object()
        .key("bulk", amount(), "The probability of the sites that have no defect.")
        .key("defects", defect.list(), "The sites that differ from the bulk.")
        .key("file", text(), "In place of bulk and defects: a probability a line. The path is relative to the scene.")
        .key("column", text(), "Picks one of the file's columns by its name.");
    amount().one_or_many().or(listed)
}
