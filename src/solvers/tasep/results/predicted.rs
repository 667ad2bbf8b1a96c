//! What theory says, and the probabilities that were really used.

use super::sheet::{MOMENTS, Sheet, argument, exact, numbered};
use crate::solvers::tasep::model::{Ensemble, Model, Update};
use crate::solvers::tasep::theory::kpz::Constants;
use crate::solvers::tasep::theory::line::Line;
use crate::solvers::tasep::theory::{bethe, derrida_lebowitz, phases};

pub(super) fn add(sheet: &mut Sheet, model: &Model, ensemble: &Ensemble) {
    let (process, all) = (&ensemble.process, || model.ensembles.iter());
    let mut numbers: Vec<(String, String, f64)> = Vec::new();
    let mut add = |name: &str, description: &str, value: f64| numbers.push((name.into(), description.into(), value));
    if all().any(|own| own.process.is_solvable()) {
        let rates = bethe::rates(process).unwrap_or([f64::NAN; 4]);
        for (order, rate) in (1..).zip(rates) {
            add(&format!("theory.rate{order}"), &format!("The exact jumps.rate{order} at this size"), rate);
        }
        add("theory.ratio", "The exact jumps.ratio at this size", bethe::ratio(rates));
        add("theory.limit_ratio", "Derrida and Lebowitz's limit of that", bethe::ratio(derrida_lebowitz::slopes()));
        let values = derrida_lebowitz::TABLE.iter().map(|row| row[1]);
        sheet.add(exact("theory.large_deviation", "Derrida and Lebowitz's function", &[argument()], values));
    }
    if all().any(|own| own.process.is_even_ring()) {
        let own = Constants::at(process, process.density()).unwrap_or(Constants::UNDEFINED);
        add("theory.current", "j, over each bond of an unbounded line at this density", own.current);
        add("theory.curvature", "λ = |j″|", own.curvature);
        add("theory.compressibility", "χ", own.compressibility);
    }
    if let Some(line) = all().find_map(Line::of) {
        for ((name, what), value) in MOMENTS.iter().zip(line.limit.moments) {
            add(&format!("theory.fluctuation.{name}"), &format!("The {what} of the {} law", line.limit.name), value);
        }
    }
    if let Some(phase) = all().find_map(|own| phases::of(&own.process)) {
        add("theory.current", "The current of a long chain", phase.current);
        add("theory.bulk_density", "The bulk density of a long chain", phase.bulk_density);
    }
    if all().all(|own| own.process.hop().is_some()) {
        add("hop_probability", "As it was used", process.hops[0].probability());
    } else {
        let count = process.sites - usize::from(process.ends.is_some());
        // Histories with one name for their axis share a table.
        let axis = if model.lists_sizes { format!("site_L{}", process.sites) } else { "site".into() };
        let values = process.hops.iter().cycle().take(count).map(|hop| hop.probability());
        sheet.by_site.push(exact("hop_probability", "As it was used", &[numbered(&axis, count)], values));
    }
    if let Update::Generalised(follow) = process.update {
        add("follow_probability", "As it was used", follow.probability());
    }
    if let Some(ends) = process.ends {
        add("entry_probability", "As it was used", ends.entry.probability());
        add("exit_probability", "As it was used", ends.exit.probability());
    }
    numbers.iter().for_each(|(name, description, value)| sheet.add(exact(name, description, &[], [*value])));
}
