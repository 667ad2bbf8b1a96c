// A matrix in compressed rows times z. A workgroup reads its rows' entries in the order in which
// they lie, a batch at a time, and each thread then adds up those of its own row. A thread that
// read its own would waste most of each cache line. Needs rows.wgsl.

@group(0) @binding(0) var<storage, read> pattern: array<u32>;
@group(0) @binding(1) var<storage, read> values: array<Real>;
@group(0) @binding(2) var<storage, read> z: array<Real>;
@group(0) @binding(3) var<storage, read_write> product: array<Real>;

const PER_THREAD = 8u;
const BATCH = PER_THREAD * WORKGROUP_SIZE;

var<workgroup> terms: array<Real, BATCH>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn multiply_rows(id: Invocation) {
    let last_row = row_count() - 1u;
    let first_row = min(group_index(id) * WORKGROUP_SIZE, last_row);
    let end = entries_of(min(first_row + WORKGROUP_SIZE - 1u, last_row)).y;
    let own = entries_of(min(item_index(id), last_row));
    var sum = Real(0);
    for (var start = entries_of(first_row).x; start < end; start += BATCH) {
        for (var i = 0u; i < PER_THREAD; i++) {
            let slot = i * WORKGROUP_SIZE + id.thread;
            let entry = min(start + slot, end - 1u);
            terms[slot] = values[entry] * z[column_of(entry)];
        }
        workgroupBarrier();
        for (var entry = max(own.x, start); entry < min(own.y, start + BATCH); entry++) {
            sum += terms[entry - start];
        }
        workgroupBarrier();
    }
    if item_index(id) <= last_row {
        product[item_index(id)] = sum;
    }
}
