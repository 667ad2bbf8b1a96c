// Tridiagonal systems whose rows lie in an array of two axes, along either.

@group(0) @binding(0) var<storage, read> lines: Lines;
@group(0) @binding(1) var<storage, read_write> eliminated: array<vec4f>;
@group(0) @binding(2) var<storage, read> rows: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> solution: array<f32>;

fn place(line: u32, position: u32) -> u32 {
    return select(position * lines.count + line, line * lines.length + position, lines.is_contiguous == 1u);
}

fn line_row(line: u32, position: u32) -> vec4f {
    return rows[place(line, position)];
}

fn line_store(line: u32, position: u32, x: f32) {
    solution[place(line, position)] = x;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn solve(id: Invocation) {
    solve_lines(id);
}
