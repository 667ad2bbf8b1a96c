// The end of a step: its extremes and sums. Twin, with what they mean: src/solvers/porous/survey.rs.

struct Survey {
    // Conversion, the solid's temperature, and stiffness.
    changes: vec3f,
    // Solid, gas, and the Reynolds number.
    highest: vec3f,
    // The front, and conversion.
    furthest: vec3f,
    // Fuel burnt so far, fuel burnt in this step, and its heat.
    sums: vec3f,
}

const NOTHING = Survey(vec3f(), vec3f(-1e30), vec3f(-1.0), vec3f());

fn joined(a: Survey, b: Survey) -> Survey {
    return Survey(max(a.changes, b.changes), max(a.highest, b.highest), max(a.furthest, b.furthest), a.sums + b.sums);
}

fn joined_over_group(thread: u32, own: Survey) -> Survey {
    return Survey(max_over_group(thread, own.changes), max_over_group(thread, own.highest), max_over_group(thread, own.furthest), sum_over_group(thread, own.sums));
}

fn front_beside(cell: Cell) -> f32 {
    let next = neighbour(cell, FRONT_SIDE);
    let behind = new_value(CONVERSION, cell);
    let ahead = new_value(CONVERSION, next);
    if behind < FRONT_CONVERSION || ahead >= FRONT_CONVERSION || min(bed_of(cell).fuel, bed_of(next).fuel) == 0.0 {
        return -1.0;
    }
    return tables.spans[span(cell, FRONT_SIDE / 2u)].centre + (depth(cell, FRONT_SIDE) + depth(next, FRONT_SIDE)) * (behind - FRONT_CONVERSION) / (behind - ahead);
}

fn reynolds(cell: Cell) -> f32 {
    var flux = vec2f();
    for (var side = 0u; side < SIDES; side++) {
        flux[side / 2u] += 0.5 * work[new_flux_slot(cell, side)];
    }
    return length(flux) * bed_of(cell).grain / viscosity(cell);
}

fn put_partial(first: u32, values: vec3f) {
    work[first] = values.x;
    work[first + 1u] = values.y;
    work[first + 2u] = values.z;
}

fn partial(first: u32) -> vec3f {
    return vec3f(work[first], work[first + 1u], work[first + 2u]);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn warm_and_survey(id: Invocation) {
    begin_stage();
    note_solve(id, 3u);
    var own = NOTHING;
    for (var index = item_index(id); index < CELLS; index += SURVEY_GROUPS * WORKGROUP_SIZE) {
        let cell = cell_of(index);
        let warming = warm(cell);
        let bed = bed_of(cell);
        let burnt = work[new_burnt_slot(cell)];
        let conversion = new_value(CONVERSION, cell);
        own = joined(own, Survey(
            vec3f(burnt, abs(warming), work[STIFFNESS + index]),
            vec3f(new_value(SOLID, cell), new_value(GAS, cell), reynolds(cell)),
            vec3f(front_beside(cell), conversion, 0.0),
            volume(cell) * vec3f(bed.fuel * conversion, bed.fuel * burnt, bed.heat_release * burnt),
        ));
    }
    own = joined_over_group(id.thread, own);
    if id.thread == 0u {
        let first = PARTIALS + SURVEYED * id.group.x;
        put_partial(first, own.changes);
        put_partial(first + 3u, own.highest);
        put_partial(first + 6u, own.furthest);
        put_partial(first + 9u, own.sums);
    }
}
