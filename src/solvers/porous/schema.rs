//! The keys of a scene, and their help in editors.

use super::scene::parameters::{AMBIENT, BED, GAS, Parameter, spelt};
use crate::scene::schema::forms::{self, cell_values, drive};
use crate::scene::schema::{Schema, amount, count, object, quantity, words};
use crate::scene::units::{Dimension, HEAT_FLUX, HEAT_TRANSFER, NONE, PRESSURE, TEMPERATURE};

pub(super) fn keys() -> Schema {
    let preset = object().key("preset", words(&["dry_bed"]), "Gives every key that is left out.");
    let bed = preset.with(parameters(&BED, "In dry_bed"));
    let region = forms::block().required("bed", bed.clone(), "What differs from the scene's bed.");
    let time = forms::timeline()
        .key("step_scale", amount(), "In place of step: a factor of 0.001 to 4 on the adaptive step. Default 1.")
        .key("history", count(), "The number of intervals in the histories, up to 10,000. Default 200.");
    forms::gridded("x, y or both; r; or r and z. y and z point up.")
        .required("bed", bed, "All its keys, or a preset and what differs. Densities are per volume of bed.")
        .key("regions", region.list(), "Later ones paint over earlier ones.")
        .key("gas", parameters(&GAS, "Default"), "Default: air.")
        .key("ambient", parameters(&AMBIENT, "Default"), "The still atmosphere.")
        .key("boundaries", boundary().list(), "What is left out is an insulated wall.")
        .key("sources", forms::source().list(), "Heaters in the solid.")
        .key("initial", initial(), "Each is a constant, a formula or a file. Default: ambient, fresh and at rest.")
        .required("time", time, "The length of the run, and its steps.")
        .key("transport", words(&["implicit", "explicit"]), "Default implicit, which takes far fewer steps.")
        .key("front", forms::side(), "The side that the front moves towards. Default: with the flow, or up.")
        .key("front_conversion", amount(), "The conversion that marks the front and the ignition. Default 0.5.")
}

fn parameters(table: &[Parameter], origin: &str) -> Schema {
    table.iter().fold(object(), |keys, (key, unit, default, _, help)| {
        keys.key(key, quantity(Dimension::of(unit)), &format!("{help} {origin}: {}.", spelt(*default, unit)))
    })
}

fn boundary() -> Schema {
    let mass_flux = drive(Dimension::of("kg/m2/s"));
    let entering = object().key("temperature", drive(TEMPERATURE), "Of the gas that comes in. Default: ambient.").key(
        "oxygen",
        drive(Dimension::of(NONE)),
        "Its mass fraction in that gas. Default: ambient.",
    );
    let open = object()
        .key("overpressure", drive(PRESSURE), "Above the still atmosphere at the same height. Default 0.")
        .key("oxygen_transfer", mass_flux.clone(), "Adds diffusion through a film. Default 0.");
    let inflow = object().required("mass_flux", mass_flux, "Into the bed. A negative one sucks.");
    let convection = object().required("coefficient", drive(HEAT_TRANSFER), "Of heat transfer.").key(
        "ambient",
        drive(TEMPERATURE),
        "The temperature of the surroundings. Default: ambient.",
    );
    forms::patch()
        .key("open", open.with(entering.clone()), "Held at a pressure: gas goes in or out as the flow decides.")
        .key("inflow", inflow.with(entering), "In place of open: a forced flow.")
        .key("heat_flux", drive(HEAT_FLUX), "Into the solid.")
        .key("convection", convection, "A loss of heat from the solid.")
}

fn initial() -> Schema {
    object()
        .key("temperature", cell_values(TEMPERATURE), "Of solid and gas.")
        .key("gas_temperature", cell_values(TEMPERATURE), "Where it differs from the solid's.")
        .key("oxygen", cell_values(Dimension::of(NONE)), "Its mass fraction in the gas.")
        .key("conversion", cell_values(Dimension::of(NONE)), "The share of the fuel that has burnt.")
        .key("overpressure", cell_values(PRESSURE), "Above the still atmosphere at the same height.")
}
