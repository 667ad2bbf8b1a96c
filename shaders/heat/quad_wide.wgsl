// Four neighbouring cells of the wide state, which are read together.

alias Quad = array<vec4u, 2>;

fn quad_levels(quad: Quad) -> vec4f {
    return vec4f(level(quad[0].xy), level(quad[0].zw), level(quad[1].xy), level(quad[1].zw));
}

// Over `levels`, exact until it is rounded.
fn quad_excess(quad: Quad, levels: vec4f) -> vec4f {
    return quad_levels(quad_plus(quad, -levels));
}

fn quad_plus(quad: Quad, changes: vec4f) -> Quad {
    return Quad(
        vec4u(plus(quad[0].xy, changes.x), plus(quad[0].zw, changes.y)),
        vec4u(plus(quad[1].xy, changes.z), plus(quad[1].zw, changes.w)),
    );
}
