// One stage of an RKL2 super-step, on increments: on absolute values it fails in f32.
// Twin: src/solvers/heat/cpu/mod.rs.

// The increments of the stage before, and of the one before that, which this one replaces.
@group(0) @binding(5) var<storage, read> last: array<Real>;
@group(0) @binding(6) var<storage, read_write> earlier: array<Real>;
@group(0) @binding(7) var<storage, read_write> first_rates: array<Real>;

fn increment(index: u32) -> Real {
    if STAGE == 1u {
        return 0.0;
    }
    return last[index];
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn rkl2(id: Invocation) {
    if !exists(item_index(id)) {
        return;
    }
    let index = owned_index(item_index(id));
    let sum = balance(index, true, stage[1].x);
    // Of this rate, the last increment, the earlier one, and the first rate.
    let weights = stage[0];
    var next = weights.x * sum.rate;
    if STAGE == 1u {
        first_rates[index] = sum.rate;
    } else {
        next += weights.w * first_rates[index] + weights.y * sum.own.increment;
    }
    if STAGE > 2u {
        next += weights.z * earlier[index];
    }
    earlier[index] = next;
}
