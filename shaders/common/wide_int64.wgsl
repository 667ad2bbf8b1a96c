// 64-bit integers as (low, high) words, where the device has them. Twin: wide_portable.wgsl.
// The including shader binds `sums: array<WideSum>`.

alias WideSum = atomic<u64>;

fn add_to_sum(index: u32, value: vec2u) {
    atomicAdd(&sums[index], (u64(value.y) << 32u) | u64(value.x));
}

fn mul_wide(a: u32, b: u32) -> vec2u {
    let product = u64(a) * u64(b);
    return vec2u(u32(product), u32(product >> 32u));
}
