// One step of Euler's method, for any problem. Twin: src/solvers/heat/cpu/mod.rs.

fn increment(index: u32) -> Real {
    return 0.0;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn euler(id: Invocation) {
    if !exists(item_index(id)) {
        return;
    }
    let index = owned_index(item_index(id));
    let peak = peaks[index];
    let sum = balance(index, true, stage[1].x);
    let change = stage[0].x * sum.rate;
    next[index] = plus(sum.own.state, change);
    watch(index, sum, change, peak, 0u);
}
