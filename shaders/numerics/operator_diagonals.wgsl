// A symmetric matrix as its main and upper diagonals. Each value is read twice, the second time
// from the cache, so this moves a quarter of the bytes of compressed rows.

// In x; the first is zero.
@group(0) @binding(5) var<uniform> offsets: array<vec4u, DIAGONALS>;
// One diagonal after another, by row, and padded with zeros.
@group(0) @binding(6) var<storage, read> diagonals: array<Real>;

fn apply(row: u32) -> Real {
    let count = arrayLength(&z);
    var sum = diagonals[row] * z[row];
    for (var diagonal = 1u; diagonal < DIAGONALS; diagonal++) {
        let offset = offsets[diagonal].x;
        let first = diagonal * count;
        sum += diagonals[first + row] * z[min(row + offset, count - 1u)];
        let left = max(row, offset) - offset;
        sum += diagonals[first + left] * z[left] * Real(row >= offset);
    }
    return sum;
}
