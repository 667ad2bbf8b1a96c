// The spectrum of 1 / (4 pi r), averaged over a cell, as a sum of products of Gaussians' spectra.
// Twin: src/solvers/beam/space_charge/green.rs.

@group(0) @binding(0) var<storage, read> grid: Grid;
@group(0) @binding(1) var<storage, read> gaussians: array<f32>;
@group(0) @binding(2) var<storage, read_write> green: array<f32>;

const ROW = NODES_X + NODES_Y + 2u * NODES_Z;

fn gaussian_spectrum(rung: i32, column: u32) -> f32 {
    return gaussians[u32(rung + i32(RUNGS_BELOW)) * ROW + column];
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn spectrum(id: Invocation) {
    if grid.stale == 0u {
        return;
    }
    let first = -i32(WIDE_TERMS) - ((max(max(grid.rungs.x, grid.rungs.y), 0) + 3) >> 2u);
    let last = i32(NARROW_TERMS) - (min(min(grid.rungs.x, grid.rungs.y), 0) >> 2u);
    // With the scale of the inverse transforms.
    let scale = TERM_WEIGHT / f32(NODE_COUNT) / select(4.0, 2.0, grid.periodic != 0u);
    for (var index = item_index(id); index < NODE_COUNT; index += GROUPS * WORKGROUP_SIZE) {
        let columns = node_at(index) + vec3u(0u, NODES_X, NODES_X + NODES_Y + grid.periodic * NODES_Z);
        var sum = 0.0;
        for (var term = first; term <= last; term++) {
            let rungs = 4 * term + vec3i(grid.rungs, 0);
            let across = gaussian_spectrum(rungs.x, columns.x) * gaussian_spectrum(rungs.y, columns.y);
            let weight = select(1.0, TAIL, term == first) * exp2(0.5 * f32(term));
            sum += weight * across * gaussian_spectrum(rungs.z, columns.z);
        }
        green[index] = scale * sum;
    }
}
