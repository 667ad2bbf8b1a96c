//! When a run ends: at a count, a time or an uncertainty, whichever comes first.

use crate::error::Result;
use crate::output::Selection;
use crate::scene::{Field, units};

/// Keeps every sum within 128 bits.
const MAX_HISTORIES: u64 = 1_000_000_000_000_000;

pub(crate) struct Stop {
    pub histories: Option<u64>,
    pub seconds: Option<f64>,
    pub uncertainty: Option<Uncertainty>,
}

/// Met when each selected value has a score, and a standard error within `relative` of it.
pub(crate) struct Uncertainty {
    pub selection: Selection,
    pub relative: f64,
}

impl Stop {
    pub(super) fn read(root: &Field) -> Result<Self> {
        let histories = root.optional("histories", |field| field.count(1..=MAX_HISTORIES))?;
        let mut stop = Self { histories, seconds: None, uncertainty: None };
        if let Some(field) = root.get("stop") {
            field.keys(&["time", "uncertainty"])?;
            stop.seconds = field.optional("time", |time| time.positive(units::TIME))?;
            stop.uncertainty = field.optional("uncertainty", |target| {
                target.keys(&["result", "index", "relative"])?;
                Ok(Uncertainty { selection: Selection::read(target)?, relative: target.require("relative")?.ratio()? })
            })?;
        }
        if stop.histories.is_none() && stop.is_count_only() {
            return Err(
                root.error("say when to stop: give \"histories\", or \"stop\" with a \"time\" or an \"uncertainty\"")
            );
        }
        Ok(stop)
    }

    pub fn is_count_only(&self) -> bool {
        self.seconds.is_none() && self.uncertainty.is_none()
    }

    pub fn max_histories(&self) -> u64 {
        self.histories.unwrap_or(MAX_HISTORIES)
    }
}
