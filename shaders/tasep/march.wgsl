// Some turns of every replica. The including shader gives `take_turn`, and the lattice.

// In this dispatch, which is too short for them to wrap.
var<private> jumps: u32;
var<private> crossings: u32;
var<private> arrivals: u32;

fn hop_chance(bit: u32) -> u32 {
    if BY_SITE {
        return tables[HOPS + bit];
    }
    return HOP;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn march(id: Invocation) {
    if !take_replica(id) {
        return;
    }
    random_state = load_four(0u);
    open_lattice();
    for (var left = job.turns; left > 0u; left--) {
        take_turn();
    }
    close_lattice();
    store_four(0u, random_state);
    let counts = load_four(COUNTERS);
    store_four(COUNTERS, counts + vec4u(jumps, carry(counts.x, jumps), crossings, arrivals));
    check_loops();
}
