//! Closed orbits against energy.

use indexmap::IndexMap;

use super::{along, charts, views};
use crate::formats::number::significant;
use crate::output::{Axis, Quantity, Warning};
use crate::scene::units::{ANGLE, ENERGY, FREQUENCY, LENGTH, NONE};
use crate::solvers::Results;
use crate::solvers::beam::model::Model;
use crate::solvers::beam::orbits::Orbit;
use crate::solvers::beam::scan::{Entry, Scan};

pub(super) fn quantities(model: &Model, scan: &Scan) -> Vec<Quantity> {
    let axis = Axis::points("energy", ENERGY.unit, scan.request.energies.clone());
    let series = |name: &str, description: &str, unit: &str, value: &dyn Fn(&Entry, &Orbit) -> f64| {
        let entries = (0..axis.len())
            .map(|index| scan.entries.get(index).and_then(|entry| Some(value(entry, entry.orbit.as_ref().ok()?))));
        along(&axis, &format!("orbit.{name}"), description, unit, entries.map(|value| value.unwrap_or(f64::NAN)))
    };
    let mut quantities = vec![
        series("mean_radius", "Radius of the closed orbit, averaged over azimuth", LENGTH.unit, &|_, orbit| {
            orbit.mean_radius
        }),
        series("radius", "Its radius at the chosen azimuth", LENGTH.unit, &|_, orbit| orbit.start.x),
        series("radial_momentum", "Its radial βγ there", NONE, &|_, orbit| orbit.start.y * orbit.momentum),
        series("frequency", "Revolution frequency", FREQUENCY.unit, &|_, orbit| orbit.frequency),
        series("radial_tune", "Radial oscillations a turn", NONE, &|_, orbit| orbit.tunes[0]),
        series("vertical_tune", "Vertical oscillations a turn", NONE, &|_, orbit| orbit.tunes[1]),
    ];
    if model.rf.frequency.is_some() {
        quantities.push(series(
            "phase_slip",
            "RF phase by which an ion falls behind in a turn",
            ANGLE.unit,
            &|entry, _| entry.phase_slip,
        ));
    }
    if scan.request.energy_gain.is_some() {
        let description = "Change in the sine of the RF phase since the first orbit";
        quantities.push(series("integrated_phase_slip", description, NONE, &|entry, _| entry.integrated_slip));
    }
    quantities
}

pub(in crate::solvers::beam) fn add_orbits(model: &Model, scan: &Scan, results: &mut Results) {
    let mut troubles = IndexMap::<(&str, String), Vec<f64>>::new();
    for (entry, &energy) in scan.entries.iter().zip(&scan.request.energies) {
        let own = match &entry.orbit {
            Err(reason) => vec![("no_closed_orbit", format!("there is no closed orbit, because {}", reason.text()))],
            Ok(orbit) => {
                let unstable = ["radial", "vertical"].into_iter().zip(orbit.tunes).filter(|(_, tune)| tune.is_nan());
                unstable
                    .map(|(plane, _)| ("unstable_orbit", format!("the {plane} motion is unstable, so it has no tune")))
                    .collect()
            }
        };
        own.into_iter().for_each(|trouble| troubles.entry(trouble).or_default().push(energy));
    }
    for ((code, what), energies) in troubles {
        let [first, last] = [0, energies.len() - 1].map(|index| significant(energies[index] / 1e3, 6));
        let place = if energies.len() == 1 {
            first
        } else {
            format!("{} of the energies from {first} to {last}", energies.len())
        };
        results.warnings.push(Warning::new(code, format!("at {place} MeV {what}")));
    }
    let quantities = quantities(model, scan);
    results.figures.extend(views::of_orbits(model, scan).into_iter().chain(charts::of_orbits(&quantities)));
    results.quantities.extend(quantities);
}
