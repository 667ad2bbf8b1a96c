// The stencil on a window in registers. Each thread holds ROWS x QUADS quads of four cells, and trades
// their edges through workgroup memory. The including shader gives `couplings(n)` for the nth quad.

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

var<workgroup> outer_rows: array<Four, 2u * QUADS * WORKGROUP_SIZE>;
var<workgroup> outer_columns: array<Real, 2u * ROWS * WORKGROUP_SIZE>;

// Of the thread's block.
fn corner_of(tile: Tile, thread: u32) -> vec2u {
    return tile.first + vec2u(thread / THREADS_ACROSS * ROWS, thread % THREADS_ACROSS * 4u * QUADS) - FUSED_STEPS;
}

// `start`, plus what a step adds where the potentials are `values`. Every thread of the workgroup calls this.
fn step_change(thread: u32, values: Block, start: Block) -> Block {
    workgroupBarrier();
    for (var quad = 0u; quad < QUADS; quad++) {
        outer_rows[2u * quad * WORKGROUP_SIZE + thread] = values[quad];
        outer_rows[(2u * quad + 1u) * WORKGROUP_SIZE + thread] = values[BLOCK - QUADS + quad];
    }
    for (var row = 0u; row < ROWS; row++) {
        outer_columns[2u * row * WORKGROUP_SIZE + thread] = values[row * QUADS].x;
        outer_columns[(2u * row + 1u) * WORKGROUP_SIZE + thread] = values[row * QUADS + QUADS - 1u].w;
    }
    workgroupBarrier();
    // The threads below, above, to the left and to the right.
    let beside = (thread + vec4u(WORKGROUP_SIZE - THREADS_ACROSS, THREADS_ACROSS, WORKGROUP_SIZE - 1u, 1u)) % WORKGROUP_SIZE;
    var change = start;
    var from_below: array<Four, QUADS>;
    for (var quad = 0u; quad < QUADS; quad++) {
        from_below[quad] = values[quad] - outer_rows[(2u * quad + 1u) * WORKGROUP_SIZE + beside.x];
    }
    for (var row = 0u; row < ROWS; row++) {
        var entering = values[row * QUADS].x - outer_columns[(2u * row + 1u) * WORKGROUP_SIZE + beside.z];
        for (var quad = 0u; quad < QUADS; quad++) {
            let n = row * QUADS + quad;
            var right = values[min(n + 1u, BLOCK - 1u)].x;
            var above = values[min(n + QUADS, BLOCK - 1u)];
            if quad == QUADS - 1u {
                right = outer_columns[2u * row * WORKGROUP_SIZE + beside.w];
            }
            if row == ROWS - 1u {
                above = outer_rows[2u * quad * WORKGROUP_SIZE + beside.y];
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
