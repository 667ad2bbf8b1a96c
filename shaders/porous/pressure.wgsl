// The change of pressure that conserves the gas. Twin: src/solvers/porous/cpu/flow.rs.

@compute @workgroup_size(WORKGROUP_SIZE)
fn pose_pressure(id: Invocation) {
    let cell = cell_of(item_index(id));
    if cell.index >= CELLS {
        return;
    }
    begin_stage();
    var own = vec4f();
    var rhs = 0.0;
    for (var side = 0u; side < SIDES; side++) {
        own[side] = work[MOBILITY + face(cell, side)] * area(cell, side);
        rhs += inward(cell, side);
    }
    set_row(cell, own, volume(cell) * compressibility(cell) / dt, rhs + volume(cell) * (release(cell) - work[GAIN + cell.index] / dt));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn correct(id: Invocation) {
    let cell = cell_of(item_index(id));
    if cell.index >= CELLS {
        return;
    }
    begin_stage();
    note_solve(id, 0u);
    let x = solution(cell);
    for (var side = 0u; side < SIDES; side++) {
        if owns(cell, side) {
            let beyond = select(0.0, solution(neighbour(cell, side)), has_neighbour(cell, side));
            work[new_flux_slot(cell, side)] -= work[MOBILITY + face(cell, side)] * outward(side) * (beyond - x);
        }
    }
    if !is_between(new_value(PRESSURE, cell) + x, (LEAST_PRESSURE - 1.0) * still_pressure(cell), MOST_OVERPRESSURE) {
        report(UNSOLVED - 1u, cell.index);
    }
    state[new_slot(PRESSURE, cell)] = fixed_plus(state[new_slot(PRESSURE, cell)], x * (1.0 / PRESSURE_QUANTUM));
    work[GAIN + cell.index] += compressibility(cell) * x;
    set_change(DENSITY, cell, work[GAIN + cell.index]);
}
