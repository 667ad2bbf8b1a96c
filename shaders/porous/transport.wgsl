// Conduction and upwind flow, as oxygen and both heats have them. Twin: src/solvers/porous/cpu/transport.rs.

fn in_series(a: f32, b: f32) -> f32 {
    return select(0.0, a * (b / (a + b)), a + b > 0.0);
}

// Through a face of the boundary: by how much the flow falls as the cell's value rises, and the flow at its old value.
// Gas that comes in counts with what it has more than the cell.
fn surface(field: u32, cell: Cell, side: u32) -> vec2f {
    let outside = condition(cell, side);
    let inner = conductivity(field, cell) / depth(cell, side);
    if field == SOLID {
        let share = area(cell, side) * select(1.0, inner / (inner + outside.heat_transfer), outside.heat_transfer > 0.0);
        return share * vec2f(outside.heat_transfer, outside.heat_flux + outside.heat_transfer * (outside.ambient - old_value(SOLID, cell)));
    }
    let film = select(0.0, area(cell, side) * in_series(inner, outside.oxygen_transfer), field == OXYGEN);
    let value = select(outside.temperature, outside.oxygen, field == OXYGEN);
    return (carried(field) * max(inward(cell, side), 0.0) + film) * vec2f(1.0, value - old_value(field, cell));
}

// Poses a cell's row for the change of a field; the explicit scheme solves it at once. Per volume, the cell `holds` so
// much for each unit, `loses` so much a second for each unit of change, and `gains` so much a second.
fn pose(field: u32, cell: Cell, holds: f32, loses: f32, gains: f32) {
    let near = conductivity(field, cell);
    var own = vec4f();
    var outer = vec2f();
    var rhs = volume(cell) * gains;
    var outflow = 0.0;
    for (var side = 0u; side < SIDES; side++) {
        let flow = carried(field) * inward(cell, side);
        outflow += max(-flow, 0.0);
        if has_neighbour(cell, side) {
            let next = neighbour(cell, side);
            own[side] = area(cell, side) * in_series(near / depth(cell, side), conductivity(field, next) / depth(next, side)) + max(flow, 0.0);
            rhs += own[side] * rise(field, cell, next);
        } else {
            outer += surface(field, cell, side);
        }
    }
    let diagonal = volume(cell) * (holds / dt + loses);
    if EXPLICIT {
        vectors[SOLUTION * PLANE + cell.index] = (rhs + outer.y) / diagonal;
        // Van Leer's values can double what the flow takes.
        let stiffness = (dot(own, vec4f(1.0)) + outer.x + select(0.0, outflow, field == GAS)) / (volume(cell) * holds);
        work[STIFFNESS + cell.index] = max(work[STIFFNESS + cell.index], stiffness);
    } else {
        set_row(cell, own, diagonal + outer.x, rhs + outer.y);
    }
}

// The density that multiplies a change, so that the scheme conserves what the gas carries.
fn carrying_density(cell: Cell) -> f32 {
    return stored_density(cell) + select(release(cell) * dt, work[GAIN + cell.index], EXPLICIT);
}
