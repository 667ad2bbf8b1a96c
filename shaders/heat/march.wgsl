// Euler steps fused in one dispatch, for linear problems on two axes. A workgroup holds a window of
// cells in registers, ROWS x 4 a thread, and trades their edges through workgroup memory. Each step
// spoils one more ring of the window, so the tile that it owns lies FUSED_STEPS inside.
// The including shader gives `couplings(row)`.

const SIDE = 16u;
const_assert WORKGROUP_SIZE == SIDE * SIDE;

alias Four = vec4<Real>;
alias Block = array<Four, ROWS>;

// What a step takes of the difference to each neighbour.
struct Couplings {
    below: Four,
    above: Four,
    left: Four,
    right: Four,
}

// The first row and column that a workgroup owns, its rows, and its material if it has only one.
@group(0) @binding(7) var<storage, read> tiles: array<vec4u>;

var<workgroup> outer_rows: array<Four, 2u * WORKGROUP_SIZE>;
var<workgroup> outer_columns: array<Real, 2u * ROWS * WORKGROUP_SIZE>;

// Of the thread's block. Before the grid, they wrap round to large numbers.
fn corner_of(tile: vec4u, thread: u32) -> vec2u {
    return tile.xy + vec2u(thread / SIDE * ROWS, thread % SIDE * 4u) - FUSED_STEPS;
}

fn is_owned(tile: vec4u, row: u32, column: u32) -> bool {
    let place = vec2u(row, column);
    return all((place - tile.xy < vec2u(tile.z, 4u * SIDE - 2u * FUSED_STEPS)) & (place < COUNTS.yz));
}

// `start`, plus what a step adds to `values`. Every thread of the workgroup calls this.
fn step_change(thread: u32, values: Block, start: Block) -> Block {
    workgroupBarrier();
    outer_rows[thread] = values[0];
    outer_rows[WORKGROUP_SIZE + thread] = values[ROWS - 1u];
    for (var row = 0u; row < ROWS; row++) {
        outer_columns[2u * row * WORKGROUP_SIZE + thread] = values[row].x;
        outer_columns[(2u * row + 1u) * WORKGROUP_SIZE + thread] = values[row].w;
    }
    workgroupBarrier();
    var change = start;
    var from_below = values[0] - outer_rows[WORKGROUP_SIZE + (thread - SIDE) % WORKGROUP_SIZE];
    let top = outer_rows[(thread + SIDE) % WORKGROUP_SIZE];
    for (var row = 0u; row < ROWS; row++) {
        let own = values[row];
        let left = outer_columns[(2u * row + 1u) * WORKGROUP_SIZE + (thread - 1u) % WORKGROUP_SIZE];
        let right = outer_columns[2u * row * WORKGROUP_SIZE + (thread + 1u) % WORKGROUP_SIZE];
        let from_left = own - vec4(left, own.xyz);
        let to_right = vec4(from_left.yzw, right - own.w);
        let to_above = select(values[min(row + 1u, ROWS - 1u)], top, row == ROWS - 1u) - own;
        let c = couplings(row);
        change[row] = change[row] + c.right * to_right - c.left * from_left + c.above * to_above - c.below * from_below;
        from_below = to_above;
    }
    return change;
}

fn block_sum(a: Block, b: Block) -> Block {
    var sum: Block;
    for (var row = 0u; row < ROWS; row++) {
        sum[row] = a[row] + b[row];
    }
    return sum;
}
