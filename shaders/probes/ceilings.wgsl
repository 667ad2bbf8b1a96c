// The most that a device can do. Host side: src/run/bench/ceilings.rs.

// The factor and the term of every FMA. They are 1, so that a chain counts its own length.
@group(0) @binding(0) var<uniform> ones: vec4f;
@group(0) @binding(1) var<storage, read_write> counts: array<f32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn multiply_and_add(id: Invocation) {
    // Eight chains hide an FMA's latency. They start apart, or the compiler would merge them.
    let start = f32(id.thread) + vec4f(0.0, 1.0, 2.0, 3.0);
    var first = start;
    var second = -start - 1.0;
    let a = vec4f(ones.x);
    let b = vec4f(ones.y);
    for (var turn = 0u; turn < TURNS; turn++) {
        first = fma(fma(fma(fma(fma(fma(fma(fma(first, a, b), a, b), a, b), a, b), a, b), a, b), a, b), a, b);
        second = fma(fma(fma(fma(fma(fma(fma(fma(second, a, b), a, b), a, b), a, b), a, b), a, b), a, b), a, b);
    }
    counts[item_index(id)] = dot(first + second + 1.0, vec4f(1.0));
}

// Each dispatch depends on the last.
@compute @workgroup_size(1)
fn count() {
    counts[0] += ones.x;
}
