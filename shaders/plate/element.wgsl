// The discrete Kirchhoff triangle in difference form. Twin: src/solvers/plate/element.rs.

struct Element {
    // Corners 1 and 2, as seen from corner 0.
    offsets: vec4f,
    nodes: vec3u,
    unused: u32,
    // Where each corner's force goes, in a list that is ordered by node.
    slots: vec3u,
    padding: u32,
}

// The blocks of a symmetric 6 x 6 matrix.
struct Stiffness {
    first: mat3x3f,
    mixed: mat3x3f,
    second: mat3x3f,
}

// In words. The including shader binds `stiffnesses`.
const PACKED = 21u;

fn load_triple(at: u32) -> vec3f {
    return vec3f(stiffnesses[at], stiffnesses[at + 1u], stiffnesses[at + 2u]);
}

fn load_symmetric(at: u32) -> mat3x3f {
    let on = load_triple(at);
    let off = load_triple(at + 3u);
    return mat3x3f(on.x, off.x, off.y, off.x, on.y, off.z, off.y, off.z, on.z);
}

fn load_stiffness(element: u32) -> Stiffness {
    let at = PACKED * element;
    let mixed = mat3x3f(load_triple(at + 6u), load_triple(at + 9u), load_triple(at + 12u));
    return Stiffness(load_symmetric(at), mixed, load_symmetric(at + 15u));
}

// The curvature, in the material's axes, of slopes that follow a shape function with the gradient g.
fn curvature_of(g: vec2f) -> mat2x3f {
    let h = g * sqrt(0.5);
    return mat2x3f(h.x, -h.x, g.y, h.y, h.y, g.x);
}

// What a corner's motion adds to the slopes at the middle of its side to `other`.
fn middle_slopes(other: vec2f) -> mat3x2f {
    let along = other / dot(other, other);
    return mat3x2f(-1.5 * along, vec2f(0.5, 0.0) - 0.75 * other.x * along, vec2f(0.0, 0.5) - 0.75 * other.y * along);
}

// From a corner's motion to the curvature. Its weights, gradients and sides are its own first.
fn corner_curvature(weights: vec3f, gradients: mat3x2f, sides: mat2x2f) -> mat3x3f {
    let own = curvature_of((4.0 * weights.x - 1.0) * gradients[0]);
    return mat3x3f(vec3f(), own[0], own[1])
        + curvature_of(4.0 * (weights.x * gradients[1] + weights.y * gradients[0])) * middle_slopes(sides[0])
        + curvature_of(4.0 * (weights.x * gradients[2] + weights.z * gradients[0])) * middle_slopes(sides[1]);
}

fn twice_area(offsets: vec4f) -> f32 {
    return offsets.x * offsets.w - offsets.y * offsets.z;
}

// From each half of a bend to the curvature, at the integration point near corner `point`.
fn curvatures(offsets: vec4f, point: u32) -> array<mat3x3f, 2> {
    let weights = select(vec3f(1.0 / 6.0), vec3f(2.0 / 3.0), vec3u(0u, 1u, 2u) == vec3u(point));
    let first = vec2f(offsets.w, -offsets.z) / twice_area(offsets);
    let second = vec2f(-offsets.y, offsets.x) / twice_area(offsets);
    let across = offsets.zw - offsets.xy;
    return array(
        corner_curvature(weights.yxz, mat3x2f(first, -first - second, second), mat2x2f(-offsets.xy, across)),
        corner_curvature(weights.zxy, mat3x2f(second, -first - second, first), mat2x2f(-offsets.zw, -across)),
    );
}
