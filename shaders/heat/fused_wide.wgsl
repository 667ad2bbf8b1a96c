// Plain fused steps on the wide state: increments are marched, from a first change that has exact differences.

alias Quad = array<vec4u, 2>;

fn quad_levels(quad: Quad) -> vec4f {
    return vec4f(level(quad[0].xy), level(quad[0].zw), level(quad[1].xy), level(quad[1].zw));
}

fn advanced(before: Quad, marched: Four) -> Quad {
    return Quad(
        vec4u(plus(before[0].xy, marched.x), plus(before[0].zw, marched.y)),
        vec4u(plus(before[1].xy, marched.z), plus(before[1].zw, marched.w)),
    );
}

// 2^23 plus 23 bits, as a float. The 2^23 drops out of every difference.
fn as_digit(bits: vec4u) -> vec4f {
    return bitcast<vec4f>((bits & vec4u(0x7fffffu)) | vec4u(0x4b000000u));
}

fn scaled(block: Block, factor: f32) -> Block {
    var product: Block;
    for (var row = 0u; row < ROWS; row++) {
        product[row] = factor * block[row];
    }
    return product;
}

fn march(thread: u32, before: Quads, corner: vec2u) -> Quads {
    // The leading 46 bits, as two digits. The stencil is linear, so it can take them one after the other.
    var upper: Block;
    var lower: Block;
    for (var row = 0u; row < ROWS; row++) {
        let quad = before[row];
        let low = vec4u(quad[0].xz, quad[1].xz);
        let high = vec4u(quad[0].yw, quad[1].yw) ^ vec4u(0x80000000u);
        upper[row] = as_digit(high >> vec4u(9u));
        lower[row] = as_digit((high << vec4u(14u)) | (low >> vec4u(18u)));
    }
    let coarse = scaled(step_change(thread, upper, Block()), 0x1p23f);
    let first = scaled(step_change(thread, lower, coarse), 0x1p18f * QUANTUM);
    var increments = first;
    for (var step = 1u; step < FUSED_STEPS; step++) {
        increments = block_sum(increments, step_change(thread, increments, first));
    }
    // Read again, behind a zero that the compiler cannot see, or they would fill the registers all along.
    let zero = u32(stage[1].z);
    var after: Quads;
    for (var row = 0u; row < ROWS; row++) {
        after[row] = advanced(states[quad_index(corner, row) + zero], increments[row]);
    }
    return after;
}
