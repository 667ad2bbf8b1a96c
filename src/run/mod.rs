//! Running a scene: the one loop, checkpoints, ranks, shards, studies and expectations.

pub(crate) mod bench;
mod checkpoint;
pub(crate) mod cluster;
mod course;
mod expect;
mod job;
mod load;
pub(crate) mod merge;
#[cfg(feature = "mpi")]
mod mpi;
mod names;
pub(crate) mod resume;
pub(crate) mod schema;
mod source;
pub(crate) mod study;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod verify;

use std::ops::ControlFlow;
use std::path::Path;

pub(crate) use checkpoint::Checkpoint;
pub(crate) use job::{Job, Observer, Outcome, Stopped, resume_command};
pub use load::Scene;
pub(crate) use source::Source;

use crate::error::{Error, Result};
use crate::gpu::Device;
use crate::output::{Frames, Summary};
use crate::solvers::{Progress, Share};
use course::Course;

impl Scene {
    /// Runs the scene, and calls `observer` about ten times a second. If that breaks, the run
    /// stops with a partial summary, which has a checkpoint.
    pub fn run(&self, device: &Device, observer: impl FnMut(&Progress) -> ControlFlow<()>) -> Result<Summary> {
        self.run_from(None, device, observer)
    }

    /// Goes on from the [`Summary::checkpoint`] of a run of this scene, or from the `checkpoint` file in a run's
    /// folder. A Monte Carlo scene may ask for more samples than it did then.
    pub fn resume(
        &self,
        checkpoint: &[u8],
        device: &Device,
        observer: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Summary> {
        let checkpoint = Checkpoint::parse(checkpoint.into(), Path::new("the checkpoint"))?;
        checkpoint.check_for_more(self)?;
        self.run_from(Some(checkpoint), device, observer)
    }

    fn run_from(
        &self,
        from: Option<Checkpoint>,
        device: &Device,
        mut observer: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Summary> {
        let share = from.as_ref().map_or(Share::WHOLE, |own| Share { shard: own.header.shard, ..Share::WHOLE });
        let mut course = Course::start(self, device, share, from)?;
        course.follow(|course, progress| {
            course.simulation.exports();
            Ok(observer(progress).is_continue())
        })?;
        let sealed = |checkpoint: Checkpoint| {
            let mut bytes = Vec::new();
            checkpoint.write(&mut bytes).map(|()| bytes).map_err(Error::run)
        };
        let checkpoint = course.checkpoint(None, Frames::default())?.map(sealed).transpose()?;
        Ok(Summary { checkpoint, exports: Vec::new(), ..course.summary(None)? })
    }
}
