// What the host needs to know of a state after each round. Twin: src/solvers/heat/survey.rs.

// The state that a trial started from, and the increments of the long step that checks it.
@group(0) @binding(5) var<storage, read> before: array<State>;
@group(0) @binding(6) var<storage, read> check: array<Real>;

var<workgroup> largest: array<atomic<u32>, EXTREMES>;

fn increment(index: u32) -> Real {
    return 0.0;
}

// Keeps the order of floats, and puts a NaN without sign above them all.
fn ordered(value: Real) -> u32 {
    let bits = bitcast<u32>(f32(value));
    return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn survey(id: Invocation) {
    if id.thread < EXTREMES {
        atomicStore(&largest[id.thread], 0u);
    }
    workgroupBarrier();
    var own = array<u32, EXTREMES>();
    for (var n = item_index(id); n < FIELDS * OWNED; n += SURVEY_GROUPS * WORKGROUP_SIZE) {
        if !exists(n) {
            continue;
        }
        let index = owned_index(n);
        let sum = balance(index, false, 0.0);
        var error: Real = 0.0;
        if COMPARES {
            error = abs(difference(sum.own.state, before[index]) - check[index]) * max(sum.own.warming, 1.0);
        }
        let is_lattice = index < CELLS;
        // In the order of the host's `Extremes`.
        let found = array(
            sum.stiffness, error, abs(sum.rate), -sum.coldest, sum.hottest, select(-1e30, sum.hottest, is_lattice),
            Real(!is_valid(level(sum.own.state), sum.valid)),
        );
        for (var extreme = 0u; extreme < EXTREMES; extreme++) {
            own[extreme] = max(own[extreme], ordered(found[extreme]));
        }
    }
    for (var extreme = 0u; extreme < EXTREMES; extreme++) {
        atomicMax(&largest[extreme], own[extreme]);
    }
    workgroupBarrier();
    if id.thread < EXTREMES {
        let key = atomicLoad(&largest[id.thread]);
        let value = bitcast<f32>(select(~key, key & 0x7fffffffu, key >= 0x80000000u));
        report[(FIRST_SURVEY_GROUP + id.group.x) * EXTREMES + id.thread] = Real(value);
    }
    for (var watched = item_index(id); watched < WATCHED; watched += SURVEY_GROUPS * WORKGROUP_SIZE) {
        // Its index, and then its place among those of all slabs.
        let record = WATCHED_WORDS + 2u * watched;
        report[WATCHED_LEVELS + words[record + 1u]] = level(states[words[record]]);
    }
}
