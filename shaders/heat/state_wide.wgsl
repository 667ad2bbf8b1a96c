// A cell's level as a 64-bit count of QUANTUM, in two's complement: low word, high word.
// No compiler can regroup integers, as it would a compensated sum.

alias State = vec2u;

fn level(state: State) -> f32 {
    // With a signed low word, small negative values lose nothing.
    let words = bitcast<vec2i>(vec2u(state.x, state.y + (state.x >> 31u)));
    return f32(words.y) * (0x1p32f * QUANTUM) + f32(words.x) * QUANTUM;
}

// a - b, exact until it is rounded.
fn difference(a: State, b: State) -> f32 {
    return level(vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x)));
}

fn plus(state: State, change: f32) -> State {
    let quanta = change * (1.0 / QUANTUM);
    let high = round(clamp(quanta * 0x1p-32f, -0x1p30f, 0x1p30f));
    let low = bitcast<u32>(i32(round(quanta - high * 0x1p32f)));
    return vec2u(state.x + low, state.y + bitcast<u32>(i32(high)) + carry(state.x, low) - (low >> 31u));
}
