//! What became of the ions.

use super::{Tracked, bunch};
use crate::output::{Check, Quantity};
use crate::scene::units::constants::KEV;
use crate::scene::units::{ENERGY, NONE, POWER};
use crate::solvers::Results;
use crate::solvers::beam::particle::{FIRST_PART, STOPPED_IN_GAP};

/// As the kernel counted them when they were lost.
pub(super) fn lost_to(tracked: &Tracked, fate: u32) -> f64 {
    tracked.state.sums[tracked.run.monitors.fate_sum(fate)] as f64
}

pub(super) fn add_balance(tracked: &Tracked, results: &mut Results) {
    let (injected, live) =
        (tracked.injected(), tracked.state.particles.iter().filter(|ion| !ion.is_lost()).count() as f64);
    let lost: f64 = (1..=tracked.model.losses.len() as u32).map(|fate| lost_to(tracked, fate)).sum();
    results.quantities.extend([
        Quantity::exact("injected", "Ions at the start", NONE, injected),
        Quantity::exact("live", "Ions still in flight at the end", NONE, live),
        Quantity::exact("lost", "Ions lost or stopped", NONE, lost),
        share(tracked, "transmission".into(), "Share of the ions still in flight", live),
    ]);
    let detail = format!("{live} live + {lost} lost, of {injected} injected");
    results.checks.push(Check { name: "particle_balance".into(), passed: live + lost == injected, detail });
}

/// Of the injected ions, with its binomial error.
pub(super) fn share(tracked: &Tracked, name: String, description: &str, count: f64) -> Quantity {
    let share = count / tracked.injected();
    Quantity::exact(name, description, NONE, share).with_sigma((share * (1.0 - share) / tracked.injected()).sqrt())
}

pub(super) fn add(tracked: &Tracked, results: &mut Results) {
    let (model, out) = (tracked.model, &mut results.quantities);
    let lost = || tracked.state.particles.iter().enumerate().filter(|(_, ion)| ion.is_lost());
    let mut energies = vec![0.0; model.losses.len()];
    for (_, ion) in lost() {
        if let Some(sum) = energies.get_mut(ion.fate as usize - 1) {
            *sum += tracked.energy(ion);
        }
    }
    // Real ions a second for each of ours, with a bunch every RF period.
    let rate = model
        .rf
        .frequency
        .map(|frequency| frequency * tracked.run.bunch.charge / model.species.charge.abs() / tracked.injected());
    for ((fate, name), energy) in (1..).zip(&model.losses).zip(energies) {
        let count = lost_to(tracked, fate);
        let cause = match fate {
            FIRST_PART.. => format!("lost on {name}"),
            STOPPED_IN_GAP => "stopped by a thin gap".into(),
            _ => format!("that {}", ["left the field", "left the bounds"][fate as usize - 1]),
        };
        let mut own = vec![
            Quantity::exact(format!("loss.{name}"), format!("Ions {cause}"), NONE, count),
            Quantity::exact(
                format!("loss.{name}.energy"),
                format!("Mean energy of the ions {cause}"),
                ENERGY.unit,
                energy / count,
            ),
        ];
        let power = |rate: f64| {
            Quantity::exact(
                format!("loss.{name}.power"),
                format!("Power of the ions {cause}"),
                POWER.unit,
                rate * energy * KEV,
            )
        };
        own.extend(rate.filter(|&rate| rate > 0.0).map(power));
        let is_news = |index: usize| count > 0.0 || (index == 0 && fate >= FIRST_PART);
        out.extend(own.into_iter().enumerate().map(|(index, quantity)| Quantity { shown: is_news(index), ..quantity }));
    }
    let legend = Vec::from_iter(model.losses.iter().enumerate().map(|(number, name)| format!("{number} {name}")));
    out.extend(bunch::list(tracked, "losses", &format!("The lost ions. Fates: {}", legend.join(", ")), true, lost()));
}
