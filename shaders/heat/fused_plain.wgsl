// Fused steps in a window of one material, with no source and no heat through the boundary. Its
// couplings are those of its rows and columns. No new extreme can arise in it, so peaks are taken only at the start.
// The including shader gives `Quad`, the states of four cells, with `quad_levels` and `march`.

@group(0) @binding(4) var<storage, read> states: array<Quad>;
@group(0) @binding(5) var<storage, read_write> next: array<Quad>;
@group(0) @binding(6) var<storage, read_write> peaks: array<vec4f>;

alias Quads = array<Quad, ROWS>;

var<private> along_rows: array<vec2<Real>, ROWS>;
var<private> leftwards: Four;
var<private> rightwards: Four;

fn couplings(row: u32) -> Couplings {
    return Couplings(Four(along_rows[row].x), Four(along_rows[row].y), leftwards, rightwards);
}

fn weights(axis: u32, position: u32) -> vec2<Real> {
    return select(vec2<Real>(), spacing(axis, min(position, COUNTS[axis] - 1u)).xy, position < COUNTS[axis]);
}

// Beyond the grid, any quad will do.
fn quad_index(corner: vec2u, row: u32) -> u32 {
    return min(corner.x + row, COUNT_1 - 1u) * (PITCH / 4u) + min(corner.y / 4u, PITCH / 4u - 1u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn fused_plain(id: Invocation) {
    let tile = tiles[min(group_index(id), arrayLength(&tiles) - 1u)];
    let corner = corner_of(tile, id.thread);
    // All loads come before the first store, so that they are under way together.
    var before: Quads;
    var highest: array<vec4f, ROWS>;
    for (var row = 0u; row < ROWS; row++) {
        before[row] = states[quad_index(corner, row)];
        highest[row] = peaks[quad_index(corner, row)];
    }
    let law = law_of(tile.w, 0u);
    let reach = stage[0].x * law.conductivity * law.per_capacity;
    for (var row = 0u; row < ROWS; row++) {
        along_rows[row] = reach * weights(1u, corner.x + row);
    }
    for (var column = 0u; column < 4u; column++) {
        let own = reach * weights(2u, corner.y + column);
        leftwards[column] = own.x;
        rightwards[column] = own.y;
    }
    for (var row = 0u; row < ROWS; row++) {
        let levels = quad_levels(before[row]);
        if is_owned(tile, corner.x + row, corner.y) & any(levels > highest[row]) {
            peaks[quad_index(corner, row)] = max(highest[row], levels);
        }
    }
    let marched = march(id.thread, before, corner);
    for (var row = 0u; row < ROWS; row++) {
        if is_owned(tile, corner.x + row, corner.y) {
            next[quad_index(corner, row)] = marched[row];
        }
    }
}
