// Where the grid of the self-field lies. The including shader binds `grid`. Needs nodes.wgsl.
// Twin: src/solvers/beam/space_charge/grid.rs.

// Words of the ledger.
const UNACCOUNTED = 0u;
const OUTSIDE = 1u;
const MOST_OUTSIDE = 2u;
const SPECTRA = 3u;

struct Grid {
    axes: array<vec4f, 3>,
    center: vec3f,
    periodic: u32,
    per_cell: vec3f,
    // Whether the Green function must be made anew.
    stale: u32,
    // From a central difference of the potential to du/dt.
    gain: vec3f,
    // The same for the field of a point or line charge, beyond the grid.
    far_gain: f32,
    // From the laboratory to the rest frame.
    stretch: vec3f,
    fitted: u32,
    centroid: vec3f,
    unused: u32,
    // The rest frame's cells along x and y over those along z, and their rungs of the ladder.
    aspect: vec2f,
    rungs: vec2i,
}

struct Cell {
    node: vec3u,
    share: vec3f,
    inside: bool,
}

fn grid_axes() -> mat3x3f {
    return mat3x3f(grid.axes[0].xyz, grid.axes[1].xyz, grid.axes[2].xyz);
}

fn cell_of(position: vec3f) -> Cell {
    const SIZE = vec3f(NODES);
    var place = (position - grid.center) * grid_axes() * grid.per_cell + (SIZE - f32(!GROUNDED)) / 2.0;
    // Open space has no central difference at the outermost nodes.
    var inside = place >= vec3f(f32(!GROUNDED)) & place < SIZE - 2.0 * f32(!GROUNDED);
    if grid.periodic != 0u {
        place.z = SIZE.z * fract(place.z / SIZE.z);
        inside.z = true;
    }
    let node = clamp(floor(place), vec3f(), SIZE - 1.0);
    return Cell(vec3u(node), place - node, all(inside));
}
