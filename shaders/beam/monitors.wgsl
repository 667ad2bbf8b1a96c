// The turn counter, radial probes and planes. Twin: src/solvers/beam/cpu/monitors.rs.

const COUNTER = 0u;
const FIRST_PLANE = 1u + PROBES;

fn count_one(index: u32) {
    add_to_sum(index, vec2u(1u, 0u));
}

fn ticks_at(step: u32, piece: Piece, t: f32) -> u32 {
    let bits = machine.setup.tick_bits;
    return (step << bits) + u32(round((piece.begins + t * piece.length) * f32(1u << bits)));
}

// The share at which the piece crosses a monitor's plane, or NEVER.
fn passage(piece: Piece, monitor: u32, either_way: bool) -> f32 {
    let point = machine.monitors[monitor].point;
    let normal = machine.monitors[monitor].normal;
    let ends_past = is_past(piece.end.position, point, normal);
    if is_past(piece.start.position, point, normal) == ends_past || !(either_way || ends_past) {
        return NEVER;
    }
    return meeting(piece, point, normal);
}

// Along a monitor that starts on the z axis.
fn outwards(monitor: u32, vector: vec3f) -> f32 {
    let normal = machine.monitors[monitor].normal;
    return normal.y * vector.x - normal.x * vector.y;
}

// A share of a range, from -1 to 1, with 2^31 added.
fn quantised(share: f32) -> u32 {
    if !(abs(share) < 1.0) {
        count_one(machine.setup.cut_off_sum);
    }
    return bitcast<u32>(i32(round(clamp(share, -0.9999999, 0.9999999) * 0x1p31f))) ^ 0x80000000u;
}

fn add_product(index: u32, a: u32, b: u32) {
    let product = mul_wide(a, b);
    add_to_sum(index, vec2u(product.x, 0u));
    add_to_sum(index + 1u, vec2u(product.y, 0u));
}

fn add_to_turn(turn: u32, motion: Motion, now: Instant, ticks: u32) {
    let u = motion.momentum;
    let wave = phasor(phase(machine.setup.oscillator, machine.setup.rate, now));
    let energy_range = machine.setup.energy_range.x + f32(turn) * machine.setup.energy_range.y;
    var values = array(
        quantised(outwards(COUNTER, motion.position) / LENGTH_RANGE),
        quantised(outwards(COUNTER, u) / MOMENTUM_RANGE),
        quantised(motion.position.z / LENGTH_RANGE),
        quantised(u.z / MOMENTUM_RANGE),
        quantised(dot(u, u) / (gamma_of(u) + 1.0) / energy_range),
        quantised(wave.x / 2.0),
        quantised(wave.y / 2.0),
        ticks,
    );
    let first = (turn - 1u) * TURN_SUMS;
    count_one(first);
    for (var coordinate = 0u; coordinate < 8u; coordinate++) {
        add_to_sum(first + 1u + coordinate, vec2u(values[coordinate], 0u));
    }
    // The host's PAIRS.
    var pairs = array(0x00u, 0x01u, 0x11u, 0x22u, 0x23u, 0x33u, 0x44u, 0x55u, 0x66u, 0x45u, 0x46u);
    for (var pair = 0u; pair < 11u; pair++) {
        add_product(first + 9u + 2u * pair, values[pairs[pair] >> 4u], values[pairs[pair] & 15u]);
    }
}

// The half turns after the piece, of which the share `until` is flown.
fn count_turn(piece: Piece, until: f32, half_turns: u32, step: u32, row: u32) -> u32 {
    let t = passage(piece, COUNTER, true);
    if t > until {
        return half_turns;
    }
    let motion = motion_within(piece, t);
    let is_armed = half_turns % 2u == 1u;
    if select(-1.0, 1.0, is_armed) * outwards(COUNTER, motion.position) <= machine.monitors[COUNTER].radius {
        return half_turns;
    }
    let turn = half_turns / 2u + 1u;
    if is_armed && turn <= machine.setup.turns {
        add_to_turn(turn, motion, Instant(row, piece.begins + t * piece.length), ticks_at(step, piece, t));
    }
    return min(half_turns + 1u, (1u << FATE_SHIFT) - 1u);
}

fn score_probes(piece: Piece, until: f32) {
    for (var probe = 1u; probe < FIRST_PLANE; probe++) {
        let t = passage(piece, probe, true);
        if t <= until {
            let radius = outwards(probe, motion_within(piece, t).position);
            let own = machine.monitors[probe];
            if radius > 0.0 {
                count_one(own.first_sum + rows_up_to(own.first_edge, own.edges, radius));
            }
        }
    }
}

// The share at which the piece goes through a plane that sees it, or NEVER.
fn plane_passage(piece: Piece, plane: u32, half_turns: u32) -> f32 {
    let t = passage(piece, plane, false);
    if t == NEVER || half_turns / 2u < machine.monitors[plane].after_turns {
        return NEVER;
    }
    let offset = distance(motion_within(piece, t).position, machine.monitors[plane].point);
    return select(NEVER, t, offset <= machine.monitors[plane].radius);
}

// A plane that stops the ion before it gets to `hit`, or else that.
fn first_stop(piece: Piece, half_turns: u32, hit: Hit) -> Hit {
    var first = hit;
    for (var plane = FIRST_PLANE; plane < FIRST_PLANE + PLANES; plane++) {
        if machine.monitors[plane].fate != ALIVE {
            let t = plane_passage(piece, plane, half_turns);
            if t < first.share {
                first = Hit(t, machine.monitors[plane].fate);
            }
        }
    }
    return first;
}

fn record_planes(piece: Piece, end: Hit, half_turns: u32, step: u32, ion: u32) {
    for (var plane = FIRST_PLANE; plane < FIRST_PLANE + PLANES; plane++) {
        let t = plane_passage(piece, plane, half_turns);
        let index = ion * PLANES + plane - FIRST_PLANE;
        let stops_here = end.fate != ALIVE && end.fate == machine.monitors[plane].fate;
        if (t <= min(end.share, 1.0) || stops_here) && records[index].state == 0u {
            let motion = motion_within(piece, t);
            let state = state_of(RECORDED, half_turns);
            records[index] = Particle(motion.position, state, motion.momentum, ticks_at(step, piece, t));
        }
    }
}
