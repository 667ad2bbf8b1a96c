// How the nodes of the self-field's grid are numbered.

const NODES = vec3u(NODES_X, NODES_Y, NODES_Z);
const NODE_COUNT = NODES_X * NODES_Y * NODES_Z;
// Forces are known at one more node along each axis.
const FORCE_NODES = NODES + vec3u(1u);

// The node past the last is the first: a wall in a grounded box, or the same place in a periodic one.
fn node_index(node: vec3u) -> u32 {
    return node.x % NODES_X + NODES_X * (node.y % NODES_Y + NODES_Y * (node.z % NODES_Z));
}

fn node_at(index: u32) -> vec3u {
    return vec3u(index % NODES_X, index / NODES_X % NODES_Y, index / (NODES_X * NODES_Y));
}
