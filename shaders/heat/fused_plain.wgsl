// Fused steps in a window of one material, with no source and no heat through the boundary. Its
// couplings are those of its rows and columns. No new extreme can arise in it, so peaks are taken only of the
// starting state. The including shader gives `Quad`, the states of four cells, and `march`, which takes them.

@group(0) @binding(4) var<storage, read> states: array<Quad>;
@group(0) @binding(5) var<storage, read_write> next: array<Quad>;
@group(0) @binding(6) var<storage, read_write> peaks: array<vec4f>;

alias Quads = array<Quad, BLOCK>;

var<private> tile: Tile;
var<private> corner: vec2u;
var<private> law: Law;
var<private> along_rows: array<vec2f, ROWS>;
var<private> leftwards: array<Four, QUADS>;
var<private> rightwards: array<Four, QUADS>;

fn couplings(n: u32) -> Couplings {
    let own = along_rows[n / QUADS];
    return Couplings(Four(own.x), Four(own.y), leftwards[n % QUADS], rightwards[n % QUADS]);
}

fn weights(axis: u32, position: u32) -> vec2f {
    return select(vec2f(), spacing(axis, min(position, COUNTS[axis] - 1u)).xy, position < COUNTS[axis]);
}

fn place_of(n: u32) -> vec2u {
    return corner + vec2u(n / QUADS, n % QUADS * 4u);
}

// Of the thread's nth quad, or of the nearest that is within the grid, and no more than `margin` beyond the tile.
fn quad_index(n: u32, margin: u32) -> u32 {
    let low = max(vec2i(tile.first) - i32(margin), vec2i());
    let high = vec2i(min(tile.first + max(tile.counts, vec2u(1u)) + margin, COUNTS.yz)) - 1;
    let place = vec2u(clamp(vec2i(place_of(n)), low, high));
    return place.x * (PITCH / 4u) + place.y / 4u - FIRST_CELL / 4u;
}

fn take_peaks(before: Quads) {
    // All loads come before the first store, so that they are under way together.
    var highest: Block;
    for (var n = 0u; n < BLOCK; n++) {
        highest[n] = peaks[quad_index(n, 0u)];
    }
    for (var n = 0u; n < BLOCK; n++) {
        let levels = quad_levels(before[n]);
        if is_owned(tile, place_of(n)) & any(levels > highest[n]) {
            peaks[quad_index(n, 0u)] = max(highest[n], levels);
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn fused_plain(id: Invocation, seat: Seat) {
    tile = own_tile(id);
    corner = corner_of(tile, thread_at(seat));
    var before: Quads;
    for (var n = 0u; n < BLOCK; n++) {
        before[n] = states[quad_index(n, FUSED_STEPS)];
    }
    law = law_of(tile.material, 0u);
    // A table's potentials have the conductivity in them.
    let reach = stage[0].x * law.per_capacity * select(1.0, law.conductivity, law.rows == 1u);
    for (var row = 0u; row < ROWS; row++) {
        along_rows[row] = reach * weights(1u, corner.x + row);
    }
    for (var column = 0u; column < 4u * QUADS; column++) {
        let own = reach * weights(2u, corner.y + column);
        leftwards[column / 4u][column % 4u] = own.x;
        rightwards[column / 4u][column % 4u] = own.y;
    }
    let marched = march(thread_at(seat), before);
    for (var n = 0u; n < BLOCK; n++) {
        if is_owned(tile, place_of(n)) {
            next[quad_index(n, 0u)] = marched[n];
        }
    }
}
