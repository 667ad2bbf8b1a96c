// Random streams: xoshiro128++ (Blackman and Vigna, 2019), started for each history from
// Philox4x32-10 (Salmon et al., 2011). Needs wide_*.wgsl. Twin: src/numerics/random.rs.

var<private> random_state: vec4u;

fn philox(counter: vec4u, first_key: vec2u) -> vec4u {
    var x = counter;
    var key = first_key;
    for (var round = 0u; round < 10u; round++) {
        let a = mul_wide(0xd2511f53u, x.x);
        let b = mul_wide(0xcd9e8d57u, x.z);
        x = vec4u(b.y ^ x.y ^ key.x, b.x, a.y ^ x.w ^ key.y, a.x);
        key += vec2u(0x9e3779b9u, 0xbb67ae85u);
    }
    return x;
}

// Both are (low, high) words.
fn start_stream(seed: vec2u, index: vec2u) {
    random_state = philox(vec4u(index, 0u, 0u), seed);
}

fn rotate_left(x: u32, bits: u32) -> u32 {
    return (x << bits) | (x >> (32u - bits));
}

fn random_word() -> u32 {
    let s = random_state;
    let z = s.z ^ s.x;
    let w = s.w ^ s.y;
    random_state = vec4u(s.x ^ w, s.y ^ z, z ^ (s.y << 9u), rotate_left(w, 11u));
    return rotate_left(s.x + s.w, 7u) + s.x;
}

// Each whole number below a positive `count` exactly as often (Lemire, 2019).
fn random_below(count: u32) -> u32 {
    var product = mul_wide(random_word(), count);
    while product.x < count && product.x < (0u - count) % count {
        product = mul_wide(random_word(), count);
    }
    return product.y;
}

// (23 bits + 1/2) / 2^23, so neither 0 nor 1 occurs.
fn to_uniform(word: u32) -> f32 {
    return bitcast<f32>(0x3f800000u | (word >> 9u)) - 0x1.fffffep-1f;
}

fn random_uniform() -> f32 {
    return to_uniform(random_word());
}

// u and 1 - u, each resolved to 2^-32 where it is small.
fn random_with_complement() -> vec2f {
    let word = random_word();
    return (vec2f(f32(word), f32(~word)) + 0.5) * 0x1p-32f;
}

// Uniform in [0, 1), for rounding. It leaves the stream alone, so that what is tallied has no
// effect on what happens.
fn dither() -> f32 {
    return bitcast<f32>(0x3f800000u | ((random_state.y * 0x9e3779b9u) >> 9u)) - 1.0;
}
