//! The processes that share a run. All of them make the same calls in the same order, so whatever steers a run,
//! the clock included, must first be agreed.

use std::ops::Range;
use std::time::Duration;

use super::shard::Shard;

pub(crate) type Ranks = &'static dyn Communicator;

/// Values for another rank, or from it.
pub(crate) struct Message {
    #[cfg_attr(not(feature = "mpi"), expect(dead_code, reason = "only MPI delivers messages"))]
    pub rank: usize,
    pub values: Vec<f64>,
}

pub(crate) trait Communicator: Sync {
    fn rank(&self) -> usize;

    fn size(&self) -> usize;

    /// Replaces each of `values` by its sum over all ranks.
    fn sum(&self, values: &mut [f64]);

    fn sum_counts(&self, counts: &mut [u64]);

    fn max(&self, values: &mut [f64]);

    /// Replaces `bytes` by those of the rank `from`, which are as many.
    fn broadcast(&self, from: usize, bytes: &mut [u8]);

    /// Rank 0 gets every rank's `bytes`, and the others get none.
    fn gather(&self, bytes: Vec<u8>) -> Vec<Vec<u8>>;

    /// Does something else `meanwhile`. Each of `incoming` has the length that is on its way.
    fn exchange(&self, outgoing: &[Message], incoming: &mut [Message], meanwhile: &mut dyn FnMut());
}

impl dyn Communicator {
    pub fn is_alone(&self) -> bool {
        self.size() == 1
    }

    /// Whether this is the rank that writes and prints.
    pub fn leads(&self) -> bool {
        self.rank() == 0
    }

    /// This rank's part of some work.
    pub fn share(&self, work: Range<u64>) -> Range<u64> {
        Shard { index: self.rank() as u64, count: self.size() as u64 }.of(work)
    }

    pub fn slowest(&self, own: Duration) -> Duration {
        let mut seconds = [own.as_secs_f64()];
        self.max(&mut seconds);
        Duration::from_secs_f64(seconds[0])
    }

    /// Each flag, if any rank has raised it.
    pub fn any<const N: usize>(&self, flags: [bool; N]) -> [bool; N] {
        let mut counts = flags.map(u64::from);
        self.sum_counts(&mut counts);
        counts.map(|count| count > 0)
    }

    /// What rank 0 has in place of `own`.
    pub fn leaders(&self, own: &str) -> String {
        let mut length = own.len().to_le_bytes();
        self.broadcast(0, &mut length);
        let mut bytes = own.as_bytes().to_vec();
        bytes.resize(usize::from_le_bytes(length), 0);
        self.broadcast(0, &mut bytes);
        String::from_utf8_lossy(&bytes).into()
    }
}

/// One process, with all the work.
pub(crate) struct Alone;

impl Communicator for Alone {
    fn rank(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn sum(&self, _: &mut [f64]) {}

    fn sum_counts(&self, _: &mut [u64]) {}

    fn max(&self, _: &mut [f64]) {}

    fn broadcast(&self, _: usize, _: &mut [u8]) {}

    fn gather(&self, bytes: Vec<u8>) -> Vec<Vec<u8>> {
        vec![bytes]
    }

    fn exchange(&self, _: &[Message], _: &mut [Message], meanwhile: &mut dyn FnMut()) {
        meanwhile();
    }
}
