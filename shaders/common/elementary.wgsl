// Elementary functions where the built-in ones lose their accuracy.

const PI = 3.14159265358979;

// 1 - exp(-x) for x >= 0. Written plainly, it is 5% off at 1e-6.
fn one_minus_exp(x: f32) -> f32 {
    if x < 0.25 {
        return x * (1.0 - x * (1.0 / 2.0 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x * (1.0 / 120.0 - x * (1.0 / 720.0))))));
    }
    return 1.0 - exp(-min(x, 80.0));
}

// -ln(1 - x) for 0 <= x < 1, given also 1 - x. `log` may be off by 2^-21 near 1.
fn minus_log_complement(x: f32, complement: f32) -> f32 {
    // 2 artanh(z)
    let z = x / (2.0 - x);
    let series = z * (2.0 + z * z * (2.0 / 3.0 + z * z * (2.0 / 5.0)));
    return select(-log(complement), series, x < 0.125);
}

// (cos, sin) of the angle 2 pi (u - 1/2), which stays where WebGPU promises any accuracy.
fn on_circle(u: f32) -> vec2f {
    let angle = (2.0 * PI) * (u - 0.5);
    return vec2f(cos(angle), sin(angle));
}

// sin(x) for |x| <= pi/2, to a few ulp of the result. The built-in one may be off by 2^-11.
fn sine(x: f32) -> f32 {
    let s = x * x;
    let tail = 1.0 / 5040.0 - s * (1.0 / 362880.0 - s * (1.0 / 39916800.0));
    return x * (1.0 - s * (1.0 / 6.0 - s * (1.0 / 120.0 - s * tail)));
}

// An angle in turns, brought into [-1/2, 1/2].
fn wrapped(turns: f32) -> f32 {
    return turns - round(turns);
}

// cos(2 pi turns), to about 1e-7.
fn cosine(turns: f32) -> f32 {
    return sine((2.0 * PI) * (0.25 - abs(wrapped(turns))));
}

// (cos, sin) of 2 pi turns.
fn phasor(turns: f32) -> vec2f {
    let angle = wrapped(turns);
    return vec2f(cosine(angle), sine((2.0 * PI) * sign(angle) * min(abs(angle), 0.5 - abs(angle))));
}

// sin(x) / x
fn sinc(x: f32) -> f32 {
    if abs(x) < 1e-4 {
        return 1.0;
    }
    return phasor(x * (0.5 / PI)).y / x;
}

// The angle of `p` from the x axis, in turns. The built-in atan2 may be off by 4096 ulp.
fn azimuth(p: vec2f) -> f32 {
    let small = min(abs(p.x), abs(p.y));
    let large = max(max(abs(p.x), abs(p.y)), 1e-30);
    // From the nearer of the axis and the diagonal, so that |t| <= tan(pi/8).
    let diagonal = small > 0.41421356 * large;
    let t = select(small, small - large, diagonal) / select(large, small + large, diagonal);
    let s = t * t;
    let tail = 1.0 / 9.0 - s * (1.0 / 11.0 - s * (1.0 / 13.0 - s * (1.0 / 15.0)));
    let series = t * (1.0 - s * (1.0 / 3.0 - s * (1.0 / 5.0 - s * (1.0 / 7.0 - s * tail))));
    let octant = select(0.0, 0.125, diagonal) + series * (0.5 / PI);
    let quadrant = select(octant, 0.25 - octant, abs(p.y) > abs(p.x));
    let half = select(quadrant, 0.5 - quadrant, p.x < 0.0);
    return select(half, -half, p.y < 0.0);
}

fn complex_product(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
