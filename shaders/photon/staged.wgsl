// The four stages as four kernels, a step a dispatch, over state in memory.

const EXIT_FIELD = LANE_FIELDS;
const FLIGHT_FIELD = LANE_FIELDS + 1u;
const SITE_FIELD = LANE_FIELDS + 2u;
const DEPOSITS_FIELD = LANE_FIELDS + 3u;
const WEIGHTS_FIELD = LANE_FIELDS + 4u;
const_assert STAGED_FIELDS == 5u;

// Returns whether the lane has a photon.
fn enter_lane(id: Invocation) -> bool {
    lane = item_index(id);
    return bitcast<f32>(load_field(POSITION_FIELD).w) > 0.0;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn generate_stage(id: Invocation) {
    if !enter_lane(id) {
        // A secondary goes on with its history's random stream.
        load_photon();
        load_claim();
        if generate() {
            store_photon();
            store_claim();
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn trace_stage(id: Invocation) {
    // Track lengths are scored here, where the segments are known.
    if TRACKS_END > DEPOSITS_END {
        begin_sums(id.thread);
    }
    var flight: Flight;
    if enter_lane(id) {
        load_photon();
        load_claim();
        flight = trace();
        store_photon();
        store_field(EXIT_FIELD, pack(flight.exit, flight.region));
    }
    store_field(FLIGHT_FIELD, pack(vec3f(flight.energy, flight.escaped_weight, f32(photon.energy > 0.0)), u32(flight.from_source)));
    if TRACKS_END > DEPOSITS_END {
        end_sums(id.thread);
    }
    report_cut_loops();
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn interact_stage(id: Invocation) {
    if enter_lane(id) {
        load_photon();
        let collision = interact();
        store_photon();
        store_field(SITE_FIELD, pack(collision.position, collision.region));
        store_field(DEPOSITS_FIELD, pack(collision.deposits, collision.process));
        store_field(WEIGHTS_FIELD, pack(collision.weights, bitcast<u32>(collision.left_over)));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn tally_stage(id: Invocation) {
    begin_tallies(id.thread);
    enter_lane(id);
    let record = load_field(FLIGHT_FIELD);
    // Energy, escaped weight, and whether a collision followed.
    let flown = bitcast<vec3f>(record.xyz);
    if flown.x > 0.0 {
        load_photon();
        load_claim();
        load_pulses();
        let exit = load_field(EXIT_FIELD);
        tally_flight(Flight(bitcast<vec3f>(exit.xyz), exit.w, flown.x, flown.y, record.w != 0u));
        if flown.z > 0.0 {
            let site = load_field(SITE_FIELD);
            let deposits = load_field(DEPOSITS_FIELD);
            let weights = bitcast<vec4f>(load_field(WEIGHTS_FIELD));
            tally_collision(Collision(
                bitcast<vec3f>(site.xyz), site.w, bitcast<vec3f>(deposits.xyz), deposits.w, weights.xyz, weights.w,
            ));
        }
        tally_history();
        store_pulses();
    }
    end_tallies(id.thread);
}
