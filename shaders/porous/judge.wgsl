// One workgroup writes a step's record, and accepts the step or halts the batch. Read by src/solvers/porous/gpu/mod.rs.

var<workgroup> group_is_halted: u32;

fn put(thread: u32, place: u32, values: vec3f) {
    if thread < 3u {
        ledger.records[step_number * RECORD + place + thread] = values[thread];
    }
}

// What the stage took for the change of a field.
fn felt_change(field: u32, cell: Cell) -> f32 {
    return select(select(change(field, cell), work[CONDUCTED + cell.index], field == SOLID), 0.0, EXPLICIT);
}

// Of a field through a face of the boundary: what comes in, and what the gas takes out.
fn crossing(field: u32, cell: Cell, side: u32) -> vec2f {
    let own = surface(field, cell, side);
    let x = felt_change(field, cell);
    let flows = max(vec2f(1.0, -1.0) * inward(cell, side), vec2f());
    return vec2f(own.y - own.x * x, 0.0) + flows * carried(field) * (old_value(field, cell) + x);
}

fn record_flows(thread: u32, number: u32) {
    var sums = array<vec3f, 2>();
    for (var entry = tables.patch_starts[number] + thread; entry < tables.patch_starts[number + 1u]; entry += WORKGROUP_SIZE) {
        let cell = cell_of(tables.patch_faces[entry] / 4u);
        let side = tables.patch_faces[entry] % 4u;
        let oxygen = crossing(OXYGEN, cell, side);
        let enthalpy = crossing(GAS, cell, side);
        sums[0] += vec3f(max(inward(cell, side), 0.0), max(-inward(cell, side), 0.0), oxygen.x);
        sums[1] += vec3f(oxygen.y, enthalpy.x - enthalpy.y, crossing(SOLID, cell, side).x);
    }
    put(thread, FLOWS + 6u * number, sum_over_group(thread, sums[0]));
    put(thread, FLOWS + 6u * number + 3u, sum_over_group(thread, sums[1]));
}

fn record_probes(thread: u32) {
    for (var reading = thread; reading < PROBED * PROBES; reading += WORKGROUP_SIZE) {
        var sum = 0.0;
        for (var corner = 0u; corner < 4u; corner++) {
            let cell = cell_of(tables.probes[reading / PROBED].cells[corner]);
            sum += tables.probes[reading / PROBED].weights[corner] * new_value(reading % PROBED, cell);
        }
        ledger.records[step_number * RECORD + FLOWS + 6u * PATCHES + reading] = sum;
    }
}

fn pass_judgement(changes: vec3f) {
    for (var solve = 0u; solve < 4u; solve++) {
        ledger.records[step_number * RECORD + SURVEYED + solve] = f32(ledger.cycles[solve]);
        ledger.cycles[solve] = 0u;
    }
    let limits = vec3f(schedule[step_number].most_conversion, schedule[step_number].most_heating, 1.0 / dt);
    if atomicLoad(&ledger.fault) == 0u && all(changes <= limits) {
        ledger.step = step_number + 1u;
        ledger.old_half = 1u - old_half;
    } else {
        ledger.is_halted = 1u;
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn judge(id: Invocation) {
    begin_stage();
    if id.thread == 0u {
        group_is_halted = ledger.is_halted;
    }
    if workgroupUniformLoad(&group_is_halted) == 1u {
        return;
    }
    var own = NOTHING;
    for (var group = id.thread; group < SURVEY_GROUPS; group += WORKGROUP_SIZE) {
        let first = PARTIALS + SURVEYED * group;
        own = joined(own, Survey(partial(first), partial(first + 3u), partial(first + 6u), partial(first + 9u)));
    }
    own = joined_over_group(id.thread, own);
    put(id.thread, 0u, own.changes);
    put(id.thread, 3u, own.highest);
    put(id.thread, 6u, own.furthest);
    put(id.thread, 9u, own.sums);
    for (var number = 0u; number < PATCHES; number++) {
        record_flows(id.thread, number);
    }
    record_probes(id.thread);
    storageBarrier();
    if id.thread == 0u {
        pass_judgement(own.changes);
    }
}
