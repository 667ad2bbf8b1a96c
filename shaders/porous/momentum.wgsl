// The mass fluxes, before the new pressure is known. Twin: src/solvers/porous/cpu/flow.rs.

fn velocity(cell: Cell, side: u32) -> f32 {
    return 2.0 * old_flux(cell, side) / (stored_density(cell) + stored_density(neighbour(cell, side)));
}

// v·∇v at a face, upwind.
fn advection(cell: Cell, side: u32) -> f32 {
    let next = neighbour(cell, side);
    let v = velocity(cell, side);
    var sum = 0.0;
    if v * outward(side) > 0.0 {
        sum = abs(v) * (v - velocity(cell, side ^ 1u)) / (2.0 * depth(cell, side));
    } else if has_neighbour(cell, side) {
        sum = abs(v) * (v - velocity(next, side)) / (2.0 * depth(next, side));
    }
    if SIDES == 4u {
        let lower = 2u - (side & 2u);
        let across = 0.25 * (velocity(cell, lower) + velocity(cell, lower + 1u) + velocity(next, lower) + velocity(next, lower + 1u));
        let upwind = neighbour(cell, lower + u32(across < 0.0));
        sum += abs(across) * (v - velocity(upwind, side)) / (depth(cell, lower) + depth(upwind, lower));
    }
    return sum;
}

// What is averaged over the way across a face: inertia, μ/k, the weight of the gas less the still air's, and S/a.
fn momentum_terms(cell: Cell) -> vec4f {
    let bed = bed_of(cell);
    let a = porosity(cell);
    return vec4f((1.0 + bed.added_mass * (1.0 - a)) / a, viscosity(cell) / bed.permeability, still_density(cell) * compression(cell), release(cell) / a);
}

// From a cell to what lies beyond a face, in one half of the state.
fn pressure_rise(cell: Cell, side: u32, which: u32) -> f32 {
    let first = (which * FIELDS + PRESSURE) * CELLS;
    var beyond = state[first + neighbour(cell, side).index];
    if !has_neighbour(cell, side) {
        let outside = condition(cell, side);
        beyond = vec2u(outside.pressure[0], outside.pressure[1]);
    }
    return fixed_difference(beyond, state[first + cell.index], PRESSURE_QUANTUM);
}

// A face's flux and mobility, with the drag implicit, under the pressure of one half of the state.
fn predicted(cell: Cell, side: u32, which: u32) -> vec2f {
    let next = neighbour(cell, side);
    var density = 0.5 * (true_density(cell) + true_density(next));
    var far = depth(next, side);
    if !has_neighbour(cell, side) {
        let outside = condition(cell, side);
        if outside.is_open == 0u {
            return vec2f(-outward(side) * outside.flux, 0.0);
        }
        density *= 1.0 + 0.5 * pressure_rise(cell, side, old_half) / (still_pressure(cell) + old_value(PRESSURE, cell));
        far = 0.0;
    }
    let way = depth(cell, side) + far;
    let mean = (depth(cell, side) * momentum_terms(cell) + far * momentum_terms(next)) / way;
    let force = -outward(side) * pressure_rise(cell, side, which) / way - select(0.0, tables.air.gravity * mean.z, side / 2u == VERTICAL);
    var resistance = mean.x / dt + mean.y / density;
    var momentum = old_flux(cell, side) / dt;
    if EXPLICIT {
        let held = 0.5 * (porosity(cell) * true_density(cell) + porosity(next) * true_density(next));
        momentum = held * (velocity(cell, side) / dt - advection(cell, side));
        resistance += mean.w / held;
    }
    return vec2f(mean.x * momentum + force, 1.0 / way) / resistance;
}

fn predict_faces(cell: Cell, which: u32) {
    for (var side = 0u; side < SIDES; side++) {
        if owns(cell, side) {
            let own = predicted(cell, side, which);
            work[new_flux_slot(cell, side)] = own.x;
            work[MOBILITY + face(cell, side)] = own.y;
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn predict(id: Invocation) {
    let cell = cell_of(item_index(id));
    if cell.index >= CELLS {
        return;
    }
    begin_stage();
    predict_faces(cell, old_half);
    let by_law = still_density(cell) * (porosity(cell) * compression(cell) + bed_of(cell).porosity_gain * old_value(CONVERSION, cell));
    work[GAIN + cell.index] = by_law - old_value(DENSITY, cell);
    work[STIFFNESS + cell.index] = 0.0;
    set_change(PRESSURE, cell, 0.0);
}

// The same fluxes as `correct` has left, without its rounding: no further solve would remove the eddies in that.
@compute @workgroup_size(WORKGROUP_SIZE)
fn refresh(id: Invocation) {
    let cell = cell_of(item_index(id));
    if cell.index >= CELLS {
        return;
    }
    begin_stage();
    predict_faces(cell, 1u - old_half);
}
