// The stiffness as an operator of conjugate gradients: each node gathers its corners' forces in a
// fixed order, with no atomics.

@group(0) @binding(5) var<storage, read> first_slots: array<u32>;
@group(0) @binding(6) var<storage, read> corner_forces: array<f32>;

fn apply(unknown: u32) -> f32 {
    let node = unknown / 3u;
    var sum = 0.0;
    for (var slot = first_slots[node]; slot < first_slots[node + 1u]; slot++) {
        sum += corner_forces[3u * slot + unknown % 3u];
    }
    return sum;
}
