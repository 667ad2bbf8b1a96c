// Compressed rows. The including shader binds `pattern`: the number of rows, where each starts and
// the last ends, and the column of each entry. Twin: src/numerics/sparse/gpu.rs.

fn row_count() -> u32 {
    return pattern[0];
}

fn entries_of(row: u32) -> vec2u {
    return vec2u(pattern[row + 1u], pattern[row + 2u]);
}

fn column_of(entry: u32) -> u32 {
    return pattern[row_count() + 2u + entry];
}
