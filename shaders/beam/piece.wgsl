// A step, or its part up to a thin gap, and what lies within it. Twin: src/solvers/beam/cpu/piece.rs.

// Stands for a crossing that does not happen.
const NEVER = 2.0;

struct Motion {
    position: vec3f,
    momentum: vec3f,
}

struct Piece {
    start: Motion,
    end: Motion,
    // The way between them, free of the rounding of the end.
    chord: vec3f,
    // Shares of the step.
    begins: f32,
    length: f32,
    adrift: bool,
    // Whether a map replaces the other electric sources at its end.
    replaced: bool,
}

// From -1/2 to 1/2, and evenly spread over any run of steps.
var<private> dither: f32;

// Compilers regroup sums. They would add the dither last, to no effect, and test a step's unrounded end
// against a wall, though the next step starts from the rounded one. A zero that they cannot see stops that.
fn rounded(value: vec3f) -> vec3f {
    return bitcast<vec3f>(bitcast<vec3u>(value) ^ vec3u(machine.setup.two - 2u));
}

// Rounded up or down in proportion to the remainder. In a drift the increment is the same at every step, and so
// would be the error of rounding to nearest.
fn plus_dithered(value: vec3f, increment: vec3f) -> vec3f {
    let power_of_two = bitcast<vec3f>(bitcast<vec3u>(value) & vec3u(0x7f800000u));
    return rounded(value + rounded(increment + power_of_two * (0x1p-23f * dither)));
}

// Classical RK4. `kick` joins the step's own change of momentum, since on its own it might round away.
fn runge_kutta(before: Motion, kick: vec3f, now: Instant, length: f32) -> Piece {
    var piece = Piece();
    piece.start = Motion(before.position, before.momentum + kick);
    var slope = Motion();
    var sum = Motion();
    for (var stage = 0u; stage < 4u; stage++) {
        let share = length * 0.5 * f32((stage + 1u) / 2u);
        let u = before.momentum + (kick + share * slope.momentum);
        let field = field_at(before.position + share * slope.position, Instant(now.row, now.share + share));
        let beta = u * inverseSqrt(1.0 + dot(u, u));
        slope.position = machine.setup.light_step * beta;
        slope.momentum = machine.setup.electric * field.electric + machine.setup.magnetic * cross(beta, field.magnetic);
        let weight = select(2.0, 1.0, stage == 0u || stage == 3u);
        sum = Motion(sum.position + weight * slope.position, sum.momentum + weight * slope.momentum);
        piece.adrift |= field.adrift;
        piece.replaced = field.electric_precedence > 0u;
    }
    piece.chord = (length / 6.0) * sum.position;
    piece.end.position = plus_dithered(before.position, piece.chord);
    piece.end.momentum = plus_dithered(before.momentum, kick + (length / 6.0) * sum.momentum);
    piece.begins = now.share;
    piece.length = length;
    return piece;
}

// From the chord to Hermite's cubic.
fn bulge(piece: Piece, t: f32) -> vec3f {
    let reach = machine.setup.light_step * piece.length;
    let leaving = reach * piece.start.momentum / gamma_of(piece.start.momentum) - piece.chord;
    let arriving = reach * piece.end.momentum / gamma_of(piece.end.momentum) - piece.chord;
    return t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving);
}

fn motion_within(piece: Piece, t: f32) -> Motion {
    let heading = lerp(piece.start.momentum, piece.end.momentum, t);
    let size = mix(length(piece.start.momentum), length(piece.end.momentum), t);
    let position = piece.start.position + (t * piece.chord + bulge(piece, t));
    return Motion(position, heading * (size / max(length(heading), 1e-15)));
}

fn is_past(position: vec3f, point: vec3f, normal: vec3f) -> bool {
    return dot(position - point, normal) >= 0.0;
}

// The share of the piece at which it meets a plane that it is known to cross.
fn meeting(piece: Piece, point: vec3f, normal: vec3f) -> f32 {
    let depth = dot(point - piece.start.position, normal);
    let advance = dot(piece.chord, normal);
    var t = 0.0;
    if advance != 0.0 {
        for (var iteration = 0u; iteration < MEETING_STEPS; iteration++) {
            t = saturate((depth - dot(bulge(piece, t), normal)) / advance);
        }
    }
    return t;
}
