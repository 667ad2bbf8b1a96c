// A ray against one body. Twin: src/solvers/photon/geometry/solid.rs.

// Stands for zero in a divisor: WGSL need not have infinities.
const TINY = 1e-20;

struct Ray {
    origin: vec3f,
    direction: vec3f,
    // The distance at which the flight begins.
    start: f32,
}

// A stretch of a ray within one region. The last ends at FAR.
struct Segment {
    region: u32,
    start: f32,
    end: f32,
}

fn nonzero(x: f32) -> f32 {
    return select(x, TINY, abs(x) < TINY);
}

fn to_body(body: u32, vector: vec3f) -> vec3f {
    if ANY_BODY_TURNED {
        return bodies[body].to_local * vector;
    }
    return vector;
}

// Where the line enters and leaves, twice; an empty chord does not end after it starts.
fn chords(body: u32, ray: Ray) -> vec4f {
    let p = to_body(body, ray.origin);
    let d = to_body(body, ray.direction);
    let form = bodies[body].form;

    let per_d = 1.0 / vec3f(nonzero(d.x), nonzero(d.y), nonzero(d.z));
    var cut = between_planes(bodies[body].low.z, bodies[body].high.z, p.z, per_d.z, vec2f(-FAR, FAR));
    if ANY_BOX && form == BOX {
        cut = between_planes(bodies[body].low.x, bodies[body].high.x, p.x, per_d.x, cut);
        cut = between_planes(bodies[body].low.y, bodies[body].high.y, p.y, per_d.y, cut);
    }
    if !ANY_QUADRIC || form != QUADRIC || cut.x >= cut.y {
        return vec4f(cut, 0.0, 0.0);
    }

    // a t^2 + 2 b t + c <= 0, solved from its vertex, or the nearest point to that between the
    // planes. From the ray's origin, the discriminant would miss a 1 mm sphere 10 m away.
    let profile = vec3f(bodies[body].a, bodies[body].b, bodies[body].c);
    let a = nonzero(dot(d.xy, d.xy) - profile.z * d.z * d.z);
    let offset = p - bodies[body].center;
    let shift = clamp(((profile.y + profile.z * offset.z) * d.z - dot(offset.xy, d.xy)) / a, cut.x, cut.y);
    let q = offset + shift * d;
    let slope = profile.y + profile.z * q.z;
    let b = dot(q.xy, d.xy) - slope * d.z;
    let c = dot(q.xy, q.xy) - profile.x - (profile.y + slope) * q.z;
    let discriminant = b * b - a * c;
    let concave = ANY_CONCAVE && a < 0.0;
    if discriminant <= 0.0 {
        return select(vec4f(), vec4f(cut, 0.0, 0.0), concave);
    }
    let root = sqrt(discriminant);
    let w = -(b + select(root, -root, b < 0.0));
    let first = shift + min(w / a, c / w);
    let second = shift + max(w / a, c / w);
    if concave {
        return vec4f(cut.x, min(first, cut.y), max(second, cut.x), cut.y);
    }
    return vec4f(max(first, cut.x), min(second, cut.y), 0.0, 0.0);
}

fn between_planes(low: f32, high: f32, p: f32, per_d: f32, cut: vec2f) -> vec2f {
    let a = (low - p) * per_d;
    let b = (high - p) * per_d;
    return vec2f(max(cut.x, min(a, b)), min(cut.y, max(a, b)));
}

// The face nearest to a point on the surface: x_min, x_max, y_min, y_max, z_min, z_max, side.
fn face_at(body: u32, point: vec3f) -> u32 {
    let p = to_body(body, point);
    let below = abs(p - bodies[body].low);
    let above = abs(p - bodies[body].high);
    var nearest = FAR;
    var face = 6u;
    if bodies[body].form == QUADRIC {
        let q = p - bodies[body].center;
        let slope = bodies[body].b + bodies[body].c * q.z;
        let excess = dot(q.xy, q.xy) - bodies[body].a - (bodies[body].b + slope) * q.z;
        nearest = abs(excess) / nonzero(2.0 * length(vec3f(q.xy, slope)));
    }
    for (var axis = 0u; axis < 3u; axis++) {
        let gap = min(below[axis], above[axis]);
        if gap <= nearest {
            nearest = gap;
            face = 2u * axis + u32(above[axis] < below[axis]);
        }
    }
    return face;
}
