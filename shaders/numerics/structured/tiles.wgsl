// Two red-black sweeps and the transfer between levels, a tile at a time in workgroup memory.
//
// A thread has the four cells of one coarser cell. Each half sweep spoils one more ring at the tile's edge, so tiles
// overlap by HALO cells on every side.

const_assert TILE * TILE == 4u * WORKGROUP_SIZE;
// With a ring of zeros.
const PITCH = TILE + 2u;

struct TileRow {
    couplings: vec4f,
    own: f32,
    rhs: f32,
}

var<workgroup> tile: array<f32, PITCH * PITCH>;
var<private> tile_rows: array<TileRow, 4>;
// The thread's first cell: in the tile, and in its level.
var<private> slot: u32;
var<private> origin: vec2u;

// Returns whether the thread's cells are the tile's own. A level that fits one tile needs no `halo`.
fn enter_tile(id: Invocation, halo: u32) -> bool {
    let within = 2u * vec2u(id.thread / (TILE / 2u), id.thread % (TILE / 2u));
    let inner = TILE - 2u * halo;
    let across = (levels[0].counts.y + inner - 1u) / inner;
    slot = (within.x + 1u) * PITCH + within.y + 1u;
    origin = vec2u(group_index(id) / across, group_index(id) % across) * inner + within - halo;
    if id.thread < PITCH {
        tile[id.thread] = 0.0;
        tile[id.thread * PITCH] = 0.0;
        tile[(PITCH - 1u) * PITCH + id.thread] = 0.0;
        tile[id.thread * PITCH + PITCH - 1u] = 0.0;
    }
    return all(within - halo < vec2u(inner));
}

fn slot_of(number: u32) -> u32 {
    return slot + corner(number).x * PITCH + corner(number).y;
}

fn load_row(level: Level, number: u32) {
    let place = origin + corner(number);
    tile_rows[number] = TileRow(vec4f(), 1.0, 0.0);
    if is_within(level, place) {
        tile_rows[number] = TileRow(couplings[cell_at(level, place)], vectors[at(OWN, level, place)], vectors[at(RESIDUAL, level, place)]);
    }
}

fn around(number: u32) -> vec4f {
    let own = slot_of(number);
    return vec4f(tile[own - PITCH], tile[own + PITCH], tile[own - 1u], tile[own + 1u]);
}

fn relax(number: u32, neighbours: vec4f) {
    let row = tile_rows[number];
    tile[slot_of(number)] = (row.rhs + dot(row.couplings, neighbours)) / (row.own + dot(row.couplings, vec4f(1.0)));
}

// Corners 0 and 3 are red.
fn half_sweep(first: u32) {
    workgroupBarrier();
    relax(first, around(first));
    relax(3u - first, around(3u - first));
}

fn store_tile(plane: u32, level: Level) {
    for (var number = 0u; number < 4u; number++) {
        if is_within(level, origin + corner(number)) {
            vectors[at(plane, level, origin + corner(number))] = tile[slot_of(number)];
        }
    }
}

fn tile_residual(number: u32) -> f32 {
    let row = tile_rows[number];
    let x = tile[slot_of(number)];
    return row.rhs - row.own * x - dot(row.couplings, x - around(number));
}

fn go_down(depth: u32, is_own: bool) {
    let level = levels[depth];
    for (var number = 0u; number < 4u; number++) {
        load_row(level, number);
    }
    relax(0u, vec4f());
    relax(3u, vec4f());
    half_sweep(1u);
    half_sweep(0u);
    half_sweep(1u);
    workgroupBarrier();
    if is_own && is_within(level, origin) {
        store_tile(SMOOTHED, level);
        // The black cells have just been solved for.
        vectors[at(RESIDUAL, levels[depth + 1u], origin / 2u)] = tile_residual(0u) + tile_residual(3u);
    }
}

fn go_up(depth: u32, is_own: bool) {
    let level = levels[depth];
    let coarse = value_or_zero(CORRECTION, levels[depth + 1u], origin / 2u);
    for (var number = 0u; number < 4u; number++) {
        load_row(level, number);
    }
    // The black cells come first, and need no start.
    tile[slot_of(0u)] = select(0.0, coarse + value_or_zero(SMOOTHED, level, origin), is_within(level, origin));
    tile[slot_of(3u)] = select(0.0, coarse + value_or_zero(SMOOTHED, level, origin + 1u), is_within(level, origin + 1u));
    half_sweep(1u);
    half_sweep(0u);
    half_sweep(1u);
    half_sweep(0u);
    if is_own {
        store_tile(CORRECTION, level);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn descend(id: Invocation) {
    if !is_done(id.thread) {
        go_down(0u, enter_tile(id, HALO));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn ascend(id: Invocation) {
    if !is_done(id.thread) {
        go_up(0u, enter_tile(id, HALO));
    }
}

fn await_level() {
    storageBarrier();
    workgroupBarrier();
}

// The cycle from a level that fits one tile down to a single cell and back, in one workgroup.
@compute @workgroup_size(WORKGROUP_SIZE)
fn cycle_bottom(id: Invocation) {
    if is_done(id.thread) {
        return;
    }
    let is_own = enter_tile(id, 0u);
    let last = arrayLength(&levels) - 1u;
    for (var depth = 0u; depth < last; depth++) {
        go_down(depth, is_own);
        await_level();
    }
    if id.thread == 0u {
        load_row(levels[last], 0u);
        relax(0u, vec4f());
        vectors[at(CORRECTION, levels[last], origin)] = tile[slot];
    }
    for (var depth = last; depth > 0u; depth--) {
        await_level();
        go_up(depth - 1u, is_own);
    }
}
