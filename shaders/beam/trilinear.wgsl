// Interpolation in a cell.

// x fastest.
alias Corners = array<vec3f, 8>;

// `mix` may be written as two products, which is not exact for a uniform field.
fn lerp(a: vec3f, b: vec3f, t: f32) -> vec3f {
    return a + t * (b - a);
}

fn trilinear(c: Corners, t: vec3f) -> vec3f {
    let floor = lerp(lerp(c[0], c[1], t.x), lerp(c[2], c[3], t.x), t.y);
    return lerp(floor, lerp(lerp(c[4], c[5], t.x), lerp(c[6], c[7], t.x), t.y), t.z);
}
