// Smoothing by every second line. A level of one line is solved by it.

struct Sweep {
    // That the lines run along.
    axis: u32,
    // The first of them.
    colour: u32,
    // Whether the others are still zero.
    is_first: u32,
    // That holds the unknowns.
    plane: u32,
}

@group(0) @binding(4) var<storage, read> lines: Lines;
@group(0) @binding(5) var<storage, read_write> eliminated: array<vec4f>;
@group(0) @binding(6) var<storage, read> sweep: Sweep;

fn on_line(across: u32, position: u32) -> vec2u {
    return select(vec2u(position, across), vec2u(across, position), sweep.axis == 1u);
}

fn line_row(line: u32, position: u32) -> vec4f {
    let level = levels[0];
    let across = 2u * line + sweep.colour;
    let place = on_line(across, position);
    let all_four = couplings[cell_at(level, place)];
    let own = select(all_four, all_four.zwxy, sweep.axis == 1u);
    var rhs = vectors[at(RESIDUAL, level, place)];
    if sweep.is_first == 0u {
        rhs += own.z * value_or_zero(sweep.plane, level, on_line(across - 1u, position));
        rhs += own.w * value_or_zero(sweep.plane, level, on_line(across + 1u, position));
    }
    return vec4f(own.xy, vectors[at(OWN, level, place)] + own.z + own.w, rhs);
}

fn line_store(line: u32, position: u32, x: f32) {
    vectors[at(sweep.plane, levels[0], on_line(2u * line + sweep.colour, position))] = x;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn sweep_lines(id: Invocation) {
    if !is_done(id.thread) {
        solve_lines(id);
    }
}
