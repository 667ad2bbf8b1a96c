// What is counted of the replicas at one time. Twin: src/solvers/tasep/replica.rs.

var<workgroup> occupied: array<atomic<u32>, 32>;

// On the bits from `low` to just before `high`.
fn particles_within(low: u32, high: u32) -> u32 {
    var particles = 0u;
    for (var word = low / 32u; 32u * word < high; word++) {
        let first = max(low, 32u * word);
        particles += countOneBits(extractBits(state[at(LATTICE + word)], first % 32u, min(high, 32u * word + 32u) - first));
    }
    return particles;
}

// Counting starts from here.
@compute @workgroup_size(WORKGROUP_SIZE)
fn reset(id: Invocation) {
    if take_replica(id) {
        store_four(COUNTERS, vec4u(0u, 0u, 0u, particles_within(0u, SITES)));
        check_loops();
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn take_readings(id: Invocation) {
    if take_replica(id) {
        let counts = load_four(COUNTERS);
        let is_astray = particles_within(0u, 32u * WORDS) != counts.w;
        readings[replica] = vec4u(counts.xyz, particles_within(MARGIN, SITES - MARGIN) | (u32(is_astray) << 31u));
        check_loops();
    }
}

// A workgroup takes one word of PER_THREAD replicas a thread, and adds to the sum of each bit.
@compute @workgroup_size(WORKGROUP_SIZE)
fn count_occupations(id: Invocation) {
    if id.thread < 32u {
        atomicStore(&occupied[id.thread], 0u);
    }
    workgroupBarrier();
    let word = group_index(id) % WORDS;
    stride = job.replicas;
    // A byte for each bit.
    var bytes = array<u32, 8>();
    for (var turn = 0u; turn < PER_THREAD; turn++) {
        replica = (group_index(id) / WORDS * PER_THREAD + turn) * WORKGROUP_SIZE + id.thread;
        if replica < stride {
            let particles = state[at(LATTICE + word)];
            for (var bit = 0u; bit < 8u; bit++) {
                bytes[bit] += (particles >> bit) & 0x01010101u;
            }
        }
    }
    for (var bit = 0u; bit < 32u; bit++) {
        let own = extractBits(bytes[bit % 8u], bit / 8u * 8u, 8u);
        if own > 0u {
            atomicAdd(&occupied[bit], own);
        }
    }
    workgroupBarrier();
    if id.thread < 32u {
        add_to_sum(32u * word + id.thread, vec2u(atomicLoad(&occupied[id.thread]), 0u));
    }
}
