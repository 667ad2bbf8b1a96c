// From one level to the next. Needs blocks.wgsl.

fn transfer(row: u32, adds: bool) {
    if row >= row_count() {
        return;
    }
    var sum: Output;
    let entries = entries_of(row);
    for (var entry = entries.x; entry < entries.y; entry++) {
        var input = load_source(column_of(entry));
        add_product(&sum, entry, &input);
    }
    for (var i = 0u; i < HEIGHT; i++) {
        if adds {
            sum[i] += destination[row * HEIGHT + i];
        }
        destination[row * HEIGHT + i] = sum[i];
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn restrict_residual(id: Invocation) {
    transfer(item_index(id), false);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn add_correction(id: Invocation) {
    transfer(item_index(id), true);
}
