// An ideal spiral inflector. Twin: src/solvers/beam/fields/inflector.rs.

// A point of the central ray, and the directions there: along, across and sideways.
struct Station {
    position: vec3f,
    axes: mat3x3f,
    // Of the bend.
    cos_sin: vec2f,
}

// (1 - cos nb, -sin nb) / n, which must stay finite at n = 0.
fn arc(n: f32, b: f32) -> vec2f {
    let half = phasor(n * b / (4.0 * PI));
    return b * sinc(n * b / 2.0) * vec2f(half.y, -half.x);
}

fn station(height: f32, twist: f32, b: f32) -> Station {
    let plan = (arc(2.0 * twist + 1.0, b) - arc(2.0 * twist - 1.0, b)) / 2.0;
    let heading = phasor(twist * b / PI);
    let bend = phasor(b / (2.0 * PI));
    let sideways = vec3f(-heading.y, heading.x, 0.0);
    let axes = mat3x3f(vec3f(bend.y * heading, -bend.x), vec3f(bend.x * heading, bend.y), sideways);
    return Station(height * vec3f(plan, 1.0 - bend.y), axes, bend);
}

fn inflector(source: u32, p: vec3f) -> vec3f {
    let shape = machine.sources[source].shape;
    let height = shape[0].x;
    let twist = shape[0].y;
    let field = shape[0].z;
    // In radians of bend.
    let half_fringe = shape[0].w;
    let exit = shape[1].xyz;
    let reach = shape[1].w;
    // The largest offsets from the ray that have a field.
    let channel = shape[2].xyz;
    let entrance = vec3f(0.0, 0.0, height);
    if distance(p, (entrance + exit) / 2.0) >= reach {
        return vec3f();
    }
    var b = (PI / 2.0) * distance(p, entrance) / (distance(p, entrance) + distance(p, exit));
    var ray: Station;
    var offset: vec3f;
    var pace: f32;
    for (var iteration = 0u; iteration <= NEWTON_STEPS; iteration++) {
        if iteration > 0u {
            b = clamp(b + offset.x / pace, -half_fringe, PI / 2.0 + half_fringe);
        }
        ray = station(height, twist, b);
        offset = (p - ray.position) * ray.axes;
        pace = max(height - offset.y - 2.0 * twist * ray.cos_sin.y * offset.z, 0.2 * height);
    }
    if any(abs(offset) > channel) {
        return vec3f();
    }
    let t = saturate(0.5 + min(b, PI / 2.0 - b) / (2.0 * half_fringe));
    let w = t * t * (3.0 - 2.0 * t);
    let w_slope = sign(PI / 2.0 - 2.0 * b) * 3.0 * t * (1.0 - t) / half_fringe;
    let forwards = (w_slope * offset.y + w * 2.0 * twist * ray.cos_sin.x * offset.z) / pace;
    return field * (w * ray.axes[1] + forwards * ray.axes[0]);
}
