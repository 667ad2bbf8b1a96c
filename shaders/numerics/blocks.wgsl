// What the multigrid kernels share: a matrix of HEIGHT x WIDTH blocks, a row of blocks a thread,
// between two vectors. Needs rows.wgsl.

@group(0) @binding(0) var<storage, read> pattern: array<u32>;
@group(0) @binding(1) var<storage, read> values: array<Real>;
@group(0) @binding(2) var<storage, read> source: array<Real>;
@group(0) @binding(3) var<storage, read_write> destination: array<Real>;

alias Input = array<Real, WIDTH>;
alias Output = array<Real, HEIGHT>;

fn load_source(node: u32) -> Input {
    var input: Input;
    for (var j = 0u; j < WIDTH; j++) {
        input[j] = source[node * WIDTH + j];
    }
    return input;
}

fn add_product(sum: ptr<function, Output>, entry: u32, input: ptr<function, Input>) {
    for (var i = 0u; i < HEIGHT; i++) {
        for (var j = 0u; j < WIDTH; j++) {
            (*sum)[i] += values[(entry * HEIGHT + i) * WIDTH + j] * (*input)[j];
        }
    }
}
