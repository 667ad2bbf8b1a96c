// Many tridiagonal systems of one length. Host side, with the form of a row: src/numerics/tridiagonal.rs.
//
// A line is cut into parts, one for each thread. A thread eliminates all of its unknowns but the last; the workgroup
// solves for those by parallel cyclic reduction; each thread then substitutes back. No pivot needs a subtraction.
//
// The including shader binds `lines` and `eliminated`, and gives `line_row` and `line_store`.

struct Lines {
    length: u32,
    count: u32,
    // Of a line: a power of two.
    parts: u32,
    // Whether neighbouring threads take parts of one line, or else neighbouring lines.
    is_contiguous: u32,
}

// (lower, upper, own, right-hand side) of an unknown that is zero, as those beyond the ends are.
const ZERO_ROW = vec4f(0.0, 0.0, 1.0, 0.0);

var<workgroup> part_rows: array<vec4f, WORKGROUP_SIZE>;

struct Part {
    thread: u32,
    line: u32,
    number: u32,
    // From its thread to that of the next part.
    stride: u32,
}

fn row_or_zero(line: u32, position: u32) -> vec4f {
    if line < lines.count && position < lines.length {
        return line_row(line, position);
    }
    return ZERO_ROW;
}

fn store_if_within(line: u32, position: u32, x: f32) {
    if line < lines.count && position < lines.length {
        line_store(line, position, x);
    }
}

// Gives `own` to the other parts, and gets what those at `distance` before and after have given.
fn exchange(part: Part, own: vec4f, distance: u32) -> array<vec4f, 2> {
    part_rows[part.thread] = own;
    workgroupBarrier();
    var others = array(ZERO_ROW, ZERO_ROW);
    if part.number >= distance {
        others[0] = part_rows[part.thread - distance * part.stride];
    }
    if part.number + distance < lines.parts {
        others[1] = part_rows[part.thread + distance * part.stride];
    }
    workgroupBarrier();
    return others;
}

fn pivot(row: vec4f) -> f32 {
    return row.x + row.y + row.z;
}

// The last unknown of a part, from its row among the like.
fn reduce_cyclically(part: Part, first_row: vec4f) -> f32 {
    var row = first_row;
    for (var distance = 1u; distance < lines.parts; distance *= 2u) {
        let others = exchange(part, row / pivot(row), distance);
        row = vec4f(row.x * others[0].x, row.y * others[1].y, row.zw + row.x * others[0].zw + row.y * others[1].zw);
    }
    return row.w / pivot(row);
}

// Every thread of the workgroup calls this.
fn solve_lines(id: Invocation) {
    let side_by_side = WORKGROUP_SIZE / lines.parts;
    var part = Part(id.thread, id.thread % side_by_side, id.thread / side_by_side, side_by_side);
    if lines.is_contiguous == 1u {
        part = Part(id.thread, id.thread / lines.parts, id.thread % lines.parts, 1u);
    }
    part.line += group_index(id) * side_by_side;
    let inner = (lines.length - 1u) / lines.parts;
    let first = part.number * (inner + 1u);
    let base = group_index(id) * inner * WORKGROUP_SIZE + id.thread;

    // The latest row over its pivot, with `lower` as its link to the part before.
    var latest = vec4f(1.0, 0.0, 0.0, 0.0);
    // The same of the first row, with `upper` as its link to the unknown after the latest.
    var head = vec4f(0.0, 1.0, 0.0, 0.0);
    for (var done = 0u; done < inner; done++) {
        let row = row_or_zero(part.line, first + done);
        latest = vec4f(row.x * latest.x, row.y, row.zw + row.x * latest.zw);
        latest /= pivot(latest);
        head = vec4f(0.0, head.y * latest.y, head.zw + head.y * latest.zw);
        if part.line < lines.count {
            eliminated[base + done * WORKGROUP_SIZE] = latest;
        }
    }
    let row = row_or_zero(part.line, first + inner);
    let next = exchange(part, head, 1u)[1];
    var x = reduce_cyclically(part, vec4f(row.x * latest.x, row.y * next.y, row.zw + row.x * latest.zw + row.y * next.zw));
    let before = exchange(part, vec4f(x), 1u)[0].w;

    store_if_within(part.line, first + inner, x);
    for (var left = inner; left > 0u && part.line < lines.count; left--) {
        let own = eliminated[base + (left - 1u) * WORKGROUP_SIZE];
        x = own.w + own.x * before + own.y * x;
        store_if_within(part.line, first + left - 1u, x);
    }
}
