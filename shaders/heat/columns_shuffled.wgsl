// The threads of a window trade their outer columns within subgroups. The host has made sure that these are full,
// and that the narrowest holds a whole row of threads. What comes from beyond a row only meets the ring that a step
// spoils anyway.

// The outer rows take turns in two halves of workgroup memory, so a step needs only one barrier.
const HALVES = 2u;

struct Seat {
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_size) size: u32,
    @builtin(subgroup_invocation_id) lane: u32,
}

fn thread_at(seat: Seat) -> u32 {
    return (seat.subgroup * seat.size + seat.lane) % WORKGROUP_SIZE;
}

fn post_columns(thread: u32, values: Block) {}

fn to_the_left(thread: u32, row: u32, last: Real) -> Real {
    return subgroupShuffleUp(last, 1u);
}

fn to_the_right(thread: u32, row: u32, first: Real) -> Real {
    return subgroupShuffleDown(first, 1u);
}
