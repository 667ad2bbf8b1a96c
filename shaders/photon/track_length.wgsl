// Track-length estimates of fluence and air kerma, cell by cell along a segment.
// Twin: src/solvers/photon/cpu/tally.rs.

// A ray's progress along one axis of a mesh.
struct Stepper {
    cell: i32,
    // Where it leaves that cell, and whether for the next one up or down.
    distance: f32,
    step: i32,
}

// `weight` is that at the start of the segment, and falls off with `mu` along it.
fn tally_track(ray: Ray, segment: Segment, point: GridPoint, weight: f32, mu: f32) {
    for (var tally = DEPOSITS_END; tally < TRACKS_END; tally++) {
        if takes_region(tally, segment.region) && segment.end > segment.start && weight > 0.0 {
            var per_length = weight * tallies[tally].scale;
            if tallies[tally].score == AIR_KERMA {
                per_length *= line_at(scene.air_kerma_base, point);
            }
            let local = Ray(to_mesh(tally, ray.origin), to_mesh(tally, ray.direction), ray.start);
            cross_mesh(tally, local, segment, per_length, mu);
        }
    }
}

fn cross_mesh(tally: u32, ray: Ray, segment: Segment, per_length: f32, mu: f32) {
    let whole = narrow_by_energy(bin_by_origin(tally, segment.region), tally, photon.energy);
    var steppers: array<Stepper, 3>;
    for (var i = 0u; i < MESH_AXES; i++) {
        let axis = tallies[tally].mesh[i];
        steppers[i] = Stepper(0, FAR, 0);
        if axis.count > 0u {
            let cell = mesh_cell(axis, mesh_coordinate(tally, axis, ray.origin + segment.start * ray.direction));
            steppers[i] = leave_cell(tally, axis, ray, cell, segment.start, true);
        }
    }

    // Each turn moves one axis on by a cell, and no axis turns back more than once.
    var start = segment.start;
    loop {
        var bin = Bin(whole.offset, true);
        var end = segment.end;
        var leaving = MESH_AXES;
        var gone = false;
        for (var i = 0u; i < MESH_AXES; i++) {
            let axis = tallies[tally].mesh[i];
            if axis.count > 0u {
                bin = narrow(bin, axis, steppers[i].cell);
                gone |= u32(steppers[i].cell) >= axis.count && steppers[i].distance >= segment.end;
                if steppers[i].distance < end {
                    end = steppers[i].distance;
                    leaving = i;
                }
            }
        }
        if bin.inside && end > start {
            var length = end - start;
            if mu > 0.0 {
                length = transmission(mu * (start - segment.start)) * one_minus_exp(mu * length) / mu;
            }
            if per_length * length > MAX_TRACK_COUNTS {
                accumulate_hot(CLIPPED, vec2u(1u, 0u));
            }
            score(tally, Bin(bin.offset, whole.inside), min(per_length * length, MAX_TRACK_COUNTS));
        }
        if gone || leaving == MESH_AXES {
            break;
        }
        start = max(start, end);
        for (var i = 0u; i < MESH_AXES; i++) {
            if i == leaving {
                let before = steppers[i];
                steppers[i] = leave_cell(tally, tallies[tally].mesh[i], ray, before.cell + before.step, start, before.step < 0);
            }
        }
    }
}

// Cell -1 lies below the first edge, and cell `count` above the last.
fn leave_cell(tally: u32, axis: Axis, ray: Ray, cell: i32, start: f32, may_go_inward: bool) -> Stepper {
    let has_lower = cell >= 0;
    let has_upper = cell < i32(axis.count);
    let lower = word_float(axis.edges_base + u32(max(cell, 0)));
    let upper = word_float(axis.edges_base + min(u32(cell + 1), axis.count));
    if is_radial(axis) {
        let p = (ray.origin - tallies[tally].center) * axis.directions;
        let d = ray.direction * axis.directions;
        let speed = dot(d, d);
        if speed > TINY {
            let nearest = -dot(p, d) / speed;
            let closest = p + nearest * d;
            let miss = dot(closest, closest);
            if has_lower && may_go_inward && start < nearest && lower * lower > miss {
                return Stepper(cell, nearest - sqrt((lower * lower - miss) / speed), -1);
            }
            if has_upper {
                return Stepper(cell, nearest + sqrt(max(upper * upper - miss, 0.0) / speed), 1);
            }
        }
    } else {
        let p = dot(ray.origin, axis.directions);
        let d = dot(ray.direction, axis.directions);
        if d < -TINY && has_lower {
            return Stepper(cell, (lower - p) / d, -1);
        }
        if d > TINY && has_upper {
            return Stepper(cell, (upper - p) / d, 1);
        }
    }
    return Stepper(cell, FAR, 0);
}
