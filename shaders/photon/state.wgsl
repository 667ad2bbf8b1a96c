// What a lane carries from step to step, and what one stage hands to the next.

const SURROUNDINGS = BODY_COUNT;
const NO_REGION = 0xfffu;
const PULSE_COUNT = PULSES_END - ESCAPES_END;

struct Photon {
    position: vec3f,
    // Zero when the lane has no photon.
    energy: f32,
    direction: vec3f,
    weight: f32,
    // Its own and its ancestors'.
    collisions: u32,
    // Of its last collision.
    region: u32,
}

struct History {
    source_energy: f32,
    // The weight at the first collision.
    first_weight: f32,
    // The number of secondaries that wait.
    stacked: u32,
    // The histories that this lane has claimed, counted from the start of the piece.
    next: u32,
    end: u32,
}

// From trace to tally.
struct Flight {
    // Where the photon last leaves a body, and which.
    exit: vec3f,
    region: u32,
    // Zero if there was no flight.
    energy: f32,
    escaped_weight: f32,
    from_source: bool,
}

// From interact to tally. Weighted, the components are the three processes; analog, only the
// first is used, and `process` says what it is.
struct Collision {
    position: vec3f,
    region: u32,
    deposits: vec3f,
    process: u32,
    weights: vec3f,
    // The energy of photons that the limit on collisions ended.
    left_over: f32,
}

var<private> lane: u32;
var<private> photon: Photon;
var<private> history: History;
// What this history has left in each detector.
var<private> pulses: array<f32, 4u * max(PULSE_FIELDS, 1u)>;

// The fields of `state`. The staged kernels add theirs at LANE_FIELDS.
const POSITION_FIELD = 0u;
const DIRECTION_FIELD = 1u;
const RANDOM_FIELD = 2u;
const COUNTS_FIELD = 3u;
const CLAIM_FIELD = 4u;
const PULSES_FIELD = 5u;
const_assert LANE_FIELDS == PULSES_FIELD + PULSE_FIELDS;

fn load_field(field: u32) -> vec4u {
    return state[field * piece.lanes + lane];
}

fn store_field(field: u32, value: vec4u) {
    state[field * piece.lanes + lane] = value;
}

fn pack(vector: vec3f, last: u32) -> vec4u {
    return vec4u(bitcast<vec3u>(vector), last);
}

fn load_photon() {
    let position = bitcast<vec4f>(load_field(POSITION_FIELD));
    let direction = bitcast<vec4f>(load_field(DIRECTION_FIELD));
    let counts = load_field(COUNTS_FIELD);
    photon = Photon(position.xyz, position.w, direction.xyz, direction.w, counts.x, counts.y);
    history.stacked = counts.z;
    history.first_weight = bitcast<f32>(counts.w);
    random_state = load_field(RANDOM_FIELD);
}

fn store_photon() {
    store_field(POSITION_FIELD, pack(photon.position, bitcast<u32>(photon.energy)));
    store_field(DIRECTION_FIELD, pack(photon.direction, bitcast<u32>(photon.weight)));
    store_field(COUNTS_FIELD, vec4u(photon.collisions, photon.region, history.stacked, bitcast<u32>(history.first_weight)));
    store_field(RANDOM_FIELD, random_state);
}

fn load_claim() {
    let claim = load_field(CLAIM_FIELD);
    history.next = claim.x;
    history.end = claim.y;
    history.source_energy = bitcast<f32>(claim.z);
}

fn store_claim() {
    store_field(CLAIM_FIELD, vec4u(history.next, history.end, bitcast<u32>(history.source_energy), 0u));
}

fn load_pulses() {
    for (var i = 0u; i < PULSE_FIELDS; i++) {
        let four = bitcast<vec4f>(load_field(PULSES_FIELD + i));
        for (var j = 0u; j < 4u; j++) {
            pulses[4u * i + j] = four[j];
        }
    }
}

fn store_pulses() {
    for (var i = 0u; i < PULSE_FIELDS; i++) {
        let four = vec4f(pulses[4u * i], pulses[4u * i + 1u], pulses[4u * i + 2u], pulses[4u * i + 3u]);
        store_field(PULSES_FIELD + i, bitcast<vec4u>(four));
    }
}

// Secondaries are rare, so they wait in memory, not in registers. This one starts where the photon is.
fn push_secondary(direction: vec3f, energy: f32) {
    let slot = 2u * history.stacked * piece.lanes + lane;
    stack[slot] = pack(photon.position, bitcast<u32>(energy));
    stack[slot + piece.lanes] = pack(direction, (photon.collisions << 12u) | photon.region);
    history.stacked++;
}

fn pop_secondary() {
    history.stacked--;
    let slot = 2u * history.stacked * piece.lanes + lane;
    let first = bitcast<vec4f>(stack[slot]);
    let second = stack[slot + piece.lanes];
    photon = Photon(first.xyz, first.w, bitcast<vec3f>(second.xyz), 1.0, second.w >> 12u, second.w & NO_REGION);
}
