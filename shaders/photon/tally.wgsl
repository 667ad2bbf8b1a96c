// Stage 4: score what trace and interact did. Twin: src/solvers/photon/cpu/tally.rs.

var<private> histories_finished: u32;
var<workgroup> group_finished: atomic<u32>;

fn begin_tallies(thread: u32) {
    if thread == 0u {
        atomicStore(&group_finished, 0u);
    }
    begin_sums(thread);
}

// The host trusts no sum until every history is reported finished, and no loop was cut short.
fn end_tallies(thread: u32) {
    if histories_finished > 0u {
        atomicAdd(&group_finished, histories_finished);
    }
    end_sums(thread);
    if thread == 0u && atomicLoad(&group_finished) > 0u {
        atomicAdd(&status.finished, atomicLoad(&group_finished));
    }
    report_cut_loops();
}

fn report_cut_loops() {
    if !loops_intact(piece.two) {
        atomicStore(&status.loops_cut, 1u);
    }
}

fn add_energy(bin: u32, energy: f32) {
    accumulate_hot(bin, to_wide(energy * scene.energy_scale, dither()));
}

fn count_in_columns() {
    for (var tally = 0u; ANY_BY_SOURCE_ENERGY && tally < PULSES_END; tally++) {
        let axis = tallies[tally].source_energy;
        let column = u32(search_edges(axis, history.source_energy));
        if column < axis.count {
            accumulate(tallies[tally].first_column + column, vec2u(1u, 0u));
        }
    }
}

fn tally_flight(flight: Flight) {
    if flight.from_source {
        add_energy(EMITTED, flight.energy);
        count_in_columns();
    }
    if flight.escaped_weight == 0.0 {
        return;
    }
    add_energy(ESCAPED, flight.escaped_weight * flight.energy);
    if flight.from_source {
        let counts = to_wide(flight.escaped_weight * scene.weight_scale, dither());
        accumulate_hot(select(UNCOLLIDED, MISSED, flight.region == NO_REGION), counts);
    }
    for (var tally = TRACKS_END; tally < ESCAPES_END; tally++) {
        let face = tallies[tally].face;
        if takes_region(tally, flight.region) && (face == ANY_FACE || face == face_at(flight.region, flight.exit)) {
            let bin = narrow_by_place(bin_by_origin(tally, flight.region), tally, flight.exit);
            let amount = flight.escaped_weight * select(flight.energy, 1.0, tallies[tally].score == ESCAPE);
            score(tally, narrow_by_energy(bin, tally, flight.energy), amount * tallies[tally].scale);
        }
    }
}

fn tally_collision(collision: Collision) {
    if collision.left_over > 0.0 {
        add_energy(LEFT_OVER, collision.left_over);
    }
    let energy = dot(collision.deposits, collision.weights);
    if energy == 0.0 {
        return;
    }
    add_energy(FIRST_REGION + collision.region, energy);
    for (var tally = 0u; tally < DEPOSITS_END; tally++) {
        if takes_region(tally, collision.region) {
            tally_deposits(tally, collision);
        }
    }
    for (var pulse = 0u; pulse < PULSE_COUNT; pulse++) {
        pulses[pulse] += select(0.0, energy, takes_region(ESCAPES_END + pulse, collision.region));
    }
}

fn tally_deposits(tally: u32, collision: Collision) {
    let bin = narrow_by_place(bin_by_origin(tally, collision.region), tally, collision.position);
    var counts = collision.weights * tallies[tally].scale;
    counts *= select(collision.deposits, sign(collision.deposits), tallies[tally].score == EVENTS);
    if tallies[tally].score == DOSE {
        counts *= region_at(collision.region).specific_volume;
    }
    let stride = tallies[tally].process_stride;
    if WEIGHTED && stride == 0u && tallies[tally].energy.count == 0u {
        score(tally, bin, counts.x + counts.y + counts.z);
        return;
    }
    // Each outcome is binned at its own energy, never at their mean.
    for (var i = 0u; i < select(1u, 3u, WEIGHTED); i++) {
        if counts[i] > 0.0 {
            let own = Bin(bin.offset + (collision.process + i) * stride, bin.inside);
            score(tally, narrow_by_energy(own, tally, collision.deposits[i]), counts[i]);
        }
    }
}

// After each step, since only the last of a history's photons completes its pulses.
fn tally_history() {
    if photon.energy > 0.0 || history.stacked > 0u {
        return;
    }
    histories_finished++;
    for (var pulse = 0u; pulse < PULSE_COUNT; pulse++) {
        if pulses[pulse] > 0.0 {
            tally_pulse(ESCAPES_END + pulse, pulses[pulse]);
            pulses[pulse] = 0.0;
        }
    }
}

fn tally_pulse(tally: u32, deposited: f32) {
    let one = vec2u(u32(tallies[tally].scale), 0u);
    accumulate_hot(tallies[tally].first_extra + ANY_ENERGY, one);
    var energy = deposited;
    if abs(energy - history.source_energy) <= FULL_ENERGY_TOLERANCE * history.source_energy {
        // Else rounding would split the peak where it falls on an edge.
        energy = history.source_energy;
        accumulate_hot(tallies[tally].first_extra + FULL_ENERGY, one);
    }
    let variance = dot(tallies[tally].broadening, vec2f(1.0, energy));
    if variance > 0.0 {
        // Box and Muller.
        let u = random_with_complement();
        energy += sqrt(2.0 * variance * minus_log_complement(u.x, u.y)) * on_circle(random_uniform()).x;
    }
    score(tally, narrow_by_energy(bin_by_origin(tally, 0u), tally, energy), tallies[tally].scale);
}
