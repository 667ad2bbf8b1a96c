// Sums over a workgroup, in a fixed order, so that a run repeats.

const REDUCE_WIDTH = 16u;
const_assert WORKGROUP_SIZE == REDUCE_WIDTH * REDUCE_WIDTH;

var<workgroup> thread_terms: array<vec3<Real>, WORKGROUP_SIZE>;
var<workgroup> column_sums: array<vec3<Real>, REDUCE_WIDTH>;

// Every thread of the workgroup calls this, and gets the sum.
fn sum_over_group(thread: u32, term: vec3<Real>) -> vec3<Real> {
    thread_terms[thread] = term;
    workgroupBarrier();
    if thread < REDUCE_WIDTH {
        var column = vec3<Real>();
        for (var row = 0u; row < REDUCE_WIDTH; row++) {
            column += thread_terms[row * REDUCE_WIDTH + thread];
        }
        column_sums[thread] = column;
    }
    workgroupBarrier();
    var sum = vec3<Real>();
    for (var column = 0u; column < REDUCE_WIDTH; column++) {
        sum += column_sums[column];
    }
    return sum;
}
