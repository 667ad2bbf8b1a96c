// The threads of a window trade their outer columns through workgroup memory. Twin: columns_shuffled.wgsl.

const HALVES = 1u;

struct Seat {
    @builtin(local_invocation_id) place: vec3u,
}

var<workgroup> outer_columns: array<array<Real, WORKGROUP_SIZE>, 2u * ROWS>;

fn thread_at(seat: Seat) -> u32 {
    return seat.place.x;
}

fn post_columns(thread: u32, values: Block) {
    // Until all have read the last step's edges.
    workgroupBarrier();
    for (var row = 0u; row < ROWS; row++) {
        outer_columns[2u * row][thread] = values[row * QUADS].x;
        outer_columns[2u * row + 1u][thread] = values[row * QUADS + QUADS - 1u].w;
    }
}

// Each is given the thread's own value at the other end of the row.
fn to_the_left(thread: u32, row: u32, last: Real) -> Real {
    return outer_columns[2u * row + 1u][(thread + WORKGROUP_SIZE - 1u) % WORKGROUP_SIZE];
}

fn to_the_right(thread: u32, row: u32, first: Real) -> Real {
    return outer_columns[2u * row][(thread + 1u) % WORKGROUP_SIZE];
}
