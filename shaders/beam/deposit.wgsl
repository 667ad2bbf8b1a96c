// Stage 3, Rho: cloud-in-cell in whole units, so that charge is exact whatever the order of the ions.
// Twin: src/solvers/beam/cpu/self_field.rs.
//
// Atomics collide most in the core of the bunch, which each workgroup therefore sums in its own tile.

@group(0) @binding(0) var<storage, read> particles: array<Particle>;
@group(0) @binding(1) var<storage, read> grid: Grid;
@group(0) @binding(2) var<storage, read_write> charges: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> ledger: array<atomic<u32>>;

// Of the cube about the centroid whose charge is gathered in workgroup memory.
const TILE = 16u;
const TILE_NODES = TILE * TILE * TILE;

var<workgroup> tile: array<atomic<u32>, TILE_NODES>;

// What stays at the lower node, and what goes to the upper one.
fn split(units: u32, share: f32) -> vec2u {
    let upper = u32(f32(units) * share + 0.5);
    return vec2u(units - upper, upper);
}

fn add_charge(node: vec3u, corner: vec3u, units: u32) {
    // Nodes below the corner wrap round to large numbers.
    let within = node - corner;
    if (within.x | within.y | within.z) < TILE {
        atomicAdd(&tile[within.x + TILE * (within.y + TILE * within.z)], units);
    } else if units != 0u {
        atomicAdd(&charges[node_index(node)], units);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn deposit(id: Invocation) {
    let corner = max(cell_of(grid.centroid).node, vec3u(TILE / 2u - 1u)) - (TILE / 2u - 1u);
    for (var slot = id.thread; slot < TILE_NODES; slot += WORKGROUP_SIZE) {
        atomicStore(&tile[slot], 0u);
    }
    workgroupBarrier();
    var outside = 0u;
    for (var index = item_index(id); index < COUNT; index += GROUPS * WORKGROUP_SIZE) {
        if fate_of(particles[index].state) != ALIVE {
            continue;
        }
        let cell = cell_of(particles[index].position);
        if !cell.inside {
            outside++;
            continue;
        }
        let faces = split(UNITS, cell.share.z);
        for (var z = 0u; z < 2u; z++) {
            let edges = split(faces[z], cell.share.y);
            for (var y = 0u; y < 2u; y++) {
                let ends = split(edges[y], cell.share.x);
                add_charge(cell.node + vec3u(0u, y, z), corner, ends.x);
                add_charge(cell.node + vec3u(1u, y, z), corner, ends.y);
            }
        }
    }
    if outside != 0u {
        atomicAdd(&ledger[OUTSIDE], outside);
        atomicSub(&ledger[UNACCOUNTED], outside * UNITS);
    }
    workgroupBarrier();
    for (var slot = id.thread; slot < TILE_NODES; slot += WORKGROUP_SIZE) {
        let units = atomicLoad(&tile[slot]);
        if units != 0u {
            let within = vec3u(slot, slot / TILE, slot / (TILE * TILE)) % TILE;
            atomicAdd(&charges[node_index(corner + within)], units);
        }
    }
}
