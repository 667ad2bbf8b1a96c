// Stage 5, Poisson, in a grounded box: type-I sine transforms, as Fourier transforms of lines
// continued oddly to twice their length. Twin: src/solvers/beam/cpu/poisson.rs.

@group(0) @binding(3) var<storage, read> grid: Grid;

// Node 0 is a wall, unless the line is periodic, and so not continued.
fn load(id: Invocation, from_charges: bool) -> Eight {
    let start = line_start(id);
    var v: Eight;
    for (var i = 0u; i < 8u; i++) {
        let j = element(id, i);
        let node = select(j, FFT_LENGTH - j, j > LINE_NODES) % LINE_NODES;
        var value = 0.0;
        if from_charges {
            value = f32(charges[start + node * STRIDE]);
        } else {
            value = potential[start + node * STRIDE];
        }
        let is_wall = node == 0u && FFT_LENGTH > LINE_NODES;
        v[i] = vec2f(select(select(value, -value, j > LINE_NODES), 0.0, is_wall), 0.0);
    }
    // Other threads will overwrite what this one has read.
    storageBarrier();
    return v;
}

// The part of each value along `part`.
fn store(id: Invocation, v: Eight, part: vec2f) {
    let start = line_start(id);
    if start < NODE_COUNT {
        for (var i = 0u; i < LINE_NODES / FFT_SLOTS; i++) {
            potential[start + element(id, i) * STRIDE] = dot(v[i], part);
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn sine_of_charges(id: Invocation) {
    store(id, fft(id.thread, load(id, true)), vec2f(0.0, -0.5));
}

// Its own inverse, but for a factor.
@compute @workgroup_size(WORKGROUP_SIZE)
fn sine_transform(id: Invocation) {
    store(id, fft(id.thread, load(id, false)), vec2f(0.0, -0.5));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn divide_z(id: Invocation) {
    let modes = node_at(line_start(id)).xy;
    let across = PI * vec2f(modes) / (vec2f(NODES.xy) * grid.aspect);
    // Of the inverse transforms, and from charge to density.
    let scale = 4.0 / (f32(NODES_X * NODES_Y) * f32(FFT_LENGTH) * grid.aspect.x * grid.aspect.y);
    var v = fft(id.thread, load(id, false));
    for (var i = 0u; i < 8u; i++) {
        let along = 2.0 * PI * f32(min(element(id, i), FFT_LENGTH - element(id, i))) / f32(FFT_LENGTH);
        v[i] *= select(scale / (dot(across, across) + along * along), 0.0, any(modes == vec2u()));
    }
    store(id, inverse_fft(id.thread, v), vec2f(1.0, 0.0));
}
