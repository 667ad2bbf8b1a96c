// An ion's state. Twin: src/solvers/beam/particle.rs.

// Of a direction whose z is larger, the axes are those of an injection line.
const STEEP = 0.75;
const ALIVE = 0u;
const FATE_SHIFT = 20u;

struct Particle {
    position: vec3f,
    // Its fate, above its count of half turns.
    state: u32,
    // u = beta gamma
    momentum: vec3f,
    // When it was lost or recorded, or when it is to start.
    ticks: u32,
}

fn fate_of(state: u32) -> u32 {
    return state >> FATE_SHIFT;
}

fn half_turns_of(state: u32) -> u32 {
    return state % (1u << FATE_SHIFT);
}

fn state_of(fate: u32, half_turns: u32) -> u32 {
    return (fate << FATE_SHIFT) | half_turns;
}

fn gamma_of(momentum: vec3f) -> f32 {
    return sqrt(1.0 + dot(momentum, momentum));
}

// Horizontal, vertical and longitudinal.
fn beam_axes(momentum: vec3f) -> mat3x3f {
    var along = vec3f(0.0, 0.0, 1.0);
    if length(momentum) > 1e-7 {
        along = normalize(momentum);
    }
    if abs(along.z) > STEEP {
        let horizontal = normalize(vec3f(1.0, 0.0, 0.0) - along.x * along);
        return mat3x3f(horizontal, sign(along.z) * cross(along, horizontal), along);
    }
    let horizontal = normalize(vec3f(along.y, -along.x, 0.0));
    return mat3x3f(horizontal, cross(horizontal, along), along);
}
