// lavapipe gives all the loops of a shader 65,535 turns between them. Past that it ends each loop
// after one turn, and says nothing.

// Whether loops still run. `two` must come from a buffer, or the compiler would work this out.
fn loops_intact(two: u32) -> bool {
    var bits = 1u;
    for (var turn = 0u; turn < two; turn++) {
        bits = (bits << 1u) ^ (bits >> 7u) ^ 1u;
    }
    return bits == 7u;
}
