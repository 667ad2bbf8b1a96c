// Four neighbouring cells of the float state, which are read together.

alias Quad = Four;

fn quad_levels(quad: Quad) -> vec4f {
    return quad;
}

fn quad_excess(quad: Quad, levels: vec4f) -> vec4f {
    return quad - levels;
}

fn quad_plus(quad: Quad, changes: vec4f) -> Quad {
    return quad + changes;
}
