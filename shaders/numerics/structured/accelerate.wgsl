// The best step along a cycle's correction, made conjugate to the last. Twin: `solve` in src/numerics/structured/cpu.rs.

const DIRECTION = 5u;
// The matrix times the direction, and times the correction.
const IMAGE = 6u;
const PRODUCT = 7u;

// Each workgroup's three dot products; and from MAX_GROUPS on, its part of the residual's norm.
@group(0) @binding(4) var<storage, read_write> partials: array<vec4f>;

fn finest_cells() -> u32 {
    return levels[0].counts.x * levels[0].counts.y;
}

fn entry(plane: u32, cell: u32) -> u32 {
    return plane * levels[0].plane + cell;
}

fn leave_partial(id: Invocation, first: u32, terms: vec3f) {
    let sums = sum_over_group(id.thread, terms);
    if id.thread == 0u {
        partials[first + id.group.x] = vec4f(sums, 0.0);
    }
}

fn sum_partials(thread: u32, first: u32) -> vec3f {
    var terms = vec3f();
    for (var group = thread; group < min(MAX_GROUPS, (finest_cells() + WORKGROUP_SIZE - 1u) / WORKGROUP_SIZE); group += WORKGROUP_SIZE) {
        terms += partials[first + group].xyz;
    }
    return sum_over_group(thread, terms);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn begin(id: Invocation) {
    var size = 0.0;
    for (var cell = item_index(id); cell < finest_cells(); cell += id.groups.x * WORKGROUP_SIZE) {
        size += abs(vectors[entry(RESIDUAL, cell)]);
        vectors[entry(SOLUTION, cell)] = 0.0;
        vectors[entry(DIRECTION, cell)] = 0.0;
        vectors[entry(IMAGE, cell)] = 0.0;
    }
    leave_partial(id, MAX_GROUPS, vec3f(size));
}

fn conclude(norm: f32, first_norm: f32, square: f32, cycles: u32) {
    let is_solved = is_finite(norm) && norm <= max(REDUCTION * first_norm, NEGLIGIBLE);
    convergence = Convergence(first_norm, square, 0.0, cycles, u32(is_solved || !is_finite(norm)), u32(is_solved));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn assess_start(id: Invocation) {
    let norm = sum_partials(id.thread, MAX_GROUPS).x;
    if id.thread == 0u {
        conclude(norm, norm, 0.0, 0u);
    }
}

fn multiply(id: Invocation, is_symmetric: bool) {
    if is_done(id.thread) {
        return;
    }
    // So that no square leaves the range of f32.
    let scale = 1.0 / convergence.first_norm;
    var terms = vec3f();
    for (var cell = item_index(id); cell < finest_cells(); cell += id.groups.x * WORKGROUP_SIZE) {
        let own = product(levels[0], place_of(levels[0], cell));
        vectors[entry(PRODUCT, cell)] = own;
        let test = scale * select(own, vectors[entry(CORRECTION, cell)], is_symmetric);
        terms += test * (scale * vec3f(vectors[entry(RESIDUAL, cell)], own, vectors[entry(IMAGE, cell)]));
    }
    leave_partial(id, 0u, terms);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn multiply_symmetric(id: Invocation) {
    multiply(id, true);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn multiply_general(id: Invocation) {
    multiply(id, false);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn advance(id: Invocation) {
    if is_done(id.thread) {
        return;
    }
    let dots = sum_partials(id.thread, 0u);
    var kept = select(0.0, -dots.z / convergence.last_square, convergence.last_square > 0.0);
    kept = select(0.0, kept, dots.y + kept * dots.z > INDEPENDENCE * dots.y);
    let square = dots.y + kept * dots.z;
    let step = select(0.0, dots.x / square, square > 0.0);
    var size = 0.0;
    for (var cell = item_index(id); cell < finest_cells(); cell += id.groups.x * WORKGROUP_SIZE) {
        let direction = vectors[entry(CORRECTION, cell)] + kept * vectors[entry(DIRECTION, cell)];
        let image = vectors[entry(PRODUCT, cell)] + kept * vectors[entry(IMAGE, cell)];
        let residual = vectors[entry(RESIDUAL, cell)] - step * image;
        vectors[entry(DIRECTION, cell)] = direction;
        vectors[entry(IMAGE, cell)] = image;
        vectors[entry(RESIDUAL, cell)] = residual;
        vectors[entry(SOLUTION, cell)] += step * direction;
        size += abs(residual);
    }
    leave_partial(id, MAX_GROUPS, vec3f(size));
    if item_index(id) == 0u {
        convergence.next_square = square;
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn assess(id: Invocation) {
    if is_done(id.thread) {
        return;
    }
    let norm = sum_partials(id.thread, MAX_GROUPS).x;
    if id.thread == 0u {
        conclude(norm, convergence.first_norm, convergence.next_square, convergence.cycles + 1u);
    }
}
