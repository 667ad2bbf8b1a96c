// Fused steps in any window of a nonlinear problem. Each is a whole balance, on increments in workgroup memory.

const AREA = WINDOW * WINDOW;

// After an even and an odd number of steps.
var<workgroup> increments: array<Real, 2u * AREA>;

var<private> corner: vec2u;
var<private> steps_done: u32;

fn increment(index: u32) -> Real {
    let place = vec2u((FIRST_CELL + index) / PITCH, index % PITCH) - corner;
    return increments[steps_done % 2u * AREA + min(place.x * WINDOW + place.y, AREA - 1u)];
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn fused_general(id: Invocation) {
    let tile = own_tile(id);
    corner = tile.first - FUSED_STEPS;
    for (var n = id.thread; n < 2u * AREA; n += WORKGROUP_SIZE) {
        increments[n] = 0.0;
    }
    for (var step = 0u; step < FUSED_STEPS; step++) {
        workgroupBarrier();
        steps_done = step;
        // The cells that the tile still depends on.
        let margin = FUSED_STEPS - 1u - step;
        for (var n = id.thread; n < AREA; n += WORKGROUP_SIZE) {
            let place = corner + vec2u(n / WINDOW, n % WINDOW);
            if any(place - tile.first + margin >= tile.counts + 2u * margin) || any(place >= COUNTS.yz) {
                continue;
            }
            let index = index_at(place);
            let peak = peaks[index];
            let sum = balance(index, is_owned(tile, place), stage[1].x);
            let change = stage[0].x * sum.rate;
            increments[(step + 1u) % 2u * AREA + n] = sum.own.increment + change;
            if is_owned(tile, place) {
                watch(index, sum, change, peak, step);
            }
            if margin == 0u {
                next[index] = plus(sum.own.state, sum.own.increment + change);
            }
        }
    }
}
