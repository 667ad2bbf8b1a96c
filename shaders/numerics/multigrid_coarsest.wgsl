// The coarsest level, solved by its dense inverse. A workgroup shares SHARES threads among each of its rows.

@group(0) @binding(0) var<storage, read> inverse: array<Real>;
@group(0) @binding(1) var<storage, read> rhs: array<Real>;
@group(0) @binding(2) var<storage, read_write> solution: array<Real>;

const ROWS = WORKGROUP_SIZE / SHARES;

var<workgroup> shares: array<Real, WORKGROUP_SIZE>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn solve_coarsest(id: Invocation) {
    let count = arrayLength(&rhs);
    let row = group_index(id) * ROWS + id.thread % ROWS;
    var sum = Real(0);
    // The inverse is symmetric, so neighbouring threads can read neighbouring words.
    for (var column = id.thread / ROWS; column < select(0u, count, row < count); column += SHARES) {
        sum += inverse[column * count + row] * rhs[column];
    }
    shares[id.thread] = sum;
    workgroupBarrier();
    if id.thread < ROWS && row < count {
        for (var share = 1u; share < SHARES; share++) {
            sum += shares[share * ROWS + id.thread];
        }
        solution[row] = sum;
    }
}
