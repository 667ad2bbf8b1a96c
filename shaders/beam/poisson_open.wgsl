// Stage 5, Poisson, in open space: convolution with the Green function on a grid of twice the size.
// Twin: src/solvers/beam/cpu/poisson.rs.
//
// The zeros are never stored or transformed. With frequencies shifted by half a step, a padded line
// of n values has the spectra of two unpadded ones, twisted by 1/4 and by 3/4 of a turn. Real values
// need only the first, so x has one branch, y two halves of `spectra`, and z two in registers.

@group(0) @binding(3) var<storage, read> green: array<f32>;
@group(0) @binding(4) var<storage, read_write> spectra: array<vec2f>;

fn forward(id: Invocation, values: Eight, quarters: u32) -> Eight {
    var v = values;
    for (var i = 0u; i < 8u; i++) {
        v[i] = complex_product(v[i], fft_root(quarters * element(id, i)));
    }
    return fft(id.thread, v);
}

// Adds the inverse of `forward` to `sum`.
fn back(id: Invocation, values: Eight, quarters: u32, sum: Eight) -> Eight {
    var v = inverse_fft(id.thread, values);
    for (var i = 0u; i < 8u; i++) {
        v[i] = sum[i] + complex_product(v[i], fft_root(quarters * element(id, i)) * vec2f(1.0, -1.0));
    }
    return v;
}

fn load(id: Invocation, start: u32) -> Eight {
    var v: Eight;
    for (var i = 0u; i < 8u; i++) {
        v[i] = spectra[start + element(id, i) * STRIDE];
    }
    return v;
}

// `end` is that of the lines that exist.
fn store(id: Invocation, start: u32, end: u32, v: Eight) {
    if start < end {
        for (var i = 0u; i < 8u; i++) {
            spectra[start + element(id, i) * STRIDE] = v[i];
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn forward_x(id: Invocation) {
    let start = line_start(id);
    var v: Eight;
    for (var i = 0u; i < 8u; i++) {
        v[i] = vec2f(f32(charges[start + element(id, i)]), 0.0);
    }
    store(id, start, NODE_COUNT, forward(id, v, 1u));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn forward_y(id: Invocation) {
    let start = line_start(id);
    let v = load(id, start);
    store(id, start, NODE_COUNT, forward(id, v, 1u));
    store(id, start + NODE_COUNT, 2u * NODE_COUNT, forward(id, v, 3u));
}

// The Green function is even, so the second branch has the first one's spectrum, reversed.
fn filtered(id: Invocation, values: Eight, column: u32, reversed: bool) -> Eight {
    var v = values;
    for (var i = 0u; i < 8u; i++) {
        v[i] *= green[column + select(element(id, i), NODES_Z - 1u - element(id, i), reversed) * STRIDE];
    }
    return v;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn convolve_z(id: Invocation) {
    let start = line_start(id);
    let node = node_at(start % NODE_COUNT);
    let column = node.x + NODES_X * select(node.y, NODES_Y - 1u - node.y, start >= NODE_COUNT);
    let v = load(id, start);
    const FIRST = u32(!PERIODIC);
    var sum = back(id, filtered(id, forward(id, v, FIRST), column, false), FIRST, Eight());
    if !PERIODIC {
        sum = back(id, filtered(id, forward(id, v, 3u), column, true), 3u, sum);
    }
    store(id, start, 2u * NODE_COUNT, sum);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn back_y(id: Invocation) {
    let start = line_start(id);
    let first = back(id, load(id, start), 1u, Eight());
    store(id, start, NODE_COUNT, back(id, load(id, start + NODE_COUNT), 3u, first));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn back_x(id: Invocation) {
    let start = line_start(id);
    let v = back(id, load(id, start), 1u, Eight());
    if start < NODE_COUNT {
        for (var i = 0u; i < 8u; i++) {
            potential[start + element(id, i)] = v[i].x;
        }
    }
}
