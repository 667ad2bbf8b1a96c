// Each thread marks the place that its subgroup and its lane give it.

@group(0) @binding(0) var<storage, read_write> marks: array<atomic<u32>, WORKGROUP_SIZE>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn take_seats(
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_size) size: u32,
    @builtin(subgroup_invocation_id) lane: u32,
) {
    let seat = subgroup * size + lane;
    if seat < WORKGROUP_SIZE {
        atomicAdd(&marks[seat], 1u);
    }
}
