// The tangent stiffness times z, element by element. Needs element.wgsl.

@group(0) @binding(0) var<storage, read> elements: array<Element>;
@group(0) @binding(1) var<storage, read> stiffnesses: array<f32>;
// The projection onto what a node may do: (w, slopes xx, xy and yy).
@group(0) @binding(2) var<storage, read> freedoms: array<vec4f>;
@group(0) @binding(3) var<storage, read> z: array<f32>;
@group(0) @binding(4) var<storage, read_write> corner_forces: array<f32>;

fn project(node: u32, v: vec3f) -> vec3f {
    let freedom = freedoms[node];
    return vec3f(freedom.x * v.x, dot(freedom.yz, v.yz), dot(freedom.zw, v.yz));
}

fn motion(node: u32) -> vec3f {
    return project(node, vec3f(z[3u * node], z[3u * node + 1u], z[3u * node + 2u]));
}

fn store_force(node: u32, slot: u32, force: vec3f) {
    let free = project(node, force);
    corner_forces[3u * slot] = free.x;
    corner_forces[3u * slot + 1u] = free.y;
    corner_forces[3u * slot + 2u] = free.z;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn find_corner_forces(id: Invocation) {
    let index = item_index(id);
    if index >= arrayLength(&elements) {
        return;
    }
    let element = elements[index];
    let own = motion(element.nodes.x);
    // The large parts cancel before anything is multiplied.
    let first = (motion(element.nodes.y) - own) - vec3f(dot(element.offsets.xy, own.yz), 0.0, 0.0);
    let second = (motion(element.nodes.z) - own) - vec3f(dot(element.offsets.zw, own.yz), 0.0, 0.0);
    let stiffness = load_stiffness(index);
    let on_first = stiffness.first * first + stiffness.mixed * second;
    let on_second = first * stiffness.mixed + stiffness.second * second;
    let arms = on_first.x * element.offsets.xy + on_second.x * element.offsets.zw;
    store_force(element.nodes.x, element.slots.x, -(on_first + on_second + vec3f(0.0, arms)));
    store_force(element.nodes.y, element.slots.y, on_first);
    store_force(element.nodes.z, element.slots.z, on_second);
}
