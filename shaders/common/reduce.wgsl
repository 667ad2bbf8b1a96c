// Sums and maxima over a workgroup, in a fixed order, so that a run repeats.

const REDUCE_WIDTH = 16u;
const_assert WORKGROUP_SIZE == REDUCE_WIDTH * REDUCE_WIDTH;

var<workgroup> thread_terms: array<vec3<Real>, WORKGROUP_SIZE>;
var<workgroup> column_sums: array<vec3<Real>, REDUCE_WIDTH>;

fn over_group(thread: u32, term: vec3<Real>, is_sum: bool) -> vec3<Real> {
    thread_terms[thread] = term;
    workgroupBarrier();
    if thread < REDUCE_WIDTH {
        var column = term;
        for (var row = 1u; row < REDUCE_WIDTH; row++) {
            let next = thread_terms[row * REDUCE_WIDTH + thread];
            column = select(max(column, next), column + next, is_sum);
        }
        column_sums[thread] = column;
    }
    workgroupBarrier();
    var all = column_sums[0];
    for (var column = 1u; column < REDUCE_WIDTH; column++) {
        all = select(max(all, column_sums[column]), all + column_sums[column], is_sum);
    }
    return all;
}

// Every thread of the workgroup calls this, and gets the sum.
fn sum_over_group(thread: u32, term: vec3<Real>) -> vec3<Real> {
    return over_group(thread, term, true);
}

fn max_over_group(thread: u32, term: vec3<Real>) -> vec3<Real> {
    return over_group(thread, term, false);
}
