// The gas's heat, with its exchange with the solid implicit. Twin: src/solvers/porous/cpu/burn.rs.

// The solid's rise before it exchanges heat with the gas.
fn unshared(cell: Cell) -> f32 {
    return work[CONDUCTED + cell.index] + old_given(cell) * dt / capacity(cell);
}

// If the gas warms by x, the solid cools by `.x` - `.y` x.
fn exchange(cell: Cell) -> vec2f {
    let alpha = bed_of(cell).heat_exchange;
    let gap = fixed_difference(state[old_slot(SOLID, cell)], state[old_slot(GAS, cell)], QUANTUM) + unshared(cell);
    let released = release(cell) * tables.air.specific_heat;
    return vec2f(alpha * gap + released * (old_value(SOLID, cell) + unshared(cell)), alpha) / (capacity(cell) / dt + alpha + released);
}

// By how much van Leer's value at a face exceeds that of the cell `upwind` of it.
fn sharpening(upwind: Cell, side: u32) -> f32 {
    let before = neighbour(upwind, side ^ 1u);
    let after = neighbour(upwind, side);
    let near = depth(upwind, side);
    let ahead = rise(GAS, upwind, after);
    let a = rise(GAS, before, upwind) * near / (near + depth(before, side));
    let b = ahead * near / (near + depth(after, side));
    return select(0.0, sign(a) * min(2.0 * in_series(abs(a), abs(b)), abs(ahead)), sign(a) == sign(b));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn pose_gas(id: Invocation) {
    let cell = cell_of(item_index(id));
    if cell.index >= CELLS {
        return;
    }
    begin_stage();
    note_solve(id, 2u);
    work[CONDUCTED + cell.index] = solution(cell);
    var sharpened = 0.0;
    for (var side = 0u; side < SIDES; side++) {
        let flow = inward(cell, side);
        if has_neighbour(cell, side) && flow > 0.0 {
            sharpened += flow * sharpening(neighbour(cell, side), side ^ 1u);
        } else if has_neighbour(cell, side) {
            sharpened += flow * sharpening(cell, side);
        }
    }
    let given = exchange(cell) * capacity(cell) / dt;
    let gains = given.x + tables.air.specific_heat * (sharpened / volume(cell) - release(cell) * old_value(GAS, cell));
    pose(GAS, cell, carrying_density(cell) * tables.air.specific_heat, given.y, gains);
}

// Returns the solid's rise.
fn warm(cell: Cell) -> f32 {
    let own = exchange(cell);
    let gas = solution(cell);
    let cooling = own.x - own.y * gas;
    let solid = unshared(cell) - cooling;
    work[GIVEN + (1u - old_half) * CELLS + cell.index] = cooling * capacity(cell) / dt;
    let reached = tables.air.temperature + vec2f(old_value(SOLID, cell) + solid, old_value(GAS, cell) + gas);
    if !is_between(reached.x, COLDEST, HOTTEST) || !is_between(reached.y, COLDEST, HOTTEST) {
        report(UNSOLVED - 7u, cell.index);
    }
    set_change(SOLID, cell, solid);
    set_change(GAS, cell, gas);
    return solid;
}
