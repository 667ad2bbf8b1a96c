// A matrix in compressed rows. Needs rows.wgsl.

@group(0) @binding(5) var<storage, read> pattern: array<u32>;
@group(0) @binding(6) var<storage, read> values: array<Real>;

fn apply(row: u32) -> Real {
    var sum = Real(0);
    let entries = entries_of(row);
    for (var entry = entries.x; entry < entries.y; entry++) {
        sum += values[entry] * z[column_of(entry)];
    }
    return sum;
}
