// A face of the boundary. Twin: src/solvers/heat/boundary.rs.

struct Surface {
    // Into the body, without that of sources.
    flux: Real,
    temperature: Real,
    // By how much the flux falls as the cell's level rises.
    stiffness: Real,
}

// The faces of the lower side come first, in the order of their cells.
fn face_index(cell: vec3u, axis: u32, side: u32) -> u32 {
    let is_normal = vec3u(axis) == vec3u(0u, 1u, 2u);
    let counts = select(COUNTS, vec3u(1u), is_normal);
    let own = select(cell, vec3u(), is_normal);
    return vec3u(0u, FACES_1, FACES_2)[axis] + ((side * counts.x + own.x) * counts.y + own.y) * counts.z + own.z;
}

// The surface lies `depth` from the centre, and sources give it `heating`.
fn surface(own: Point, law: Law, number: u32, depth: Real, heating: Real) -> Surface {
    let first = stage[PATCH_ROWS + 2u * number];
    let second = stage[PATCH_ROWS + 2u * number + 1u];
    // The wall's or the fluid's temperature comes in two parts.
    let ambient = first.x;
    let flux = first.z + heating;
    let coefficient = first.w;
    let surroundings = second.x;
    // Times Stefan's constant.
    let emissivity = second.y;
    if second.z != 0.0 {
        let wall = potential_rise_to(first.xy, own, law);
        return Surface(wall.x / depth - heating, ambient, max(wall.y, own.slope) / depth);
    }
    let excess = temperature_rise_to(first.xy, own, law);
    let inner = conductivity(own, law) / depth;
    var outer = coefficient;
    // Of the surface over the centre.
    var rise = (flux + coefficient * excess) / (inner + coefficient);
    if RADIATES && emissivity > 0.0 {
        let squared = surroundings * surroundings;
        let most = (max(flux, 0.0) + coefficient * ambient + inner * max(own.temperature, 0.0)) / emissivity;
        let highest = sqrt(sqrt(most + squared * squared)) - own.temperature;
        rise = 0.0;
        for (var iteration = 0u; iteration < NEWTON_STEPS; iteration++) {
            let t = max(own.temperature + rise, 0.0);
            let radiated = emissivity * (t - surroundings) * (t + surroundings) * (t * t + squared);
            outer = coefficient + 4.0 * emissivity * t * t * t;
            rise = min(rise + (flux + coefficient * (excess - rise) - radiated - inner * rise) / (inner + outer), highest);
        }
    }
    return Surface(inner * rise - heating, own.temperature + rise, own.warming * inner * (outer / (inner + outer)));
}
