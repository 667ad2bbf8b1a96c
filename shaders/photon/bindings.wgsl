// What the host gives the photon kernels. Units: cm, keV. Twin: src/solvers/photon/gpu/records.rs.

// The histories to follow now.
struct Piece {
    first_history: vec2u,
    histories: u32,
    // How many a lane claims at a time.
    chunk: u32,
    // The most steps of one dispatch.
    steps: u32,
    lanes: u32,
    two: u32,
    // That the histories are dealt to: a power of two, and no more than there are workgroups.
    queues: u32,
}

struct Scene {
    beam_frame: mat3x3f,
    beam_position: vec3f,
    spectrum_pieces: u32,
    // What these are depends on BEAM: see generate.wgsl.
    beam_shape: vec4f,
    seed: vec2u,
    // Counts per keV, and per unit of weight.
    energy_scale: f32,
    weight_scale: f32,
    collision_limit: u32,
    // Of the energy grid.
    intervals: u32,
    // Above it, all `edge_count` absorption edges lie below.
    last_edge: f32,
    edge_count: u32,
    // Offsets into `tables`...
    spectrum_base: u32,
    air_kerma_base: u32,
    // ...and into `words`.
    edges_base: u32,
    edges_below_base: u32,
}

// Its frame is turned but not moved, so that bodies on one plane meet there exactly.
struct Body {
    to_local: mat3x3f,
    low: vec3f,
    form: u32,
    high: vec3f,
    // About `center`, a quadric is x^2 + y^2 <= a + 2 b z + c z^2.
    a: f32,
    center: vec3f,
    b: f32,
    unused: vec3f,
    c: f32,
}

struct Axis {
    // 1 along each direction of space that it measures.
    directions: vec3f,
    radial: u32,
    first_edge: f32,
    // Zero if the bins are uneven.
    per_width: f32,
    // Zero if the tally has no such axis.
    count: u32,
    stride: u32,
    unused: vec3u,
    // Into `words`.
    edges_base: u32,
}

struct Tally {
    to_local: mat3x3f,
    // Of radial axes, after turning.
    center: vec3f,
    // Counts per unit of the score.
    scale: f32,
    mesh: array<Axis, 3>,
    energy: Axis,
    source_energy: Axis,
    first_bin: u32,
    first_extra: u32,
    body_stride: u32,
    process_stride: u32,
    // These regions score: first_region <= region < first_region + regions.
    first_region: u32,
    regions: u32,
    score: u32,
    face: u32,
    // A pulse is spread with sigma^2 = x + y E.
    broadening: vec2f,
    // Of the counts of source photons in each bin of source energy.
    first_column: u32,
    unused: u32,
}

struct Status {
    // From each queue, in the first word of a cache line. One counter for all would limit the speed.
    claimed: array<array<atomic<u32>, 32>, MAX_QUEUES>,
    finished: atomic<u32>,
    loops_cut: atomic<u32>,
}

@group(0) @binding(0) var<storage, read> piece: Piece;
@group(0) @binding(1) var<uniform> scene: Scene;
@group(0) @binding(2) var<uniform> bodies: array<Body, max(BODY_COUNT, 1u)>;
// By event: deposits, then tracks, escapes and pulses.
@group(0) @binding(3) var<uniform> tallies: array<Tally, max(PULSES_END, 1u)>;
// Laid out as src/solvers/photon/gpu/tables.rs says.
@group(0) @binding(4) var<storage, read> tables: array<vec4u>;
@group(0) @binding(5) var<storage, read> words: array<u32>;
@group(0) @binding(6) var<storage, read_write> sums: array<WideSum>;
@group(0) @binding(7) var<storage, read_write> status: Status;
// Structures of arrays: one field of all lanes, then the next.
@group(0) @binding(8) var<storage, read_write> state: array<vec4u>;
@group(0) @binding(9) var<storage, read_write> stack: array<vec4u>;

fn table_floats(index: u32) -> vec4f {
    return bitcast<vec4f>(tables[index]);
}

fn word_float(index: u32) -> f32 {
    return bitcast<f32>(words[index]);
}
