// Analytic RF electrodes, whose gaps have Gaussian fields. Twin: src/solvers/beam/fields/electrodes.rs.

// A Gaussian of unit area, and its slope.
fn gaussian(x: f32, per_sigma: f32) -> vec2f {
    let t = x * per_sigma;
    return vec2f(1.0, -t * per_sigma) * (exp(-0.5 * min(t * t, 160.0)) * per_sigma / sqrt(2.0 * PI));
}

fn dee(source: u32, p: vec3f) -> vec3f {
    let shape = machine.sources[source].shape;
    let voltage = shape[0].x;
    let count = shape[0].y;
    // Of the angle from one dee to the next, which is `pitch`.
    let half_angle = shape[0].z;
    let per_sigma = shape[0].w;
    let inner_radius = shape[1].x;
    let pitch = shape[1].y;
    let squared = dot(p.xy, p.xy);
    if squared < inner_radius * inner_radius {
        return vec3f();
    }
    let angle = count * azimuth(p.xy);
    let from_edges = pitch * vec2f(wrapped(angle + half_angle), wrapped(angle - half_angle));
    let g = gaussian(from_edges.x, per_sigma) - gaussian(from_edges.y, per_sigma);
    return vec3f(-g.x * p.y, g.x * p.x, -p.z * g.y) * (voltage / squared);
}

fn buncher(source: u32, p: vec3f) -> vec3f {
    let shape = machine.sources[source].shape[0];
    let voltage = shape.x;
    let per_sigma = shape.y;
    let spacing = shape.z;
    // -1/2, or 0 between grids.
    let lens = shape.w;
    var g = gaussian(p.z + spacing / 2.0, per_sigma);
    if spacing > 0.0 {
        g -= gaussian(p.z - spacing / 2.0, per_sigma);
    }
    return voltage * vec3f(lens * g.y * p.xy, g.x);
}
