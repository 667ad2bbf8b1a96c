//! One of several equal parts of some numbered work.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MAX_COUNT: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shard {
    /// From 0.
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub fn is_valid(self) -> bool {
        self.index < self.count && self.count <= MAX_COUNT
    }

    pub fn of(self, work: Range<u64>) -> Range<u64> {
        let length = u128::from(work.end - work.start);
        let edge = |index: u64| work.start + (length * u128::from(index) / u128::from(self.count)) as u64;
        edge(self.index)..edge(self.index + 1)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = |(index, count): (&str, &str)| {
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        text.split_once('/')
            .and_then(read)
            .filter(|shard| shard.is_valid())
            .ok_or_else(|| format!("expected I/N, where I counts from 0 to N - 1, and N is {MAX_COUNT} at most"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
