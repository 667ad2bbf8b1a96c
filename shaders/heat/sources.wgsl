// Sources: a strength, times a profile along each axis. Twin: src/solvers/heat/source.rs.

// Per area on the `side` 2 x axis + end, or in the VOLUME. A source heats the lattice where there are no electrons.
fn heating(cell: vec3u, material: u32, field: u32, has_electrons: bool, side: u32) -> Real {
    var sum: Real = 0.0;
    for (var source = 0u; source < SOURCES; source++) {
        let record = 8u * source;
        // The last is its material, plus one.
        let only = words[record + 2u];
        if words[record] != side || (words[record + 1u] & u32(has_electrons)) != field || (only != 0u && only != material + 1u) {
            continue;
        }
        var density = stage[2u + source / 4u][source % 4u];
        for (var axis = FIRST_AXIS; axis < 3u; axis++) {
            density *= scalar(words[record + 4u + axis] + cell[axis]);
        }
        if words[record + 3u] != 0u {
            let line = cell.x * COUNT_1 + cell.y - FIRST_CELL / PITCH;
            density *= scalar(words[record + 3u] + line * COUNT_2 + cell.z);
        }
        sum += density;
    }
    return sum;
}
