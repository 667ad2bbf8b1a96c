//! An idle card lowers its clock, and takes longer to raise it than some cases last. So it is woken before each run.

use std::sync::Arc;
use std::time::Instant;

use crate::error::Result;
use crate::gpu::{Buffer, Dispatch, Gpu, Stream};

/// A card is awake when it works at this share of its best speed.
const AWAKE: f64 = 0.95;
/// The fewest seconds that it works, since its driver answers late; and the most.
const SECONDS: [f64; 2] = [0.3, 1.5];

pub(super) struct Waker {
    stream: Stream,
    flag: Buffer<u32>,
    load: Dispatch,
    /// The least seconds that the load has taken.
    best: f64,
}

impl Waker {
    /// The card is then awake. `load` is bound by arithmetic.
    pub fn new(gpu: &Arc<Gpu>, load: Dispatch) -> Result<Self> {
        let mut own = Self { stream: Stream::new(gpu)?, flag: gpu.storage("a flag", 1)?, load, best: f64::INFINITY };
        own.work(|_, _| false)?;
        Ok(own)
    }

    pub fn wake(&mut self) -> Result<()> {
        self.work(|seconds, best| AWAKE * seconds <= best)
    }

    fn work(&mut self, is_enough: fn(f64, f64) -> bool) -> Result<()> {
        let begun = Instant::now();
        while begun.elapsed().as_secs_f64() < SECONDS[1] {
            let start = Instant::now();
            self.stream.dispatch_all("waking", [(&self.load.0, self.load.1); 8]);
            self.stream.read(&self.flag)?;
            let seconds = start.elapsed().as_secs_f64();
            self.best = self.best.min(seconds);
            if begun.elapsed().as_secs_f64() >= SECONDS[0] && is_enough(seconds, self.best) {
                break;
            }
        }
        Ok(())
    }
}
