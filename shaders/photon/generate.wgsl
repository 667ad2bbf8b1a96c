// Stage 1: give an idle lane its next photon. Twins: src/solvers/photon/beam.rs and spectrum/mod.rs.

// Returns whether the lane has a photon.
fn generate() -> bool {
    if photon.energy > 0.0 {
        return true;
    }
    if HAS_SECONDARIES && history.stacked > 0u {
        pop_secondary();
        return true;
    }
    if history.next >= history.end && !claim_histories() {
        return false;
    }
    let low = piece.first_history.x + history.next;
    start_stream(scene.seed, vec2u(low, piece.first_history.y + u32(low < history.next)));
    history.next++;
    history.source_energy = sample_energy();
    photon = Photon(scene.beam_position, history.source_energy, scene.beam_frame[2], 1.0, 0u, NO_REGION);
    spread_beam();
    return true;
}

// The queues take the piece's chunks in turn.
fn claim_histories() -> bool {
    let queue = (lane / WORKGROUP_SIZE) & (piece.queues - 1u);
    let turn = atomicAdd(&status.claimed[queue][0], 1u);
    history.next = (turn * piece.queues + queue) * piece.chunk;
    history.end = min(history.next + piece.chunk, piece.histories);
    if history.next >= history.end {
        // Idle lanes must not count on until the word wraps.
        atomicMin(&status.claimed[queue][0], turn);
    }
    return history.next < history.end;
}

// A slot holds its own piece and its alias, each as (low, high, start density).
fn sample_energy() -> f32 {
    if MONOENERGETIC {
        return table_floats(scene.spectrum_base).x;
    }
    let slot = scene.spectrum_base + 2u * random_slot(scene.spectrum_pieces);
    let part = table_floats(slot + u32(random_with_complement().x > table_floats(slot).w));
    // Solves d s + (1 - d) s^2 = u.
    let u = random_uniform();
    let s = 2.0 * u / (part.z + sqrt(max(part.z * part.z + 4.0 * (1.0 - part.z) * u, 0.0)));
    // A group is [low, high), even after rounding.
    let below_high = bitcast<f32>(bitcast<u32>(part.y) - 1u);
    return max(min(part.x + (part.y - part.x) * s, below_high), part.x);
}

fn spread_beam() {
    if BEAM == PENCIL {
        return;
    }
    let u = vec2f(random_uniform(), random_uniform());
    let shape = scene.beam_shape;
    if BEAM == CONE {
        // shape: the largest 1 - cos(theta).
        let t = shape.x * u.x;
        photon.direction = normalize(scene.beam_frame * vec3f(sqrt(t * (2.0 - t)) * on_circle(u.y), 1.0 - t));
    } else if BEAM == PYRAMID {
        // shape: a quarter of the solid angle; 1 / sine, and tangent, of the half angle in y.
        let sin_alpha = sine((2.0 * u.x - 1.0) * shape.x) * shape.y;
        let cos_alpha = sqrt(max(1.0 - sin_alpha * sin_alpha, 0.0));
        let tangent = shape.z * cos_alpha;
        let sin_beta = (2.0 * u.y - 1.0) * tangent * inverseSqrt(1.0 + tangent * tangent);
        let cos_beta = sqrt(max(1.0 - sin_beta * sin_beta, 0.0));
        photon.direction = scene.beam_frame * vec3f(sin_alpha * cos_beta, sin_beta, cos_alpha * cos_beta);
    } else if BEAM == DISC {
        // shape: the radius.
        photon.position += scene.beam_frame * vec3f(shape.x * sqrt(u.x) * on_circle(u.y), 0.0);
    } else {
        // shape: the width and the height.
        photon.position += scene.beam_frame * vec3f(shape.xy * (u - 0.5), 0.0);
    }
}
