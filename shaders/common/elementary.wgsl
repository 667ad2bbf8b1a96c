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
