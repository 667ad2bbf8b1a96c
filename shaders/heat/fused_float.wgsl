// Plain fused steps on floats: the levels themselves are marched.

alias Quad = Four;

fn quad_levels(quad: Quad) -> vec4f {
    return vec4f(quad);
}

fn march(thread: u32, before: Quads, corner: vec2u) -> Quads {
    var levels = before;
    for (var step = 0u; step < FUSED_STEPS; step++) {
        levels = block_sum(levels, step_change(thread, levels, Block()));
    }
    return levels;
}
