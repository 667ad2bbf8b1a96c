// Stage 3: one collision. Twin: src/solvers/photon/cpu/interact.rs.
//
// Rayleigh and Compton scattering on bound electrons without Doppler broadening; the photoeffect
// with K and L fluorescence; pair production with annihilation at rest. Electrons stay put.

// The channels of an attenuation coefficient. Less one, they number the tallies' processes.
const RAYLEIGH = 0u;
const COMPTON = 1u;
const PHOTO = 2u;
const PAIR = 3u;

// Changes the photon into the one that goes on, or ends it.
fn interact() -> Collision {
    var collision: Collision;
    collision.position = photon.position;
    collision.region = photon.region;
    photon.collisions++;
    if WEIGHTED {
        collide_weighted(&collision);
    } else {
        collide_analog(&collision);
    }
    if photon.energy > 0.0 && photon.collisions >= scene.collision_limit {
        truncate(&collision, photon.weight * photon.energy);
        photon.energy = 0.0;
    }
    return collision;
}

fn collide_analog(collision: ptr<function, Collision>) {
    let region = region_at(photon.region);
    let point = locate_energy(photon.energy);
    let channel = choose_channel(channel_shares(region, point));
    var deposit = photon.energy;
    var x_rays = vec3f();
    if HAS_FLUORESCENCE && channel == PHOTO {
        x_rays = sample_x_rays(region, point);
    }
    // The softest X-ray goes on, since it is the least likely to fill the stack further.
    let softest = select(select(x_rays.x, x_rays.y, x_rays.y > 0.0), x_rays.z, x_rays.z > 0.0);
    emit(region, channel, softest);
    deposit -= photon.energy;
    if HAS_PAIRS && channel == PAIR {
        deposit -= release(collision, -photon.direction, ELECTRON_MASS);
    }
    if x_rays.y > 0.0 {
        deposit -= release(collision, isotropic(), x_rays.x);
        if x_rays.z > 0.0 {
            deposit -= release(collision, isotropic(), x_rays.y);
        }
    }
    (*collision).deposits.x = max(deposit, 0.0);
    (*collision).weights.x = 1.0;
    (*collision).process = max(channel, COMPTON) - 1u;
}

// Both absorbing channels deposit, by their shares. One photon goes on, for all that leave.
fn collide_weighted(collision: ptr<function, Collision>) {
    if photon.collisions == 1u {
        history.first_weight = photon.weight;
    }
    let region = region_at(photon.region);
    let point = locate_energy(photon.energy);
    let shares = channel_shares(region, point);
    let energy = photon.energy;
    var x_rays = vec3f();
    if HAS_FLUORESCENCE {
        x_rays = sample_x_rays(region, point);
    }
    let x_ray_count = dot(sign(x_rays), vec3f(1.0));
    let yields = shares * vec4f(1.0, 1.0, x_ray_count, 2.0);
    let total_yield = dot(yields, vec4f(1.0));
    (*collision).weights = photon.weight * vec3f(total_yield, shares.zw);
    photon.weight *= total_yield;

    let channel = choose_channel(yields / total_yield);
    var x_ray = x_rays.x;
    if channel == PHOTO && x_ray_count > 1.0 {
        x_ray = x_rays[u32(random_uniform() * x_ray_count)];
    }
    emit(region, channel, x_ray);
    let recoil = select(0.0, energy - photon.energy, channel == COMPTON);
    let absorbed = energy - vec2f(dot(x_rays, vec3f(1.0)), 2.0 * ELECTRON_MASS);
    (*collision).deposits = vec3f(recoil, max(absorbed, vec2f()));

    if !FIXED_LENGTH && photon.weight < ROULETTE_THRESHOLD * history.first_weight {
        let survivor = ROULETTE_SURVIVOR * history.first_weight;
        photon.energy = select(0.0, photon.energy, random_uniform() * survivor < photon.weight);
        photon.weight = survivor;
    }
}

// Compton takes what rounding leaves over: it is the one channel that is always open.
fn choose_channel(shares: vec4f) -> u32 {
    let u = random_with_complement().x;
    if HAS_PAIRS && u < shares.w {
        return PAIR;
    }
    let absorbing = shares.w + shares.z;
    return select(select(COMPTON, RAYLEIGH, u < absorbing + shares.x), PHOTO, u < absorbing);
}

// Turns the photon into what leaves a collision of `channel`.
fn emit(region: Region, channel: u32, x_ray: f32) {
    var deflection: vec2f;
    if channel <= COMPTON {
        deflection = sample_deflection(region, channel == COMPTON, photon.energy);
        if channel == COMPTON {
            photon.energy = min(photon.energy, photon.energy / (1.0 + photon.energy * (1.0 / ELECTRON_MASS) * deflection.x));
        }
    } else {
        let t = 2.0 * random_uniform();
        deflection = vec2f(t, sqrt(t * (2.0 - t)));
        photon.energy = select(ELECTRON_MASS, x_ray, channel == PHOTO);
    }
    photon.energy = select(photon.energy, 0.0, photon.energy < MIN_ENERGY);
    photon.direction = deflect(photon.direction, deflection);
}

// By (1 - cos, sin), at a random azimuth. The basis has no singular pole (Duff et al., 2017).
fn deflect(d: vec3f, deflection: vec2f) -> vec3f {
    let side = select(1.0, -1.0, d.z < 0.0);
    let a = -1.0 / (side + d.z);
    let b = d.x * d.y * a;
    let u = vec3f(1.0 + side * d.x * d.x * a, side * b, -side * d.x);
    let v = vec3f(b, side + d.y * d.y * a, -d.y);
    let across = deflection.y * on_circle(random_uniform());
    return normalize((1.0 - deflection.x) * d + across.x * u + across.y * v);
}

fn isotropic() -> vec3f {
    let z = 2.0 * random_uniform() - 1.0;
    return normalize(vec3f(sqrt(1.0 - z * z) * on_circle(random_uniform()), z));
}

// Lets a secondary go, and returns the energy that so leaves the collision.
fn release(collision: ptr<function, Collision>, direction: vec3f, energy: f32) -> f32 {
    if photon.collisions >= scene.collision_limit {
        truncate(collision, energy);
    } else if history.stacked < STACK_SIZE {
        push_secondary(direction, energy);
    } else {
        add_to_sum(OVERFLOWED, vec2u(1u, 0u));
        return 0.0;
    }
    return energy;
}

fn truncate(collision: ptr<function, Collision>, energy: f32) {
    (*collision).left_over += energy;
    if !FIXED_LENGTH {
        add_to_sum(CAPPED, vec2u(1u, 0u));
    }
}
