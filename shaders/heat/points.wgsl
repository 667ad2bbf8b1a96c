// From a cell's level to its temperature. Twin: src/solvers/heat/law.rs.
// The including shader gives `increment(index)`: what a stage adds to the state.

// The sources' records, a byte for each cell, and one for each face of the boundary.
@group(0) @binding(2) var<storage, read> words: array<u32>;
@group(0) @binding(3) var<storage, read_write> report: array<Real>;
@group(0) @binding(4) var<storage, read> states: array<State>;

struct Point {
    state: State,
    increment: Real,
    temperature: Real,
    // dT/dx, where x is the level.
    warming: Real,
    // Kirchhoff's, the integral of k dT, and its slope with x.
    potential: Real,
    slope: Real,
    // Of the table, and the level beyond that row's.
    row: u32,
    offset: Real,
}

fn byte(index: u32) -> u32 {
    return extractBits(words[8u * SOURCES + index / 4u], 8u * (index % 4u), 8u);
}

fn point_at(index: u32, law: Law) -> Point {
    let state = states[index];
    let added = increment(index);
    let x = level(state) + added;
    if !NONLINEAR {
        return Point(state, added, x, 1.0, 0.0, law.conductivity, 0u, 0.0);
    }
    let row = row_of(x, law);
    let own = tables[row.index];
    let beyond = x - row.node;
    return Point(state, added, own.x + own.y * beyond, own.y, own.z + own.w * beyond, own.w, row.index, row.offset);
}

fn conductivity(point: Point, law: Law) -> Real {
    if !NONLINEAR {
        return law.conductivity;
    }
    let own = tables[point.row + law.rows];
    return own.x + own.y * point.offset;
}

fn level_rise(own: Point, other: Point) -> Real {
    return difference(other.state, own.state) + (other.increment - own.increment);
}

fn temperature_rise(own: Point, other: Point) -> Real {
    if NONLINEAR {
        return other.temperature - own.temperature;
    }
    return level_rise(own, other);
}

// Within one material. Close levels are subtracted before they are rounded.
fn potential_rise(own: Point, other: Point) -> Real {
    return select(other.potential - own.potential, own.slope * level_rise(own, other), own.row == other.row);
}

// A wall conducts so well that the last digit of a temperature would show in its flux. So temperatures and
// potentials are subtracted in two parts. `max` keeps compilers from regrouping them.
fn two_part_difference(a: vec2<Real>, b: vec2<Real>) -> Real {
    return max(a.x - b.x, -3e38) + max(a.y - b.y, -3e38);
}

// At the start of a row.
fn row_temperature(row: u32, law: Law) -> vec2<Real> {
    return vec2(tables[row].x, tables[row + law.rows].z);
}

fn row_potential(row: u32, law: Law) -> vec2<Real> {
    return vec2(tables[row].z, tables[row + law.rows].w);
}

fn level_over(own: Point, base: vec2<Real>) -> Real {
    return difference(own.state, plus(plus(State(), base.x), base.y)) + own.increment;
}

fn beyond_node(own: Point, law: Law) -> Real {
    return level_over(own, vec2(row_of(level(own.state) + own.increment, law).node, 0.0));
}

fn is_tabled(law: Law) -> bool {
    return NONLINEAR && law.rows > 1u;
}

// From the point to a temperature.
fn temperature_rise_to(temperature: vec2<Real>, own: Point, law: Law) -> Real {
    if !is_tabled(law) {
        return -level_over(own, temperature);
    }
    return two_part_difference(temperature, row_temperature(own.row, law)) - own.warming * beyond_node(own, law);
}

// The same of the potential, and its slope with the level there.
fn potential_rise_to(temperature: vec2<Real>, own: Point, law: Law) -> vec2<Real> {
    if !is_tabled(law) {
        return law.conductivity * vec2(-level_over(own, temperature), 1.0);
    }
    var row = law.first_row;
    for (var rest = law.rows; rest > 1u; rest -= rest / 2u) {
        row += select(0u, rest / 2u, tables[row + rest / 2u].x <= temperature.x);
    }
    let there = tables[row];
    let within = there.w * two_part_difference(temperature, row_temperature(row, law)) / there.y;
    let between = two_part_difference(row_potential(row, law), row_potential(own.row, law));
    return vec2(between + within - own.slope * beyond_node(own, law), there.w);
}
