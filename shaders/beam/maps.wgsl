// Tabulated fields. Twin: src/solvers/beam/fields/maps.rs.

// The cell of a map that an ion was last in. Most of a step's four looks fall into that one again.
struct Visited {
    // Its first node plus one.
    key: u32,
    whole: bool,
    corners: Corners,
}

const NOT_KEPT = 2u;

var<private> visited: array<Visited, NOT_KEPT>;

// The cubic B-spline's weights of four coefficients, and their slopes.
fn spline_weights(t: f32) -> mat2x4f {
    let s = 1.0 - t;
    return mat2x4f(
        vec4f(s * s * s, 4.0 + t * t * (3.0 * t - 6.0), 4.0 + s * s * (3.0 * s - 6.0), t * t * t) / 6.0,
        vec4f(-s * s, t * (3.0 * t - 4.0), s * (4.0 - 3.0 * s), t * t) / 2.0,
    );
}

fn median_plane(source: u32, p: vec3f) -> Field {
    let shape = machine.sources[source].shape;
    let first_radius = shape[0].x;
    let per_step = shape[0].y;
    // In turns.
    let first_angle = shape[0].z;
    let symmetry = shape[0].w;
    let first = machine.sources[source].table.x;
    let radii = machine.sources[source].table.y;
    let angles = machine.sources[source].table.z;
    let radius = (length(p.xy) - first_radius) * per_step;
    if !(radius >= 0.0 && radius <= f32(radii - 1u)) {
        return Field();
    }
    let angle = fract((azimuth(p.xy) - first_angle) * symmetry) * f32(angles);
    let cell = min(vec2u(vec2f(radius, angle)), vec2u(radii - 2u, angles - 1u));
    let radial = spline_weights(radius - f32(cell.x));
    let around = spline_weights(angle - f32(cell.y));
    let row = first + cell.x * angles + cell.y;
    // Less one of them, so that the rounding of the weights does not scale the whole field.
    let base = maps[row + angles].y;
    let rings = mat4x4f(
        maps[row] - base, maps[row + angles] - base, maps[row + 2u * angles] - base, maps[row + 3u * angles] - base,
    );
    let spoke = around[0] * rings;
    let by_angle = dot(around[1] * rings, radial[0]) * symmetry * f32(angles) / (2.0 * PI);
    let by_radius = dot(spoke, radial[1]) * per_step;
    return Field(vec3f(), off_plane(p, inverse_radius(p), base + dot(spoke, radial[0]), by_radius, by_angle), true);
}

fn visit(node: u32, y: u32, z: u32) -> Visited {
    let first = maps[node];
    let corners = Corners(
        first.xyz, maps[node + 1u].xyz, maps[node + y].xyz, maps[node + y + 1u].xyz,
        maps[node + z].xyz, maps[node + z + 1u].xyz, maps[node + z + y].xyz, maps[node + z + y + 1u].xyz,
    );
    return Visited(node + 1u, first.w != 0.0, corners);
}

// `slot` is its entry of `visited`.
fn map(source: u32, slot: u32, p: vec3f) -> Field {
    let shape = machine.sources[source].shape;
    let origin = shape[0].xyz;
    let per_spacing = shape[1].xyz;
    let last = shape[2].xyz;
    // The first node, the strides along y and z, and flags.
    let table = machine.sources[source].table;
    let axisymmetric = AXISYMMETRIC_MAPS && table.y == 0u;
    var place = (p - origin) * per_spacing;
    if axisymmetric {
        place = vec3f((length(p.xy) - origin.x) * per_spacing.x, 0.0, place.z);
    }
    if !(all(place >= vec3f()) && all(place <= last)) {
        return Field();
    }
    let corner = max(min(floor(place), last - 1.0), vec3f());
    let node = table.x + u32(corner.x) + u32(corner.y) * table.y + u32(corner.z) * table.z;
    var cell: Visited;
    if slot < NOT_KEPT {
        if visited[slot].key != node + 1u {
            visited[slot] = visit(node, table.y, table.z);
        }
        cell = visited[slot];
    } else {
        cell = visit(node, table.y, table.z);
    }
    var value = trilinear(cell.corners, place - corner);
    if axisymmetric {
        value = vec3f(complex_product(p.xy * inverse_radius(p), value.xy), value.z);
    }
    if (table.w & ELECTRIC) != 0u {
        return Field(value, vec3f(), cell.whole);
    }
    return Field(vec3f(), value, cell.whole);
}
