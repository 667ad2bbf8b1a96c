// The grid, the materials and this dispatch's numbers. Host side: src/solvers/heat/gpu/tables.rs.
//
// A grid of fewer than three axes lacks the first ones. The last is fastest, and padded to PITCH.
// The buffers hold a slab of it: CELLS cells from FIRST_CELL on. It owns OWNED of them, after FIRST_OWNED ghosts.

const COUNTS = vec3u(COUNT_0, COUNT_1, COUNT_2);
const STRIDES = vec3u(COUNT_1 * PITCH, PITCH, 1u);
const AXIS_ROWS = vec3u(0u, 2u * COUNT_0, 2u * (COUNT_0 + COUNT_1));

// Row 0 has the coefficients of the stage, row 1 its weight in the energy and its number. Then come
// the sources' strengths, and from PATCH_ROWS two rows for each patch.
@group(0) @binding(0) var<uniform> stage: array<vec4<Real>, STAGE_ROWS>;
@group(0) @binding(1) var<storage, read> tables: array<vec4<Real>>;

// A material's electrons or lattice.
struct Law {
    // The lowest and highest level of its table, the row of key 0, and the bits that a key leaves out.
    table: vec4<Real>,
    per_capacity: Real,
    // Between electrons and lattice; zero in a material without electrons.
    coupling: Real,
    // The levels that it holds for.
    valid: vec2<Real>,
    // If it is constant.
    conductivity: Real,
    first_row: u32,
    rows: u32,
}

fn law_of(material: u32, field: u32) -> Law {
    let row = LAW_ROWS + 3u * (material * FIELDS + field);
    let own = tables[row + 1u];
    let more = tables[row + 2u];
    return Law(tables[row], own.x, own.y, own.zw, more.x, u32(more.y), u32(more.z));
}

// Of a law's table.
struct Row {
    index: u32,
    // The level at its start, and how far within it the given one lies.
    node: Real,
    offset: Real,
}

// The leading bits of a float number the rows of a table that is as fine in every octave.
fn row_of(x: Real, law: Law) -> Row {
    let within = clamp(x, law.table.x, law.table.y);
    let key = bitcast<u32>(f32(within)) >> u32(law.table.w);
    let node = Real(bitcast<f32>(key << u32(law.table.w)));
    return Row(u32(i32(key) + i32(law.table.z)), node, within - node);
}

fn cell_at(index: u32) -> vec3u {
    let cell = FIRST_CELL + index % CELLS;
    return vec3u(cell / STRIDES.x, cell / PITCH % COUNT_1, cell % PITCH);
}

// Of a row and a column, on two axes.
fn index_at(place: vec2u) -> u32 {
    return place.x * PITCH + place.y - FIRST_CELL;
}

// Whether the slab has an nth unknown of its own.
fn exists(n: u32) -> bool {
    return n < FIELDS * OWNED && n % PITCH < COUNT_2;
}

fn owned_index(n: u32) -> u32 {
    return n + FIRST_OWNED + n / OWNED * (CELLS - OWNED);
}

// For the lower and the upper face, A / (V x distance to the next centre), or 0 at the boundary; and the half width.
fn spacing(axis: u32, position: u32) -> vec3<Real> {
    return tables[AXIS_ROWS[axis] + 2u * position].xyz;
}

// A / V of the same two faces.
fn exposure(axis: u32, position: u32) -> vec2<Real> {
    return tables[AXIS_ROWS[axis] + 2u * position + 1u].xy;
}

fn scalar(index: u32) -> Real {
    return tables[index / 4u][index % 4u];
}
