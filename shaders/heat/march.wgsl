// The stencil on a window in registers. Each thread holds ROWS x QUADS quads of four cells, and trades
// their edges with its neighbours. The including shader gives `couplings(n)` for the nth quad, and a way to trade columns.

const BLOCK = ROWS * QUADS;

alias Four = vec4<Real>;
alias Block = array<Four, BLOCK>;

// What a step takes of the difference to each neighbour.
struct Couplings {
    below: Four,
    above: Four,
    left: Four,
    right: Four,
}

var<workgroup> outer_rows: array<array<Four, HALVES * WORKGROUP_SIZE>, 2u * QUADS>;

// Where the half that is in use begins.
var<private> posted: u32;

// Of the thread's block.
fn corner_of(tile: Tile, thread: u32) -> vec2u {
    return tile.first + vec2u(thread / THREADS_ACROSS * ROWS, thread % THREADS_ACROSS * 4u * QUADS) - FUSED_STEPS;
}

// `start`, plus what a step adds where the potentials are `values`. Every thread of the workgroup calls this.
fn step_change(thread: u32, values: Block, start: Block) -> Block {
    post_columns(thread, values);
    posted ^= (HALVES - 1u) * WORKGROUP_SIZE;
    for (var quad = 0u; quad < QUADS; quad++) {
        outer_rows[2u * quad][posted + thread] = values[quad];
        outer_rows[2u * quad + 1u][posted + thread] = values[BLOCK - QUADS + quad];
    }
    workgroupBarrier();
    // The threads below and above.
    let beside = posted + (thread + vec2u(WORKGROUP_SIZE - THREADS_ACROSS, THREADS_ACROSS)) % WORKGROUP_SIZE;
    var change = start;
    var from_below: array<Four, QUADS>;
    for (var quad = 0u; quad < QUADS; quad++) {
        from_below[quad] = values[quad] - outer_rows[2u * quad + 1u][beside.x];
    }
    for (var row = 0u; row < ROWS; row++) {
        var entering = values[row * QUADS].x - to_the_left(thread, row, values[row * QUADS + QUADS - 1u].w);
        for (var quad = 0u; quad < QUADS; quad++) {
            let n = row * QUADS + quad;
            var right = values[min(n + 1u, BLOCK - 1u)].x;
            var above = values[min(n + QUADS, BLOCK - 1u)];
            if quad == QUADS - 1u {
                right = to_the_right(thread, row, values[row * QUADS].x);
            }
            if row == ROWS - 1u {
                above = outer_rows[2u * quad][beside.y];
            }
            let to_right = vec4(values[n].yzw, right) - values[n];
            let from_left = vec4(entering, to_right.xyz);
            let to_above = above - values[n];
            let c = couplings(n);
            change[n] = change[n] + c.right * to_right - c.left * from_left + c.above * to_above - c.below * from_below[quad];
            from_below[quad] = to_above;
            entering = to_right.w;
        }
    }
    return change;
}

fn block_sum(a: Block, b: Block) -> Block {
    var sum: Block;
    for (var n = 0u; n < BLOCK; n++) {
        sum[n] = a[n] + b[n];
    }
    return sum;
}
