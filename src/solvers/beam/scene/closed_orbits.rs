//! `closed_orbits`.

use super::values::{above_zero, kinetic_energy, quantity_or};
use crate::error::Result;
use crate::scene::Field;
use crate::scene::units::ANGLE;
use crate::solvers::beam::model::Model;
use crate::solvers::beam::orbits::{self, Finder};
use crate::solvers::beam::scan::Request;

/// Of the mean field: more than a grid map's interpolation can make of equal sectors.
const ASYMMETRY: f64 = 0.02;
const MAX_ENERGIES: u64 = 10_000;

pub(super) fn read(field: &Field, model: &Model) -> Result<Request> {
    field.keys(&["energies", "symmetry", "azimuth", "energy_gain"])?;
    if model.fields.magnets().next().is_none() {
        return Err(field.error("closed orbits need a static magnetic field among the \"fields\""));
    }
    let energy = |field: &Field| kinetic_energy(field, &model.species).and_then(|energy| above_zero(field, energy));
    let list = field.require("energies")?;
    let energies: Vec<f64> = if list.is_object() {
        list.keys(&["from", "to", "count"])?;
        let (from, to) = (energy(&list.require("from")?)?, energy(&list.require("to")?)?);
        let count = list.require("count")?.count(2..=MAX_ENERGIES)?;
        (0..count).map(|index| from + (to - from) * index as f64 / (count - 1) as f64).collect()
    } else {
        list.one_or_many().iter().map(energy).collect::<Result<_>>()?
    };
    if energies.is_empty() || !energies.is_sorted_by(|a, b| a < b) {
        return Err(list.error("give one energy or more, in rising order"));
    }
    if let Some(gain) = field.get("energy_gain").filter(|_| model.rf.frequency.is_none()) {
        return Err(gain.error("the phase slip needs an \"rf_frequency\""));
    }
    let periods = field.count_or("symmetry", 1..=360, orbits::symmetry(&model.fields) as u64)? as usize;
    if let Some(given) = field.get("symmetry") {
        let finder = Finder::new(&model.fields, &model.species, periods, 0.0);
        let misfits = energies.iter().filter_map(|&energy| finder.asymmetry(model.species.momentum(energy)));
        let misfit = misfits.fold(0.0, f64::max);
        if misfit > ASYMMETRY {
            return Err(given.error(format!("the field of two such sectors differs by up to {:.0} %", 100.0 * misfit)));
        }
    }
    Ok(Request {
        energies,
        periods,
        azimuth: quantity_or(field, "azimuth", ANGLE, 0.0)?,
        energy_gain: field.optional("energy_gain", energy)?,
    })
}
