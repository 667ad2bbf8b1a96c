// Stage 6, Field: du/dt at the nodes, by central differences. It also counts the charge, and clears it.
// Twin: src/solvers/beam/cpu/self_field.rs.

@group(0) @binding(0) var<storage, read> grid: Grid;
@group(0) @binding(1) var<storage, read> potential: array<f32>;
@group(0) @binding(2) var<storage, read_write> charges: array<u32>;
@group(0) @binding(3) var<storage, read_write> forces: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> ledger: array<atomic<u32>>;

var<workgroup> found: atomic<u32>;

// Beyond a wall lies the mirror image, with the other sign. Node -1 comes as 2^32 - 1.
fn potential_at(node: vec3u) -> f32 {
    let folded = node % (2u * NODES);
    let mirrored = folded > NODES & vec3(GROUNDED, GROUNDED, GROUNDED && grid.periodic == 0u);
    let value = potential[node_index(select(folded, 2u * NODES - folded, mirrored))];
    return select(value, -value, (mirrored.x != mirrored.y) != mirrored.z);
}

fn difference(node: vec3u, axis: u32) -> f32 {
    let step = vec3u(vec3u(axis) == vec3u(0u, 1u, 2u));
    return potential_at(node + step) - potential_at(node - step);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn gradient(id: Invocation) {
    if id.thread == 0u {
        atomicStore(&found, 0u);
    }
    workgroupBarrier();
    let index = item_index(id);
    let line = index / FORCE_NODES.x;
    let node = vec3u(index % FORCE_NODES.x, line % FORCE_NODES.y, line / FORCE_NODES.y);
    if node.z < FORCE_NODES.z {
        let differences = vec3f(difference(node, 0u), difference(node, 1u), difference(node, 2u));
        forces[index] = vec4f(grid_axes() * (grid.gain * differences), 0.0);
    }
    if index < NODE_COUNT && charges[index] != 0u {
        atomicAdd(&found, charges[index]);
        charges[index] = 0u;
    }
    workgroupBarrier();
    if id.thread == 0u && atomicLoad(&found) != 0u {
        atomicSub(&ledger[UNACCOUNTED], atomicLoad(&found));
    }
}
