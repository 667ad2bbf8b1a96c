//! The numbers that are read off a run: after any step, and at an output.

use super::balance::{self, LAWS};
use super::log::Log;
use crate::output::Quantity;
use crate::scene::drive::Moment;
use crate::scene::units::NONE;
use crate::solvers::porous::model::{Passage, Reactor};
use crate::solvers::porous::state::{GAS, PRESSURE, PROBED, SOLID, State};
use crate::solvers::porous::survey::{ENTHALPY, INFLOW, OUTFLOW, OXYGEN_IN, OXYGEN_OUT, SURFACE_HEAT};

/// The name, the meaning and the unit of each field.
pub(super) const FIELDS: [(&str, &str, &str); PROBED] = [
    ("solid_temperature", "solid's temperature", "K"),
    ("gas_temperature", "gas's temperature", "K"),
    ("oxygen", "mass fraction of oxygen", NONE),
    ("conversion", "conversion of the fuel", NONE),
    ("overpressure", "pressure above still air", "Pa"),
];

impl Reactor {
    /// A field's value as users see it.
    pub(super) fn shown(&self, field: usize, value: f64) -> f64 {
        value + if field <= GAS { self.air.temperature } else { 0.0 }
    }

    /// The place of a front that has advanced so far; NaN if there is none.
    pub(super) fn front_at(&self, advance: f64) -> f64 {
        let start = self.grid.lines[self.front.axis].ends()[usize::from(!self.front.upper)];
        if advance < 0.0 { f64::NAN } else { start + self.front.outward() * advance }
    }

    pub(super) fn hottest_cell(&self, state: &State) -> usize {
        let solid = &state.fields[SOLID];
        (0..solid.len()).reduce(|best, cell| if solid[cell] > solid[best] { cell } else { best }).unwrap_or(0)
    }
}

/// From the last step.
pub(super) fn after_step(log: &Log) -> Vec<Quantity> {
    let (reactor, survey) = (&log.model.reactor, &log.last.survey);
    let (per, basis) = reactor.grid.basis();
    let [solid, gas] = [SOLID, GAS].map(|field| reactor.shown(field, survey.hottest[field]));
    let mut out = vec![
        Quantity::exact("burnt_fraction", "The share of the fuel that has burnt", NONE, survey.consumed / log.fuel()),
        Quantity::exact("max_solid_temperature", "The solid's highest temperature", "K", solid),
        Quantity::exact("front_position", "The leading edge of what has burnt", "m", reactor.front_at(survey.front)),
        Quantity::exact(
            "heat_release",
            format!("The reaction's power, {basis}"),
            &format!("W{per}"),
            log.totals.release,
        ),
        Quantity::exact("max_gas_temperature", "The gas's highest temperature", "K", gas),
    ];
    for (patch, flows) in reactor.patches.iter().zip(&log.last.flows).filter(|own| own.0.passage != Passage::Wall) {
        let (name, unit) = (&patch.name, format!("kg/s{per}"));
        out.extend([
            Quantity::exact(
                format!("inflow.{name}"),
                format!("The gas that comes in through {name}, {basis}"),
                &unit,
                flows[INFLOW],
            ),
            Quantity::exact(
                format!("outflow.{name}"),
                format!("The gas that leaves through {name}, {basis}"),
                &unit,
                flows[OUTFLOW],
            ),
            Quantity::exact(
                format!("outlet_oxygen.{name}"),
                format!("The oxygen in the gas that leaves through {name}"),
                NONE,
                flows[OXYGEN_OUT] / flows[OUTFLOW],
            ),
        ]);
    }
    for (probe, values) in reactor.probes.iter().zip(&log.last.probes) {
        out.extend(FIELDS.iter().enumerate().map(|(field, (name, what, unit))| {
            Quantity::exact(
                format!("{name}.{}", probe.name),
                format!("The {what} at {}", probe.name),
                unit,
                reactor.shown(field, values[field]),
            )
        }));
    }
    out
}

fn through_patches(log: &Log) -> Vec<Quantity> {
    let (reactor, mut out) = (&log.model.reactor, Vec::new());
    let (per, basis) = reactor.grid.basis();
    let mut add = |kind: &str, name: &str, what: &str, unit: &str, value: f64| {
        out.push(Quantity::exact(
            format!("{kind}.{name}"),
            format!("{what} {name}, {basis}"),
            &format!("{unit}{per}"),
            value,
        ));
    };
    for ((patch, sums), flows) in reactor.patches.iter().zip(&log.passed).zip(&log.last.flows) {
        if patch.passage != Passage::Wall {
            add("mass_in", &patch.name, "The gas so far that came in through", "kg", sums[INFLOW]);
            add("mass_out", &patch.name, "The gas so far that left through", "kg", sums[OUTFLOW]);
            add("oxygen_in", &patch.name, "The oxygen so far that came in through", "kg", sums[OXYGEN_IN]);
            add("oxygen_out", &patch.name, "The oxygen so far that left through", "kg", sums[OXYGEN_OUT]);
        }
        add(
            "power",
            &patch.name,
            "The power into the bed, with the gas and by conduction, through",
            "W",
            flows[ENTHALPY] + flows[SURFACE_HEAT],
        );
        add("heat", &patch.name, "The heat so far into the bed through", "J", sums[ENTHALPY] + sums[SURFACE_HEAT]);
    }
    let moment = Moment { time: log.totals.time, within: log.totals.time - log.totals.length / 2.0 };
    for (source, &heat) in reactor.sources.iter().zip(&log.heated) {
        add("power", &source.name, "The power from", "W", source.volume * source.density * source.drive.at(moment));
        add("heat", &source.name, "The heat so far from", "J", heat);
    }
    out
}

/// `speed` is the front's.
pub(super) fn at_output(log: &Log, state: &State, speed: f64) -> Vec<Quantity> {
    let (reactor, mut out) = (&log.model.reactor, after_step(log));
    let (grid, (per, basis), hottest) = (&reactor.grid, reactor.grid.basis(), reactor.hottest_cell(state));
    let (held, first) = (balance::Inventory::of(reactor, state), &log.first);
    out.insert(
        3,
        Quantity::exact("front_speed", "The front's mean speed over the last fifth of the time", "m/s", speed),
    );
    out.extend([
        Quantity::exact(
            "mean_solid_temperature",
            "The solid's temperature, averaged over the volume",
            "K",
            reactor.shown(SOLID, held.mean_warmth()),
        ),
        Quantity::exact(
            "max_overpressure",
            "The highest pressure above still air",
            "Pa",
            state.fields[PRESSURE].iter().copied().fold(f64::MIN, f64::max),
        ),
        Quantity::exact(
            "heat_released",
            format!("The reaction's heat so far, {basis}"),
            &format!("J{per}"),
            held.reaction_heat - first.reaction_heat,
        ),
    ]);
    out.extend(grid.lines.iter().enumerate().map(|(axis, line)| {
        Quantity::exact(
            format!("hottest_place.{}", line.name),
            "Where the solid is hottest",
            "m",
            line.centre(grid.position(hottest, axis)),
        )
    }));
    out.extend(through_patches(log));
    out.extend(LAWS.iter().zip(balance::defects(log, &held)).map(|(law, defect)| {
        Quantity::exact(
            format!("imbalance.{law}"),
            format!("The share of the {law} that is unaccounted for"),
            NONE,
            defect,
        )
    }));
    out
}
