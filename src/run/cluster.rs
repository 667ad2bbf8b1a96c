//! The processes that a launcher such as `mpirun` or `srun` has started together.

use std::collections::HashSet;

use crate::error::{Error, Result};
use crate::gpu::Device;
use crate::numerics::communicator::{Alone, Ranks};

/// Where launchers put the number of processes. Slurm's comes last, since `mpirun` may run within a step of its own.
const SIZES: [&str; 4] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"];
const LOCAL_RANKS: [&str; 4] =
    ["OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "MV2_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID"];

pub(crate) struct Cluster {
    pub ranks: Ranks,
    /// Among the ranks on this machine.
    pub local_rank: usize,
    pub(super) machine: String,
    /// Ends this rank's part: in order, or else all ranks at once with an exit code.
    pub(super) end: Box<dyn FnOnce(Option<u8>)>,
}

/// The number of copies of this program that were started, if there are several.
pub(crate) fn launched() -> Option<usize> {
    let (name, size) = SIZES.iter().find_map(|name| Some((name, std::env::var(name).ok()?.parse().ok()?)))?;
    // `srun --pty` gives one shell to the whole step.
    let is_shell = name.starts_with("SLURM") && std::env::var_os("SLURM_PTY_PORT").is_some();
    (size > 1 && !is_shell).then_some(size)
}

impl Cluster {
    /// Shards that a launcher has started together still take a GPU each.
    pub fn alone() -> Self {
        let local_rank = LOCAL_RANKS.iter().find_map(|name| std::env::var(name).ok()?.parse().ok()).unwrap_or(0);
        Self { ranks: &Alone, local_rank, machine: String::new(), end: Box::new(drop) }
    }

    /// With the other processes, of which a launcher has started `size`.
    #[cfg(feature = "mpi")]
    pub fn join(size: usize) -> Result<Self> {
        let own = super::mpi::join().ok_or_else(|| Error::run("MPI did not start"))?;
        if own.ranks.size() == size {
            return Ok(own);
        }
        Err(Error::input(format!(
            "{size} processes were started, but MPI finds {}; use the launcher of the MPI that wgphys was built with",
            own.ranks.size()
        )))
    }

    #[cfg(not(feature = "mpi"))]
    pub fn join(size: usize) -> Result<Self> {
        Err(Error::input(format!(
            "{size} processes were started, but this wgphys was built without MPI; build it with `--features mpi`, \
            or give each process its own --shard I/N"
        )))
    }

    /// On rank 0, the number of different devices among all ranks'.
    pub fn devices(&self, own: &Device) -> usize {
        HashSet::<Vec<u8>>::from_iter(self.ranks.gather(format!("{} {}", self.machine, own.address()).into())).len()
    }

    /// Waits for the other ranks.
    pub fn leave(self) {
        (self.end)(None);
    }

    /// Ends the other ranks too, wherever they are waiting.
    pub fn abort(self, code: u8) {
        (self.end)(Some(code));
    }
}
