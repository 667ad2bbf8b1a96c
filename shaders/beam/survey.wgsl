// Sums over the live ions. Each workgroup leaves rows of partial sums, which a later kernel or the host
// adds up in a fixed order. A dispatch takes one chunk of the ions. Twin: src/solvers/beam/moments.rs.

@group(0) @binding(0) var<storage, read> particles: array<Particle>;
@group(0) @binding(1) var<storage, read_write> partials: array<vec4f>;

const POSITIONS = 0u;
const MOMENTA = 1u;
// In two digits.
const COUNTS = 2u;
const SQUARES = 3u;
const BELOW = 4u;
const ABOVE = 5u;

var<workgroup> largest: array<atomic<u32>, 3>;

struct Centroid {
    position: vec3f,
    momentum: vec3f,
    live: u32,
}

fn first_ion(id: Invocation) -> u32 {
    return id.group.x * WORKGROUP_SIZE + id.thread;
}

fn leave_sum(id: Invocation, row: u32, term: vec3f) {
    let sum = sum_over_group(id.thread, term);
    if id.thread == 0u {
        partials[row * GROUPS + FIRST_GROUP + id.group.x] = vec4f(sum, 0.0);
    }
}

fn total(thread: u32, row: u32) -> vec3f {
    var sum = vec3f();
    for (var group = thread; group < GROUPS; group += WORKGROUP_SIZE) {
        sum += partials[row * GROUPS + group].xyz;
    }
    return sum_over_group(thread, sum);
}

// Of values that are not negative, whose bits are then in the same order. Every thread calls this.
fn largest_in_group(thread: u32, value: vec3f) -> vec3f {
    if thread < 3u {
        atomicStore(&largest[thread], 0u);
    }
    workgroupBarrier();
    let bits = bitcast<vec3u>(abs(value));
    for (var axis = 0u; axis < 3u; axis++) {
        atomicMax(&largest[axis], bits[axis]);
    }
    workgroupBarrier();
    let found = vec3u(atomicLoad(&largest[0]), atomicLoad(&largest[1]), atomicLoad(&largest[2]));
    workgroupBarrier();
    return bitcast<vec3f>(found);
}

// After `survey`.
fn centroid(thread: u32) -> Centroid {
    let digits = vec3u(total(thread, COUNTS));
    let live = digits.x + DIGIT * digits.y;
    let weight = 1.0 / f32(max(live, 1u));
    return Centroid(weight * total(thread, POSITIONS), weight * total(thread, MOMENTA), live);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn survey(id: Invocation) {
    var positions = vec3f();
    var momenta = vec3f();
    var live = 0.0;
    for (var index = first_ion(id); index < COUNT; index += OWN_GROUPS * WORKGROUP_SIZE) {
        let ion = particles[index];
        if fate_of(ion.state) == ALIVE {
            positions += ion.position;
            momenta += ion.momentum;
            live += 1.0;
        }
    }
    leave_sum(id, POSITIONS, positions);
    leave_sum(id, MOMENTA, momenta);
    let count = u32(sum_over_group(id.thread, vec3f(live)).x);
    if id.thread == 0u {
        partials[COUNTS * GROUPS + FIRST_GROUP + id.group.x] = vec4f(f32(count % DIGIT), f32(count / DIGIT), 0.0, 0.0);
    }
}

// How far the bunch extends along its own axes.
@compute @workgroup_size(WORKGROUP_SIZE)
fn extent(id: Invocation) {
    let mean = centroid(id.thread);
    let axes = beam_axes(mean.momentum);
    var squares = vec3f();
    var low = vec3f();
    var high = vec3f();
    for (var index = first_ion(id); index < COUNT; index += OWN_GROUPS * WORKGROUP_SIZE) {
        if fate_of(particles[index].state) == ALIVE {
            let offset = (particles[index].position - mean.position) * axes;
            squares += offset * offset;
            low = min(low, offset);
            high = max(high, offset);
        }
    }
    leave_sum(id, SQUARES, squares);
    let below = largest_in_group(id.thread, low);
    let above = largest_in_group(id.thread, high);
    if id.thread == 0u {
        partials[BELOW * GROUPS + FIRST_GROUP + id.group.x] = vec4f(below, 0.0);
        partials[ABOVE * GROUPS + FIRST_GROUP + id.group.x] = vec4f(above, 0.0);
    }
}

// The host's TERMS, about the centroid, which follows them, as does a sample of the positions.
@compute @workgroup_size(WORKGROUP_SIZE)
fn moments(id: Invocation) {
    let mean = centroid(id.thread);
    let axes = beam_axes(mean.momentum);
    var sums = array<vec3f, TERMS>();
    for (var index = first_ion(id); index < COUNT; index += OWN_GROUPS * WORKGROUP_SIZE) {
        let ion = particles[index];
        if fate_of(ion.state) == ALIVE {
            let x = (ion.position - mean.position) * axes;
            let u = (ion.momentum - mean.momentum) * axes;
            let gammas = gamma_of(ion.momentum) + gamma_of(mean.momentum);
            let w = dot(ion.momentum - mean.momentum, ion.momentum + mean.momentum) / gammas;
            let terms = array(x, u, x * x, x * x.yzx, u * u, u * u.yzx, x * u, w * vec3f(1.0, w, x.z));
            for (var term = 0u; term < TERMS; term++) {
                sums[term] += terms[term];
            }
        }
    }
    for (var term = 0u; term < TERMS; term++) {
        leave_sum(id, FIRST_TERM + term, sums[term]);
    }
    let end = (FIRST_TERM + TERMS) * GROUPS;
    let sampled = (vec2u(FIRST_ION, FIRST_ION + COUNT) + (SAMPLE_STRIDE - 1u)) / SAMPLE_STRIDE;
    for (var index = sampled.x + first_ion(id); index < sampled.y; index += OWN_GROUPS * WORKGROUP_SIZE) {
        let ion = particles[index * SAMPLE_STRIDE - FIRST_ION];
        partials[end + 2u + index] = vec4f(ion.position, f32(fate_of(ion.state) == ALIVE));
    }
    if first_ion(id) == 0u {
        partials[end] = vec4f(mean.position, f32(mean.live % DIGIT));
        partials[end + 1u] = vec4f(mean.momentum, f32(mean.live / DIGIT));
    }
}
