//! Sizing pieces of work so that each takes about 100 ms: long enough to hide the cost of a
//! submission, short enough for a display, a watchdog and Ctrl-C.

use std::time::Duration;

const TARGET_SECONDS: f64 = 0.1;
/// A short piece is mostly overhead and says little, so sizes grow by steps.
const MAX_GROWTH: f64 = 8.0;

pub(crate) struct Pacer {
    size: u64,
    limit: u64,
}

impl Pacer {
    /// Starts with pieces of `first` units of work, and never exceeds `limit`.
    pub fn new(first: u64, limit: u64) -> Self {
        Self { size: first.min(limit), limit }
    }

    /// The size of the next piece, when `remaining` units are to be done in equal pieces.
    pub fn next(&self, remaining: u64) -> u64 {
        remaining.div_ceil(remaining.div_ceil(self.size).max(1))
    }

    pub fn record(&mut self, done: u64, elapsed: Duration) {
        let ratio = TARGET_SECONDS / elapsed.as_secs_f64().max(1e-9);
        let fitting = (done as f64 * ratio.min(MAX_GROWTH)) as u64;
        // A small, quick piece is no reason to shrink.
        self.size = if ratio >= 1.0 { self.size.max(fitting) } else { fitting }.clamp(1, self.limit);
    }
}
