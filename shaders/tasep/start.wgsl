// The starting state of every replica. Twin: src/solvers/tasep/start.rs.

// While clusters are laid, the counters' rows hold the holes and the particles that are left, and then the cuts
// that are left among each. The reading holds the next bit, and whether it gets a particle.
fn plan_clusters() {
    let drawn = random_word();
    var cuts = 0u;
    for (var rest = CLUSTER_COUNTS; rest > 1u; rest -= rest / 2u) {
        cuts += select(0u, rest / 2u, tables[CLUSTERS + cuts + rest / 2u] <= drawn);
    }
    store_four(COUNTERS, vec4u(SITES - FILLED, FILLED, cuts, cuts));
    readings[replica] = vec4u(random_below(SITES), 1u, 0u, 0u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn begin(id: Invocation) {
    if !take_replica(id) {
        return;
    }
    start_stream(job.seed, vec2u(job.first.x + replica, job.first.y + carry(job.first.x, replica)));
    for (var word = 0u; word < WORDS; word++) {
        state[at(LATTICE + word)] = tables[word];
    }
    if CLUSTER_COUNTS > 0u {
        plan_clusters();
    }
    store_four(0u, random_state);
    check_loops();
}

fn place(bit: u32, is_filled: bool) {
    if is_filled {
        state[at(LATTICE + bit / 32u)] |= 1u << (bit % 32u);
    }
}

fn lay_clusters() {
    var left = load_four(COUNTERS);
    var bit = readings[replica].x;
    var kind = readings[replica].y;
    for (var turn = 0u; turn < job.turns; turn++) {
        place(bit, kind == 1u);
        bit = (bit + 1u) % SITES;
        left[kind]--;
        if left[kind] == 0u || random_below(left[kind]) < left[2u + kind] {
            left[2u + kind]--;
            kind ^= 1u;
        }
    }
    store_four(COUNTERS, left);
    readings[replica] = vec4u(bit, kind, 0u, 0u);
}

// The next sites of a random start.
@compute @workgroup_size(WORKGROUP_SIZE)
fn fill(id: Invocation) {
    if !take_replica(id) {
        return;
    }
    random_state = load_four(0u);
    if CLUSTER_COUNTS > 0u {
        lay_clusters();
    } else {
        for (var turn = 0u; turn < job.turns; turn++) {
            place(job.turns_before + turn, happens(FILLING));
        }
    }
    store_four(0u, random_state);
    check_loops();
}
