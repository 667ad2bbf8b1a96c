//! What a scene may say, but is unlikely to mean.

use crate::output::Warning;
use crate::scene::Field;
use crate::scene::units::Dimension;
use crate::solvers::porous::model::Reactor;

/// A path of keys, the unit, the least usual value, and the unit that a lesser one suggests.
const SLIPS: [(&str, &str, f64, &str); 9] = [
    ("bed.activation_energy", "J/mol", 1e3, "kJ/mol"),
    ("regions.bed.activation_energy", "J/mol", 1e3, "kJ/mol"),
    ("ambient.pressure", "Pa", 200.0, "bar"),
    ("ambient.temperature", "K", 100.0, "degC"),
    ("initial.temperature", "K", 100.0, "degC"),
    ("initial.gas_temperature", "K", 100.0, "degC"),
    ("boundaries.open.temperature", "K", 100.0, "degC"),
    ("boundaries.inflow.temperature", "K", 100.0, "degC"),
    ("boundaries.convection.ambient", "K", 100.0, "degC"),
];

/// Of a scene that has been read into `reactor`.
pub(super) fn warnings(root: &Field, reactor: &Reactor) -> Vec<Warning> {
    [hidden_regions(reactor), slips(root)].concat()
}

fn hidden_regions(reactor: &Reactor) -> Vec<Warning> {
    let hidden = (0..).zip(&reactor.beds).skip(1).filter(|(number, _)| !reactor.painted.contains(number));
    hidden
        .map(|(_, bed)| Warning::new("hidden_region", format!("{} is wholly painted over by later regions", bed.name)))
        .collect()
}

/// Bare numbers so small that they were likely meant in another unit.
fn slips(root: &Field) -> Vec<Warning> {
    let slips_at = |(path, unit, least, likely): (&'static str, &'static str, f64, &'static str)| {
        // A list stands for each of its items.
        let fields = path.split('.').fold(vec![root.clone()], |objects, key| {
            objects.iter().flat_map(Field::one_or_many).filter_map(|object| object.get(key)).collect()
        });
        fields.into_iter().filter_map(move |field| {
            let (bare, value) = (field.number().ok()?, field.quantity(Dimension::of(unit)).ok()?);
            let message = format!("{path} is read as {bare} {unit}; if that is not meant, write \"{bare} {likely}\"");
            (value == bare && value > 0.0 && value < least).then(|| Warning::new("unusual_value", message))
        })
    };
    SLIPS.into_iter().flat_map(slips_at).collect()
}
