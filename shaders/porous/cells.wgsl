// Cells, their faces and their state. Sides count as in `couplings`.

struct Cell {
    index: u32,
    place: vec2u,
}

fn cell_of(index: u32) -> Cell {
    return Cell(index, vec2u(index / ALONG, index % ALONG));
}

fn position(cell: Cell, axis: u32) -> u32 {
    return select(cell.place.x, cell.place.y, axis == 1u);
}

fn has_neighbour(cell: Cell, side: u32) -> bool {
    return position(cell, side / 2u) != (side % 2u) * (select(ACROSS, ALONG, side >= 2u) - 1u);
}

// Or at the boundary, itself.
fn neighbour(cell: Cell, side: u32) -> Cell {
    let step = u32(has_neighbour(cell, side)) * (2u * (side % 2u) - 1u);
    let place = cell.place + select(vec2u(step, 0u), vec2u(0u, step), side >= 2u);
    return Cell(place.x * ALONG + place.y, place);
}

fn outward(side: u32) -> f32 {
    return f32(2u * (side % 2u)) - 1.0;
}

fn span(cell: Cell, axis: u32) -> u32 {
    return axis * ACROSS + position(cell, axis);
}

// From the centre to a face.
fn depth(cell: Cell, side: u32) -> f32 {
    return tables.spans[span(cell, side / 2u)].depth;
}

fn volume(cell: Cell) -> f32 {
    return tables.spans[span(cell, 0u)].measure * tables.spans[span(cell, 1u)].measure;
}

fn area(cell: Cell, side: u32) -> f32 {
    return tables.spans[span(cell, side / 2u)].girths[side % 2u] * tables.spans[span(cell, 1u - side / 2u)].measure;
}

fn face(cell: Cell, side: u32) -> u32 {
    return cell.index + select((side % 2u) * ALONG, CELLS + ALONG + cell.place.x + side % 2u, side >= 2u);
}

// Each face is seen to by one cell.
fn owns(cell: Cell, side: u32) -> bool {
    return side % 2u == 0u || !has_neighbour(cell, side);
}

fn byte(index: u32) -> u32 {
    return extractBits(tables.bytes[index / 4u], 8u * (index % 4u), 8u);
}

fn bed_of(cell: Cell) -> Bed {
    if BEDS == 1u {
        return tables.beds[0];
    }
    return tables.beds[byte(cell.index)];
}

fn condition(cell: Cell, side: u32) -> Condition {
    let along = select((side % 2u) * ALONG + cell.place.y, 2u * ALONG + (side % 2u) * ACROSS + cell.place.x, side >= 2u);
    return schedule[step_number].conditions[byte(CELLS + along)];
}

fn quantum(field: u32) -> f32 {
    return select(select(FRACTION_QUANTUM, QUANTUM, field <= GAS || field == DENSITY), PRESSURE_QUANTUM, field == PRESSURE);
}

fn old_slot(field: u32, cell: Cell) -> u32 {
    return (old_half * FIELDS + field) * CELLS + cell.index;
}

fn new_slot(field: u32, cell: Cell) -> u32 {
    return ((1u - old_half) * FIELDS + field) * CELLS + cell.index;
}

fn old_value(field: u32, cell: Cell) -> f32 {
    return fixed_value(state[old_slot(field, cell)], quantum(field));
}

fn new_value(field: u32, cell: Cell) -> f32 {
    return fixed_value(state[new_slot(field, cell)], quantum(field));
}

// From one cell to another, at the start of the step.
fn rise(field: u32, start: Cell, end: Cell) -> f32 {
    return fixed_difference(state[old_slot(field, end)], state[old_slot(field, start)], quantum(field));
}

fn change(field: u32, cell: Cell) -> f32 {
    return fixed_difference(state[new_slot(field, cell)], state[old_slot(field, cell)], quantum(field));
}

fn set_change(field: u32, cell: Cell, amount: f32) {
    state[new_slot(field, cell)] = fixed_plus(state[old_slot(field, cell)], amount * (1.0 / quantum(field)));
}

fn old_flux(cell: Cell, side: u32) -> f32 {
    return work[FLUX + old_half * FACES + face(cell, side)];
}

fn new_flux_slot(cell: Cell, side: u32) -> u32 {
    return FLUX + (1u - old_half) * FACES + face(cell, side);
}

// The mass that enters through a face in a second.
fn inward(cell: Cell, side: u32) -> f32 {
    return -outward(side) * work[new_flux_slot(cell, side)] * area(cell, side);
}

fn new_burnt_slot(cell: Cell) -> u32 {
    return BURNT + (1u - old_half) * CELLS + cell.index;
}

fn old_given(cell: Cell) -> f32 {
    return work[GIVEN + old_half * CELLS + cell.index];
}

fn solution(cell: Cell) -> f32 {
    return vectors[SOLUTION * PLANE + cell.index];
}

fn set_row(cell: Cell, own_couplings: vec4f, own: f32, rhs: f32) {
    couplings[cell.index] = own_couplings;
    vectors[OWN * PLANE + cell.index] = own;
    vectors[RESIDUAL * PLANE + cell.index] = rhs;
}

// Whether `x` is a number from `least` to `most`.
fn is_between(x: f32, least: f32, most: f32) -> bool {
    return is_finite(x) && x >= least && x <= most;
}
