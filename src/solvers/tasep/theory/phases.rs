//! The phases of a long open chain.

use crate::solvers::tasep::model::{Process, Update};

pub(crate) struct Phase {
    pub name: &'static str,
    pub current: f64,
    /// Undefined where two phases coexist.
    pub bulk_density: f64,
}

/// For like sites, and any update but a generalised one between the parallel and the backward.
pub(crate) fn of(process: &Process) -> Option<Phase> {
    let (ends, p) = (process.ends?, process.hop().filter(|&hop| hop > 0.0)?);
    let [mut entry, mut exit] = [ends.entry, ends.exit].map(|own| own.probability());
    let (is_dual, is_random) = (process.update == Update::Forward, process.update == Update::Random);
    if is_dual {
        (entry, exit) = (exit, entry);
    }
    let critical = if is_random { p / 2.0 } else { 1.0 - (1.0 - p).sqrt() };
    // The end that sets the current.
    let a = entry.min(exit).min(critical);
    let (current, low, high) = match process.follow(p) {
        _ if is_random => (a * (1.0 - a / p), a / p, 1.0 - a / p),
        // Then (p − a)/(1 − a) is 1, even at a = 1.
        1.0 if p == 1.0 => (a, a, 1.0),
        0.0 if p == 1.0 => (a / (1.0 + a), a / (1.0 + a), 1.0 / (1.0 + a)),
        0.0 => (a * (p - a) / (p - a * a), a * (1.0 - a) / (p - a * a), (p - a) / (p - a * a)),
        follow if follow == p => (a * (p - a) / (p * (1.0 - a)), a / p, (p - a) / (p * (1.0 - a))),
        _ => return None,
    };
    let (name, density) = match (entry < exit) != is_dual {
        _ if a == critical => ("maximal-current phase", low),
        _ if entry == exit => ("state where low and high density coexist", f64::NAN),
        is_low => {
            (if is_low { "low-density phase" } else { "high-density phase" }, if entry < exit { low } else { high })
        }
    };
    Some(Phase { name, current, bulk_density: if is_dual { 1.0 - density } else { density } })
}
