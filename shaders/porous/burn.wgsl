// Oxygen, the reaction, and the solid's heat. Twin: src/solvers/porous/cpu/burn.rs.

// The conversion in this step for each unit of oxygen fraction. The cap keeps it from passing 1.
fn reactivity(cell: Cell) -> f32 {
    let bed = bed_of(cell);
    let rate = exp(max(bed.ln_rate - bed.activation_temperature / (tables.air.temperature + old_value(SOLID, cell)), -200.0));
    let left = fixed_difference(fixed_plus(vec2u(), 1.0 / FRACTION_QUANTUM), state[old_slot(CONVERSION, cell)], FRACTION_QUANTUM);
    return max(left, 0.0) * min(rate * dt, 1.0 / tables.air.most_oxygen);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn pose_oxygen(id: Invocation) {
    let cell = cell_of(item_index(id));
    if cell.index >= CELLS {
        return;
    }
    begin_stage();
    let sink = bed_of(cell).oxygen_use * reactivity(cell) / dt;
    pose(OXYGEN, cell, carrying_density(cell), sink, -(sink + release(cell)) * old_value(OXYGEN, cell));
}

fn heating(cell: Cell) -> f32 {
    var sum = 0.0;
    for (var number = 0u; number < SOURCES; number++) {
        let own = tables.sources[number];
        let is_inside = all(cell.place >= vec2u(own.first[0], own.first[1])) && all(cell.place < vec2u(own.end[0], own.end[1]));
        sum += select(0.0, schedule[step_number].heating[number], is_inside);
    }
    return sum;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn burn_and_pose_solid(id: Invocation) {
    let cell = cell_of(item_index(id));
    if cell.index >= CELLS {
        return;
    }
    begin_stage();
    note_solve(id, 1u);
    if !is_between(old_value(OXYGEN, cell) + solution(cell), -OXYGEN_LEEWAY, tables.air.most_oxygen + OXYGEN_LEEWAY) {
        report(UNSOLVED - 3u, cell.index);
    }
    set_change(OXYGEN, cell, solution(cell));
    let burnt = reactivity(cell) * clamp(new_value(OXYGEN, cell), 0.0, tables.air.most_oxygen);
    work[new_burnt_slot(cell)] = burnt;
    set_change(CONVERSION, cell, burnt);
    let bed = bed_of(cell);
    let reaction = (bed.heat_release - old_value(SOLID, cell) * bed.capacity_gain) * burnt / dt;
    // With the last step's exchange, conduction sees the true temperatures of a steady state at any length of step.
    pose(SOLID, cell, capacity(cell), 0.0, reaction + heating(cell) - old_given(cell));
}
