// Changes of the wide state in a material of constant properties, where the level serves as the potential.

// 2^23 plus 23 bits, as a float. The 2^23 drops out of every difference.
fn as_digit(bits: vec4u) -> vec4f {
    return bitcast<vec4f>((bits & vec4u(0x7fffffu)) | vec4u(0x4b000000u));
}

fn scaled(block: Block, factor: f32) -> Block {
    var product: Block;
    for (var n = 0u; n < BLOCK; n++) {
        product[n] = factor * block[n];
    }
    return product;
}

fn first_changes(thread: u32, before: Quads) -> Block {
    // The leading 46 bits, as two digits. The stencil is linear, so it can take them one after the other.
    var upper: Block;
    var lower: Block;
    for (var n = 0u; n < BLOCK; n++) {
        let quad = before[n];
        let low = vec4u(quad[0].xz, quad[1].xz);
        let high = vec4u(quad[0].yw, quad[1].yw) ^ vec4u(0x80000000u);
        upper[n] = as_digit(high >> vec4u(9u));
        lower[n] = as_digit((high << vec4u(14u)) | (low >> vec4u(18u)));
    }
    let coarse = scaled(step_change(thread, upper, Block()), 0x1p23f);
    return scaled(step_change(thread, lower, coarse), 0x1p18f * QUANTUM);
}

fn potential_rises(increments: Block, changes: Block) -> Block {
    return changes;
}
