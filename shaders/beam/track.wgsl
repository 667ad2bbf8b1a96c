// Stage 1, Track: an ion a thread, through the steps of one leg. Twin: src/solvers/beam/cpu/track.rs.

struct Ion {
    motion: Motion,
    fate: u32,
    half_turns: u32,
    ticks: u32,
}

// Where and why the piece ends the ion's flight, if it does.
fn end_of_flight(piece: Piece, half_turns: u32) -> Hit {
    var end = Hit(NEVER, ALIVE);
    // The bits tell, where a comparison with NaN might be optimised away.
    let exponents = (bitcast<vec3u>(piece.end.position) >> vec3u(23u)) & vec3u(0xffu);
    if any(exponents == vec3u(0xffu)) {
        return Hit(0.0, OUT_OF_BOUNDS);
    }
    if BOXES > 0u {
        end = first_hit(piece.start.position, piece.end.position);
    }
    end = first_stop(piece, half_turns, end);
    if end.fate == ALIVE && piece.adrift {
        return Hit(0.0, LEFT_FIELD);
    }
    let beyond = (piece.end.position < machine.setup.low) | (piece.end.position > machine.setup.high);
    if end.fate == ALIVE && any(beyond) {
        return Hit(1.0, OUT_OF_BOUNDS);
    }
    return end;
}

fn fly(ion: ptr<function, Ion>, piece: Piece, step: u32, row: u32, index: u32) {
    let end = end_of_flight(piece, (*ion).half_turns);
    if end.share > 0.0 || end.fate >= FIRST_PART {
        record_planes(piece, end, (*ion).half_turns, step, index);
        score_probes(piece, min(end.share, 1.0));
        if COUNTS_TURNS {
            (*ion).half_turns = count_turn(piece, min(end.share, 1.0), (*ion).half_turns, step, row);
        }
    }
    (*ion).motion = piece.end;
    if end.fate != ALIVE {
        (*ion).fate = end.fate;
        (*ion).ticks = ticks_at(step, piece, end.share);
        (*ion).motion = piece.start;
        if end.share > 0.0 {
            // On the chord, as the triangles are hit.
            (*ion).motion.position += end.share * piece.chord;
            (*ion).motion.momentum = motion_within(piece, end.share).momentum;
        }
    }
}

// From `start` to the end of the step, which each thin gap on the way splits.
fn take_step(ion: ptr<function, Ion>, first_kick: vec3f, step: u32, start: Instant, index: u32) {
    if GAPS == 0u {
        fly(ion, runge_kutta((*ion).motion, first_kick, start, 1.0 - start.share), step, start.row, index);
        return;
    }
    let sides = gap_sides((*ion).motion.position);
    var crossed = 0u;
    var kick = first_kick;
    var now = start;
    var ahead = Crossing(NO_GAP, 1.0);
    // A gap takes two rounds: one finds it, and one goes there.
    for (var round = 0u; round <= 2u * GAPS; round++) {
        var piece = runge_kutta((*ion).motion, kick, now, ahead.share * (1.0 - now.share));
        if ahead.gap == NO_GAP {
            var changed = gap_sides(piece.end.position) ^ sides;
            if (crossed & ~changed) != 0u {
                piece.end.position = clear_of_gaps(piece.end.position, crossed & ~changed, sides);
                changed = gap_sides(piece.end.position) ^ sides;
            }
            let next = first_gap(piece, changed & ~crossed);
            if next.gap != NO_GAP {
                ahead = next;
                continue;
            }
        }
        fly(ion, piece, step, now.row, index);
        if (*ion).fate != ALIVE || ahead.gap == NO_GAP {
            return;
        }
        now.share += piece.length;
        kick = vec3f();
        if !piece.replaced {
            let own = gap_kick(ahead.gap, piece.end, now);
            if !own.through {
                (*ion).fate = STOPPED_IN_GAP;
                (*ion).ticks = ticks_at(step, piece, 1.0);
                return;
            }
            kick = own.change;
        }
        crossed |= 1u << ahead.gap;
        ahead = Crossing(NO_GAP, 1.0);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn track(id: Invocation) {
    let index = item_index(id);
    if index >= arrayLength(&particles) {
        return;
    }
    let leg = schedule.legs[leg_number.x];
    let stored = particles[index];
    let motion = Motion(stored.position, stored.momentum);
    var ion = Ion(motion, fate_of(stored.state), half_turns_of(stored.state), stored.ticks);
    var kick = vec3f();
    // In steps from the start of the leg.
    var delay = 0u;
    var share = 0.0;
    let bits = machine.setup.tick_bits;
    if LATECOMERS && ion.fate == WAITING && (ion.ticks >> bits) < leg.first + leg.steps {
        delay = (ion.ticks >> bits) - leg.first;
        share = f32(ion.ticks & ((1u << bits) - 1u)) / f32(1u << bits);
        ion.fate = ALIVE;
    } else if ion.fate != ALIVE {
        return;
    } else if SPACE_CHARGE && leg.kick != 0.0 {
        kick = leg.kick * self_force(ion.motion.position);
    }
    for (var step = delay; step < leg.steps && ion.fate == ALIVE; step++) {
        // Multiples of the golden ratio.
        dither = 0x1p-32f * f32(bitcast<i32>((leg.first + step) * 0x9e3779b9u));
        take_step(&ion, kick, leg.first + step, Instant(leg.row + step, share), index);
        kick = vec3f();
        share = 0.0;
    }
    if ion.fate != ALIVE {
        count_one(machine.setup.fate_sums + ion.fate);
    }
    // A leg of no steps has its kick left.
    let momentum = ion.motion.momentum + kick;
    particles[index] = Particle(ion.motion.position, state_of(ion.fate, ion.half_turns), momentum, ion.ticks);
    if CHECK_LOOPS && !loops_intact(machine.setup.two) {
        count_one(machine.setup.loop_cap_sum);
    }
}
