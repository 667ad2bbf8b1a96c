// One layer's response: relaxation, then return mapping. Twin: src/solvers/plate/material.rs,
// which gives the units and axes.

struct Step {
    moduli: vec3f,
    mode: u32,
    yield_stress: f32,
    hardening: f32,
    unused: vec2u,
}

// Not a uniform: lavapipe would compile the shader anew for every dispatch, and free none of them.
@group(0) @binding(0) var<storage, read> time_step: Step;
// In xy: the share of a term's stress that relaxes, and its share of the change of stress.
@group(0) @binding(1) var<uniform> terms: array<vec4f, max(TERMS, 1u)>;
// In xy: height and weight.
@group(0) @binding(2) var<uniform> layers: array<vec4f, LAYERS>;
// For each integration point and layer, (stress, plastic strain) and each term's stress; and
// within each of those, all elements.
@group(0) @binding(3) var<storage, read_write> state: array<vec4f>;

const P = vec3f(1.0 / 3.0, 1.0, 2.0);

struct Response {
    stress: vec3f,
    plastic_strain: f32,
    tangent: mat3x3f,
}

fn von_mises(stress: vec3f) -> f32 {
    return sqrt(1.5 * dot(P, stress * stress));
}

fn diagonal(v: vec3f) -> mat3x3f {
    return mat3x3f(v.x, 0.0, 0.0, 0.0, v.y, 0.0, 0.0, 0.0, v.z);
}

// Brings a trial stress back to the yield surface, which is at `limit` before it hardens.
fn return_to_yield(response: ptr<function, Response>, limit: f32) {
    let trial = (*response).stress / limit;
    let slope = (2.0 / 3.0) * time_step.hardening;
    var gamma = 0.0;
    var shrink = vec3f(1.0);
    for (var iteration = 0u; iteration < RETURN_ITERATIONS; iteration++) {
        let size = von_mises(trial * shrink);
        let flow = P * trial * shrink / size;
        gamma -= (1.0 - size + slope * gamma * size) / (1.5 * dot(time_step.moduli * shrink, flow * flow) + slope * size);
        shrink = 1.0 / (1.0 + gamma * time_step.moduli * P);
    }
    let stress = trial * shrink;
    let size = von_mises(stress);
    (*response).stress = limit * stress;
    (*response).plastic_strain += (2.0 / 3.0) * max(gamma, 0.0) * size * limit;
    if time_step.mode != PREDICT {
        let normal = time_step.moduli * shrink * P * stress;
        let scaled = normal / (dot(normal, P * stress) + (2.0 / 3.0) * slope * size * size * size);
        let flow = mat3x3f(normal * scaled.x, normal * scaled.y, normal * scaled.z);
        (*response).tangent = diagonal(time_step.moduli * (shrink + TANGENT_FLOOR)) - flow;
    }
}

// The layer's state starts at `first`, and goes on every `stride`.
fn respond_to(strain: vec3f, first: u32, stride: u32) -> Response {
    let before = state[first];
    var relaxed = before.xyz;
    for (var term = 0u; term < TERMS; term++) {
        relaxed -= terms[term].x * state[first + (term + 1u) * stride].xyz;
    }
    var response = Response(relaxed + time_step.moduli * strain, before.w, diagonal(time_step.moduli));
    let limit = time_step.yield_stress + time_step.hardening * before.w;
    if PLASTIC && von_mises(response.stress) > limit {
        return_to_yield(&response, limit);
    }
    if time_step.mode == COMMIT {
        state[first] = vec4f(response.stress, response.plastic_strain);
        for (var term = 0u; term < TERMS; term++) {
            let at = first + (term + 1u) * stride;
            state[at] += vec4f(terms[term].y * (response.stress - relaxed) - terms[term].x * state[at].xyz, 0.0);
        }
    }
    return response;
}
