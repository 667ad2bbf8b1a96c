// The coarsest level, whose inverse is U U^T with U an upper triangle. Rounded to f32, the inverse
// itself would not stay positive. SHARES threads share each sum.

@group(0) @binding(0) var<storage, read> factor: array<Real>;
@group(0) @binding(1) var<storage, read> source: array<Real>;
@group(0) @binding(2) var<storage, read_write> destination: array<Real>;

var<workgroup> shares: array<Real, WORKGROUP_SIZE>;

// Sums `source` times the entries of `factor` from `first` on, `stride` apart, over a range.
fn reduce(id: Invocation, first: u32, stride: u32, range: vec2u) {
    let is_inside = item_index(id) / SHARES < arrayLength(&source);
    var sum = Real(0);
    for (var i = range.x + id.thread % SHARES; i < select(0u, range.y, is_inside); i += SHARES) {
        sum += factor[first + i * stride] * source[i];
    }
    shares[id.thread] = sum;
    workgroupBarrier();
    if id.thread % SHARES == 0u && is_inside {
        for (var share = 1u; share < SHARES; share++) {
            sum += shares[id.thread + share];
        }
        destination[item_index(id) / SHARES] = sum;
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn apply_transpose(id: Invocation) {
    let column = item_index(id) / SHARES;
    reduce(id, column, arrayLength(&source), vec2u(0u, column + 1u));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn apply_factor(id: Invocation) {
    let row = item_index(id) / SHARES;
    reduce(id, row * arrayLength(&source), 1u, vec2u(row, arrayLength(&source)));
}
