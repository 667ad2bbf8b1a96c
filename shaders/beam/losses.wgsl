// Stage 2, Losses: a piece's chord against the triangles. Twin: src/solvers/beam/surfaces.rs.
//
// A node is two rows of `tables`: its low corner and the next node that is not below it; its high
// corner and its triangles. A triangle is three rows, the first with the fate of ions that hit it.

// Of the size of its terms: a sign test within this of zero counts as a hit, so that no ion slips through.
const SLACK = 5e-7;

struct Hit {
    // Of the piece.
    share: f32,
    fate: u32,
}

// No triangle is nearer than this, so that an ion far from all walls need not look.
var<private> clearance: f32;

// `corner` is seen from the start. With the edge taken from the corners themselves, a long step costs no accuracy.
fn is_inside_edge(path: vec3f, corner: vec3f, edge: vec3f) -> bool {
    return dot(path, cross(corner, edge)) >= -SLACK * sqrt(dot(corner, corner) * dot(edge, edge));
}

// The share of the way at which the triangle is hit, or NEVER, and the distance from the end to its plane.
fn hit_triangle(row: u32, start: vec3f, end: vec3f) -> vec2f {
    let a = table_row(row);
    let b = table_row(row + 1u);
    let c = table_row(row + 2u);
    // Scaled, so that its square stays within f32.
    let area = cross(1e3 * (b - a), 1e3 * (c - a));
    // A sliver that f32 cannot tell from a line has no plane. Its neighbours cover it.
    if dot(area, area) <= (1e6 * SLACK) * (1e6 * SLACK) * dot(b - a, b - a) * dot(c - a, c - a) {
        return vec2f(NEVER, 0.0);
    }
    let normal = normalize(area);
    let depth = dot(normal, a - start);
    let advance = dot(normal, end - start);
    let miss = vec2f(NEVER, abs(depth - advance));
    let forwards = sign(advance) * depth;
    let slack = SLACK * dot(abs(normal), abs(a - start) + abs(end - start));
    if advance == 0.0 || forwards < -slack || forwards > abs(advance) + slack {
        return miss;
    }
    let path = sign(advance) * normalize(end - start);
    if is_inside_edge(path, a - start, b - a) && is_inside_edge(path, b - start, c - b)
        && is_inside_edge(path, c - start, a - c) {
        return vec2f(saturate(depth / advance), 0.0);
    }
    return miss;
}

fn first_hit(start: vec3f, end: vec3f) -> Hit {
    var first = Hit(NEVER, ALIVE);
    clearance -= distance(start, end);
    if clearance > 0.0 {
        return first;
    }
    var nearest_squared = 1e30;
    var node = 0u;
    while node < BOXES {
        let low = table_row(2u * node);
        let high = table_row(2u * node + 1u);
        let outside = max(max(low - end, end - high), vec3f());
        if any(low > max(start, end)) || any(high < min(start, end)) {
            nearest_squared = min(nearest_squared, dot(outside, outside));
            node = tables[2u * node].w;
            continue;
        }
        let triangles = tables[2u * node + 1u].w;
        for (var index = 0u; index < triangles % MAX_LEAF; index++) {
            let row = 2u * BOXES + 3u * (triangles / MAX_LEAF + index);
            let hit = hit_triangle(row, start, end);
            nearest_squared = min(nearest_squared, hit.y * hit.y);
            if hit.x < first.share {
                first = Hit(hit.x, tables[row].w);
            }
        }
        node++;
    }
    // Less what rounding may have added.
    clearance = 0.99 * sqrt(nearest_squared) - 1e-5 * length(end);
    return first;
}
