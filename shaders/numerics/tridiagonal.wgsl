// Many tridiagonal systems of one length. Host side, with the form of a row: src/numerics/tridiagonal.rs.
//
// A line is cut into parts, one for each thread. A thread eliminates all of its unknowns but the last; the workgroup
// solves for those by cyclic reduction; each thread then substitutes back. No pivot needs a subtraction.
// Parallel cyclic reduction would round each part's level by itself, and so spoil the differences of a sealed line.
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

fn row_before(part: Part, distance: u32) -> vec4f {
    if part.number < distance {
        return ZERO_ROW;
    }
    return part_rows[part.thread - distance * part.stride];
}

fn row_after(part: Part, distance: u32) -> vec4f {
    if part.number + distance >= lines.parts {
        return ZERO_ROW;
    }
    return part_rows[part.thread + distance * part.stride];
}

fn over_pivot(row: vec4f) -> vec4f {
    return row / (row.x + row.y + row.z);
}

// From each part's row among the like, leaves its last unknown in `part_rows`, as the right-hand side.
fn reduce_cyclically(part: Part, first_row: vec4f) {
    // The distance to its neighbours when it is eliminated.
    let reach = 1u << firstTrailingBit(part.number + 1u);
    var row = over_pivot(first_row);
    part_rows[part.thread] = row;
    for (var distance = 1u; distance < lines.parts; distance *= 2u) {
        workgroupBarrier();
        if reach > distance {
            let before = row.x * row_before(part, distance);
            let after = row.y * row_after(part, distance);
            row = over_pivot(vec4f(before.x, after.y, row.zw + before.zw + after.zw));
            part_rows[part.thread] = row;
        }
    }
    for (var distance = lines.parts / 2u; distance > 0u; distance /= 2u) {
        workgroupBarrier();
        if reach == distance {
            part_rows[part.thread].w = row.w + row.x * row_before(part, distance).w + row.y * row_after(part, distance).w;
        }
    }
    workgroupBarrier();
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
        latest = over_pivot(vec4f(row.x * latest.x, row.y, row.zw + row.x * latest.zw));
        head = vec4f(0.0, head.y * latest.y, head.zw + head.y * latest.zw);
        if part.line < lines.count {
            eliminated[base + done * WORKGROUP_SIZE] = latest;
        }
    }
    let row = row_or_zero(part.line, first + inner);
    part_rows[part.thread] = head;
    workgroupBarrier();
    let next = row_after(part, 1u);
    workgroupBarrier();
    reduce_cyclically(part, vec4f(row.x * latest.x, row.y * next.y, row.zw + row.x * latest.zw + row.y * next.zw));
    let before = row_before(part, 1u).w;

    var x = part_rows[part.thread].w;
    store_if_within(part.line, first + inner, x);
    for (var left = inner; left > 0u && part.line < lines.count; left--) {
        let own = eliminated[base + (left - 1u) * WORKGROUP_SIZE];
        x = own.w + own.x * before + own.y * x;
        store_if_within(part.line, first + left - 1u, x);
    }
}
