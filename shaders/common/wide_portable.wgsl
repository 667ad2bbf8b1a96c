// 64-bit integers as (low, high) words, in core WebGPU. Twin: wide_int64.wgsl.
// The including shader binds `sums: array<WideSum>`.

struct WideSum {
    low: atomic<u32>,
    high: atomic<u32>,
}

fn add_to_sum(index: u32, value: vec2u) {
    let high = value.y + carry(atomicAdd(&sums[index].low, value.x), value.x);
    if high != 0u {
        atomicAdd(&sums[index].high, high);
    }
}

fn mul_wide(a: u32, b: u32) -> vec2u {
    let a_halves = vec2u(a & 0xffffu, a >> 16u);
    let b_halves = vec2u(b & 0xffffu, b >> 16u);
    let first = a_halves.y * b_halves.x + ((a_halves.x * b_halves.x) >> 16u);
    let second = a_halves.x * b_halves.y + (first & 0xffffu);
    return vec2u(a * b, a_halves.y * b_halves.y + (first >> 16u) + (second >> 16u));
}
