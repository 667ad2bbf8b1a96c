// Fused steps of a linear problem, in a window with several materials, sources or a boundary that passes heat.
// Each cell has its own couplings. Beyond the boundary the increments stay zero, since walls and fluids do not change.

@group(0) @binding(5) var<storage, read_write> next: array<State>;
@group(0) @binding(6) var<storage, read_write> peaks: array<f32>;

const_assert QUADS == 1u;

var<private> of_rows: array<Couplings, ROWS>;

fn increment(index: u32) -> Real {
    return 0.0;
}

fn couplings(row: u32) -> Couplings {
    return of_rows[row];
}

// The first flux was booked for all the steps. This is what the cell's own warming has held back.
fn correct_faces(cell: vec3u, own: vec4<Real>, sum_of_increments: Real) {
    let per_capacity = law_of(byte(index_at(cell.yz)) % PLAIN, 0u).per_capacity;
    for (var face = 0u; face < 4u; face++) {
        let axis = 1u + face / 2u;
        let side = face % 2u;
        if cell[axis] == side * (COUNTS[axis] - 1u) && own[face] != 0.0 {
            let held_back = own[face] * sum_of_increments / (per_capacity * exposure(axis, cell[axis])[side]);
            report[FACE_SUMS + face_index(cell, axis, side)] -= held_back;
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn fused_mixed(id: Invocation) {
    let tile = own_tile(id);
    let corner = corner_of(tile, id.thread);
    let seconds = stage[0].x;
    // This loop is too long to unroll, so what it finds is copied to arrays that can live in registers.
    var found = array<vec4<Real>, 4u * ROWS>();
    var changes = array<Real, 4u * ROWS>();
    for (var n = 0u; n < 4u * ROWS; n++) {
        let cell = corner + vec2u(n / 4u, n % 4u);
        if all((cell < COUNTS.yz) & (cell - tile.first + FUSED_STEPS < tile.counts + 2u * FUSED_STEPS)) {
            let sum = balance(index_at(cell), is_owned(tile, cell), Real(FUSED_STEPS) * seconds);
            found[n] = seconds * sum.couplings;
            changes[n] = seconds * sum.rate;
        }
    }
    var first: Block;
    for (var row = 0u; row < ROWS; row++) {
        let n = 4u * row;
        let own = transpose(mat4x4<Real>(found[n], found[n + 1u], found[n + 2u], found[n + 3u]));
        of_rows[row] = Couplings(own[0], own[1], own[2], own[3]);
        first[row] = vec4(changes[n], changes[n + 1u], changes[n + 2u], changes[n + 3u]);
    }

    var increments = first;
    var sums = Block();
    var highest = Block();
    for (var step = 1u; step < FUSED_STEPS; step++) {
        for (var row = 0u; row < ROWS; row++) {
            sums[row] += increments[row];
            highest[row] = max(highest[row], increments[row]);
        }
        increments = block_sum(increments, step_change(id.thread, increments, first));
    }

    for (var n = 0u; n < 4u * ROWS; n++) {
        let cell = corner + vec2u(n / 4u, n % 4u);
        changes[n] = sums[n / 4u][n % 4u];
        if is_owned(tile, cell) {
            let index = index_at(cell);
            next[index] = plus(states[index], increments[n / 4u][n % 4u]);
            peaks[index] = max(peaks[index], f32(level(states[index]) + highest[n / 4u][n % 4u]));
        }
    }
    // The blocks that touch the boundary.
    if any(corner == vec2u()) || any(COUNTS.yz - 1u - corner < vec2u(ROWS, 4u)) {
        for (var n = 0u; n < 4u * ROWS; n++) {
            let cell = corner + vec2u(n / 4u, n % 4u);
            if is_owned(tile, cell) {
                correct_faces(vec3u(0u, cell), found[n], changes[n]);
            }
        }
    }
}
