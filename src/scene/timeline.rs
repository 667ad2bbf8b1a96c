//! When a transient starts, reports and ends.

use super::Field;
use super::drive::Drive;
use super::units::TIME;
use crate::error::Result;
use crate::formats::number::{significant, tidy};

const MAX_OUTPUTS: u64 = 9999;
/// With more values than this in all, snapshots are written only on request.
const SNAPSHOTS_BY_DEFAULT: f64 = 1e8;

pub(crate) struct Timeline {
    pub start: f64,
    /// Rising. The last is the end.
    pub outputs: Vec<f64>,
}

/// The `start` and the `end`.
pub(crate) fn span(field: &Field) -> Result<[f64; 2]> {
    let (start, end) = (field.optional("start", |field| field.quantity(TIME))?.unwrap_or(0.0), field.require("end")?);
    let span = [start, end.quantity(TIME)?];
    (span[1] - start > 1e-9 * start.abs()).then_some(span).ok_or_else(|| end.error("must be after the start"))
}

fn outputs(field: &Field, [start, end]: [f64; 2]) -> Result<Vec<f64>> {
    let mut times = match field.get("outputs") {
        Some(own) if own.is_object() => {
            let count = own.variant(&["count"])?.1.count(1..=MAX_OUTPUTS)?;
            (1..count).map(|number| tidy(start + (end - start) * number as f64 / count as f64)).collect()
        }
        Some(own) => {
            let within = |item: &Field| {
                let outside =
                    || item.error(format!("the run lasts from {} to {} s", significant(start, 9), significant(end, 9)));
                Some(item.quantity(TIME)?).filter(|time| (start..=end).contains(time)).ok_or_else(outside)
            };
            let times = own.one_or_many().iter().map(within).collect::<Result<Vec<_>>>()?;
            let is_rising = times.is_sorted_by(|a, b| b - a > 1e-12 * start.abs().max(end.abs()))
                && times.len() <= MAX_OUTPUTS as usize;
            is_rising
                .then_some(times)
                .ok_or_else(|| own.error(format!("give up to {MAX_OUTPUTS} times, in rising order")))?
        }
        None => Vec::new(),
    };
    times.retain(|&time| end - time > 1e-12 * start.abs().max(end.abs()));
    Ok([times, vec![end]].concat())
}

impl Timeline {
    pub fn read(field: &Field) -> Result<Self> {
        let span = span(field)?;
        Ok(Self { start: span[0], outputs: outputs(field, span)? })
    }

    /// Whether a scene's fields, of so many `values` in all, are written at each output.
    pub fn snapshots(&self, root: &Field, values: usize) -> Result<bool> {
        let default = (self.outputs.len() * values) as f64 <= SNAPSHOTS_BY_DEFAULT && self.outputs.len() > 1;
        root.flag_or("snapshots", default)
    }

    /// The share of the run that lies before `time`, once there is any.
    pub fn fraction(&self, time: f64) -> Option<f64> {
        (time > self.start).then(|| (time - self.start) / (self.end() - self.start))
    }

    pub fn end(&self) -> f64 {
        self.outputs[self.outputs.len() - 1]
    }

    /// Times closer than this are one.
    pub fn instant(&self) -> f64 {
        1e-13 * self.start.abs().max(self.end().abs())
    }

    /// The first output or break of a drive after `time`.
    pub fn next_stop<'a>(&self, drives: impl Iterator<Item = &'a Drive>, time: f64) -> f64 {
        let after = time + self.instant();
        let output =
            self.outputs.get(self.outputs.partition_point(|&output| output <= after)).copied().unwrap_or(self.end());
        drives
            .filter_map(|drive| drive.next_break(after))
            .filter(|&next| next < output - self.instant())
            .fold(output, f64::min)
    }
}
