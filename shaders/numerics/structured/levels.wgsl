// The levels of the multigrid.

// After the way down.
const SMOOTHED = 3u;
// After the way up.
const CORRECTION = 4u;

struct Level {
    counts: vec2u,
    // Its first cell, among those of all levels.
    first: u32,
    // The length of a plane.
    plane: u32,
}

// The one that is worked on, and all coarser ones.
@group(0) @binding(0) var<storage, read> levels: array<Level>;
// Towards the lower and the upper neighbour along the first axis, and then along the second.
@group(0) @binding(1) var<storage, read_write> couplings: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> vectors: array<f32>;
@group(0) @binding(3) var<storage, read_write> convergence: Convergence;

var<workgroup> group_is_done: u32;

// Cycles are recorded ahead, and those that turn out needless do nothing. Barriers may follow this.
fn is_done(thread: u32) -> bool {
    if thread == 0u {
        group_is_done = convergence.is_done;
    }
    return workgroupUniformLoad(&group_is_done) == 1u;
}

// A place below zero has wrapped round.
fn is_within(level: Level, place: vec2u) -> bool {
    return all(place < level.counts);
}

fn cell_at(level: Level, place: vec2u) -> u32 {
    return level.first + place.x * level.counts.y + place.y;
}

fn place_of(level: Level, item: u32) -> vec2u {
    return vec2u(item / level.counts.y, item % level.counts.y);
}

fn at(plane: u32, level: Level, place: vec2u) -> u32 {
    return plane * level.plane + cell_at(level, place);
}

fn value_or_zero(plane: u32, level: Level, place: vec2u) -> f32 {
    if is_within(level, place) {
        return vectors[at(plane, level, place)];
    }
    return 0.0;
}

// One of the four cells that make a coarser one.
fn corner(number: u32) -> vec2u {
    return vec2u(number / 2u, number % 2u);
}

// A row of the matrix times the correction.
fn product(level: Level, place: vec2u) -> f32 {
    let x = vectors[at(CORRECTION, level, place)];
    let around = vec4f(
        value_or_zero(CORRECTION, level, place - vec2u(1u, 0u)),
        value_or_zero(CORRECTION, level, place + vec2u(1u, 0u)),
        value_or_zero(CORRECTION, level, place - vec2u(0u, 1u)),
        value_or_zero(CORRECTION, level, place + vec2u(0u, 1u)),
    );
    return vectors[at(OWN, level, place)] * x + dot(couplings[cell_at(level, place)], x - around);
}
