// Analytic magnets, given in the median plane. Twin: src/solvers/beam/fields/magnets.rs.

// To first order in z, from Bz, dBz/dr and dBz/dtheta in the plane.
fn off_plane(p: vec3f, per_radius: f32, bz: f32, by_radius: f32, by_angle: f32) -> vec3f {
    return vec3f((p.z * per_radius) * complex_product(p.xy, vec2f(by_radius, by_angle * per_radius)), bz);
}

fn inverse_radius(p: vec3f) -> f32 {
    return inverseSqrt(max(dot(p.xy, p.xy), TINY_RADIUS * TINY_RADIUS));
}

fn power_law(source: u32, p: vec3f) -> Field {
    let shape = machine.sources[source].shape[0];
    let field = shape.x;
    let radius = shape.y;
    let index = shape.z;
    let outer_radius = shape.w;
    let per_radius = inverse_radius(p);
    let bz = field * pow(radius * per_radius, index);
    let magnetic = off_plane(p, per_radius, bz, -index * bz * per_radius, 0.0);
    return Field(vec3f(), magnetic, outer_radius * per_radius >= 1.0);
}

// z^n by squaring, for n < 32.
fn complex_power(z: vec2f, n: u32) -> vec2f {
    var power = z;
    for (var bit = firstLeadingBit(n); bit > 0u; bit--) {
        power = vec2f(power.x * power.x - power.y * power.y, 2.0 * power.x * power.y);
        if ((n >> (bit - 1u)) & 1u) != 0u {
            power = complex_product(power, z);
        }
    }
    return power;
}

fn sector(source: u32, p: vec3f) -> Field {
    let shape = machine.sources[source].shape;
    let field = shape[0].x;
    let flutter = shape[0].y;
    let core_radius = shape[0].z;
    let rise = shape[0].w;
    let correction = shape[1].x;
    let outer_radius = shape[1].y;
    let sectors = select(machine.sources[source].table.x, COMMON_SECTORS, COMMON_SECTORS > 0u);
    let n = f32(sectors);
    let squared = dot(p.xy, p.xy);
    let per_radius = inverse_radius(p);
    // The cap keeps the power within f32.
    let s = 1.0 / (1.0 + complex_power(vec2f(min(core_radius * per_radius, exp2(100.0 / n)), 0.0), sectors).x);
    let s_slope = n * s * (1.0 - s) * per_radius;
    let f = flutter * s;
    let f_slope = flutter * s_slope;
    let per_root = inverseSqrt(max(1.0 - rise * squared, 1e-6));
    let form = 1.0 + n * (1.0 - s);
    let per_scallop = 1.0 / (1.0 + correction * f * f * form);
    let scallop_slope = correction * f * (2.0 * f_slope * form - n * f * s_slope);
    let mean = field * per_root * per_scallop;
    let wave = complex_power(p.xy * per_radius, sectors);
    let bz = mean * (1.0 - f * wave.x);
    let growth = rise * squared * per_radius * per_root * per_root - scallop_slope * per_scallop;
    let magnetic = off_plane(p, per_radius, bz, bz * growth - mean * f_slope * wave.x, mean * f * n * wave.y);
    return Field(vec3f(), magnetic, outer_radius * per_radius >= 1.0);
}
