// Plain fused steps on floats, in a material of constant properties: the levels themselves are marched.

fn march(thread: u32, before: Quads) -> Quads {
    take_peaks(before);
    var levels = before;
    for (var step = 0u; step < FUSED_STEPS; step++) {
        levels = block_sum(levels, step_change(thread, levels, Block()));
    }
    return levels;
}
