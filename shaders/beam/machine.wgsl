// What the tracking kernel is given. Host side: src/solvers/beam/gpu/tables.rs.

// A field source or a thin gap.
struct Source {
    // Its axes.
    frame: array<vec4f, 3>,
    origin: vec3f,
    scale: f32,
    // Its region, in its own coordinates.
    low: vec3f,
    // Its column of the phases, or STATIC.
    oscillator: u32,
    high: vec3f,
    // Periods a step.
    rate: f32,
    // Each kind names these where it reads them.
    shape: array<vec4f, 3>,
    table: vec4u,
}

// The turn counter, a probe or a plane.
struct Monitor {
    point: vec3f,
    radius: f32,
    normal: vec3f,
    fate: u32,
    after_turns: u32,
    first_edge: u32,
    edges: u32,
    first_sum: u32,
}

struct Setup {
    // Ions are lost beyond these corners.
    low: vec3f,
    unused: u32,
    high: vec3f,
    // c dt
    light_step: f32,
    // q dt / mc and q dt / m
    electric: f32,
    magnetic: f32,
    // Of the turn counter.
    oscillator: u32,
    rate: f32,
    energy_range: vec2f,
    turns: u32,
    two: u32,
    // Where in `sums` the counts of fates start, and of values cut off, and of loops cut short.
    fate_sums: u32,
    cut_off_sum: u32,
    loop_cap_sum: u32,
    tick_bits: u32,
}

struct Machine {
    setup: Setup,
    // Gaps follow the field sources.
    sources: array<Source, SOURCES + GAPS + 1u>,
    monitors: array<Monitor, 1u + PROBES + PLANES>,
}

// The steps of one dispatch.
struct Leg {
    first: u32,
    steps: u32,
    // The seconds of self-force that it starts with.
    kick: f32,
    // The first step's row of the phases.
    row: u32,
}

struct Schedule {
    legs: array<Leg, MAX_LEGS>,
    // In periods, at the start of each step, from the host's f64.
    phases: array<vec4f, MAX_PHASES / 4u>,
}

// A moment within a step.
struct Instant {
    row: u32,
    share: f32,
}

// Binding 0 is `machine`, from machine_uniform.wgsl or machine_storage.wgsl.
@group(0) @binding(1) var<uniform> schedule: Schedule;
@group(0) @binding(2) var<uniform> leg_number: vec4u;
@group(0) @binding(3) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(4) var<storage, read_write> records: array<Particle>;
@group(0) @binding(5) var<storage, read_write> sums: array<WideSum>;
@group(0) @binding(6) var<storage, read> maps: array<vec4f>;
// The hierarchy's nodes, the triangles, gap profiles and probes' edges.
@group(0) @binding(7) var<storage, read> tables: array<vec4u>;
@group(0) @binding(8) var<storage, read> grid: Grid;
@group(0) @binding(9) var<storage, read> forces: array<vec4f>;

fn phase(oscillator: u32, rate: f32, now: Instant) -> f32 {
    let index = now.row * OSCILLATORS + oscillator;
    return schedule.phases[index / 4u][index % 4u] + now.share * rate;
}

fn table_row(row: u32) -> vec3f {
    return bitcast<vec3f>(tables[row].xyz);
}

// How many of `count` rising rows start with no more than `x`.
fn rows_up_to(first: u32, count: u32, x: f32) -> u32 {
    var low = 0u;
    var high = count;
    while low < high {
        let middle = (low + high) / 2u;
        if table_row(first + middle).x <= x {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}
