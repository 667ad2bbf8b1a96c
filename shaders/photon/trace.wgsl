// Stage 2: fly to the next collision, or out. Twin: src/solvers/photon/cpu/trace.rs.

// The last body on a ray so far, and where the ray leaves it.
struct Exit {
    region: u32,
    distance: f32,
}

// Moves the photon to its collision, or ends it.
fn trace() -> Flight {
    var ray = Ray(photon.position, photon.direction, 0.0);
    if photon.collisions == 0u {
        // Measured from a distant source, a thin body would drown in rounding.
        ray.start = dot(photon.position, photon.direction);
        ray.origin -= ray.start * ray.direction;
    }
    let point = locate_energy(photon.energy);
    let walk = begin_walk(ray);
    var exit = Exit(photon.region, ray.start);
    var flight = Flight(vec3f(), 0u, photon.energy, 0.0, photon.collisions == 0u);
    if WEIGHTED {
        flight.escaped_weight = force_collision(ray, point, walk, &exit);
    } else if !fly_freely(ray, point, walk, &exit) {
        flight.escaped_weight = 1.0;
        photon.energy = 0.0;
    }
    flight.exit = ray.origin + exit.distance * ray.direction;
    flight.region = exit.region;
    return flight;
}

fn pass_through(segment: Segment, exit: ptr<function, Exit>) {
    if segment.region != SURROUNDINGS && segment.end > segment.start {
        *exit = Exit(segment.region, segment.end);
    }
}

// The region comes from the walk: the rounded position may lie just outside it.
fn arrive(ray: Ray, region: u32, distance: f32) {
    photon.position = ray.origin + distance * ray.direction;
    photon.region = region;
}

// Returns whether the photon collides.
fn fly_freely(ray: Ray, point: GridPoint, first: Walk, exit: ptr<function, Exit>) -> bool {
    let u = random_with_complement();
    var depth = minus_log_complement(u.x, u.y);
    var walk = first;
    var segment: Segment;
    var collides = false;
    loop {
        segment = next_segment(&walk);
        let mu = attenuation(segment.region, point);
        let thickness = mu * (segment.end - segment.start);
        collides = depth < thickness;
        if collides {
            segment.end = segment.start + depth / mu;
        }
        depth -= thickness;
        tally_track(ray, segment, point, 1.0, 0.0);
        pass_through(segment, exit);
        continuing {
            break if collides || !(segment.end < FAR);
        }
    }
    if collides {
        arrive(ray, segment.region, segment.end);
    }
    return collides;
}

// Splits the weight into what escapes along the whole ray, which is returned, and what collides.
fn force_collision(ray: Ray, point: GridPoint, first: Walk, exit: ptr<function, Exit>) -> f32 {
    var total = 0.0;
    var walk = first;
    loop {
        let segment = next_segment(&walk);
        let mu = attenuation(segment.region, point);
        if TRACKS_END > DEPOSITS_END {
            tally_track(ray, segment, point, photon.weight * transmission(total), mu);
        }
        total += mu * (segment.end - segment.start);
        pass_through(segment, exit);
        continuing {
            break if !(segment.end < FAR);
        }
    }
    let colliding = one_minus_exp(total);
    let escaping = transmission(total);
    let escaped_weight = photon.weight * escaping;
    photon.weight *= colliding;
    if photon.weight < 1e-30 {
        photon.energy = 0.0;
        return escaped_weight;
    }

    // -ln(1 - u q). Should rounding carry it past the last matter, the collision is at its end.
    let u = random_with_complement();
    var depth = minus_log_complement(u.x * colliding, u.y + u.x * escaping);
    var found: Segment;
    var found_mu = 1.0;
    var found_depth = 0.0;
    walk = first;
    loop {
        let segment = next_segment(&walk);
        let mu = attenuation(segment.region, point);
        let thickness = mu * (segment.end - segment.start);
        if thickness > 0.0 {
            found = segment;
            found_mu = mu;
            found_depth = depth;
        }
        depth -= thickness;
        continuing {
            break if depth < 0.0 || !(segment.end < FAR);
        }
    }
    arrive(ray, found.region, min(found.start + found_depth / found_mu, found.end));
    return escaped_weight;
}

fn transmission(depth: f32) -> f32 {
    return select(0.0, exp(-min(depth, 80.0)), depth < 80.0);
}
