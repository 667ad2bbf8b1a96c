// Thin RF gaps. Twin: src/solvers/beam/fields/gap.rs.

const NO_GAP = GAPS;

struct Crossing {
    gap: u32,
    // Of the piece.
    share: f32,
}

struct Kick {
    change: vec3f,
    through: bool,
}

fn gap_normal(gap: u32) -> vec3f {
    return machine.sources[SOURCES + gap].frame[1].xyz;
}

fn is_past_gap(gap: u32, position: vec3f) -> bool {
    return is_past(position, machine.sources[SOURCES + gap].origin, gap_normal(gap));
}

// A bit for each gap.
fn gap_sides(position: vec3f) -> u32 {
    var sides = 0u;
    for (var gap = 0u; gap < GAPS; gap++) {
        sides |= u32(is_past_gap(gap, position)) << gap;
    }
    return sides;
}

// Among the `candidates`, whose planes the piece crosses.
fn first_gap(piece: Piece, candidates: u32) -> Crossing {
    var first = Crossing(NO_GAP, NEVER);
    for (var rest = candidates; rest != 0u; rest &= rest - 1u) {
        let gap = firstTrailingBit(rest);
        let source = SOURCES + gap;
        let share = meeting(piece, machine.sources[source].origin, gap_normal(gap));
        let p = to_local(source, motion_within(piece, share).position);
        let ends = machine.sources[source].shape[1].xy;
        if share < first.share && p.x >= ends.x && p.x <= ends.y && in_region(source, p) {
            first = Crossing(gap, share);
        }
    }
    return first;
}

// The relative voltage and its slope, by Hermite's cubic.
fn profile_at(source: u32, x: f32) -> vec2f {
    let table = machine.sources[source].table;
    let row = table.x + rows_up_to(table.x + 1u, table.y - 2u, x);
    let low = table_row(row);
    let high = table_row(row + 1u);
    let length = high.x - low.x;
    let chord = (high.y - low.y) / length;
    let t = (x - low.x) / length;
    let a = 3.0 * chord - 2.0 * low.z - high.z;
    let b = low.z + high.z - 2.0 * chord;
    return vec2f(low.y + length * t * (low.z + t * (a + t * b)), low.z + t * (2.0 * a + 3.0 * t * b));
}

fn gap_kick(gap: u32, motion: Motion, now: Instant) -> Kick {
    let source = SOURCES + gap;
    let shape = machine.sources[source].shape[0];
    // qV / mc^2
    let voltage = shape.x;
    let width = shape.y;
    // omega / c
    let wave_number = shape.z;
    let u = motion.momentum * axes_of(source);
    let gamma = gamma_of(u);
    let peak = sign(u.y) * voltage * sinc(wave_number * width * gamma / (2.0 * length(u)));
    let profile = profile_at(source, to_local(source, motion.position).x);
    let wave = phasor(phase(machine.sources[source].oscillator, machine.sources[source].rate, now));
    let gain = peak * profile.x * wave.x;
    let along = -peak * profile.y * wave.y / wave_number;
    // The change of u.y^2.
    let change = gain * (2.0 * gamma + gain) - along * (2.0 * u.x + along);
    if u.y * u.y + change <= 0.0 || gain <= -gamma {
        return Kick();
    }
    let through = sign(u.y) * sqrt(u.y * u.y + change);
    return Kick(axes_of(source) * vec3f(along, change / (through + u.y), 0.0), true);
}

// Rounding can leave an ion short of a gap that has kicked it, which would then kick it again.
fn clear_of_gaps(position: vec3f, short_of: u32, sides: u32) -> vec3f {
    var cleared = position;
    for (var rest = short_of; rest != 0u; rest &= rest - 1u) {
        let gap = firstTrailingBit(rest);
        let origin = machine.sources[SOURCES + gap].origin;
        let margin = 3e-7 * (length(cleared) + length(origin)) + 1e-12;
        let wanted = select(margin, -margin, ((sides >> gap) & 1u) != 0u);
        cleared += (wanted - dot(cleared - origin, gap_normal(gap))) * gap_normal(gap);
    }
    return rounded(cleared);
}
