// Plain fused steps that march each step's change, and add their sum to the state once.
// The including shader gives `first_changes`, from exact differences, and `potential_rises`.

fn march(thread: u32, before: Quads) -> Quads {
    var changes = first_changes(thread, before);
    var increments = Block();
    for (var step = 1u; step < FUSED_STEPS; step++) {
        let rises = potential_rises(increments, changes);
        increments = block_sum(increments, changes);
        changes = step_change(thread, rises, changes);
    }
    increments = block_sum(increments, changes);
    // Read again, behind a zero that the compiler cannot see, or they would fill the registers all along.
    corner.x += u32(stage[1].z);
    var after: Quads;
    for (var n = 0u; n < BLOCK; n++) {
        after[n] = states[quad_index(n, 0u)];
    }
    take_peaks(after);
    for (var n = 0u; n < BLOCK; n++) {
        after[n] = quad_plus(after[n], increments[n]);
    }
    return after;
}
