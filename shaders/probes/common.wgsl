// Kernels that exercise shaders/common/. Host side: src/run/verify/probes.rs.

struct Job {
    count: u32,
    two: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read_write> sums: array<WideSum>;
@group(0) @binding(2) var<storage, read_write> items: array<vec4u>;

@compute @workgroup_size(1)
fn mark_groups(id: Invocation) {
    if group_index(id) < job.count {
        items[group_index(id)].x += group_index(id) + 1u;
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn draw_words(id: Invocation) {
    let i = item_index(id);
    if i < job.count {
        start_stream(items[i].xy, items[i].zw);
        items[i] = vec4u(random_word(), random_word(), random_word(), random_word());
    }
}

// An item is (bin, low, high).
@compute @workgroup_size(WORKGROUP_SIZE)
fn add_items(id: Invocation) {
    begin_sums(id.thread);
    let i = item_index(id);
    if i < job.count {
        accumulate(items[i].x, items[i].yz);
    }
    end_sums(id.thread);
}

// An item is (amount, dither).
@compute @workgroup_size(WORKGROUP_SIZE)
fn round_items(id: Invocation) {
    let i = item_index(id);
    if i < job.count {
        items[i] = vec4u(to_wide(bitcast<f32>(items[i].x), bitcast<f32>(items[i].y)), 0u, 0u);
    }
}

// An item is (x, 1 - x).
@compute @workgroup_size(WORKGROUP_SIZE)
fn apply_functions(id: Invocation) {
    let i = item_index(id);
    if i < job.count {
        let x = bitcast<vec4f>(items[i]);
        items[i] = bitcast<vec4u>(vec4f(one_minus_exp(4.0 * x.x), minus_log_complement(x.x, x.y), sine(1.5 * x.x), 0.0));
    }
}

// An item is an angle in turns, and a point.
@compute @workgroup_size(WORKGROUP_SIZE)
fn apply_angles(id: Invocation) {
    let i = item_index(id);
    if i < job.count {
        let x = bitcast<vec4f>(items[i]);
        items[i] = bitcast<vec4u>(vec4f(phasor(x.x), sinc(x.x), azimuth(x.yz)));
    }
}

// An item is a number in fixed point, and a change that is added three times.
@compute @workgroup_size(WORKGROUP_SIZE)
fn change_items(id: Invocation) {
    let i = item_index(id);
    if i < job.count {
        let change = bitcast<f32>(items[i].z);
        let after = fixed_plus(fixed_plus(fixed_plus(items[i].xy, change), change), change);
        items[i] = vec4u(after, bitcast<u32>(fixed_difference(after, items[i].xy, 1.0)), 0u);
    }
}

// An item is (a, b). What the rounding of a + b keeps of b shows only if the compiler cannot regroup the sum.
@compute @workgroup_size(WORKGROUP_SIZE)
fn regroup_items(id: Invocation) {
    let i = item_index(id);
    if i < job.count {
        let x = bitcast<vec4f>(items[i]);
        items[i].x = bitcast<u32>(bitcast<f32>(bitcast<u32>(x.x + x.y) ^ (job.two - 2u)) - x.x);
    }
}

// Says how many turns a loop really made, and whether `loops_intact` then holds.
@compute @workgroup_size(1)
fn long_loop() {
    var turns = 0u;
    random_state = vec4u(1u);
    for (; turns < items[0].x; turns++) {
        items[0].z = random_word();
    }
    items[0].x = turns;
    items[0].y = u32(loops_intact(job.two));
}
