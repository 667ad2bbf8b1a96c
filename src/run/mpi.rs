//! Ranks on MPI. Only the main thread calls it.

use std::mem::ManuallyDrop;

use ::mpi::collective::SystemOperation;
use ::mpi::topology::SimpleCommunicator;
use ::mpi::traits::{Communicator as _, CommunicatorCollectives, Destination, Equivalence, Root, Source};

use super::cluster::Cluster;
use crate::numerics::communicator::{Communicator, Message};

/// MPI counts in 32 bits, so longer lists go in parts.
const PART: usize = 1 << 26;
/// Keeps gathered bytes apart from halos.
const GATHERING: i32 = 1;

struct World;

fn world() -> SimpleCommunicator {
    SimpleCommunicator::world()
}

fn reduce<T: Equivalence + Clone>(values: &mut [T], operation: SystemOperation) {
    for part in values.chunks_mut(PART) {
        world().all_reduce_into(&part.to_vec()[..], part, operation);
    }
}

impl Communicator for World {
    fn rank(&self) -> usize {
        world().rank() as usize
    }

    fn size(&self) -> usize {
        world().size() as usize
    }

    fn sum(&self, values: &mut [f64]) {
        reduce(values, SystemOperation::sum());
    }

    fn sum_counts(&self, counts: &mut [u64]) {
        reduce(counts, SystemOperation::sum());
    }

    fn max(&self, values: &mut [f64]) {
        reduce(values, SystemOperation::max());
    }

    fn broadcast(&self, from: usize, bytes: &mut [u8]) {
        bytes.chunks_mut(PART).for_each(|part| world().process_at_rank(from as i32).broadcast_into(part));
    }

    fn gather(&self, bytes: Vec<u8>) -> Vec<Vec<u8>> {
        let world = world();
        if world.rank() > 0 {
            // An empty part marks the end.
            bytes
                .chunks(PART)
                .chain([&[][..]])
                .for_each(|part| world.process_at_rank(0).send_with_tag(part, GATHERING));
            return Vec::new();
        }
        let receive = |rank: i32| {
            let parts = std::iter::repeat_with(|| world.process_at_rank(rank).receive_vec_with_tag::<u8>(GATHERING).0);
            Vec::from_iter(parts.take_while(|part| !part.is_empty())).concat()
        };
        [bytes].into_iter().chain((1..world.size()).map(receive)).collect()
    }

    fn exchange(&self, outgoing: &[Message], incoming: &mut [Message], meanwhile: &mut dyn FnMut()) {
        let world = world();
        ::mpi::request::scope(|scope| {
            let process = |rank: usize| world.process_at_rank(rank as i32);
            let receipts = Vec::from_iter(
                incoming
                    .iter_mut()
                    .map(|own| process(own.rank).immediate_receive_into_with_tag(scope, &mut own.values[..], 0)),
            );
            let sendings =
                Vec::from_iter(outgoing.iter().map(|own| process(own.rank).immediate_send(scope, &own.values[..])));
            meanwhile();
            receipts.into_iter().chain(sendings).for_each(|request| request.wait_without_status());
        });
    }
}

/// Ranks that may run on the same cores divide them, unless the user has chosen a number of threads.
fn share_cores(machine: &SimpleCommunicator) {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find(|line| line.starts_with("Cpus_allowed:")).unwrap_or_default();
    let mut crc = flate2::Crc::new();
    crc.update(mask.as_bytes());
    let mut masks = vec![0; machine.size() as usize];
    machine.all_gather_into(&crc.sum(), &mut masks[..]);
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = (cores / masks.iter().filter(|&&mask| mask == crc.sum()).count()).max(1);
    if std::env::var_os("RAYON_NUM_THREADS").is_none() {
        // A single thread is this one: it would only spin in MPI, or sleep, beside another.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        (if threads == 1 { pool.use_current_thread() } else { pool }).build_global().ok();
    }
}

pub(super) fn join() -> Option<Cluster> {
    // Dropping it waits for all ranks, which a rank that has failed must not do.
    let universe = ManuallyDrop::new(::mpi::initialize_with_threading(::mpi::Threading::Funneled)?.0);
    let machine = world().split_shared(world().rank());
    share_cores(&machine);
    Some(Cluster {
        ranks: &World,
        local_rank: machine.rank() as usize,
        machine: ::mpi::environment::processor_name().unwrap_or_default(),
        end: Box::new(move |code| match code {
            Some(code) => world().abort(code.into()),
            None => drop(ManuallyDrop::into_inner(universe)),
        }),
    })
}
