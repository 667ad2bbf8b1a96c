// A number as a 64-bit count of some quantum, in two's complement: low word, high word. It loses no small change,
// and no compiler can regroup integers, as it would a compensated sum.

fn fixed_value(fixed: vec2u, quantum: f32) -> f32 {
    // With a signed low word, small negative values lose nothing.
    let words = bitcast<vec2i>(vec2u(fixed.x, fixed.y + (fixed.x >> 31u)));
    return f32(words.y) * (0x1p32f * quantum) + f32(words.x) * quantum;
}

// a - b, exact until it is rounded.
fn fixed_difference(a: vec2u, b: vec2u, quantum: f32) -> f32 {
    return fixed_value(vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x)), quantum);
}

fn fixed_plus(fixed: vec2u, quanta: f32) -> vec2u {
    let high = round(clamp(quanta * 0x1p-32f, -0x1p30f, 0x1p30f));
    let low = bitcast<u32>(i32(round(quanta - high * 0x1p32f)));
    return vec2u(fixed.x + low, fixed.y + bitcast<u32>(i32(high)) + u32(fixed.x + low < low) - (low >> 31u));
}
