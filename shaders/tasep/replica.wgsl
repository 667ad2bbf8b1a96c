// A wave of replicas, one for each thread. Host side: src/solvers/tasep/gpu/mod.rs.
//
// Site i is bit SITES - 1 - i, so particles travel towards bit 0.

// The bit of site 0 in the last word.
const TOP = (SITES - 1u) % 32u;
const LAST = WORDS - 1u;

// The rows of a replica's state, after its random stream. The counters are the low and the high word of its jumps,
// its crossings, and its particles: as many as it began with, plus those that came in, less those that left.
const COUNTERS = 4u;
const LATTICE = 8u;

struct Job {
    seed: vec2u,
    // The stream of the first replica.
    first: vec2u,
    replicas: u32,
    // Steps, or picks of a bond; or the sites to fill.
    turns: u32,
    turns_before: u32,
    two: u32,
}

// Not a uniform, for whose every value lavapipe would compile anew.
@group(0) @binding(0) var<storage, read> job: Job;
@group(0) @binding(1) var<storage, read> tables: array<u32>;
// Row by row.
@group(0) @binding(2) var<storage, read_write> state: array<u32>;
@group(0) @binding(3) var<storage, read_write> readings: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> sums: array<WideSum>;
// Set if the driver has cut a loop short.
@group(0) @binding(5) var<storage, read_write> is_cut: atomic<u32>;

var<private> replica: u32;
var<private> stride: u32;

// Whether there is one.
fn take_replica(id: Invocation) -> bool {
    replica = item_index(id);
    stride = job.replicas;
    return replica < stride;
}

fn at(row: u32) -> u32 {
    return row * stride + replica;
}

fn load_four(row: u32) -> vec4u {
    return vec4u(state[at(row)], state[at(row + 1u)], state[at(row + 2u)], state[at(row + 3u)]);
}

fn store_four(row: u32, values: vec4u) {
    state[at(row)] = values.x;
    state[at(row + 1u)] = values.y;
    state[at(row + 2u)] = values.z;
    state[at(row + 3u)] = values.w;
}

fn check_loops() {
    if !loops_intact(job.two) {
        atomicStore(&is_cut, 1u);
    }
}

// Twin: src/solvers/tasep/chance.rs.
fn happens(chance: u32) -> bool {
    return (random_word() < chance) | (chance == 0xffffffffu);
}
