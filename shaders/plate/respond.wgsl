// Each element's internal forces and tangent stiffness, after a change of its bend.
// Needs element.wgsl and material.wgsl. Twin: src/solvers/plate/cpu.rs.

@group(0) @binding(4) var<storage, read> elements: array<Element>;
// Six words an element: the change of its bend, which its forces replace.
@group(0) @binding(5) var<storage, read_write> pairs: array<f32>;
@group(0) @binding(6) var<storage, read_write> stiffnesses: array<f32>;
// For each integration point: (moment, yielded share of the thickness) and (stress, plastic strain) at the surface.
@group(0) @binding(7) var<storage, read_write> sections: array<vec4f>;

fn load_half(at: u32) -> vec3f {
    return vec3f(pairs[at], pairs[at + 1u], pairs[at + 2u]);
}

fn store_half(at: u32, value: vec3f) {
    pairs[at] = value.x;
    pairs[at + 1u] = value.y;
    pairs[at + 2u] = value.z;
}

fn store_triple(at: u32, value: vec3f) {
    stiffnesses[at] = value.x;
    stiffnesses[at + 1u] = value.y;
    stiffnesses[at + 2u] = value.z;
}

fn store_symmetric(at: u32, block: mat3x3f) {
    store_triple(at, vec3f(block[0].x, block[1].y, block[2].z));
    store_triple(at + 3u, vec3f(block[1].x, block[2].x, block[2].y));
}

fn store_stiffness(element: u32, stiffness: Stiffness) {
    let at = PACKED * element;
    store_symmetric(at, stiffness.first);
    store_triple(at + 6u, stiffness.mixed[0]);
    store_triple(at + 9u, stiffness.mixed[1]);
    store_triple(at + 12u, stiffness.mixed[2]);
    store_symmetric(at + 15u, stiffness.second);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn respond(id: Invocation) {
    let element = item_index(id);
    let count = arrayLength(&elements);
    if element >= count {
        return;
    }
    let offsets = elements[element].offsets;
    let third = twice_area(offsets) / 6.0;
    let bend = mat2x3f(load_half(6u * element), load_half(6u * element + 3u));
    var forces = mat2x3f();
    var stiffness = Stiffness();
    for (var point = 0u; point < 3u; point++) {
        let b = curvatures(offsets, point);
        let curvature = b[0] * bend[0] + b[1] * bend[1];
        var moment = vec4f();
        var tangent = mat3x3f();
        var response = Response();
        for (var layer = 0u; layer < LAYERS; layer++) {
            let height = layers[layer].x;
            let weight = layers[layer].y;
            response = respond_to(height * curvature, (point * LAYERS + layer) * (1u + TERMS) * count + element, count);
            moment += weight * vec4f(height * response.stress, select(0.0, 0.5, response.plastic_strain > 0.0));
            tangent += (third * weight * height * height) * response.tangent;
        }
        forces += third * mat2x3f(moment.xyz * b[0], moment.xyz * b[1]);
        stiffness.first += transpose(b[0]) * tangent * b[0];
        stiffness.mixed += transpose(b[0]) * tangent * b[1];
        stiffness.second += transpose(b[1]) * tangent * b[1];
        if time_step.mode == COMMIT {
            sections[6u * element + 2u * point] = moment;
            sections[6u * element + 2u * point + 1u] = vec4f(response.stress, response.plastic_strain);
        }
    }
    store_half(6u * element, forces[0]);
    store_half(6u * element + 3u, forces[1]);
    store_stiffness(element, stiffness);
}
