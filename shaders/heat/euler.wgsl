// One step of Euler's method, for any problem. Twin: src/solvers/heat/cpu.rs.

@group(0) @binding(5) var<storage, read_write> next: array<State>;
@group(0) @binding(6) var<storage, read_write> peaks: array<f32>;

fn increment(index: u32) -> Real {
    return 0.0;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn euler(id: Invocation) {
    let index = item_index(id);
    if !exists(index) {
        return;
    }
    let peak = peaks[index];
    let sum = balance(index, true, stage[1].x);
    let change = stage[0].x * sum.rate;
    next[index] = plus(sum.own.state, change);
    let x = level(sum.own.state);
    // While a cell warms, a later step will see its peak.
    if change <= 0.0 && f32(x) > peak {
        peaks[index] = f32(x);
    }
    if !is_valid(x + change, sum.valid) {
        report[DEPARTURES + u32(stage[1].y)] = 1.0;
    }
}
